// The differences between the APIs of the LLVM releases that bitwring compiles against, 19 and newer.
#pragma once

#include "records/schema/schema.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/TargetParser/Triple.h"

#include <string>
#include <vector>

#if LLVM_VERSION_MAJOR < 21
extern llvm::cl::opt<llvm::cl::boolOrDefault> PreserveInputDbgFormat;
extern llvm::cl::opt<bool> UseNewDbgInfoFormat, WriteNewDbgInfoFormat;
extern bool WriteNewDbgInfoFormatToBitcode;
#endif

namespace bitwring::oracle::compat {

inline constexpr records::Release LinkedRelease{LLVM_VERSION_MAJOR};

/// The attributes that no value of the type can have.
inline llvm::AttributeMask incompatibleAttributes(llvm::Type *type) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::AttributeFuncs::typeIncompatible(type, {});
#else
  return llvm::AttributeFuncs::typeIncompatible(type);
#endif
}

/// The triple as the module spells it.
inline const std::string &tripleOf(const llvm::Module &module) {
#if LLVM_VERSION_MAJOR >= 21
  return module.getTargetTriple().str();
#else
  return module.getTargetTriple();
#endif
}

inline void setTriple(llvm::Module &module, const llvm::Triple &triple) {
#if LLVM_VERSION_MAJOR >= 21
  module.setTargetTriple(triple);
#else
  module.setTargetTriple(triple.str());
#endif
}

/// The triple in the form that `TargetRegistry::lookupTarget` takes.
inline const auto &registryKey(const llvm::Module &module) { return module.getTargetTriple(); }

/// Before LLVM 21 the parser turns debug intrinsics into records as its last step, which only a verified module
/// survives. Runs `parse` without that step; `useDebugRecords` makes up for it.
template <typename Parse> bool parseKeepingDebugIntrinsics(Parse parse) {
#if LLVM_VERSION_MAJOR < 21
  PreserveInputDbgFormat = llvm::cl::BOU_TRUE;
  bool result = parse();
  PreserveInputDbgFormat = llvm::cl::BOU_UNSET;
  UseNewDbgInfoFormat = true;
  WriteNewDbgInfoFormat = true;
  WriteNewDbgInfoFormatToBitcode = true;
  return result;
#else
  return parse();
#endif
}

inline void useDebugRecords([[maybe_unused]] llvm::Module &module) {
#if LLVM_VERSION_MAJOR < 21
  module.setIsNewDbgInfoFormat(true);
#endif
}

/// Whether a value keeps a list of its uses. Since LLVM 21, constants without operands do not.
template <typename Value> bool hasUseList(const Value &value) {
  if constexpr (requires { value.hasUseList(); })
    return value.hasUseList();
  else
    return true;
}

/// `verifier` is a TBAAVerifier, which has taken the instruction by pointer since LLVM 22.
template <typename Verifier, typename Instruction>
bool isSoundAccessTag(Verifier &verifier, Instruction &instruction, const llvm::MDNode *tag) {
  if constexpr (requires { verifier.visitTBAAMetadata(&instruction, tag); })
    return verifier.visitTBAAMetadata(&instruction, tag);
  else
    return verifier.visitTBAAMetadata(instruction, tag);
}

/// The names in a summary's set of CFI functions, which has had a class of its own since LLVM 21.
template <typename Set> std::vector<llvm::StringRef> namesIn(const Set &set) {
  if constexpr (requires { set.symbols(); })
    return set.symbols();
  else
    return {set.begin(), set.end()};
}

} // namespace bitwring::oracle::compat
