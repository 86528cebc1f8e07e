// Writing files whole or not at all, and scratch folders.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

/// Writes beside `path` and renames, making missing folders. `-` is standard output. The error names the path.
llvm::Error writeFile(const std::string &path, std::string_view contents);

struct NamedFile {
  std::string name, contents;
};
/// Makes `folder` with all of `files` in it, or not at all. Returns false and changes nothing when it already has
/// files.
llvm::Expected<bool> writeFolder(const std::string &folder, const std::vector<NamedFile> &files);

/// The paths in a folder, sorted, but for those whose names start with a dot. None when it cannot be read.
std::vector<std::string> listFolder(const std::string &folder);

/// A new folder under the system's temporary one, removed with all that it holds.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept;
  ~ScratchFolder();

  const std::string &path() const { return folder; }
  std::string operator/(std::string_view name) const { return folder + "/" + std::string(name); }

private:
  explicit ScratchFolder(std::string folder) : folder(std::move(folder)) {}
  std::string folder;
};

} // namespace bitwring::triage
