// Makes a conformance report: the work of `bitwring report`.
#pragma once

#include "oracle/known.h"
#include "triage/examine.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace bitwring::conformance {

/// Each is the option of the same name in docs/conformance.md.
struct ReportOptions {
  std::string out, exportFolder;
  std::vector<std::string> configurations, cases, only, use, shards;
  std::string shard, expectations, campaign;
  bool updateExpectations = false, neon = false, intrinsics = false, merge = false;
  unsigned jobs = 0;
  /// For the campaign's findings, and for results that no built-in expectation covers.
  std::optional<oracle::KnownFindings> known;
  std::optional<triage::FailOn> failOn;
};

/// What decides the exit status.
struct ReportEnd {
  /// For standard output.
  std::string summary;
  std::vector<std::string> couldNotRun;
  std::size_t checked = 0, unexpected = 0, refused = 0;
};

llvm::Expected<ReportEnd> makeReport(const ReportOptions &options);

} // namespace bitwring::conformance
