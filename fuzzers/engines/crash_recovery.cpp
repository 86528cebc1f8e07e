// The signal handlers, timer and limits of a campaign's worker.
#include "fuzzers/engines/crash_recovery.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"

#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <execinfo.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

extern "C" const char __executable_start[], etext[];

namespace bitwring::fuzzers {
namespace {

constexpr bool Sanitized = LLVM_ADDRESS_SANITIZER_BUILD;
constexpr std::uint64_t Mebibyte = 1 << 20;

Slot *worker = nullptr;
sigjmp_buf landing;
std::atomic<bool> armed = false, crashed = false, mayBeSlow = false;
std::atomic<unsigned> ticks = 0;
constexpr unsigned TicksPerSecond = 50, SlowShare = 10;

bool isInThisProgram(const void *address) { return address >= __executable_start && address < etext; }

/// The innermost frames of this program, wherever it was loaded. Those of the C library say only how it died.
[[gnu::always_inline]] inline std::uint64_t hashStack() {
  constexpr int Depth = 16, Kept = 4;
  void *frames[Depth];
  const int depth = backtrace(frames, Depth);
  std::uint64_t hash = 1;
  for (int frame = 1, kept = 0; frame < depth && kept < Kept + 2 * Sanitized; ++frame)
    if (const char *address = static_cast<const char *>(frames[frame]); isInThisProgram(address)) {
      hash = hash * 1000003 + (address - __executable_start);
      ++kept;
    }
  return hash;
}

void onDeadlySignal(int signal) {
  if (!armed.exchange(false)) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  worker->lastStack = hashStack();
  crashed = true;
  // The oracle gives a large input a thread with a larger stack, and waits for it to end.
  if (syscall(SYS_gettid) != getpid())
    syscall(SYS_exit, 0);
  siglongjmp(landing, 1);
}

/// There is no jumping out of malloc, which a sanitizer puts in the program itself, or out of another thread.
[[gnu::always_inline]] inline bool mayJumpOut() {
  // The handler, the C library's return from it, and what was interrupted.
  void *frames[3] = {};
  return !Sanitized && syscall(SYS_gettid) == getpid() && backtrace(frames, 3) == 3 && isInThisProgram(frames[2]);
}

void onTick(int /*signal*/) {
  ++worker->ticks;
  if (!armed || ++ticks <= slowAfterSeconds(worker->inputSize) * TicksPerSecond)
    return;
  if (worker->inputHandover.origin != Handover::Origin::Mutant || worker->slowTicks * SlowShare < worker->ticks)
    mayBeSlow = true;
  if (!mayBeSlow && mayJumpOut()) {
    armed = worker->running = worker->passedVerifier = false;
    crashed = true;
    siglongjmp(landing, 1);
  }
  ++worker->slowTicks;
  if (ticks > (2 + worker->inputSize / (16 << 10)) * (Sanitized ? 4 : 1) * TicksPerSecond) {
    worker->timedOut = true;
    _exit(1);
  }
}

struct MemoryUse {
  std::uint64_t resident = 0, data = 0;
};

MemoryUse memoryUse() {
  std::uint64_t pages[6] = {};
  std::ifstream statm("/proc/self/statm");
  for (std::uint64_t &field : pages)
    statm >> field;
  return {pages[1] * getpagesize(), pages[5] * getpagesize()};
}

} // namespace

double slowAfterSeconds(std::size_t inputSize) { return (0.05 + 20e-6 * inputSize) * (Sanitized ? 8 : 1); }

void recoverFromCrashes(Slot &slot) {
  worker = &slot;
  // The first call loads the unwinder, which a handler could not.
  hashStack();
  static char handlerStack[256 << 10];
  const stack_t stack = {.ss_sp = handlerStack, .ss_size = sizeof handlerStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART;
  action.sa_handler = onDeadlySignal;
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    sigaction(signal, &action, nullptr);
  action.sa_handler = onTick;
  sigaction(SIGPROF, &action, nullptr);
  constexpr timeval Tick = {0, 1000000 / TicksPerSecond};
  const itimerval timer = {Tick, Tick};
  setitimer(ITIMER_PROF, &timer, nullptr);

  llvm::install_fatal_error_handler([](void *, const char *, bool) { std::abort(); });
  const rlimit noCore = {}, memory = {1536 * Mebibyte, 1536 * Mebibyte};
  setrlimit(RLIMIT_CORE, &noCore);
  if (!Sanitized)
    setrlimit(RLIMIT_DATA, &memory);
}

bool survives(const std::function<void()> &work) {
  ticks = 0;
  crashed = mayBeSlow = false;
  if (sigsetjmp(landing, /*savemask=*/0) == 0) {
    armed = true;
    work();
    armed = false;
  }
  return !crashed;
}

bool wornOut() { return Sanitized ? memoryUse().resident > 1536 * Mebibyte : memoryUse().data > 768 * Mebibyte; }

} // namespace bitwring::fuzzers
