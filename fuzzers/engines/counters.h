// The feedback of one execution: the coverage counters compiled into LLVM, and the features of the input's records.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace bitwring::fuzzers {

/// Empty where LLVM has no inline 8-bit counters, as in the `release` preset.
std::span<std::uint8_t> edgeCounters();
/// From now on those are another implementation's.
void countEdgesIn(std::span<std::uint8_t> counters);

/// libFuzzer finds these by their section.
std::span<std::uint8_t> featureCounters();

void clearCounters();

/// Calls `visit(index)` for each counter that is not zero. Few are, so it skips eight at a time.
///
/// Nothing looks at the counts themselves. Most mutants change how often some loop of the reader runs, so a corpus that
/// kept those would take in three mutants of four.
template <typename Visitor> void forEachHit(std::span<const std::uint8_t> counters, Visitor visit) {
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= counters.size(); at += sizeof word)
    for (std::memcpy(&word, &counters[at], sizeof word); word != 0;) {
      const unsigned byte = std::countr_zero(word) / 8;
      visit(at + byte);
      word &= ~(std::uint64_t{0xFF} << byte * 8);
    }
  for (; at < counters.size(); ++at)
    if (counters[at] != 0)
      visit(at);
}

} // namespace bitwring::fuzzers
