// Finds the counters through the sections that the linker gathers them in.
#include "fuzzers/engines/counters.h"

#include "fuzzers/mutators/features.h"

#include <algorithm>
#include <optional>

extern "C" {
[[gnu::weak]] extern std::uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];
}

namespace bitwring::fuzzers {

static std::optional<std::span<std::uint8_t>> otherEdges;

std::span<std::uint8_t> edgeCounters() {
  return otherEdges.value_or(std::span(__start___sancov_cntrs, __stop___sancov_cntrs));
}

void countEdgesIn(std::span<std::uint8_t> counters) { otherEdges = counters; }

std::span<std::uint8_t> featureCounters() {
  [[gnu::section("__libfuzzer_extra_counters"), gnu::used, gnu::retain]] alignas(
      8) static std::uint8_t counters[mutators::FeatureCounters];
  return counters;
}

void clearCounters() {
  std::ranges::fill(edgeCounters(), 0);
  std::ranges::fill(featureCounters(), 0);
}

} // namespace bitwring::fuzzers
