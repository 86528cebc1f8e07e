// Paths as a page or a draft may show them. An absolute one tells its readers about its author's machine.
#pragma once

#include <string>
#include <string_view>

namespace bitwring::support {

/// `text`, such as a program's last words, with each absolute path in it cut down to its file's name.
std::string withoutFolders(std::string_view text);

/// A word of a command, quoted for a shell that runs in `folder`. A path in it is made relative.
std::string relativeWord(const std::string &word, const std::string &folder);

/// The same for a program, which goes by its bare name, or that and `suffix`, where PATH leads to the same file.
std::string relativeProgram(const std::string &program, const std::string &folder, const std::string &suffix = "");

} // namespace bitwring::support
