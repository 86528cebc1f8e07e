// Makes the changes that LLVM intends to M itself, so that every comparison afterwards is exact.
#pragma once

#include "oracle/intended/exemptions.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::oracle::intended {

enum class Stage {
  Read,     ///< Before the verifier has seen it.
  Verified, ///< Before it is written.
  /// For text alone, once it has been written as it was and read back. These are the upgrades that the bitcode reader
  /// makes and the assembly parser does not.
  ReadBack,
};

struct ModuleChange {
  llvm::Module &module;
  bool isText = false;
  /// At Stage::ReadBack, what the reader made of the module. A rule may take from it what it has checked.
  const llvm::Module *readBack = nullptr;

  /// A rule has set it to say why the module is not valid after all.
  std::string invalid;
  /// A rule has made its change otherwise than the reader does, so the module cannot be held to `readBack`.
  bool differsInForm = false;
};

/// True if a rule changed anything.
bool applyModuleRules(Exemptions &table, Stage stage, ModuleChange &change);

} // namespace bitwring::oracle::intended
