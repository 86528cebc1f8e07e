// Makes a conformance report: the work of `bitwring report`.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace bitwring::conformance {

/// Each is the option of the same name in docs/conformance.md.
struct ReportOptions {
  std::string out, exportFolder;
  std::vector<std::string> configurations, cases, only, use, shards;
  std::string shard, expectations, campaign;
  bool updateExpectations = false, neon = false, merge = false;
  unsigned jobs = 0;
};

/// Prints a summary. True when no failure is new.
llvm::Expected<bool> makeReport(const ReportOptions &options);

} // namespace bitwring::conformance
