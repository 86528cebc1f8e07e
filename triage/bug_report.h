// Turns a saved finding into what a bug report needs: a reduced input, a lit test and a draft in Markdown.
#pragma once

#include "triage/finding_folder.h"

#include <chrono>
#include <functional>

namespace bitwring::triage {

struct RefineOptions {
  /// For the reduction, which keeps its best result so far.
  std::chrono::milliseconds budget = std::chrono::seconds(20);
  /// Zero means one for each core.
  unsigned jobs = 0;
  Limits limits;
};

/// Reduces the input of `stored`, sets `stored.reduced`, and writes the reduction, `test.ll` or `test.test`, and
/// `report.md` into `stored.folder`. Ends early when `interrupted()`.
llvm::Error refineFinding(StoredFinding &stored, const Target &target, const RefineOptions &options = {});

} // namespace bitwring::triage
