// Learns which installed releases have a fault, and finds a command of LLVM's own tools that shows it.
#pragma once

#include "implementations/catalogue.h"
#include "triage/finding_folder.h"

#include <span>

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
};
/// "fails", "clean", "refuses" or "untried".
std::string_view name(ReleaseResult::Result result);

struct Demonstration {
  /// Commands as lit takes them: `%s` is the input and `%t` a scratch name. The last one fails where the fault is.
  /// Empty when no tool of any release shows it.
  std::vector<std::string> steps;
  /// The release that they were seen to fail in, and what it printed.
  std::string llvm, output;
  /// One for each release. Empty when the fault shows in none, as passing would prove nothing.
  std::vector<ReleaseResult> trials;
};

enum class Releases { All, OwnAndNewest };

/// Examines the finding's smallest input in those installed releases, with the checks that could show it.
Demonstration demonstrate(const StoredFinding &stored, const Procedure &target, implementations::Catalogue &catalogue,
                          Releases which = Releases::All);

/// The steps for a shell, one a line, with the input in `file`.
std::string shellCommands(const Demonstration &demonstration, std::string_view file);

/// Replays the finding with each other preset that is built beside this program.
std::vector<ReleaseResult> tryOtherBuilds(const StoredFinding &stored);

} // namespace bitwring::triage
