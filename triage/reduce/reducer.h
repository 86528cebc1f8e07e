// Shrinks an input while it stays interesting: to a signature, or to a user's command.
//
//   std::string small = triage::reduce(input, triage::showsSignature(signature, input, options), {.budget = 20s});
#pragma once

#include "support/files.h"
#include "triage/examine.h"

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace bitwring::triage {

/// Submits a job to the pool that tells `done` whether the candidate is interesting.
using Predicate =
    std::function<void(support::Pool &pool, const std::string &candidate, std::function<void(bool)> done)>;

/// The candidate gives the finding that `original` has under `signature`, and is valid if that was.
Predicate showsSignature(const std::string &signature, const Examination &original, ExamineOptions options);

/// The candidate is rejected or invalid as `input` was in `original`: with the same words, and with lint's first error
/// in the same rule, record and field, or with none.
Predicate keepsRefusal(std::string_view input, const Examination &original, ExamineOptions options);

/// Runs a user's command on a candidate, whose file takes the place of `{}` in its words, or else follows them.
void runTest(support::Pool &pool, std::vector<std::string> command, const support::ScratchFolder &scratch,
             support::Limits limits, const std::string &candidate, const std::function<void(support::Outcome)> &done);
/// `runTest` ends with status 0. `scratch` outlives the predicate.
Predicate passesCommand(const std::vector<std::string> &command, const support::ScratchFolder &scratch,
                        support::Limits limits);

/// `predicate` holds, and `reader` verifies the candidate. `reader` outlives the result.
Predicate andIsReadBy(Predicate predicate, const oracle::Implementation &reader);

bool holds(const Predicate &predicate, const std::string &candidate);

/// The module as `.ll` text, if that is interesting too.
std::optional<std::string> asAssembly(const std::string &input, const Predicate &predicate);

struct ReduceOptions {
  /// Zero means one for each core. The result is the same for any number.
  unsigned jobs = 0;
  std::optional<std::chrono::milliseconds> budget;
  /// Called with each input that is smaller than the last.
  std::function<void(const std::string &best)> onImprovement;
  /// Called after each test with a line that says how far it has come.
  std::function<void(const std::string &status)> onProgress;
};

/// `input`, which must be interesting, is bitcode, LLVM assembly or any other bytes, and the result is of the same
/// sort. Well-formed bitcode stays so. Ends early, with the best so far, when the budget is spent or `interrupted()`.
std::string reduce(std::string input, const Predicate &predicate, const ReduceOptions &options = {});

/// Such as "21 records, 812 bytes" or "3 lines, 90 bytes". Records leave out the tables of names that every writer
/// emits in full.
std::string describeSize(std::string_view input);

} // namespace bitwring::triage
