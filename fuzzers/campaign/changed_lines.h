// The lines of LLVM's source that a patch changes, and which of them a campaign has run.
#pragma once

#include "fuzzers/engines/scoreboard.h"

#include "llvm/Support/JSON.h"

#include <map>
#include <set>

namespace bitwring::fuzzers {

class Patch {
public:
  /// Asks git how `tree` differs from `revision`, and finds those lines in this program. Throws `CouldNotRun` if it has
  /// none of them, or is older than they are.
  Patch(const std::string &tree, std::string revision);

  /// Tells the workers of a target where the lines are in the program that they run.
  void publish(ChangedLines &shared, std::uint32_t target, const std::string &program) const;

  /// "revision"; the counts "lines" and "run"; "not_run", as "FILE:LINE"; and the files that are "not_measured".
  llvm::json::Object coverage(const ChangedLines &shared) const;

private:
  /// A path within the tree.
  using Line = std::pair<std::string, unsigned>;

  std::string root, revision;
  /// Those that have code, in order.
  std::vector<Line> lines;
  std::set<std::string> unmeasured;
};

/// The lines of each file that a diff without context adds or replaces. A deletion counts as the line after it.
std::map<std::string, std::set<unsigned>> linesInDiff(std::string_view diff);

} // namespace bitwring::fuzzers
