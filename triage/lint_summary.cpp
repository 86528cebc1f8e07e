// What our own reader makes of an input, to set beside LLVM's verdict.
#include "triage/lint_summary.h"

#include "records/bitstream/modules.h"
#include "records/graph/recognise.h"
#include "records/lint/dialect_rules.h"

#include <algorithm>

namespace bitwring::triage {
namespace {

std::string noteOn(std::string_view input, const records::LintReport &report, const std::string &llvm) {
  if (hasOldTypeTable(records::dialectOf(input)))
    return "this is bitcode from the time of LLVM 2.7, which LLVM no longer reads: convert it with `bitwring upgrade`";
  if (report.summaryOnly)
    return "the file holds only a ThinLTO summary, and no module to take round";
  const unsigned reader = records::releaseOfProducer("LLVM" + llvm).value_or(records::NoEnd).major;
  const std::string linked = "the LLVM under test is " + llvm;
  const std::optional<records::Release> writer = records::releaseOfProducer(report.producer);
  const auto obstacle =
      std::ranges::find_if(report.obstacles, [&](const records::Obstacle &each) { return each.since.major > reader; });
  const std::string detail = obstacle == report.obstacles.end() ? "" : "\n      " + obstacle->text();
  if (writer && writer->major > reader)
    return "the file is newer than this reader: LLVM " + writer->text() + " wrote it, and " + linked + detail;
  // In a damaged file, what looks new is more likely part of the damage.
  return detail.empty() || writer || !report.errors.empty() ? ""
                                                            : "the file is newer than this reader: " + linked + detail;
}

} // namespace

LintSummary summariseLint(std::string_view input, const std::string &llvm) {
  if (!records::startsLikeBitcode(input))
    return {};
  const records::LintReport report = records::lint(input);
  LintSummary linted = {.note = noteOn(input, report, llvm), .damage = report.damage};
  for (const records::Diagnostic &error : records::rules::formatErrors(report.errors)) {
    // What follows from a broken stream is noise.
    if (error.rule == "stream")
      return {{error.text()}, linted.note, linted.damage};
    linted.errors.push_back(error.text());
  }
  return linted;
}

bool isWellFormed(std::string_view input, bool valid, const std::string &llvm) {
  const LintSummary linted = valid ? LintSummary() : summariseLint(input, llvm);
  return linted.errors.empty() && linted.note.empty() && linted.damage.empty();
}

} // namespace bitwring::triage
