// Makes paths relative.
#include "support/paths.h"

#include "support/process.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

namespace bitwring::support {
namespace {

namespace fs = std::filesystem;

/// `text` with what `replace` returns for each absolute path of two parts or more.
template <typename Replace> std::string replacePaths(llvm::StringRef text, Replace replace) {
  static const llvm::Regex Path("(^|[][ \t\n=:'\"`(<,;])((/[^][ \t\n/:'\"`()<>,;]+){2,})");
  std::string result;
  for (llvm::SmallVector<llvm::StringRef, 4> parts; Path.match(text, &parts);) {
    const std::size_t start = parts[2].data() - text.data();
    llvm::StringRef path = parts[2];
    // A space ends a path, unless the folder or file is there to show otherwise.
    const llvm::StringRef line = text.substr(start).split('\n').first;
    for (std::size_t end = path.size() + 1; line.substr(path.size()).starts_with(" ") && end <= line.size(); ++end)
      if ((end == line.size() || llvm::StringRef("/ :'\"").contains(line[end])) &&
          llvm::sys::fs::exists(line.take_front(end)))
        path = line.take_front(line.find_first_of(" \t:'\"`()<>,;", end));
    result += text.take_front(start).str() + replace(path.str());
    text = text.substr(start + path.size());
  }
  return result + text.str();
}

fs::path relativeTo(const fs::path &path, const fs::path &folder) {
  std::error_code ignored;
  // The last part may be a link whose name matters, as a tool's does.
  return (fs::weakly_canonical(path.parent_path(), ignored) / path.filename())
      .lexically_relative(fs::weakly_canonical(fs::absolute(folder, ignored), ignored));
}

std::string dotted(const fs::path &relative) { return (*relative.begin() == ".." ? relative : "." / relative); }

} // namespace

std::string withoutFolders(std::string_view text) {
  return replacePaths(text, [](const fs::path &path) { return path.filename().string(); });
}

std::string relativeWord(const std::string &word, const std::string &folder) {
  llvm::SmallString<128> home;
  // From outside the home folder, the way into it would spell out its owner's name.
  if (word.starts_with('/') && llvm::sys::path::home_directory(home) && home != "/" &&
      *relativeTo(word, home.c_str()).begin() != ".." &&
      *relativeTo(fs::absolute(folder), home.c_str()).begin() == "..")
    return "~/" + shellQuote(relativeTo(word, home.c_str()).native());
  const auto relative = [&](const fs::path &path) {
    return path.native().starts_with("/dev/") ? path.native() : dotted(relativeTo(path, folder));
  };
  return shellQuote(word.starts_with('/') ? relative(word) : replacePaths(word, relative));
}

std::string relativeProgram(const std::string &program, const std::string &folder, const std::string &suffix) {
  const std::string bare = fs::path(program).filename();
  for (const std::string &name : {bare + suffix, bare})
    if (const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
        found && llvm::sys::fs::equivalent(*found, program))
      return shellQuote(name);
  return relativeWord(program, folder);
}

} // namespace bitwring::support
