// Tells which of the changed lines of LLVM a worker runs, by a breakpoint on each that removes itself.
//
// Coverage counters cannot tell: the compiler leaves out those that others imply, and one block holds many lines.
#pragma once

#include "fuzzers/engines/scoreboard.h"

namespace bitwring::fuzzers::tripwires {

inline constexpr bool Supported =
#ifdef __x86_64__
    true;
#else
    false;
#endif

/// Lays those of the worker's target. Once in a process, and after any other handler of SIGTRAP.
void lay(Membership member);

/// Lays again those that have fired, but for lines that enough inputs are known to reach.
void rearm();

/// Lays again, uncounted, those that have fired since `collect`. False if there is none.
bool takeBack();

struct Reached {
  /// The place in `ChangedLines::inputs` of the line that the fewest inputs have reached.
  std::optional<std::uint32_t> rarest;
  /// No input had reached it before.
  bool isNew = false;
};
/// Counts an input for each line whose wire has fired since the last call.
Reached collect();

} // namespace bitwring::fuzzers::tripwires
