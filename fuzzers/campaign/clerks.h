// Turns what workers queue into findings: runs each candidate in a fresh process, keeps one input for each signature,
// and reduces it. The work is done in children, so the campaign never waits for it.
#pragma once

#include "fuzzers/campaign/folder.h"
#include "fuzzers/campaign/process.h"

#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

class Clerks {
public:
  Clerks(const Settings &settings, Folder &folder);

  /// Starts what is due, `elapsed` into the run. Returns how many cores the clerks now hold.
  unsigned work(Seconds elapsed);
  /// With the workers gone: uses every core to finish what it can by `deadline`. False once there is nothing to wait
  /// for.
  bool finish(Clock::time_point deadline);
  void stop();

  /// By rank.
  std::vector<const triage::StoredFinding *> findings() const;
  /// The candidates that have yet to be run in isolation.
  std::size_t backlog() const;

private:
  struct Chore {
    /// A finding's folder or a candidate's file.
    std::string subject;
    bool urgent = false;
    Clock::time_point started = Clock::now();
    std::optional<Process> process;
  };

  void collect();
  void load(const std::string &findingFolder);
  void startConfirming();
  void confirm(const std::string &file) const;
  bool startHang();
  std::vector<const triage::StoredFinding *> unreduced() const;
  void startReducing(const triage::StoredFinding &stored, Seconds budget);

  const Settings &settings;
  Folder &folder;
  std::map<std::string, triage::StoredFinding> byFolder;
  std::optional<Process> confirming;
  std::list<Chore> chores;
  std::set<std::string> attempted;
  /// On chores for new faults of well-formed modules, and on the rest.
  Seconds urgentTime{}, otherTime{};
};

} // namespace bitwring::fuzzers
