// Runs a target on one input for an engine, either alone or as a campaign's worker.
#pragma once

#include "fuzzers/engines/backlog.h"
#include "fuzzers/engines/scoreboard.h"
#include "fuzzers/targets/targets.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <string_view>

namespace bitwring::fuzzers {

/// The line by which ClusterFuzz files a divergence. It keeps 80 characters, blanks out numbers and merges states that
/// are alike, unless they hold "FuzzerHash=". So the line ends with that and the signature's hash, in letters.
std::string crashState(std::string_view signature);

class Runner {
public:
  /// `parties` are for a campaign, and may be null.
  Runner(const Target &target, std::optional<Membership> member, const oracle::Parties *parties = nullptr);
  Runner(const Runner &) = delete;
  Runner &operator=(const Runner &) = delete;

  /// Whether the input is fit for the engine's corpus. The counters then hold its feedback. Alone, a new finding
  /// aborts. In a campaign, findings and crashes are queued for triage and the process goes on.
  bool run(std::string_view input, Handover &handover);
  /// The last input was a campaign's mutant, and reached nothing that its corpus does not.
  bool wasStale() const { return stale; }

  // For a campaign's sieve, which tries inputs before they are run.
  const TargetOptions &targetOptions() const { return options; }
  Depth depthOf(std::string_view input) const { return fuzzers::depthOf(target, input, options); }
  bool hasSeen(std::size_t counter) const { return seen[counter] != 0; }
  /// What `work` returns, or false if it crashes. Nothing is counted or queued unless the process dies of it.
  bool rehearse(std::string_view input, const Handover &handover, llvm::function_ref<bool()> work);
  /// Counts a mutant whose records came back.
  void countPass(const Handover &handover, const oracle::Report &report);

private:
  void announce(std::string_view input, const Handover &handover);
  /// Says that the input is running, so that a death is put down to it.
  void begin();
  bool runAlone(std::string_view input, Handover &handover);
  bool runInCampaign(std::string_view input, Handover &handover);
  /// Nothing if it crashed.
  std::optional<oracle::Report> attempt(std::string_view input, const TargetOptions &how);
  /// The linked LLVM's costly checks work on what was written, and what is new in such a file is mostly gone from that.
  bool isOld(std::string_view input) const;
  Depth deservedDepth(std::string_view input, const Handover &handover, bool isNew) const;
  /// Runs a valid input again if it deserves more than its hash drew. Nothing if it did not, or crashed.
  std::optional<oracle::Report> lookCloser(std::string_view input, Depth depth);
  /// `excused` are the exemptions that the first run has counted.
  void countCloserLook(std::string_view input, Depth depth, const std::vector<std::string> &excused);
  /// Gives the backlog its turn before an input of this origin, unless that is a seed of today.
  void workOffBacklog(std::string_view next, Handover::Origin origin);
  bool reachedSomethingNew();
  bool isFit(const oracle::Report &report) const;

  const Target &target;
  std::optional<Membership> member;
  TargetOptions options;
  std::array<bool, MaxChecks> counted{};
  /// As `Memory::seen`, for a target that runs alone.
  std::vector<std::uint8_t> seenAlone;
  std::uint8_t *seen;
  bool stale = false;
  mutators::Pairings pairings;
  Backlog backlog;
};

} // namespace bitwring::fuzzers
