// Registers LLVM's targets, for programs that link bitwring_llvm_targets. Fuzz targets do not.
#pragma once

namespace bitwring::oracle {

/// Lets the writer parse module-level assembly for its symbol table, as it does in `opt` and `clang`. Call it once,
/// before `examine` and before forking.
void registerTargets();

} // namespace bitwring::oracle
