// The differences between a module and its reread copy that LLVM intends. Each is applied to M before it is written, so
// that every comparison afterwards is exact.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::oracle {

/// Before verifying: drops debug info whose version is missing or not the current one. True if there was any.
bool stripUnversionedDebugInfo(llvm::Module &module);

/// After verifying text, which may give flags as a number. A subprogram's bit 21 is no flag today, and the bitcode
/// reader takes it for the one that marked the main subprogram before LLVM 9.
bool hasRetiredSubprogramFlag(const llvm::Module &module);

/// After verifying. `fromText` adds the upgrades that the bitcode reader makes and the assembly parser does not.
void normalise(llvm::Module &module, bool fromText);

} // namespace bitwring::oracle
