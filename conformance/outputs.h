// A report as people and CI systems read it: the static site, JUnit and Markdown.
#pragma once

#include "conformance/history.h"
#include "triage/files.h"

namespace bitwring::conformance {

/// What a report shows of a fuzzing campaign.
struct Campaign {
  std::map<std::string, double> figures;
  llvm::json::Array findings;
};

/// From the folder that `bitwring fuzz` wrote.
llvm::Expected<Campaign> readCampaign(const std::string &folder);

/// The results of one writer and one reader.
struct Cell {
  std::vector<const Result *> results;
  std::size_t passed = 0, failed = 0, fresh = 0;
  Status worst = Status::Pass;
};

/// The results, arranged once for every output.
struct Overview {
  /// `earlier` does not hold this run.
  Overview(const Results &all, std::vector<PastRun> earlier, std::optional<Campaign> ofTheNight);

  const Cell *cell(const std::string &writer, const std::string &reader) const;
  /// Such as "3 regressions, 1 fixed".
  std::string headline() const;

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

  /// The first few names, and the number of the rest.
  std::string caseList() const;
};
std::vector<ChangeGroup> groupChanges(const std::vector<Change> &changes);

/// index.html, and a page for each cell.
std::vector<triage::NamedFile> sitePages(const Overview &overview);
std::string junitXml(const Overview &overview);
std::string markdownSummary(const Overview &overview);

} // namespace bitwring::conformance
