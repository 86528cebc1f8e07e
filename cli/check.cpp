// bitwring check: runs the oracle on every module under some paths.
#include "cli/check_summary.h"
#include "cli/examining.h"
#include "cli/parties.h"
#include "inputs/inputs.h"
#include "oracle/llvm/targets.h"
#include "support/terminal.h"
#include "triage/examine_in_parts.h"

#include "llvm/ADT/StringExtras.h"

#include <memory>

namespace bitwring::cli {
namespace {

using oracle::Verdict;
using support::Colour;

struct CheckFlags {
  std::vector<std::string> paths, only;
  bool json = false, quiet = false;
  LimitFlags limits;
  KnownFlags known;
  FailOnFlag failOn;
  PartyFlags parties;
};

class Results {
public:
  Results(const CheckFlags &flags, const oracle::Parties *parties)
      : flags(flags), parties(parties), status(flags.failOn.value()) {}

  void add(const inputs::Input &input, const triage::Examination &examination) {
    const oracle::Report &report = examination.report;
    const triage::LintSummary linted =
        examination.valid ? triage::LintSummary() : remarksOn(input.bytes, parties, examination);
    const std::string text = flags.json ? "" : describe(input.name, examination, linted);
    if (flags.json || !text.empty())
      progress.clear();
    if (flags.json)
      printJsonLine(resultJson(input.name, input.bytes, parties, examination, linted));
    print(text);

    status.add(examination);
    summary.add(input, report);
    progress.update(summary.tally());
  }

  void addError(const std::string &name, const std::string &problem) {
    progress.clear();
    status.couldNotRun(name, problem);
  }

  Exit finish(std::size_t passedOver) {
    progress.clear();
    if (summary.modules() > 1 && !flags.json)
      print("\n" + summary.text(parties));
    if (!flags.json)
      print(incompatibility(summary.findings(), parties));
    tellPassedOver(passedOver, flags.json);
    return status.exit();
  }

private:
  std::string describe(const std::string &name, const triage::Examination &examination,
                       triage::LintSummary linted) const {
    const oracle::Report &report = examination.report;
    Status own(flags.failOn.value());
    own.add(examination);
    if (flags.quiet && own.isClean() && report.verdict != Verdict::Skipped && report.unknown.empty())
      return {};
    const Colour colour = report.verdict == Verdict::Pass ? Colour::Green
                          : own.hasFaults()               ? Colour::Red
                                                          : Colour::Yellow;
    std::string text = support::printableLine(name) + ": " + support::coloured(colour, oracle::name(report.verdict));
    const auto [reason, details] = llvm::StringRef(report.reason).trim().split('\n');
    if (!reason.empty())
      text += ": " + support::printableLine(reason);
    std::erase_if(linted.errors, [&](llvm::StringRef error) {
      return !linted.damage.empty() &&
             (error.ends_with("[stream]") || error.contains(linted.damage) || reason.contains(error));
    });
    text += "\n" + (details.empty() ? "" : support::indented(details, 2));
    for (const oracle::Finding &finding : report.findings)
      text += "  " + support::coloured(Colour::Bold, support::printableLine(finding.signature)) + " (" +
              novelty(finding) + ")\n" + support::indented(finding.message, 4);
    return text + skipLines(report, 2) + lintLines(linted, 2);
  }

  const CheckFlags &flags;
  const oracle::Parties *parties;
  support::Progress progress;
  Status status;
  CheckSummary summary;
};

Exit check(const CheckFlags &flags) {
  llvm::Expected<oracle::KnownFindings> known = flags.known.load();
  if (!known)
    return failWith(known.takeError());
  oracle::registerTargets();
  Cast cast(flags.parties);
  const triage::ExamineOptions options = {
      .target = {.parties = cast.parties()}, .only = flags.only, .known = &*known, .limits = flags.limits.limits()};

  Results results(flags, cast.parties());
  support::Pool pool(flags.limits.jobs);
  inputs::Walk walk(flags.paths);
  while (std::optional<inputs::Input> next = walk.next()) {
    const auto input = std::make_shared<const inputs::Input>(std::move(*next));
    if (input->isModule())
      triage::examineInParts(pool, input->bytes, options, [&results, input](const triage::Examination &examination) {
        results.add(*input, examination);
      });
    else if (input->kind == inputs::Kind::NoBitcode)
      pool.enqueue([&results, input] {
        results.add({.name = input->name}, {.report = {.verdict = Verdict::Rejected, .reason = input->problem}});
      });
    else
      pool.enqueue([&results, input] { results.addError(input->name, input->problem); });
  }
  pool.drain();
  return results.finish(walk.passedOver());
}

} // namespace

Command checkCommand() {
  const auto flags = std::make_shared<CheckFlags>();
  const std::vector<std::string> checks(oracle::checkNames().begin(), oracle::checkNames().end());
  Command command = {
      .name = "check",
      .summary = "Take modules through LLVM's reader and writer, and report what is lost or changed",
      .options = {{"PATH", &flags->paths, "Bitcode, .ll, objects, archives, folders, or - for standard input", "",
                   true},
                  {"--only", &flags->only, "Run only these checks", "CHECK,...", false, checks},
                  {"--json", &flags->json, "Print one line of JSON for each module"},
                  {"-q,--quiet", &flags->quiet, "Leave out modules that pass or have only known findings"}},
      .run = [flags] { return check(*flags); }};
  flags->failOn.addTo(command);
  flags->parties.addTo(command);
  flags->known.addTo(command);
  flags->limits.addTo(command);
  return command;
}

} // namespace bitwring::cli
