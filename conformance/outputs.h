// A report as people and CI systems read it: the static site, JUnit and Markdown.
#pragma once

#include "conformance/history.h"
#include "oracle/known.h"
#include "support/files.h"
#include "triage/examine.h"

namespace bitwring::conformance {

/// What a report shows of a fuzzing campaign.
struct Campaign {
  std::map<std::string, double> figures;
  llvm::json::Array findings;
  /// The signatures that make the report's verdict red.
  std::vector<std::string> failing;
};

/// From the folder that `bitwring fuzz` wrote. `known` may be null: then ours are known, and so is what the campaign's
/// last run knew. Without `failOn`, no finding fails.
llvm::Expected<Campaign> readCampaign(const std::string &folder, const oracle::KnownFindings *known,
                                      std::optional<triage::FailOn> failOn);

/// The results of one writer and one reader.
struct Cell {
  std::vector<const Result *> results;
  std::size_t passed = 0, failed = 0, fresh = 0, unexpected = 0;
  Status worst = Status::Pass;
};

/// The results, arranged once for every output.
struct Overview {
  /// `earlier` does not hold this run.
  Overview(const Results &all, std::vector<PastRun> earlier, std::optional<Campaign> ofTheNight);

  const Cell *cell(const std::string &writer, const std::string &reader) const;
  /// Such as "3 regressions, 1 fixed".
  std::string headline() const;
  /// One line that names what is new, of the campaign and the results together.
  std::string verdict() const;
  /// Such as "execution in 12 results: llvm-19 has no lli", for each check that a result other than an unsupported one
  /// skipped.
  std::vector<std::string> skips() const;

  const Results &results;
  /// This run is the last.
  std::vector<PastRun> history;
  std::optional<Campaign> campaign;
  std::vector<Change> changes;
  std::vector<std::string> departed;
  /// Those that have results.
  std::vector<std::string> writers, readers;
  std::map<std::pair<std::string, std::string>, Cell> cells;
};

/// Changes of one kind, in one cell, between the same two statuses.
struct ChangeGroup {
  std::string kind, before, now, writer, reader;
  std::vector<std::string> cases;
};
std::vector<ChangeGroup> groupChanges(const std::vector<Change> &changes);

/// index.html, and a page for each cell.
std::vector<support::NamedFile> sitePages(const Overview &overview);
std::string junitXml(const Overview &overview);
std::string markdownSummary(const Overview &overview);

} // namespace bitwring::conformance
