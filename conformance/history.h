// The runs that came before, one file each in a report's history/, and what has changed since.
#pragma once

#include "conformance/results.h"

namespace bitwring::conformance {

struct PastRun {
  /// In UTC, as "2026-12-25 03:00:00".
  std::string time;
  std::vector<std::string> cases;
  /// For each "WRITER READER", a character for each case: its status's number, or a space where it was not tested.
  std::map<std::string, std::string> cells;
  /// For each result that failed, by its title, the checks that did. A file may lack them.
  std::map<std::string, std::vector<std::string>> failedChecks;
  /// What the campaign of that night reached, by the figure's name.
  std::map<std::string, double> figures;
  /// The signatures of that campaign's findings, sorted. A file may lack them, though it has figures.
  std::optional<std::vector<std::string>> findings;

  /// A pass that skipped what last failed is left out, as not tested.
  static PastRun of(const Results &results, const std::vector<PastRun> &earlier);
  std::optional<Status> statusOf(const Result &result) const;
  std::size_t count(Status from, Status to) const;
};

/// Oldest first.
llvm::Expected<std::vector<PastRun>> readHistory(const std::string &out);
llvm::Error addToHistory(const std::string &out, const PastRun &run);

struct Change {
  /// The worst first.
  enum class Kind { Regression, FirstFailure, NoLongerChecked, Fixed, Other };

  Kind kind;
  /// In the last run that tested it.
  std::optional<Status> before;
  const Result *result;
};

/// Sets each result's `lapsed`.
void markLapses(const std::vector<PastRun> &history, Results &results);

/// By kind. Nothing on a first run.
std::vector<Change> changesSince(const std::vector<PastRun> &history, const Results &results);

/// The writers and readers of the last run that this one lacks.
std::vector<std::string> departedSince(const std::vector<PastRun> &history, const Results &results);

} // namespace bitwring::conformance
