// Turns what workers queue into findings: runs each candidate in a fresh process, keeps one input for each signature,
// and reduces it. The work is done in children, so the campaign never waits for it.
#pragma once

#include "fuzzers/campaign/folder.h"
#include "support/background.h"

#include <filesystem>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

/// The target as triage runs it: in a child process, with no screen.
triage::Procedure isolated(const Target &target, const oracle::Parties *parties = nullptr);

/// Any call throws `CouldNotRun` if some of the work could not.
class TriageQueue {
public:
  /// First runs again the findings that another build made.
  TriageQueue(const Settings &settings, Folder &folder);

  /// Starts what is due, `elapsed` into the run. Returns how many cores the queue now holds.
  unsigned work(Seconds elapsed);
  /// With the workers gone: uses every core to finish what it can by `deadline`. False once there is nothing to wait
  /// for.
  bool finish(Clock::time_point deadline);
  void stop();

  /// By rank, less those that are gone.
  std::vector<const triage::StoredFinding *> findings() const;
  std::size_t goneCount() const;
  /// The candidates that have yet to be run in isolation.
  std::size_t backlog() const;

private:
  struct Task {
    /// A finding's folder or a candidate's file.
    std::string subject;
    bool urgent = false;
    Clock::time_point started = Clock::now();
    std::optional<support::BackgroundProcess> process;
  };

  struct Loaded {
    triage::StoredFinding stored;
    std::filesystem::file_time_type changed;
  };

  void rerunEarlier() const;
  /// Whether it is the first of its signature.
  bool save(const triage::Examination &seen, const oracle::Finding &finding, const Target &target,
            const std::string &input) const;
  /// Another implementation's author needs the very file that it fails on. False unless that is a re-encoding, and has
  /// been saved in the finding's place.
  bool saveReencoding(const oracle::Finding &finding, const Target &target) const;
  void collect();
  /// Known findings and crashes on ill-formed input wait, unless `all`.
  void startConfirming(bool all);
  void confirm(const std::string &file) const;
  bool startHang();
  std::vector<const triage::StoredFinding *> unreduced() const;
  void startReducing(const triage::StoredFinding &stored, Seconds budget);

  const Settings &settings;
  Folder &folder;
  std::map<std::string, Loaded> byFolder;
  std::optional<support::BackgroundProcess> confirming;
  std::list<Task> tasks;
  std::set<std::string> attempted;
  /// On tasks for new faults of well-formed modules, and on the rest.
  Seconds urgentTime{}, otherTime{};
  /// When the last batch of all candidates began, until it ends; and when the next may.
  std::optional<Clock::time_point> batchStarted;
  Clock::time_point nextBatch = Clock::now() + std::chrono::seconds(5);
};

} // namespace bitwring::fuzzers
