// Text as editors and shells save it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

/// A text file's bytes as UTF-8, with no byte-order mark. Every reader of text starts here.
std::string decodeText(std::string_view bytes);

/// The lines of `text` without their ends, which may be LF, CR LF or CR.
std::vector<std::string_view> splitLines(std::string_view text);

} // namespace bitwring::support
