// Takes every case through every writer and reader, on all cores, and remembers what it has done.
#pragma once

#include "conformance/trial.h"

namespace bitwring::conformance {

/// Calls `work` once for each case, from `jobs` threads (zero: one a core), and shows progress. It stops at the first
/// error, or when the user interrupts.
llvm::Error forEachTrial(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                         const std::function<llvm::Error(const Case &, Trial &)> &work);

/// Keeps its cache in `out`/cache, and the files that the commands of failures need in `out`/cases.
llvm::Expected<Results> runCases(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                                 const std::string &out);

/// Writes the cases into `folder` as plain files, with what a reader should make of each. Returns their number.
llvm::Expected<std::size_t> exportSuite(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                                        const std::string &folder);

} // namespace bitwring::conformance
