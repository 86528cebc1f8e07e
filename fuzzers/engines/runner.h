// Runs a target on one input for an engine, either alone or as a campaign's worker.
#pragma once

#include "fuzzers/engines/scoreboard.h"
#include "fuzzers/targets/targets.h"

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

  /// Whether the input is fit for the engine's corpus. The counters then hold its feedback. Alone, a new finding
  /// aborts. In a campaign, findings and crashes are queued for triage and the process goes on.
  bool run(std::string_view input, Handover &handover);
  /// The last input was a campaign's mutant, and reached nothing that its corpus does not.
  bool wasStale() const { return stale; }

private:
  bool runAlone(std::string_view input, const Handover &handover);
  bool runInCampaign(std::string_view input, const Handover &handover);
  /// Nothing if it crashed.
  std::optional<oracle::Report> attempt(std::string_view input, const TargetOptions &how);
  void runEveryCheck(std::string_view input, const std::vector<std::string> &alreadyExcused);
  bool reachedSomethingNew();
  bool isFit(const oracle::Report &report) const;

  const Target &target;
  std::optional<Membership> member;
  TargetOptions options;
  std::array<bool, MaxChecks> counted{};
  bool stale = false;
};

} // namespace bitwring::fuzzers
