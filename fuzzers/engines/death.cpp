// The child's limits and signal handlers, and the word of memory through which it tells where it died.
#include "fuzzers/engines/death.h"

#include "fuzzers/engines/scoreboard.h"
#include "support/fork.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <cerrno>
#include <csignal>

#include <execinfo.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::fuzzers {
namespace {

/// Null except in a child.
std::uint64_t *place = nullptr;
constexpr int Depth = 256;
int outerFrames = 0;

std::uint64_t hashStack() {
  constexpr int Kept = 16, Recurring = 8;
  void *frames[Depth];
  const int depth = backtrace(frames, Depth);
  const auto hash = [&](int first, int count) {
    return hashBytes({reinterpret_cast<const char *>(frames + first), count * sizeof(void *)});
  };
  if (depth < Depth)
    return hash(0, std::clamp(gettid() == getpid() ? depth - outerFrames : depth, 0, Kept));
  // A stack overflows anywhere in a recursion, so it is known by the lowest address that recurs.
  std::ranges::sort(frames);
  int first = 0;
  while (first + Recurring < Depth && frames[first] != frames[first + Recurring])
    ++first;
  return hash(first, 1);
}

[[noreturn]] void die(int status) {
  if (*place == 0)
    *place = hashStack();
  _exit(status);
}

void confine(std::chrono::seconds patience) {
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  // The engine's hooks are still in place, and would save what they take for the current input.
  const rlimit none = {}, memory = {2560UL << 20, 2560UL << 20};
  setrlimit(RLIMIT_NOFILE, &none);
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setrlimit(RLIMIT_DATA, &memory);

  static char handlerStack[256 << 10];
  const stack_t stack = {.ss_sp = handlerStack, .ss_size = sizeof handlerStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = die;
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    sigaction(signal, &action, nullptr);
  llvm::install_fatal_error_handler([](void *, const char *, bool) { die(1); });
  support::onSanitizerError([] { die(2); });

  std::signal(SIGPROF, SIG_DFL);
  const itimerval timer = {.it_value = {.tv_sec = patience.count()}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

[[noreturn]] void live(const std::function<void()> &work) {
  // What called `deathOf` differs from one call to the next, and is no part of a death.
  void *frames[Depth];
  outerFrames = backtrace(frames, Depth);
  work();
  _exit(0);
}

} // namespace

bool Death::isHang() const { return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF; }

Death deathOf(const std::function<void()> &work, std::chrono::seconds patience) {
  // The first call loads the unwinder, which a child could not.
  hashStack();
  void *shared = mmap(nullptr, sizeof *place, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const auto tryIt = [&] {
    place = static_cast<std::uint64_t *>(shared);
    confine(patience);
    live(work);
  };
  const pid_t child = shared == MAP_FAILED ? -1 : support::forkChild(tryIt);
  if (child < 0)
    llvm::report_fatal_error("cannot start a process to try an input in", /*gen_crash_diag=*/false);
  Death death;
  death.status = support::waitForChild(child);
  death.place = *static_cast<std::uint64_t *>(shared);
  munmap(shared, sizeof *place);
  return death;
}

void nameDeath(std::string_view name) {
  if (place)
    *place = hashBytes(name);
}

} // namespace bitwring::fuzzers
