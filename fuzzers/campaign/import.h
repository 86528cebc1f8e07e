// Brings modules from files, folders, objects and archives into a corpus folder, named by their contents.
#pragma once

#include "fuzzers/engines/scoreboard.h"

#include "llvm/Support/Error.h"

#include <cstddef>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

struct ImportOptions {
  unsigned jobs = 0;
  /// Of a module's bitcode.
  std::size_t maxSize = MaxInputSize;
  /// Also keeps each module as text, for the `assembly` target.
  bool withText = false;
  /// Also keeps bitcode that LLVM refuses or dies of, for the `read` target.
  bool withDamaged = false;
};

struct Imported {
  std::size_t modules = 0;
  /// Too large, invalid or no module at all: "NAME: WHY", not escaped.
  std::vector<std::string> passedOver;
  /// The files written for the inputs that were text, and for those that were bitcode.
  std::vector<std::string> texts, bitcodes;
};

/// Fails on an unreadable path, or when the folder cannot be written. Ends early when interrupted.
llvm::Expected<Imported> importModules(const std::vector<std::string> &paths, const std::string &folder,
                                       const ImportOptions &options);

} // namespace bitwring::fuzzers
