// A child that runs in the background for as long as its parent wants it, and never outlives it.
#pragma once

#include "llvm/Support/Error.h"

#include <functional>

namespace bitwring::support {

class BackgroundProcess {
public:
  /// Forks, and runs `body` in the child. Throws `CouldNotRun` if the fork fails.
  explicit BackgroundProcess(const std::function<void()> &body);
  BackgroundProcess(const BackgroundProcess &) = delete;
  BackgroundProcess &operator=(const BackgroundProcess &) = delete;
  /// Kills it and waits.
  ~BackgroundProcess();

  bool hasEnded();
  /// Once it has ended: what `body` threw, or that it was killed. An interrupt is no trouble.
  llvm::Error takeTrouble() const;
  /// Only what it threw, or nothing.
  std::string thrown() const;
  void signal(int number) const;

private:
  int pid, status = 0;
  /// Holds what `body` threw.
  int note;
};

/// Waits briefly for the children of killed processes, which follow them, so that not even a zombie is left. Call it
/// only when no `BackgroundProcess` exists.
void reapOrphans();

} // namespace bitwring::support
