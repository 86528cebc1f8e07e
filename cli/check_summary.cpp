// Counts modules by verdict, producer, archive and cause.
#include "cli/check_summary.h"

#include "cli/examining.h"
#include "records/bitstream/modules.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace bitwring::cli {

std::string CheckSummary::Tally::text() const {
  std::vector<std::string> parts;
  parts.reserve(verdicts.size());
  for (const auto &[verdict, count] : verdicts)
    parts.push_back(std::to_string(count) + " " + std::string(oracle::name(verdict)));
  return support::counted(modules, "module") + ": " + llvm::join(parts, ", ");
}

void CheckSummary::add(const inputs::Input &input, const oracle::Report &report) {
  for (Tally *tally : {&whole, input.container.empty() ? nullptr : &archives[input.container]})
    if (tally) {
      ++tally->modules;
      ++tally->verdicts[report.verdict];
    }
  const std::string producer(records::producerOf(input.bytes));
  ++producers[input.kind == inputs::Kind::Assembly ? "assembly" : producer.empty() ? "unnamed" : producer];
  std::set<const Cause *> counted;
  for (const oracle::Finding &finding : report.findings) {
    Cause &cause = causes[{finding.known, finding.reproducer.empty() ? finding.signature : finding.reproducer}];
    cause.findings.try_emplace(finding.signature, finding);
    cause.effect = std::max(cause.effect, finding.effect);
    if (counted.insert(&cause).second && ++cause.modules == 1)
      cause.firstInput = input.name;
  }
}

std::string CheckSummary::text(const oracle::Parties *parties) const {
  std::vector<std::string> written;
  for (const auto &[producer, count] : producers)
    written.push_back(producer + " (" + std::to_string(count) + ")");
  const std::string version = oracle::versionOf(parties);
  std::string text =
      "Reader: " + support::printableLine(oracle::nameOf(parties) + (version.empty() ? "" : ", LLVM " + version)) +
      "\nProducers: " +
      support::printableLine(parties && parties->from ? parties->from->name : llvm::join(written, ", ")) + "\n";
  for (const auto &[archive, tally] : archives)
    text += support::printableLine(archive) + ": " + tally.text() + "\n";
  text += tally() + "\n";

  std::vector<const Cause *> ranked;
  for (const auto &[key, cause] : causes)
    ranked.push_back(&cause);
  llvm::sort(ranked, [](const Cause *a, const Cause *b) {
    const auto rank = [](const Cause *cause) {
      return std::tuple(cause->effect != oracle::Effect::Dropped, !cause->first().known, cause->effect, cause->modules,
                        cause->first().signature);
    };
    return rank(a) > rank(b);
  });
  for (const Cause *cause : ranked)
    text += "  " + support::printableLine(llvm::join(llvm::make_first_range(cause->findings), ", ")) + " (" +
            novelty(cause->first()) + ") in " + support::counted(cause->modules, "module") + ", first " +
            support::printableLine(cause->firstInput) + "; effect: " + std::string(oracle::name(cause->effect)) + "\n";
  return text;
}

std::vector<const oracle::Finding *> CheckSummary::findings() const {
  std::vector<const oracle::Finding *> all;
  for (const auto &[key, cause] : causes)
    for (const auto &[signature, finding] : cause.findings)
      all.push_back(&finding);
  return all;
}

} // namespace bitwring::cli
