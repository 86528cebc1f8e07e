// The engines' processes. There are more of them than cores, and they take turns, so that each target gets its share of
// even one core and no process ever has to load the corpus again.
#pragma once

#include "fuzzers/campaign/folder.h"
#include "support/background.h"
#include "support/files.h"

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

/// An error that says what to build or install, unless every program that the campaign would start is there.
llvm::Error findPrograms(const Settings &settings);
/// The file of the program in which LLVM runs the target's inputs.
std::string programOf(const Target &target, const Settings &settings);

class Workers {
public:
  /// How many slots the scoreboard needs.
  static std::size_t count(const Settings &settings);

  Workers(const Settings &settings, Folder &folder);
  ~Workers();

  /// Replaces the dead and the stuck, and lets the `cores` with the best claim run until the next call. Fails when a
  /// program keeps ending before it has run anything.
  llvm::Error schedule(unsigned cores);
  /// Moves each mutator's weight towards the new coverage that it has brought.
  void reweigh() const;
  void stop();

  std::uint64_t restarts() const { return restartCount; }
  /// The time on a core that a slot's worker has had.
  Seconds timeOf(std::size_t slot) const { return workers[slot].time; }

private:
  struct Worker {
    std::size_t index = 0;
    double share = 0;
    std::optional<support::BackgroundProcess> process;
    /// What it has printed lately.
    int log = -1;
    bool running = false;
    unsigned lives = 0, barrenLives = 0;
    Seconds time{}, timeOfProgress{};
    std::uint64_t executions = 0, executionsAtBirth = 0;
  };

  void start(Worker &worker);
  llvm::Error watch(Worker &worker);
  std::uint64_t seedOf(const Worker &worker) const;
  std::vector<std::string> commandOf(const Worker &worker) const;

  const Settings &settings;
  Folder &folder;
  std::deque<Worker> workers;
  /// For our own engine.
  std::vector<support::NamedFile> ownSeeds;
  std::size_t maxInputSize = 16 << 10;
  Clock::time_point last = Clock::now();
  std::uint64_t restartCount = 0;
};

} // namespace bitwring::fuzzers
