// Names the cause of each problem.
#include "conformance/causes.h"

#include "triage/finding_folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <tuple>

namespace bitwring::conformance {
namespace {

/// What every case, writer and reader that meets the problem has in common.
std::string symptomOf(const Problem &problem) {
  if (problem.signatures.empty())
    return problem.check + "/" + name(problem.status) + "/" + oracle::symptomOf(problem.detail);
  // Reading has another name where a release reads its own file.
  static const llvm::Regex refusal("^reread/"), death("^([a-z]+)/reread/");
  return death.sub("\\1/read/", refusal.sub("accepts/", problem.signatures.front()));
}

std::string idOf(bool expected, const std::string &key) {
  return (expected ? "expected-" : "unexpected-") + triage::folderName(key);
}

std::string titleOfLapse(const Result &result) {
  return "no longer supported" + (result.skipped.empty() ? "" : ": " + result.skipped.begin()->second);
}

std::string titleOf(const Problem &problem) {
  if (!problem.cause.empty())
    return problem.excuse;
  return symptomOf(problem) + (problem.excuse.empty() ? "" : " (" + problem.excuse + ")");
}

} // namespace

std::string causeOf(const Problem &problem) {
  return idOf(!problem.excuse.empty(), problem.cause.empty() ? titleOf(problem) : problem.cause);
}

std::string mainCauseOf(const Result &result) {
  if (result.problems.empty())
    return result.lapsed ? idOf(!result.excuse.empty(), titleOfLapse(result)) : "";
  return causeOf(*std::ranges::max_element(
      result.problems, {}, [](const Problem &problem) { return std::pair(problem.excuse.empty(), problem.status); }));
}

std::vector<Cause> causesOf(const Results &results) {
  std::map<std::string, Cause> byId;
  const auto add = [&](const Result &result, const Cause &empty) -> Cause & {
    Cause &cause = byId.try_emplace(empty.id, empty).first->second;
    if (cause.results.empty() || cause.results.back() != &result)
      cause.results.push_back(&result);
    return cause;
  };
  for (const Result &result : results.results) {
    if (result.lapsed)
      add(result, {mainCauseOf(result), titleOfLapse(result), "", !result.excuse.empty()});
    for (const Problem &problem : result.problems)
      add(result, {causeOf(problem), titleOf(problem), problem.cause, !problem.excuse.empty()})
          .problems.push_back(&problem);
  }
  std::vector<Cause> causes;
  llvm::append_range(causes, llvm::make_second_range(byId));
  std::ranges::sort(
      causes, {}, [](const Cause &cause) { return std::tuple(cause.expected, -std::ssize(cause.results), cause.id); });
  return causes;
}

} // namespace bitwring::conformance
