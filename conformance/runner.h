// Takes every case through every writer and reader, on all cores, and remembers what it has done.
#pragma once

#include "conformance/trial.h"

namespace bitwring::conformance {

/// Calls `work` once for each case, from `jobs` threads (zero: one a core), and shows progress.
void forEachTrial(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                  const std::function<void(const Case &, Trial &)> &work);

/// Keeps its cache in `out`/cache, and in `out`/cases the built-in cases and what each failure read and wrote. A
/// result that needs a step which could not run is left out.
Results runCases(const std::vector<Case> &cases, const Lineup &lineup, unsigned jobs, const std::string &out);

/// Removes from the cache what no run could use again: all but this build's results for the cases with these names.
void pruneCache(const std::string &out, const std::set<std::string> &caseNames, const Lineup &lineup);

/// Writes the cases into `folder` as plain files, with what a reader should make of each. Returns their number.
llvm::Expected<std::size_t> exportSuite(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                                        const std::string &folder);

} // namespace bitwring::conformance
