// Commands of LLVM's own tools that may show a finding, and what they do with one release.
#pragma once

#include "implementations/script.h"
#include "triage/finding_folder.h"

namespace bitwring::triage {

inline constexpr support::Limits ToolLimits = {.time = std::chrono::seconds(10)};

/// A step may also start with `not`, as in lit.
struct Recipe {
  implementations::Script steps;
  /// So many steps only show that the release can read the input.
  std::size_t setUp = 1;
  /// It shows nothing but a death.
  bool needsDeath = false;
  /// It may fail for other reasons, so it counts only if some release passes it.
  bool needsControl = false;
};

/// The likeliest first. `release` has the fault, and `printed` is the input as an older one prints it, or empty.
std::vector<Recipe> recipesFor(const StoredFinding &stored, const oracle::Implementation &release,
                               std::string_view printed);

/// What one release's tools did with some steps. They end at the first that fails.
struct ToolRun {
  std::string llvm;
  records::Release release;
  support::Ending ending = support::Ending::Worked;
  /// The rest is about the step that failed. This is the exit status or the signal in words.
  std::string how;
  std::size_t step = 0;
  /// By a signal, a limit or a fatal error.
  bool died = false;
  /// What it printed, with no stack trace and no folder's name; and the first complaint in that.
  std::string output, complaint;
  /// For a `grep` that finds nothing, the file that it looked in, and what is in that.
  std::string searched, contents;
  /// The release is known to have the fault, whatever these steps do.
  bool isAffected = false;

  bool passed() const { return ending == support::Ending::Worked; }
  /// In the same step, and by a death or else with the same words.
  bool failsLike(const ToolRun &other) const;
};

/// Makes up to `attempts` runs, and gives the first that fails.
ToolRun runSteps(const implementations::Script &steps, std::string_view input, const implementations::Entry &release,
                 unsigned attempts = 1);

/// The program that a step starts.
std::string toolOf(std::string_view step);
/// It is `diff`, `cmp` or `grep`, which judge what LLVM has written.
bool isJudge(std::string_view step);

} // namespace bitwring::triage
