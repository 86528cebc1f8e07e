// The entry points of libFuzzer and of the engines that imitate it, for the target named by BITWRING_TARGET_NAME.
#include "fuzzers/engines/custom_mutator.h"
#include "fuzzers/engines/libfuzzer_flags.h"
#include "fuzzers/engines/minimiser.h"
#include "fuzzers/engines/runner.h"

#include <algorithm>
#include <cstdlib>

// Weak, since not every engine has it. Those that make it fatal never call a custom mutator.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t maxSize);
extern "C" [[gnu::weak]] void __real___sanitizer_cov_pcs_init(const void *begin, const void *end);

// Only libFuzzer itself has this. The engines that imitate it would take a flag of its for the name of a file.
namespace fuzzer {
[[gnu::weak]] int FuzzerDriver(int *argc, char ***argv, int (*test)(const std::uint8_t *, std::size_t));
} // namespace fuzzer

namespace bitwring::fuzzers {
namespace {

/// This process is one step of -minimize_crash.
bool minimising = false;

std::string mutateBytes(std::string_view input, std::size_t maxSize) {
  std::string bytes(input.substr(0, maxSize));
  const std::size_t size = bytes.size();
  bytes.resize(maxSize);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t *>(bytes.data()), size, maxSize));
  return bytes;
}

struct Program {
  const Target &target = *findTarget(BITWRING_TARGET_NAME);
  std::optional<Membership> member = Membership::fromEnvironment();
  CustomMutator customMutator{target.input, member,
                              LLVMFuzzerMutate ? CustomMutator::ByteMutation(mutateBytes) : nullptr};
  Runner runner{target, member};
  /// An engine that calls the custom mutator also understands being told to drop an input.
  bool breeding = false;
  std::optional<Minimiser> minimiser;
};

Program &program() {
  static Program instance;
  return instance;
}

std::string_view view(const std::uint8_t *data, std::size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

/// libFuzzer offers the crasher first, and after that whatever the last call left in its buffer.
std::string minimise(std::string_view input, unsigned seed) {
  Program &self = program();
  if (!self.minimiser)
    self.minimiser.emplace(self.target.input, input,
                           [&self](std::string_view bytes) { self.runner.run(bytes, self.customMutator.handover()); });
  // No bytes at all would make libFuzzer ask again, a hundred times.
  return self.minimiser->improve(seed) ? self.minimiser->best() : " ";
}

std::size_t breed(std::string_view input, std::string_view donor, std::uint8_t *out, std::size_t maxSize,
                  unsigned seed) {
  program().breeding = true;
  const std::string next =
      minimising ? minimise(input, seed) : program().customMutator.next(input, donor, maxSize, seed);
  std::ranges::copy(next, out);
  return next.size();
}

} // namespace

extern "C" {

// The linker sends the instrumented code's table of addresses here. libFuzzer searches the whole of it for each input
// that it keeps, only to print "cov:", which nobody reads in a campaign.
void __wrap___sanitizer_cov_pcs_init(const void *begin, const void *end) {
  if (std::getenv(Scoreboard::Variable) == nullptr && __real___sanitizer_cov_pcs_init)
    __real___sanitizer_cov_pcs_init(begin, end);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  if (!fuzzer::FuzzerDriver)
    return 0;
  const std::vector<std::string_view> arguments(*argv + 1, *argv + *argc);
  minimising = isMinimisingStep(arguments);
  if (const std::optional<std::size_t> length = missingMaxLength(arguments)) {
    static std::string flag = "-max_len=" + std::to_string(*length);
    static std::vector<char *> extended(*argv, *argv + *argc + 1);
    extended.insert(extended.begin() + 1, flag.data());
    ++*argc;
    *argv = extended.data();
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  Program &self = program();
  // Any death ends the step, so nothing runs that is not known to die as the crasher does.
  if (self.minimiser && view(data, size) != self.minimiser->best())
    return 0;
  // Dropping a stale mutant spares libFuzzer a pass over the counters. One that is smaller may replace its parent.
  const bool wanted = self.runner.run(view(data, size), self.customMutator.handover()) &&
                      (!self.runner.wasStale() || size < self.customMutator.parentSize());
  return wanted || !self.breeding ? 0 : -1;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size, std::size_t maxSize, unsigned seed) {
  return breed(view(data, size), {}, data, maxSize, seed);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t *data, std::size_t size, const std::uint8_t *donor,
                                      std::size_t donorSize, std::uint8_t *out, std::size_t maxSize, unsigned seed) {
  return breed(view(data, size), view(donor, donorSize), out, maxSize, seed);
}
}

} // namespace bitwring::fuzzers
