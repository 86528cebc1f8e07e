// The counts of each run, one file each in a campaign's runs/. Totals are their sum, so that campaigns which share a
// past can be merged, in any order and any number of times, and count each run once.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <string>

namespace bitwring::fuzzers {

/// By the run's id.
using Runs = std::map<std::string, llvm::json::Object>;

/// The runs of the campaign in `folder`. Where it has none, its `summary` stands for them all.
llvm::Expected<Runs> readRuns(const std::string &folder, const llvm::json::Object &summary);
llvm::Error writeRun(const std::string &folder, const std::string &id, const llvm::json::Object &counts);

/// One that no other machine has.
std::string newRunId();

} // namespace bitwring::fuzzers
