// The errors and warnings that a project has accepted, one to a line. A line has nothing that recompiling changes: no
// file, function, bit, id or count.
#pragma once

#include "records/lint/lint.h"

#include "llvm/Support/Error.h"

#include <set>

namespace bitwring::cli {

class LintBaseline {
public:
  /// With `isUpdated`, the file may be missing, and all that can be accepted is.
  static llvm::Expected<LintBaseline> load(const std::string &path, bool isUpdated);

  /// Takes what is accepted out of the report, and gives the number of occurrences.
  std::size_t filter(records::LintReport &report);
  /// How many of the file's lines have matched nothing.
  std::size_t unused() const;
  /// The file's comments, and a line for each thing that `filter` has accepted.
  std::string text() const;

private:
  bool isUpdated = false;
  std::vector<std::string> lines;
  std::set<std::string> listed, met;
};

} // namespace bitwring::cli
