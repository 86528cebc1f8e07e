// The child's side of a job: what happens between fork and exit. Private to this folder.
#pragma once

#include "triage/process.h"

#include <csignal>

namespace bitwring::triage {

/// A sanitizer reserves terabytes of addresses, so only resident memory can be limited.
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
inline constexpr bool Sanitized = true;
#else
inline constexpr bool Sanitized = false;
#endif

/// Asks a function's process to note where it is and end, as it has too much memory.
inline constexpr int OutOfMemorySignal = SIGUSR1;

/// Shared between parent and child, so that a signal handler can fill it in.
struct LastWords {
  static constexpr int MaxDepth = 256;
  enum class Reason { None, StackOverflow, Timeout, OutOfMemory };

  Reason reason = Reason::None;
  /// The errno of a command that could not start.
  int startError = 0;
  int depth = 0;
  void *stack[MaxDepth];
};

[[noreturn]] void runFunction(const Job &job, int channel, LastWords &lastWords);
/// Allocates nothing, as the parent may have had other threads.
[[noreturn]] void runCommand(const Job &job, char *const *arguments, LastWords &lastWords);

/// Says that a function's work has moved to the calling thread, whose stack is then the one to note.
void watchThisThread();

/// From /proc/PID/statm, in bytes. Zero for a process that has gone.
struct MemoryUse {
  std::uint64_t mapped = 0, resident = 0;
};
MemoryUse memoryUse(int pid);

} // namespace bitwring::triage
