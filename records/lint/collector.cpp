// Counts a message that has been said before, and keeps one of each gist however many there are.
#include "records/lint/collector.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace bitwring::records::rules {

void Collector::add(Severity severity, Diagnostic diagnostic, const std::function<Place()> &locate) {
  const bool isError = severity == Severity::Error;
  std::vector<Diagnostic> &list = isError ? report.errors : report.warnings;
  // A module with that many errors is past mending one by one, and describing each costs more than a warning does.
  report.isCutShort |= isError ? ++errors >= MostOccurrences / 16 : ++warnings >= MostOccurrences;
  report.isCutShort |= list.size() >= 10 * LintReport::MaxDiagnostics;
  if (isFull() && (!isError || list.size() >= LintReport::MaxDiagnostics))
    return;

  const Place &place = diagnostic.place;
  std::string stem = isError ? "error" : "warning";
  for (const std::string_view part : {diagnostic.rule, place.record, place.operand})
    stem.append(1, '\0').append(part);
  const std::string message = stem + '\0' + diagnostic.message, gist = stem + '\0' + diagnostic.gist;
  Seen *seen = nullptr;
  if (const auto same = byMessage.find(message); same != byMessage.end())
    seen = &same->second;
  else if (const auto like = byGist.find(gist); like != byGist.end() && list.size() >= LintReport::MaxDiagnostics)
    seen = &like->second;
  if (seen) {
    list[seen->index].count += std::exchange(seen->lastBit, place.bit) != place.bit ? 1 : 0;
    return;
  }
  byMessage.emplace(message, Seen{list.size(), place.bit});
  byGist.emplace(gist, Seen{list.size(), place.bit});
  if (locate)
    diagnostic.place = locate();
  list.push_back(std::move(diagnostic));
}

LintReport Collector::take() {
  // The name of the damage comes before all that follows from it.
  const auto key = [](const Diagnostic &one) {
    const bool isDamage = one.rule == "framing" || one.rule == "never-written";
    return std::tuple_cat(std::tuple(!isDamage), std::tie(one.place.bit, one.place.operand, one.rule, one.message));
  };
  std::ranges::sort(report.errors, {}, key);
  std::ranges::sort(report.warnings, {}, key);
  return std::move(report);
}

} // namespace bitwring::records::rules
