// What a campaign has done, as summary.json, as a page and as a status line.
#pragma once

#include "fuzzers/campaign/triage_queue.h"
#include "fuzzers/campaign/workers.h"

#include <string>

namespace bitwring::fuzzers {

class Summariser {
public:
  Summariser(const Settings &settings, const Folder &folder, const Workers &workers, const TriageQueue &triageQueue);

  /// The counts include those of the folder's earlier runs. Each call may add a point to the history.
  llvm::json::Object summary(Seconds elapsed);
  /// index.html, for the latest `summary`.
  std::string page(const llvm::json::Object &summary) const;
  std::string status(Seconds elapsed) const;
  /// This run's own.
  llvm::json::Object counts(Seconds elapsed) const;

private:
  const Settings &settings;
  const Folder &folder;
  const Workers &workers;
  const TriageQueue &triageQueue;
  llvm::json::Object earlierCounts;
  llvm::json::Array history;
};

/// "1,234,567".
std::string withCommas(std::uint64_t number);

} // namespace bitwring::fuzzers
