// Spares `roundtrip` the mutants that have nothing to show: the records come back, and nothing new is reached.
//
// It takes a batch through one stage after another. The stages together are more code than a processor's caches and
// predictors hold, so one mutant at a time takes half as long again.
#pragma once

#include "fuzzers/campaign/parents.h"
#include "fuzzers/engines/runner.h"

namespace bitwring::fuzzers {

struct Trial {
  std::string input;
  Handover handover;
};

/// Counts those that pass, and offers them to `parents`. Returns the rest, in order, for the runner: the sieve itself
/// makes no finding.
std::vector<Trial> sift(std::vector<Trial> batch, Runner &runner, Parents &parents);

} // namespace bitwring::fuzzers
