// A campaign's folder, held by one process at a time, and the scoreboard that belongs to it.
#pragma once

#include "fuzzers/campaign/campaign.h"
#include "fuzzers/campaign/runs.h"
#include "fuzzers/engines/scoreboard.h"

#include <memory>
#include <string>

namespace bitwring::fuzzers {

class Folder {
public:
  /// Makes or reopens it. Refuses one that is in use, or in which a file that a campaign writes is somebody else's.
  static llvm::Expected<std::unique_ptr<Folder>> open(const std::string &path, std::size_t slots,
                                                      const std::string &underTest);
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  ~Folder();

  Scoreboard &board() const { return *scoreboard; }
  std::span<Slot> slots() const { return {&scoreboard->slot(0), slotCount}; }
  /// By which a child maps the scoreboard.
  int boardDescriptor() const { return descriptor; }
  /// The summary.json that was there; empty for a new campaign.
  const llvm::json::Object &earlier() const { return earlierSummary; }
  const Runs &earlierRuns() const { return runs; }

  /// The summary.json of another campaign, or why that is none.
  static llvm::Expected<llvm::json::Object> summaryOf(const std::string &campaign);
  /// Takes in what the other campaign has and this one lacks. Throws `CouldNotRun`.
  void merge(const std::string &other);

  /// Writes this run's `counts`, unless there are none, and summary.json, index.html and what the scoreboard should
  /// remember.
  llvm::Error save(const llvm::json::Object &counts, const llvm::json::Object &summary, std::string_view page) const;

private:
  Folder() = default;
  llvm::Error mapBoard(const std::string &path);
  llvm::Error readSummary();
  llvm::Error lock();
  /// Adds the coverage and the distinct modules of the campaign at `path`.
  void recall(const std::string &path);

  Scoreboard *scoreboard = nullptr;
  std::size_t slotCount = 0;
  int descriptor = -1, lockDescriptor = -1;
  bool locked = false;
  /// Heads the saved coverage. A counter means something else in another implementation or build.
  std::string memoryHeader;
  llvm::json::Object earlierSummary;
  Runs runs;
  std::string runId = newRunId();
};

} // namespace bitwring::fuzzers
