// Stands in for ThinLTO's link step, which alone fills in some fields of a combined summary.
#pragma once

#include <cstdint>

namespace llvm {
class Module;
class ModuleSummaryIndex;
} // namespace llvm

namespace bitwring::oracle {

/// Gives `summary`, as read from `module`'s bitcode, what a link would: flags, a module's hash, liveness, the functions
/// under control-flow integrity, and a resolved type id. The values are drawn from `seed`, across their whole range.
void imitateLink(llvm::ModuleSummaryIndex &summary, const llvm::Module &module, std::uint64_t seed);

} // namespace bitwring::oracle
