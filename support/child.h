// The child's side of a job: what happens between fork and exit.
#pragma once

#include "support/process.h"

#include <csignal>

namespace bitwring::support {

/// A sanitizer reserves terabytes of addresses, so only resident memory can be limited.
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
inline constexpr bool Sanitized = true;
#else
inline constexpr bool Sanitized = false;
#endif

/// Asks a function's process to note where it is and end, as it has too much memory.
inline constexpr int OutOfMemorySignal = SIGUSR1;
/// Asks a command's keeper to end it.
inline constexpr int KeeperStopSignal = SIGUSR2;
/// More than any thread's stack, which is mostly addresses and not memory.
inline constexpr std::uint64_t StackRoom = 1 << 30;

/// Shared between parent and child, so that a signal handler can fill it in.
struct DeathRecord {
  static constexpr int MaxDepth = 256;
  enum class Reason { None, StackOverflow, Timeout, OutOfMemory };

  Reason reason = Reason::None;
  /// The errno of a command that could not start.
  int startError = 0;
  /// How the command ended, as its keeper saw it.
  bool commandEnded = false;
  siginfo_t commandEnd;
  int depth = 0;
  void *stack[MaxDepth];
};

[[noreturn]] void runFunction(const Job &job, int channel, DeathRecord &shared);
/// Becomes the command's keeper, and closes `started` once the command has. It may share the parent's memory, so it
/// allocates nothing, and from then on reads only `death` and makes no call that is expected to fail.
[[noreturn]] void runCommand(const Job &job, char *const *arguments, char *const *environment, int started,
                             DeathRecord &death);

/// Says that a function's work has moved to the calling thread, whose stack is then the one to note.
void watchThisThread();

/// From /proc/PID/statm, in bytes. Zero for a process that has gone.
struct MemoryUse {
  std::uint64_t mapped = 0, resident = 0;
};
MemoryUse memoryUse(int pid);

} // namespace bitwring::support
