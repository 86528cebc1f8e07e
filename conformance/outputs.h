// A report's results, arranged for people and CI systems; and JUnit and Markdown. The site is in site.h.
#pragma once

#include "conformance/causes.h"
#include "conformance/history.h"
#include "oracle/known.h"
#include "triage/faults.h"

#include "llvm/ADT/MapVector.h"

namespace bitwring::conformance {

/// What a report shows of a fuzzing campaign.
struct Campaign {
  std::map<std::string, double> figures;
  /// By rank, less those that are gone.
  std::vector<triage::StoredFinding> findings;
  /// The signatures that make the report's verdict red.
  std::vector<std::string> failing;

  std::vector<triage::Fault> faults() const;
};

/// From the folder that `bitwring fuzz` wrote. `known` may be null: then ours are known, and so is what the campaign's
/// last run knew. Without `failOn`, no finding fails.
llvm::Expected<Campaign> readCampaign(const std::string &folder, const oracle::KnownFindings *known,
                                      std::optional<triage::FailOn> failOn);

/// The results of one writer and one reader, or of one case.
struct Cell {
  std::vector<const Result *> results;
  std::size_t passed = 0, failed = 0, unexpected = 0;

  void add(const Result &result);
};

/// The results, arranged once for every output.
struct Overview {
  /// `earlier` does not hold this run.
  Overview(const Results &all, std::vector<PastRun> earlier, std::optional<Campaign> ofTheNight);

  const Cell *cell(const std::string &writer, const std::string &reader) const;
  /// What differs from the last run, such as "3 regressions, 1 fixed since ...".
  std::string headline() const;
  /// One line that names what fails the run, of the campaign and the results together.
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
  /// The campaign's new faults that the last run with a campaign did not have, and the signatures that only it had.
  std::vector<triage::Fault> firstSeen;
  std::vector<std::string> noLongerFound;
  std::vector<Cause> causes;
  /// Those that have results.
  std::vector<std::string> writers, readers;
  std::map<std::pair<std::string, std::string>, Cell> cells;
  std::map<std::string, Cell> cases;
};

/// Changes of one kind between the same two statuses, with one cause, or else in one reader.
struct ChangeGroup {
  Change::Kind kind;
  std::string before, now;
  /// The id of the cause of what now fails, or empty.
  std::string cause;
  std::vector<const Result *> results;
};
/// Such as "regression".
std::string name(Change::Kind kind);
std::vector<ChangeGroup> groupChanges(const std::vector<Change> &changes);

/// The names of their cases, and their "WRITER → READER", each once and with the first result that has it.
using Named = llvm::MapVector<std::string, const Result *, std::map<std::string, unsigned>>;
Named casesOf(const std::vector<const Result *> &results);
Named pairsOf(const std::vector<const Result *> &results);
std::string pairOf(const Result &result);

std::string junitXml(const Overview &overview);
std::string markdownSummary(const Overview &overview);

} // namespace bitwring::conformance
