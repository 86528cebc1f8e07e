// The feedback of one execution: the coverage counters compiled into LLVM, and the features of the input's records.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace bitwring::fuzzers {

/// Empty where LLVM has no inline 8-bit counters, as in the `release` preset.
std::span<std::uint8_t> edgeCounters();
/// libFuzzer finds these by their section.
std::span<std::uint8_t> featureCounters();

void clearCounters();

/// One bit for each of the counts 1, 2, 3, 4-7, 8-15, 16-31, 32-127 and more, as both engines group them.
inline std::uint8_t magnitude(std::uint8_t count) {
  constexpr std::array<std::uint8_t, 9> ByWidth = {0, 1, 4, 8, 16, 32, 64, 64, 128};
  return count == 2 ? 2 : ByWidth[std::bit_width(count)];
}

/// Calls `visit(index, count)` for each counter that is not zero. Few are, so it skips eight at a time.
template <typename Visitor> void forEachHit(std::span<const std::uint8_t> counters, Visitor visit) {
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= counters.size(); at += sizeof word)
    for (std::memcpy(&word, &counters[at], sizeof word); word != 0;) {
      const unsigned byte = std::countr_zero(word) / 8;
      visit(at + byte, counters[at + byte]);
      word &= ~(std::uint64_t{0xFF} << byte * 8);
    }
  for (; at < counters.size(); ++at)
    if (counters[at] != 0)
      visit(at, counters[at]);
}

} // namespace bitwring::fuzzers
