// What a worker and its clients say to each other.
//
// A worker is one process that has loaded an LLVM, and forks a session for each socket that is sent to it. A session
// answers orders until its socket closes or it dies, so a crash costs one answer and a fork.
#pragma once

#include <array>
#include <cstdint>
#include <sched.h>
#include <string_view>

namespace bitwring::implementations::worker {

/// Where a worker gets its sessions' sockets.
inline constexpr int ControlDescriptor = 3;

/// The most stack that a session takes. The worker must be started with room for it.
inline constexpr std::uint64_t MostStack = std::uint64_t{512} << 20;

enum class Task : std::uint8_t {
  Read,
  Link,
  LinkLazily,
  /// Gives the bitcode of an empty module, some text if it can link, and the number of its edges as the `code`.
  Describe,
};

/// The input follows.
struct Order {
  Task task = Task::Read;
  bool write = false, print = false, riddleHeap = false, wantsEdges = false;
  /// Processor time and memory. Zero means no limit.
  std::uint64_t milliseconds = 0, memoryMb = 0;
  std::uint64_t size = 0;
  /// For a link, how much of the input is another module's bitcode, which goes in first.
  std::uint64_t companionSize = 0;
  /// The client's own. Where that is one core, both take turns on it, and neither has to wake another.
  cpu_set_t cores = {};
};

enum class Stage : std::uint8_t { Read, Verify, Write, Print, Free };
inline constexpr std::array<std::string_view, 5> StageNames = {"read", "verify", "write", "print", "free"};

/// After any but the first two, the session is over.
enum class End : std::uint8_t { Worked, Refused, Signalled, Exited, Timeout, StackOverflow };

enum Part : std::uint8_t {
  Bitcode,
  Text,
  Errors, ///< Standard error.
  Frames, ///< Symbols, innermost first, each on a line.
  Edges,  ///< Their numbers, in 32 bits each.
  PartCount,
};

/// Its parts follow.
struct Reply {
  End end = End::Worked;
  Stage stage = Stage::Read;
  /// The signal or the exit status.
  int code = 0;
  std::uint64_t microseconds = 0;
  std::array<std::uint64_t, PartCount> sizes = {};
};

} // namespace bitwring::implementations::worker
