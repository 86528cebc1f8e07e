// Turns a saved finding into what a bug report needs: a reduced input, a lit test and a draft in Markdown.
#pragma once

#include "triage/demonstration.h"
#include "triage/finding_folder.h"

#include <chrono>
#include <functional>

namespace bitwring::triage {

struct RefineOptions {
  /// For the reduction, which keeps its best result so far.
  std::chrono::milliseconds budget = std::chrono::seconds(20);
  /// Zero means one for each core.
  unsigned jobs = 0;
  support::Limits limits;
  std::function<void(const std::string &status)> onProgress;
  const oracle::KnownFindings *known = nullptr;
  /// When not null, the reduction of a valid module stays readable for its older releases.
  implementations::Catalogue *catalogue = nullptr;
};

/// Reduces, demonstrates and writes the report. On a short budget it asks only the release under test and the newest.
llvm::Error refineFinding(StoredFinding &stored, const Procedure &target, implementations::Catalogue &catalogue,
                          RefineOptions options = {});

/// Sets `stored.reduced`: to assembly where text shows the fault, else to bytes, with its names and strings replaced
/// where the fault survives that. The message and the frames become those of the reduced input, and `related` what else
/// that gives. Changes nothing if the input does not give the finding again.
void reduceFinding(StoredFinding &stored, const Procedure &target, const RefineOptions &options);

/// Writes the reduction, `test.ll` or `test.test`, and `report.md` into `stored.folder`. Any that is already there
/// stays, as someone may have edited it, and a folder that holds another input or another reduction is left alone.
llvm::Error writeBugReport(const StoredFinding &stored, const Demonstration &demonstration,
                           const oracle::KnownFindings *known);

/// Our text form of bitcode, as brief as still gives the finding. Empty when the bytes have none.
std::string textFormOf(const StoredFinding &stored, const Procedure &target);

} // namespace bitwring::triage
