// Stands in for a sanitizer's runtime: the library finds these functions in the program that loads it.
#include "implementations/worker/coverage.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace bitwring::implementations::worker {
namespace {

std::vector<std::span<std::uint8_t>> inlineCounters;
/// For `trace-pc-guard`, whose guards hold their places here. Place 0 is for those that have yet to get one.
std::vector<std::uint8_t> guarded;

void drain(std::span<std::uint8_t> counters, std::uint32_t first, std::string &edges) {
  for (std::size_t at = 0; at < counters.size(); ++at) {
    // Few have run.
    for (std::uint64_t word = 0; at + sizeof word < counters.size(); at += sizeof word)
      if (std::memcpy(&word, &counters[at], sizeof word); word != 0)
        break;
    if (counters[at] == 0)
      continue;
    counters[at] = 0;
    const std::uint32_t edge = first + at;
    edges.append(reinterpret_cast<const char *>(&edge), sizeof edge);
  }
}

} // namespace

std::size_t edgeCount() {
  std::size_t count = guarded.size();
  for (const std::span<std::uint8_t> counters : inlineCounters)
    count += counters.size();
  return count;
}

std::string takeEdges() {
  std::string edges;
  drain(guarded, 0, edges);
  std::uint32_t first = guarded.size();
  for (const std::span<std::uint8_t> counters : inlineCounters) {
    drain(counters, first, edges);
    first += counters.size();
  }
  return edges;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

void __sanitizer_cov_8bit_counters_init(std::uint8_t *begin, std::uint8_t *end) {
  if (std::ranges::count(inlineCounters, begin, &std::span<std::uint8_t>::data) == 0)
    inlineCounters.emplace_back(begin, end);
}

void __sanitizer_cov_trace_pc_guard_init(std::uint32_t *begin, const std::uint32_t *end) {
  guarded.resize(std::max<std::size_t>(guarded.size(), 1));
  for (; begin != end && *begin == 0; ++begin) {
    *begin = guarded.size();
    guarded.push_back(0);
  }
}

void __sanitizer_cov_trace_pc_guard(const std::uint32_t *guard) {
  if (*guard != 0)
    guarded[*guard] = 1;
}

// What else -fsanitize=fuzzer-no-link calls.
thread_local std::uintptr_t __sancov_lowest_stack;
void __sanitizer_cov_pcs_init() {}
void __sanitizer_cov_trace_pc_indir() {}
void __sanitizer_cov_trace_switch() {}
void __sanitizer_cov_trace_cmp1() {}
void __sanitizer_cov_trace_cmp2() {}
void __sanitizer_cov_trace_cmp4() {}
void __sanitizer_cov_trace_cmp8() {}
void __sanitizer_cov_trace_const_cmp1() {}
void __sanitizer_cov_trace_const_cmp2() {}
void __sanitizer_cov_trace_const_cmp4() {}
void __sanitizer_cov_trace_const_cmp8() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace bitwring::implementations::worker
