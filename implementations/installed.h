// The LLVM releases that are installed on this machine.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::implementations {

struct InstalledLlvm {
  /// The release as reports name it: "22", or "3.8" before 4.
  std::string release;
  /// Such as "22.1.8".
  std::string version;
  unsigned major = 0;
  /// The folder that holds `llvm-as`, `llvm-dis` and `opt`; or, for a release that has no tools here, its library.
  std::string bin, library;

  std::string name() const { return "llvm-" + release; }
  /// The path of a tool, which may not exist.
  std::string tool(std::string_view toolName) const { return bin + "/" + std::string(toolName); }
};

/// The LLVM whose tools are in `bin`, by asking its `llvm-as`.
std::optional<InstalledLlvm> probeLlvm(const std::string &bin);

/// One for each release, oldest first. Looks in the folders of BITWRING_LLVM_PATH (separated by colons), then in
/// `~/.cache/bitwring/llvm/*/bin`, `/usr/lib/llvm-*/bin` and its kin, and PATH. Beside the first two, a `lib` folder
/// with a libLLVM will do. Throws `CouldNotRun` for a broken one.
std::vector<InstalledLlvm> installedLlvms();

/// The libLLVM that the tools in `bin` load. Empty if they load none.
std::string libraryOf(const std::string &bin);

/// The files that these programs load. Nothing if that cannot be told, as of a script.
std::optional<std::vector<std::string>> loadedBy(const std::vector<std::string> &programs);

/// `~/.cache/bitwring`, or what stands for it.
std::string cacheFolder();

} // namespace bitwring::implementations
