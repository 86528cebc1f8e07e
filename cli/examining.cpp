// What the commands that run LLVM on inputs have in common.
#include "cli/examining.h"

#include "records/bitstream/modules.h"
#include "support/terminal.h"
#include "triage/json.h"
#include "triage/reproducers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace bitwring::cli {

void LimitFlags::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"-j,--jobs", &jobs, "How many processes to run at once (default: one for each core)", "N"},
       {"--timeout", &seconds, "Processor time for one input (default: 60; 0 for no limit)", "SECONDS"},
       {"--memory", &memoryMb, "Memory for one input (default: 2560; 0 for no limit)", "MB"}});
}

void KnownFlags::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {{"--known", &folders, "A folder of your own known findings, laid out as reproducers/ is", "DIR"},
       {"--no-known", &ignore, "Treat every finding as new"}});
}

llvm::Expected<oracle::KnownFindings> KnownFlags::load() const {
  oracle::KnownFindings known = oracle::KnownFindings::builtIn();
  for (const std::string &folder : folders)
    if (llvm::Error error = triage::addKnownFolder(known, folder))
      return error;
  return ignore ? oracle::KnownFindings() : known;
}

void FailOnFlag::addTo(Command &command, std::string help) {
  command.options.push_back({"--fail-on", &choice, std::move(help), "WHICH", false, {"sound", "any"}});
}

llvm::json::Object resultJson(std::string_view name, std::string_view input, const oracle::Parties *parties,
                              const triage::Examination &examination, const triage::LintSummary &linted) {
  const oracle::Report &report = examination.report;
  llvm::json::Array findings, errors;
  for (const oracle::Finding &finding : report.findings)
    findings.push_back(triage::jsonOf(finding, examination.findCrash(finding.signature)));
  for (const std::string &error : linted.errors)
    errors.push_back(support::jsonText(error));
  llvm::json::Object object{
      {"format", support::JsonFormat},
      {"file", support::jsonText(name)},
      {"implementation", oracle::nameOf(parties)},
      {"producer", support::jsonText(parties && parties->from ? parties->from->name : records::producerOf(input))},
      {"verdict", support::jsonText(oracle::name(report.verdict))},
      {"valid", examination.valid},
      {"findings", std::move(findings)}};
  triage::addSkipped(object, report.skipReasons);
  if (!report.findings.empty())
    object["sound"] = examination.sound;
  if (!report.reason.empty())
    object["reason"] = support::jsonText(report.reason);
  for (const auto &[key, names] : {std::pair("unknown", &report.unknown), {"exemptions", &report.exemptions}})
    if (!names->empty())
      object[key] = llvm::json::Array(*names);
  llvm::json::Object consequences;
  for (const auto &[signature, cause] : report.consequences)
    consequences[signature] = cause;
  if (!consequences.empty())
    object["consequences"] = std::move(consequences);
  if (!errors.empty())
    object["lint"] = std::move(errors);
  if (!report.damage.empty())
    object["damage"] = support::jsonText(report.damage);
  if (!linted.note.empty())
    object["note"] = support::jsonText(linted.note);
  return object;
}

triage::LintSummary remarksOn(std::string_view input, const oracle::Parties *parties,
                              const triage::Examination &examination) {
  const bool isRewritten = parties && parties->from;
  triage::LintSummary linted =
      triage::summariseLint(input, isRewritten ? parties->from->version : oracle::versionOf(parties));
  if (linted.note.empty())
    linted.note = examination.report.note;
  return linted;
}

std::string incompatibility(const std::vector<const oracle::Finding *> &findings, const oracle::Parties *parties) {
  for (const oracle::Finding *finding : findings)
    if (finding->signature.starts_with("accepts/by-baseline/") && finding->effect > oracle::Effect::Changed &&
        parties && parties->baseline)
      return support::printableLine("Older readers would break: " + parties->baseline->name + " cannot read what " +
                                    oracle::nameOf(parties) + " writes (" + finding->signature + ")") +
             "\n";
  return {};
}

void printJsonLine(llvm::json::Object object) {
  print(llvm::formatv("{0}\n", llvm::json::Value(std::move(object))).str());
}

void tellPassedOver(std::size_t files, bool json) {
  const std::string line = "passed over: " + support::counted(files, "file") + " with no bitcode\n";
  if (files != 0 && json)
    llvm::errs() << line;
  else if (files != 0)
    print(line);
}

std::string novelty(const oracle::Finding &finding) {
  if (finding.known && finding.reproducer.empty())
    return "also in " + support::printableLine(finding.baseline);
  return finding.known ? "known: " + support::printableLine(finding.reproducer)
                       : support::coloured(support::Colour::Red, "new");
}

std::string outOfDate(const std::vector<std::string> &unknown) {
  return "schema out of date: LLVM writes what it lacks (" + llvm::join(unknown, "; ") + ")";
}

std::string skipLines(const oracle::Report &report, unsigned width) {
  llvm::MapVector<llvm::StringRef, std::vector<std::string>> byReason;
  for (const std::string &check : report.skipped)
    byReason[report.skipReasons.at(check)].push_back(check);
  std::string lines = report.unknown.empty() ? "" : support::indented(outOfDate(report.unknown), width);
  for (const auto &[why, checks] : byReason)
    lines += support::indented("skipped: " + llvm::join(checks, ", ") + " (" + why.str() + ")", width);
  return lines;
}

std::string lintLines(const triage::LintSummary &linted, unsigned width) {
  constexpr std::size_t MaxShown = 3;
  std::string lines;
  for (const std::string &error : llvm::ArrayRef(linted.errors).take_front(MaxShown))
    lines += support::indented("lint: " + error, width);
  if (linted.errors.size() > MaxShown)
    lines += support::indented("lint: " + support::counted(linted.errors.size() - MaxShown, "more error") +
                                   ", which `bitwring lint` lists",
                               width);
  if (!linted.note.empty())
    lines += support::indented("note: " + linted.note, width);
  return lines;
}

} // namespace bitwring::cli
