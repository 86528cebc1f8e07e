// Stands in for ThinLTO's link step, which alone fills in some fields of a combined summary.
#pragma once

#include "oracle/codec.h"

#include <cstdint>

namespace bitwring::oracle {

/// Gives `summary`, as read from `module`'s bitcode, what a link would: flags, a module's hash, liveness, the functions
/// under control-flow integrity, and a resolved type id. The values are drawn from `seed`, across their whole range.
void imitateLink(llvm::ModuleSummaryIndex &summary, const llvm::Module &module, std::uint64_t seed);

/// What a link might give one backend of a distributed build: about three entries in four.
BackendShare drawBackendShare(const llvm::ModuleSummaryIndex &summary, std::uint64_t seed);

} // namespace bitwring::oracle
