// Learns which installed releases have a fault, and finds a command of LLVM's own tools that shows it.
#pragma once

#include "implementations/catalogue.h"

#include "triage/report/recipes.h"

namespace bitwring::triage {

/// What another LLVM does with a finding's input.
struct ReleaseResult {
  enum class Result {
    Fails,
    Clean,
    Refuses, ///< It cannot read the input, so says nothing of the fault.
    Untried, ///< It does not offer the check, or ran out of time.
  };
  /// Such as "22.1.8", or "22.1.8 (release build)".
  std::string llvm;
  unsigned major = 0;
  Result result = Result::Clean;
  /// What the failure is called there, where that could be of no other fault.
  std::string signature;
  /// The implementation, if it has no tools, and what it calls the failure.
  std::string library, seenAs;
};
/// "fails", "clean", "refuses" or "untried".
std::string_view name(ReleaseResult::Result result);

enum class Releases { All, OwnAndNewest, WithoutTools };

/// Examines the finding's smallest input in those installed releases, with the checks that could show it. Empty when
/// the fault shows in none, as passing would prove nothing.
std::vector<ReleaseResult> tryReleases(const StoredFinding &stored, const Procedure &target,
                                       implementations::Catalogue &catalogue, Releases which = Releases::All);

/// All of it was seen with the finding's smallest input.
struct Demonstration {
  /// Commands as lit takes them: `%s` is the input and `%t` a scratch name. The last one fails where the fault is.
  /// Empty when no tool of any release shows it.
  implementations::Script steps;
  /// One for each release that has the tools, the oldest first.
  std::vector<ToolRun> runs;
  /// The newest run that shows the fault. With none, `steps` only do what met an assertion in the linked LLVM.
  std::optional<ToolRun> shown;
  /// One run may fail where the next does not.
  bool varies = false;
  /// Those of the trials that no tool could repeat.
  std::vector<ReleaseResult> withoutTools;
  /// Bitcode as `llvm-dis` prints it, in its own release unless that has the fault, and the version that did.
  std::string printed, printedBy;
};

/// `trials` are those of `tryReleases`.
Demonstration demonstrate(const StoredFinding &stored, const std::vector<ReleaseResult> &trials,
                          implementations::Catalogue &catalogue, Releases which = Releases::All);

/// The same with steps that someone chose. They show the fault where the last one fails in a release whose trial did.
Demonstration demonstrate(const StoredFinding &stored, const implementations::Script &steps,
                          const std::vector<ReleaseResult> &trials, implementations::Catalogue &catalogue);

/// Replays the finding with each other preset that is built beside this program.
std::vector<ReleaseResult> tryOtherBuilds(const StoredFinding &stored);

} // namespace bitwring::triage
