// Writing files whole or not at all, and scratch folders.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

/// Writes beside `path` and renames, making missing folders. A file that is replaced keeps its mode, and one that this
/// process has read as an input is never replaced. `-` is standard output. The error names the path.
llvm::Error writeFile(const std::string &path, std::string_view contents);
/// Unless this process has read it as an input.
void removeFile(const std::string &path);

struct NamedFile {
  std::string name, contents;
};
/// Makes `folder` with all of `files` in it, or not at all. Returns false and changes nothing when it already has
/// files.
llvm::Expected<bool> writeFolder(const std::string &folder, const std::vector<NamedFile> &files);

/// The paths in a folder, sorted, but for those whose names start with a dot. None when it is not there.
/// Throws `CouldNotRun` when it cannot be read.
std::vector<std::string> listFolder(const std::string &folder);

/// Sixteen hexadecimal digits that stand for `bytes`.
std::string digest(std::string_view bytes);
/// The digest of this program. Another build of it may judge otherwise.
const std::string &thisBuild();

/// A program of ours: beside this one, as in a build folder, or else where installing puts it. Empty if in neither.
std::string ownProgram(std::string_view name);

/// A new folder under the system's temporary one, removed with all that it holds.
class ScratchFolder {
public:
  /// Throws `CouldNotRun`.
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const std::string &path() const { return folder; }
  std::string operator/(std::string_view name) const { return folder + "/" + std::string(name); }

private:
  std::string folder;
};

} // namespace bitwring::support
