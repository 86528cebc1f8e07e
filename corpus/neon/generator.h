// Has a clang compile a caller for each NEON intrinsic in its own arm_neon.h, as many small modules.
#pragma once

#include "implementations/installed.h"
#include "support/files.h"

namespace bitwring::corpus {

inline constexpr std::string_view NeonArchitectures[] = {"aarch64", "arm"};

struct NeonOptions {
  std::string clang;
  std::string_view architecture;
  /// When not zero, only a few intrinsics that show every type and shape of call, in exactly so many modules.
  unsigned minimalModules = 0;
  /// Zero means one for each core.
  unsigned jobs = 0;
};

struct NeonSuite {
  /// ARCHITECTURE-NAME.bc, each with its source beside it as ARCHITECTURE-NAME.c.
  std::vector<support::NamedFile> files;
  std::size_t intrinsics = 0, immediates = 0;
  /// Each intrinsic that clang could not compile, with its first error.
  std::vector<std::pair<std::string, std::string>> refused;
};

llvm::Expected<NeonSuite> generateNeon(const NeonOptions &options);

/// The installed releases that have a clang.
std::vector<implementations::InstalledLlvm> installedClangs();

} // namespace bitwring::corpus
