// Runs two sets of checks in a process each, and joins their reports.
#include "triage/examine_in_parts.h"

#include "oracle/intended/exemptions.h"

#include "llvm/ADT/STLExtras.h"

#include <memory>

namespace bitwring::triage {
namespace {

/// Each part reads and writes the module for itself, which a smaller one would not repay.
constexpr std::size_t LargeInput = 512 << 10;

/// These two take half of the time, and the second builds on the first, so more parts would end no sooner.
bool isInSecondPart(std::string_view check) { return check == "lazy" || check == "link"; }

/// `from` has no finding.
void join(Examination &into, const Examination &from) {
  oracle::Report &report = into.report;
  report.skipReasons.insert(from.report.skipReasons.begin(), from.report.skipReasons.end());
  report.skipped.clear();
  for (const std::string_view check : oracle::checkNames())
    if (report.skipReasons.contains(std::string(check)))
      report.skipped.emplace_back(check);
  const std::vector<std::string> own = std::exchange(report.exemptions, {});
  for (const oracle::intended::Exemption &exemption : oracle::intended::exemptions())
    if (llvm::is_contained(own, exemption.name) || llvm::is_contained(from.report.exemptions, exemption.name))
      report.exemptions.emplace_back(exemption.name);
  if (report.verdict == oracle::Verdict::Skipped)
    report.verdict = from.report.verdict;
  into.time += from.time;
}

} // namespace

void examineInParts(support::Pool &pool, std::string input, const ExamineOptions &options,
                    std::function<void(Examination)> done) {
  std::array parts = {options, options};
  for (ExamineOptions &part : parts)
    part.only.clear();
  for (const std::string_view check : oracle::checkNames())
    if (options.only.empty() || llvm::is_contained(options.only, check))
      parts[isInSecondPart(check)].only.emplace_back(check);
  if (input.size() < LargeInput || pool.size() < 2 || parts[0].only.empty() || parts[1].only.empty())
    return examine(pool, std::move(input), options, std::move(done));

  const auto first = std::make_shared<Examination>();
  examine(pool, input, parts[0], [first](Examination seen) { *first = std::move(seen); });
  examine(pool, input, parts[1], [=, done = std::move(done)](Examination second) {
    const bool isSecondClean = second.report.findings.empty();
    // A finding of the second may merely follow from the first's, which only one process can tell.
    if (!isSecondClean && first->report.verdict != oracle::Verdict::Pass)
      return done(examine(input, options));
    join(isSecondClean ? *first : second, isSecondClean ? second : *first);
    done(std::move(isSecondClean ? *first : second));
  });
}

} // namespace bitwring::triage
