// A child that runs in the background for as long as a campaign wants it, and never outlives it.
#pragma once

#include <functional>

namespace bitwring::fuzzers {

class Process {
public:
  /// Forks, and runs `body` in the child. When the fork fails, the process has simply ended.
  explicit Process(const std::function<void()> &body);
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  /// Kills it and waits.
  ~Process();

  bool hasEnded();
  void signal(int number) const;

private:
  int pid;
};

/// Waits briefly for the children of killed processes, which follow them, so that not even a zombie is left. Call it
/// only when no `Process` exists.
void reapOrphans();

} // namespace bitwring::fuzzers
