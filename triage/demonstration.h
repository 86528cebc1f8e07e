// Shows a finding with LLVM's own tools alone, and so learns which installed releases have the fault.
#pragma once

#include "triage/finding_folder.h"
#include "triage/installed_llvm.h"

#include <span>

namespace bitwring::triage {

/// What another LLVM does with a finding's input.
struct ReleaseResult {
  enum class Result {
    Fails,
    Clean,
    Refuses, ///< It cannot read the input, so says nothing of the fault.
    Untried, ///< It lacks the tool, or the tool ran out of time.
  };
  /// Such as "22.1.8", or "22.1.8 (release build)".
  std::string llvm;
  unsigned major = 0;
  Result result = Result::Clean;
  /// What another build of bitwring calls the failure.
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
  /// One for each release. Empty when there are no steps, as passing would prove nothing.
  std::vector<ReleaseResult> trials;
};

/// Tries the commands that could show the finding on its smallest input, with the release under test first.
Demonstration demonstrate(const StoredFinding &stored, std::span<const InstalledLlvm> releases);

/// The steps for a shell, one a line, with the input in `file`.
std::string shellCommands(const Demonstration &demonstration, std::string_view file);

/// Replays the finding with each other preset that is built beside this program.
std::vector<ReleaseResult> tryOtherBuilds(const StoredFinding &stored);

} // namespace bitwring::triage
