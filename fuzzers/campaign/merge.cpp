// Adds another campaign's corpus, findings and counts to this one. The other is only read.
#include "fuzzers/campaign/folder.h"

#include "support/files.h"
#include "support/reading.h"
#include "triage/json.h"

#include <filesystem>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;
using support::require;

/// A file whose name is taken by other bytes gets their digest added to it.
void addFiles(const fs::path &from, const fs::path &to) {
  for (const fs::path path : support::listFolder(from)) {
    fs::path copy = to / path.filename();
    if (fs::is_directory(fs::symlink_status(path))) {
      addFiles(path, copy);
      continue;
    }
    const std::string bytes = require(support::readOwnFile(path));
    if (fs::exists(copy) && require(support::readOwnFile(copy)) != bytes)
      copy.replace_filename(path.stem().string() + "-" + support::digest(bytes) + path.extension().string());
    if (!fs::exists(copy))
      require(support::writeFile(copy, bytes));
  }
}

} // namespace

llvm::Expected<llvm::json::Object> Folder::summaryOf(const std::string &campaign) {
  llvm::Expected<llvm::json::Object> summary = support::readJsonFile(campaign + "/summary.json");
  if (!summary)
    return llvm::createStringError(campaign + " is not a campaign: " + llvm::toString(summary.takeError()));
  if (!summary->getInteger("executions"))
    return llvm::createStringError(campaign + " is not a campaign: its summary.json counts no executions");
  return summary;
}

void Folder::merge(const std::string &other) {
  const std::string own = scoreboard->path("");
  const Runs theirs = require(readRuns(other, require(summaryOf(other))));
  for (const std::string_view part : {Scoreboard::Corpus, Scoreboard::Pending, std::string_view("/unconfirmed")})
    addFiles(other + std::string(part), scoreboard->path(part));
  for (triage::StoredFinding &stored : require(triage::loadFindings(other + "/findings")))
    require(triage::copyFinding(own + "/findings", stored));
  recall(other);
  // A run may have been copied while it was still going.
  for (const auto &[id, counts] : theirs)
    if (!runs.contains(id) || runs[id].getNumber("seconds") < counts.getNumber("seconds"))
      require(writeRun(own, id, runs[id] = counts));
}

} // namespace bitwring::fuzzers
