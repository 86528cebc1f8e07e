// A module that calls one retired intrinsic, in the records of the last release that had it.
//
// Each variant is a function, "probe.N", that passes its own parameters on and returns the result. Variants differ in
// their immediates. One has a mask of all ones, and one gives the call what stock releases are known to carry over.
#pragma once

#include "records/graph/graph.h"
#include "records/intrinsics/retired.h"

namespace bitwring::records {

inline constexpr unsigned FullMaskVariant = 14, TrimmedVariant = 15, VariantCount = 16;

/// With the intrinsic's `variants`.
Graph makeProbe(const RetiredIntrinsic &intrinsic);
/// The intrinsic that the module is the probe of, or null.
const RetiredIntrinsic *probedBy(const Graph &graph);

std::string probeFunctionName(unsigned variant);
/// The variant's constant operands, in their order.
std::vector<std::uint64_t> immediatesOf(const RetiredIntrinsic &intrinsic, unsigned variant);

} // namespace bitwring::records
