// AFL++'s persistent-mode program for the target named by BITWRING_TARGET. Without afl-fuzz it runs standard input.
//
// LLVM is compiled once, with inline counters. After each input they are copied into AFL++'s map, with the features.
#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/runner.h"

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <vector>

#include <sys/prctl.h>

extern "C" {
extern std::uint8_t *__afl_area_ptr, *__afl_fuzz_ptr;
extern std::uint32_t *__afl_fuzz_len;
int __afl_sharedmem_fuzzing = 1;
int __afl_persistent_loop(unsigned count);
void __afl_manual_init();
void __sanitizer_cov_trace_pc_guard_init(std::uint32_t *first, std::uint32_t *end);
}

// afl-fuzz searches the program for these.
[[gnu::used, gnu::retain]] static const char Modes[] = "##SIG_AFL_PERSISTENT##\0##SIG_AFL_DEFER_FORKSRV##";

int main() {
  using namespace bitwring::fuzzers;
  const char *name = std::getenv("BITWRING_TARGET");
  const Target *target = findTarget(name ? name : "roundtrip");
  if (!target) {
    std::cerr << "error: BITWRING_TARGET names no target\n";
    return 2;
  }
  const std::optional<Membership> member = Membership::fromEnvironment();
  const auto dieWithParent = [&] { member ? void(prctl(PR_SET_PDEATHSIG, SIGKILL)) : void(); };

  // The runtime sizes its map by the guards that it is asked to number.
  std::vector<std::uint32_t> guards(edgeCounters().size() + featureCounters().size());
  __sanitizer_cov_trace_pc_guard_init(guards.data(), guards.data() + guards.size());
  dieWithParent();
  __afl_manual_init();
  dieWithParent();

  Runner runner(*target, member);
  Handover ownHandover;
  while (__afl_persistent_loop(1000000) != 0) {
    const std::string input = __afl_fuzz_ptr ? std::string(__afl_fuzz_ptr, __afl_fuzz_ptr + *__afl_fuzz_len)
                                             : std::string(std::istreambuf_iterator<char>(std::cin), {});
    clearCounters();
    if (!runner.run(input, member ? member->slot().handover : ownHandover))
      continue;
    forEachHit(edgeCounters(), [&](std::size_t edge) { __afl_area_ptr[guards[edge]] = 1; });
    forEachHit(featureCounters(), [&](std::size_t feature) { __afl_area_ptr[guards.rbegin()[feature]] = 1; });
  }
}
