// AFL++'s custom mutator library, for the target named by BITWRING_TARGET. It never looks inside AFL++'s state.
#include "fuzzers/engines/custom_mutator.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

#include <sys/shm.h>

namespace bitwring::fuzzers {
namespace {

constexpr int TrimSteps = 4;

/// afl-fuzz tells a mutator that it has 1 MiB whatever the user's limit is, and then cuts the mutant down to that.
std::size_t usersSizeLimit() {
  const char *variable = std::getenv("AFL_INPUT_LEN_MAX");
  std::string limit = variable ? variable : "";
  std::ifstream commandLine("/proc/self/cmdline");
  for (std::string word, last; std::getline(commandLine, word, '\0') && word != "--"; last = word)
    if (last == "-G" || word.starts_with("-G"))
      limit = word.substr(last == "-G" ? 0 : 2);
  const std::size_t size = std::strtoul(limit.c_str(), nullptr, 10);
  return size == 0 ? MaxInputSize : size;
}

struct State {
  CustomMutator customMutator;
  records::Random random;
  bool inCampaign;
  std::size_t maxSize = usersSizeLimit();
  std::string output, trimmed;
  int trimStep = 0;

  std::size_t give(std::string bytes, char **out) {
    output = std::move(bytes);
    *out = output.data();
    return output.size();
  }
};

// A campaign ends afl-fuzz by SIGKILL. Marked for removal, its shared memory then goes with it.
void markSegmentsForRemoval() {
  for (const char *variable : {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID"})
    if (const char *id = std::getenv(variable))
      shmctl(static_cast<int>(std::strtol(id, nullptr, 10)), IPC_RMID, nullptr);
}

} // namespace

extern "C" {

void *afl_custom_init(void * /*afl*/, unsigned seed) {
  const char *name = std::getenv("BITWRING_TARGET");
  const std::optional<Membership> member = Membership::fromEnvironment();
  const InputKind kind = TargetInputs[targetIndex(name ? name : "").value_or(0)];
  return new State{{kind, member}, records::Random(seed), member.has_value()};
}

void afl_custom_deinit(State *state) { delete state; }

// Left to itself, AFL++ would spend seconds on each entry of its queue, and take an hour to go round it once.
unsigned afl_custom_fuzz_count(State * /*state*/, const char * /*input*/, std::size_t /*size*/) { return 32; }

std::size_t afl_custom_fuzz(State *state, const char *input, std::size_t size, char **out, const char *donor,
                            std::size_t donorSize, std::size_t maxSize) {
  if (std::exchange(state->inCampaign, false))
    markSegmentsForRemoval();
  const std::string_view other = donor ? std::string_view(donor, donorSize) : std::string_view();
  return state->give(
      state->customMutator.next({input, size}, other, std::min(maxSize, state->maxSize), state->random.next()), out);
}

std::int32_t afl_custom_init_trim(State *state, const char *input, std::size_t size) {
  state->trimmed.assign(input, size);
  state->trimStep = 0;
  return TrimSteps;
}

std::size_t afl_custom_trim(State *state, char **out) {
  return state->give(state->customMutator.shrink(state->trimmed, state->random.next()).value_or(state->trimmed), out);
}

std::int32_t afl_custom_post_trim(State *state, std::uint8_t kept) {
  if (kept != 0)
    state->trimmed = state->output;
  return ++state->trimStep;
}
}

} // namespace bitwring::fuzzers
