// Usage: afl-target [FILE]. AFL++'s persistent-mode program for the target named by BITWRING_TARGET. Without one of
// AFL++'s tools to feed it, it runs the file or standard input once.
//
// LLVM is compiled once, with inline counters. After each input they are copied into AFL++'s map, with the features.
#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/runner.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

extern "C" {
extern std::uint8_t *__afl_area_ptr, *__afl_fuzz_ptr;
extern std::uint32_t *__afl_fuzz_len;
int __afl_sharedmem_fuzzing = 1;
int __afl_persistent_loop(unsigned count);
void __afl_manual_init();
}

// AFL++'s tools search the program for these.
[[gnu::used, gnu::retain]] static const char Modes[] = "##SIG_AFL_PERSISTENT##\0##SIG_AFL_DEFER_FORKSRV##";

namespace bitwring::fuzzers {
namespace {

/// Not every tool can be asked for a larger map than the default. The first place is the runtime's own, and the second
/// says that an input ran, since the tools take an empty map for a program with no instrumentation.
constexpr std::size_t MapSize = 1 << 16, Ran = 1, FirstPlace = 2;

/// Counters that share a place have a bit each, so that it still shows which of them was hit.
void mark(std::size_t counter) {
  constexpr std::size_t Places = MapSize - FirstPlace;
  __afl_area_ptr[FirstPlace + counter % Places] |= 1 << counter / Places % 8;
}

/// Standard input if `path` is null. A tool rewrites the file between inputs, so nothing of it is buffered.
std::optional<std::string> readInput(const char *path) {
  if (__afl_fuzz_ptr)
    return std::string(__afl_fuzz_ptr, __afl_fuzz_ptr + *__afl_fuzz_len);
  const int file = path ? open(path, O_RDONLY) : STDIN_FILENO;
  if (file < 0)
    return std::nullopt;
  std::string input;
  char piece[4096];
  ssize_t size = 0;
  while ((size = read(file, piece, sizeof piece)) > 0)
    input.append(piece, size);
  if (size < 0)
    return std::nullopt;
  if (path)
    close(file);
  return input;
}

int fail(const std::string &message) {
  std::cerr << "afl-target: error: " << message << '\n';
  return 2;
}

int serve(const Target &target, const char *path) {
  const std::optional<Membership> member = Membership::fromEnvironment();
  const auto dieWithParent = [&] { member ? void(prctl(PR_SET_PDEATHSIG, SIGKILL)) : void(); };
  dieWithParent();
  const pid_t beforeServer = getpid();
  __afl_manual_init();
  dieWithParent();
  // Between inputs the runtime stops the process, even where no fork server is there to wake it.
  const bool persistent = getpid() != beforeServer && std::getenv("__AFL_PERSISTENT") != nullptr;

  Runner runner(target, member);
  Handover ownHandover;
  while (__afl_persistent_loop(persistent ? 1000000 : 1) != 0) {
    const std::optional<std::string> input = readInput(path);
    if (!input)
      return fail(std::string(path ? path : "standard input") + ": " + std::strerror(errno));
    __afl_area_ptr[Ran] = 1;
    clearCounters();
    if (!runner.run(*input, member ? member->slot().handover : ownHandover))
      continue;
    forEachHit(edgeCounters(), mark);
    forEachHit(featureCounters(), [](std::size_t feature) { mark(edgeCounters().size() + feature); });
  }
  return 0;
}

} // namespace
} // namespace bitwring::fuzzers

int main(int argc, char **argv) {
  using namespace bitwring::fuzzers;
  const char *name = std::getenv("BITWRING_TARGET");
  const Target *target = findTarget(name ? name : "roundtrip");
  if (!target)
    return fail("BITWRING_TARGET names no target");
  if (argc > 2)
    return fail("usage: afl-target [FILE]");
  return serve(*target, argv[1]);
}
