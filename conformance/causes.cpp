// Names the cause of each problem.
#include "conformance/causes.h"

#include "triage/finding_folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <regex>
#include <tuple>

namespace bitwring::conformance {
namespace {

/// Of a difference in - and + lines, the first words that differ. Empty if `lines` are no such difference.
std::string gistOfDifference(llvm::ArrayRef<llvm::StringRef> lines) {
  llvm::SmallVector<llvm::StringRef> before, after;
  const auto *line =
      llvm::find_if(lines, [](llvm::StringRef each) { return each.starts_with("- ") || each.starts_with("+ "); });
  if (line == lines.end())
    return {};
  if (line->starts_with("- "))
    llvm::SplitString(line++->drop_front(2), before, " ,()");
  if (line != lines.end() && line->starts_with("+ "))
    llvm::SplitString(line->drop_front(2), after, " ,()");
  const auto onlyIn = [](llvm::ArrayRef<llvm::StringRef> words, llvm::ArrayRef<llvm::StringRef> others) {
    constexpr std::size_t MostWords = 3;
    std::vector<llvm::StringRef> only;
    for (const llvm::StringRef word : words)
      if (only.size() < MostWords && llvm::count(words, word) > llvm::count(others, word))
        only.push_back(word);
    return llvm::join(only, " ");
  };
  // Each count goes through the whole line, which may be an array of any length.
  constexpr std::size_t MostCompared = 200;
  before.truncate(std::min(before.size(), MostCompared));
  after.truncate(std::min(after.size(), MostCompared));
  const std::string lost = onlyIn(before, after), gained = onlyIn(after, before);
  if (lost.empty() && gained.empty())
    return "a line differs";
  return lost.empty() ? gained + " appeared" : gained.empty() ? lost + " was lost" : lost + " became " + gained;
}

/// "CHECK: what it saw", in a line.
std::string gistOf(const Problem &problem) {
  constexpr std::size_t MostBytes = 160;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(problem.detail, lines, "\n");
  if (lines.size() > 1 && lines.front().starts_with("exit status "))
    lines.erase(lines.begin());
  std::string gist = gistOfDifference(lines);
  if (gist.empty() && !lines.empty())
    gist = lines[0].split(" (Producer:").first.str() +
           (lines[0].ends_with(":") && lines.size() > 1 ? " " + lines[1].trim().str() : "");
  return problem.check + ": " + (gist.size() > MostBytes ? gist.substr(0, MostBytes) + "…" : gist);
}

/// What every case, writer and reader that meets the problem has in common.
std::string symptomOf(const Problem &problem) {
  if (problem.signatures.empty()) {
    static const std::regex namesAndNumbers(R"([@%!#][\w.$-]+|\d+)");
    return std::regex_replace(gistOf(problem), namesAndNumbers, "_");
  }
  // Reading has another name where a release reads its own file.
  static const std::regex refusal("^reread/"), death("^([a-z]+)/reread/");
  return std::regex_replace(std::regex_replace(problem.signatures.front(), refusal, "accepts/"), death, "$1/read/");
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
  return gistOf(problem) + (problem.excuse.empty() ? "" : " (" + problem.excuse + ")");
}

} // namespace

std::string causeOf(const Problem &problem) {
  return idOf(!problem.excuse.empty(), problem.cause.empty() ? symptomOf(problem) + problem.excuse : problem.cause);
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
