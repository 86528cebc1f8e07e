// Sets a child's limits, and notes its stack when it dies.
#include "support/child.h"

#include "support/fork.h"

#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <new>
#include <stdexcept>
#include <utility>

#include <execinfo.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

namespace bitwring::support {
namespace {

constexpr int TimeoutSamples = 32;

/// Set only in a function's process.
DeathRecord *death = nullptr;
pid_t workingThread = 0;
std::uintptr_t stackTop = 0;

/// A signal sent to the process may land on a thread that only waits.
bool passedOn(int signal) { return gettid() != workingThread && tgkill(getpid(), workingThread, signal) == 0; }

void noteStack() {
  if (death->depth == 0)
    death->depth = backtrace(death->stack, DeathRecord::MaxDepth);
}

[[noreturn]] void endOutOfMemory() {
  death->reason = DeathRecord::Reason::OutOfMemory;
  noteStack();
  _exit(1);
}

void onFault(int signal, siginfo_t *info, void *) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  noteStack();
  if (signal == SIGSEGV && death->depth == DeathRecord::MaxDepth && stackTop - address < StackRoom)
    death->reason = DeathRecord::Reason::StackOverflow;
  raise(signal);
}

// One sample would name whichever helper happened to be running. What many have in common ends at the loop itself.
void onTimer(int signal) {
  if (passedOn(signal))
    return;
  static int samples = 0;
  death->reason = DeathRecord::Reason::Timeout;
  noteStack();
  void *now[DeathRecord::MaxDepth];
  const int depth = backtrace(now, DeathRecord::MaxDepth);
  if (depth < DeathRecord::MaxDepth) {
    int common = 0;
    while (common < std::min(depth, death->depth) && now[depth - 1 - common] == death->stack[death->depth - 1 - common])
      ++common;
    // The first frame that differs is another place in the same function.
    const int kept = std::min(death->depth, common + 1);
    std::copy(death->stack + death->depth - kept, death->stack + death->depth, now);
    std::copy_n(now, kept, death->stack);
    death->depth = kept;
  }
  if (++samples == TimeoutSamples)
    _exit(1);
}

#if __has_feature(address_sanitizer)
// The sanitizer's own report starts a symboliser, which takes a thousand times as long as the input did.
void onMemoryError() {
  const std::string_view kind = __asan_get_report_description();
  if (kind == "out-of-memory" || kind == "allocation-size-too-big")
    endOutOfMemory();
  noteStack();
  dprintf(STDERR_FILENO, "AddressSanitizer: %s", kind.data());
  if (const std::size_t size = __asan_get_report_access_size())
    dprintf(STDERR_FILENO, " (%s of size %zu)", __asan_get_report_access_type() ? "write" : "read", size);
  _exit(1);
}
#endif

void catchDeath() {
  watchThisThread();
#if __has_feature(address_sanitizer)
  onSanitizerError(onMemoryError);
#endif
  struct sigaction action = {};
  sigfillset(&action.sa_mask);
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  action.sa_sigaction = onFault;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP})
    sigaction(signal, &action, nullptr);
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  action.sa_handler = onTimer;
  sigaction(SIGPROF, &action, nullptr);
  action.sa_handler = [](int signal) {
    if (!passedOn(signal))
      endOutOfMemory();
  };
  sigaction(OutOfMemorySignal, &action, nullptr);

  std::set_new_handler(endOutOfMemory);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { endOutOfMemory(); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    dprintf(STDERR_FILENO, "LLVM ERROR: %s\n", reason);
    std::abort();
  });
  // The parent's exit handlers are not this process's to run.
  on_exit(
      [](int status, void *) {
        noteStack();
        _exit(status == 0 ? 1 : status);
      },
      nullptr);
}

void impose(const Limits &limits) {
  // The parent watches resident memory. This stops one enormous request where it is made.
  if (limits.memoryMb != 0 && !Sanitized) {
    rlimit addresses = {};
    getrlimit(RLIMIT_AS, &addresses);
    addresses.rlim_cur =
        std::min<rlim_t>(addresses.rlim_cur, memoryUse(getpid()).mapped + (limits.memoryMb << 20) + StackRoom);
    setrlimit(RLIMIT_AS, &addresses);
  }
  const auto milliseconds = limits.time.count();
  const itimerval timer = {.it_interval = {.tv_sec = 0, .tv_usec = 2000},
                           .it_value = {.tv_sec = milliseconds / 1000, .tv_usec = milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      _exit(1);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

} // namespace

void watchThisThread() {
  if (std::exchange(workingThread, gettid()) == gettid())
    return;
  stackTop = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  // A sanitizer gives each thread a signal stack, and unmaps whichever it finds when the thread ends.
  if (Sanitized)
    return;
  static char signalStack[1 << 17];
  const stack_t alternate = {.ss_sp = signalStack, .ss_flags = 0, .ss_size = sizeof signalStack};
  sigaltstack(&alternate, nullptr);
}

void Channel::send(std::string_view message) const {
  const std::uint64_t size = message.size();
  writeAll(descriptor, std::string(reinterpret_cast<const char *>(&size), sizeof size).append(message));
}

MemoryUse memoryUse(int pid) {
  MemoryUse pages;
  std::ifstream("/proc/" + std::to_string(pid) + "/statm") >> pages.mapped >> pages.resident;
  const std::uint64_t pageSize = getpagesize();
  return {pages.mapped * pageSize, pages.resident * pageSize};
}

void runFunction(const Job &job, int channel, DeathRecord &shared) {
  death = &shared;
  workingThread = 0;
  catchDeath();
  impose(job.limits);
  Channel parent(channel);
  try {
    job.function(parent);
  } catch (const std::runtime_error &) {
    // The parent's handlers, which take only these, are still on this stack. Any other exception finds none, and so
    // ends the process with its frames in place.
    std::terminate();
  }
  std::signal(SIGPROF, SIG_IGN);
  shared.reason = DeathRecord::Reason::None;
  shared.depth = 0;
  _exit(0);
}

} // namespace bitwring::support
