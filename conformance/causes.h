// Gathers the failures that have one cause: the same known fault, or else the same symptom.
#pragma once

#include "conformance/results.h"

namespace bitwring::conformance {

struct Cause {
  /// Fit for a URL, and the same from run to run.
  std::string id;
  /// The reason, where one is known, or else what the first of them shows.
  std::string title;
  /// As `Problem::cause`.
  std::string knownAs;
  bool expected = false;
  std::vector<const Result *> results;
  /// Its problems among theirs, in the same order. None where results have become unsupported.
  std::vector<const Problem *> problems;
};

/// The unexpected first, and then the ones with the most results. A result is under the cause of each of its problems.
std::vector<Cause> causesOf(const Results &results);

std::string causeOf(const Problem &problem);
/// The id of the cause that matters most in a result, or empty if it has none.
std::string mainCauseOf(const Result &result);

} // namespace bitwring::conformance
