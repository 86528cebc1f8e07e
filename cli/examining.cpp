// What the commands that run LLVM on inputs have in common.
#include "cli/examining.h"

#include "triage/json.h"
#include "triage/terminal.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstdio>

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
    if (llvm::Error error = known.addFolder(folder))
      return error;
  return ignore ? oracle::KnownFindings() : known;
}

Exit worse(Exit a, Exit b) {
  for (const Exit exit : {Exit::Usage, Exit::Finding, Exit::Rejected})
    if (a == exit || b == exit)
      return exit;
  return Exit::Clean;
}

Exit exitFor(const oracle::Report &report) {
  if (llvm::any_of(report.findings, [](const oracle::Finding &finding) { return !finding.known; }))
    return Exit::Finding;
  const bool refused = report.verdict == oracle::Verdict::Rejected || report.verdict == oracle::Verdict::Invalid;
  return refused ? Exit::Rejected : Exit::Clean;
}

Exit failWith(llvm::Error error) { return fail(triage::printable(llvm::toString(std::move(error)))); }

Exit failAt(std::string_view name, std::string_view problem) {
  return fail(triage::printableLine(name) + ": " + triage::printableLine(problem));
}

llvm::json::Object resultJson(std::string_view name, const triage::Examination &examination,
                              const triage::SecondOpinion &opinion) {
  const oracle::Report &report = examination.report;
  llvm::json::Array findings, errors;
  for (const oracle::Finding &finding : report.findings)
    findings.push_back(triage::jsonOf(finding, examination.findCrash(finding.signature)));
  for (const std::string &error : opinion.errors)
    errors.push_back(triage::jsonText(error));
  llvm::json::Object object{{"format", triage::JsonFormat},
                            {"file", triage::jsonText(name)},
                            {"verdict", triage::jsonText(oracle::name(report.verdict))},
                            {"valid", examination.valid},
                            {"findings", std::move(findings)},
                            {"skipped", llvm::json::Array(report.skipped)}};
  if (!report.reason.empty())
    object["reason"] = triage::jsonText(report.reason);
  if (!errors.empty())
    object["lint"] = std::move(errors);
  if (!opinion.note.empty())
    object["note"] = triage::jsonText(opinion.note);
  return object;
}

void printJsonLine(llvm::json::Object object) {
  print(llvm::formatv("{0}\n", llvm::json::Value(std::move(object))).str());
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::string novelty(const oracle::Finding &finding, const oracle::KnownFindings &known) {
  const oracle::Reproducer *reproducer = known.find(finding.signature);
  return reproducer && finding.known ? "known: " + triage::printableLine(reproducer->name)
                                     : triage::coloured(triage::Colour::Red, "new");
}

std::string opinionLines(const triage::SecondOpinion &opinion, unsigned width) {
  constexpr std::size_t MaxShown = 3;
  std::string lines;
  for (const std::string &error : llvm::ArrayRef(opinion.errors).take_front(MaxShown))
    lines += triage::indented("lint: " + error, width);
  if (opinion.errors.size() > MaxShown)
    lines += triage::indented("lint: " + triage::counted(opinion.errors.size() - MaxShown, "more error") +
                                  ", which `bitwring lint` lists",
                              width);
  if (!opinion.note.empty())
    lines += triage::indented("note: " + opinion.note, width);
  return lines;
}

} // namespace bitwring::cli
