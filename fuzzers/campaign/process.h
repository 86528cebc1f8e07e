// A child that runs in the background for as long as a campaign wants it, and never outlives it.
#pragma once

#include "llvm/Support/Error.h"

#include <functional>

namespace bitwring::fuzzers {

class Process {
public:
  /// Forks, and runs `body` in the child. Throws `CouldNotRun` if the fork fails.
  explicit Process(const std::function<void()> &body);
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  /// Kills it and waits.
  ~Process();

  bool hasEnded();
  /// Once it has ended: what `body` threw, or that it was killed. An interrupt is no trouble.
  llvm::Error takeTrouble() const;
  void signal(int number) const;

private:
  int pid, status = 0;
  /// Holds what `body` threw.
  int note;
};

/// Waits briefly for the children of killed processes, which follow them, so that not even a zombie is left. Call it
/// only when no `Process` exists.
void reapOrphans();

} // namespace bitwring::fuzzers
