// `bitwring lint`: located errors in each module, and the LLVM releases that can read it.
#include "records/lint/lint.h"
#include "cli/examining.h"
#include "cli/lint_baseline.h"
#include "inputs/inputs.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>
#include <memory>

namespace bitwring::cli {
namespace {

using records::LintReport;
using support::Colour;
using support::jsonText;
using support::printableLine;

struct LintFlags {
  std::vector<std::string> paths;
  std::string reader, baseline;
  bool json = false, updateBaseline = false;
};

/// A module's report, less what the baseline accepts.
struct Judged {
  LintReport report;
  /// Even where all its errors are accepted, it is not.
  bool isWellFormed = false;
  std::size_t accepted = 0;

  /// As the totals count it.
  std::string_view standing() const {
    if (!report.errors.empty())
      return "with errors";
    if (llvm::any_of(report.warnings, [](const records::Diagnostic &one) { return one.rule.starts_with("wrong-"); }))
      return "damaged";
    if (!isWellFormed)
      return "accepted";
    return report.oldest > records::NewestRelease ? "too new to judge" : "well-formed";
  }
};

void printLine(const std::string &file, std::string_view label, Colour colour, const std::string &text) {
  print(printableLine(file) + ": " + support::coloured(colour, label) + ": " + printableLine(text) + "\n");
}

void printText(const std::string &file, const Judged &judged) {
  const LintReport &report = judged.report;
  const auto counted = [](const records::Diagnostic &one) {
    return one.text() + (one.count > 1 ? " (" + std::to_string(one.count) + " times)" : "");
  };
  for (const records::Diagnostic &error : report.errors)
    printLine(file, "error", Colour::Red, counted(error));
  for (const records::Diagnostic &warning : report.warnings)
    printLine(file, "warning", Colour::Yellow, counted(warning));
  if (report.isCutShort)
    printLine(file, "note", Colour::Bold, "there was too much to list, and the rest was not looked at");
  const std::string_view standing = judged.standing();
  if (standing == "accepted")
    printLine(file, standing, Colour::Yellow, "it has no error but those of the baseline");
  if (!judged.isWellFormed || standing == "damaged")
    return;
  printLine(file, standing, standing == "well-formed" ? Colour::Green : Colour::Yellow,
            (report.summaryOnly ? "a summary with no module, readable by " : "readable by ") +
                records::describeReleases(report.oldest, report.newest));
  for (const records::Obstacle &obstacle : report.obstacles)
    if ((obstacle.since == report.oldest && report.oldest != records::OldestRelease) ||
        (obstacle.until == report.newest && report.newest != records::NoEnd))
      printLine(file, "note", Colour::Bold, obstacle.text());
}

llvm::json::Object jsonOf(const records::Place &place) {
  return llvm::json::Object{{"bit", place.bit},
                            {"blocks", place.blocks},
                            {"function", jsonText(place.function)},
                            {"record", jsonText(place.record)},
                            {"operand", jsonText(place.operand)}};
}

llvm::json::Array jsonOf(const std::vector<records::Diagnostic> &diagnostics) {
  llvm::json::Array list;
  for (const records::Diagnostic &diagnostic : diagnostics) {
    const std::string place = diagnostic.place.text();
    llvm::json::Object object = jsonOf(diagnostic.place);
    object["rule"] = jsonText(diagnostic.rule);
    object["message"] = jsonText((place.empty() ? "" : place + ": ") + diagnostic.message);
    object["count"] = diagnostic.count;
    list.push_back(std::move(object));
  }
  return list;
}

llvm::json::Object withReleases(llvm::json::Object object, records::Release oldest, records::Release newest) {
  object["oldest"] = oldest.text();
  object["newest"] = newest == records::NoEnd ? llvm::json::Value(nullptr) : newest.text();
  return object;
}

void printJson(const std::string &file, const Judged &judged) {
  const LintReport &report = judged.report;
  llvm::json::Array obstacles;
  for (const records::Obstacle &obstacle : report.obstacles) {
    llvm::json::Object object = withReleases(jsonOf(obstacle.place), obstacle.since, obstacle.until);
    object["what"] = jsonText(obstacle.what);
    obstacles.push_back(std::move(object));
  }
  printJsonLine(llvm::json::Object{
      {"format", support::JsonFormat},
      {"file", jsonText(file)},
      {"errors", jsonOf(report.errors)},
      {"warnings", jsonOf(report.warnings)},
      {"damaged", !report.damage.empty()},
      {"accepted", judged.accepted},
      {"producer", jsonText(report.producer)},
      {"summary_only", report.summaryOnly},
      {"readers", judged.isWellFormed ? llvm::json::Value(withReleases({}, report.oldest, report.newest)) : nullptr},
      {"obstacles", std::move(obstacles)}});
}

class Linter {
public:
  Linter(const LintFlags &flags, std::optional<records::Release> reader, std::optional<LintBaseline> baseline)
      : flags(flags), reader(reader), baseline(std::move(baseline)) {}

  Exit run() {
    inputs::Walk walk(flags.paths, inputs::Accept::Bitcode);
    while (const std::optional<inputs::Input> input = walk.next())
      if (input->isModule())
        lintModule(*input);
      else
        refuse(*input);
    tellPassedOver(walk.passedOver(), flags.json);
    if (!flags.json && (modules != 0 || refused != 0))
      print(totals() + "\n");
    // What was not looked at may be what a line is for.
    if (flags.updateBaseline && status.isClean() && modules != 0)
      status.couldNotRun(support::writeFile(flags.baseline, baseline->text()));
    else if (flags.updateBaseline)
      llvm::errs() << printableLine(flags.baseline) << ": left as it was, since not all could be accepted\n";
    return status.exit();
  }

private:
  void refuse(const inputs::Input &input) {
    if (input.kind == inputs::Kind::Unreadable)
      return status.refuse(input);
    if (flags.json)
      printJson(input.name, {{.errors = {{.rule = "no-bitcode", .message = input.problem}}}});
    else
      printLine(input.name, "error", Colour::Red, input.problem + " [no-bitcode]");
    ++refused;
    status.addRefused();
  }

  void lintModule(const inputs::Input &input) {
    Judged judged = {records::lint(input.bytes, {.intrinsics = true, .reader = reader})};
    const LintReport &report = judged.report;
    judged.isWellFormed = report.errors.empty();
    judged.accepted = baseline ? baseline->filter(judged.report) : 0;
    (flags.json ? printJson : printText)(input.name, judged);

    ++modules;
    ++standings[judged.standing()];
    accepted += judged.accepted;
    for (const auto &[total, list] : {std::pair(&errors, &report.errors), {&warnings, &report.warnings}})
      for (const records::Diagnostic &diagnostic : *list)
        *total += diagnostic.count;
    status.addChecked();
    if (judged.standing() == "damaged")
      status.addRefused();
    else
      status.addFaults(report.errors.size() + (baseline ? report.warnings.size() : 0));
    if (report.isCutShort && report.errors.empty())
      status.couldNotRun(input.name, "it has too many errors or warnings to be judged");
  }

  std::string totals() const {
    std::vector<std::string> parts;
    parts.reserve(standings.size());
    for (const auto &[standing, count] : standings)
      parts.push_back(std::to_string(count) + " " + std::string(standing));
    const std::string novelty = baseline ? "new " : "";
    std::string text = support::counted(modules, "module") + (parts.empty() ? "" : ": ") + llvm::join(parts, ", ") +
                       "; " + support::counted(errors, novelty + "error") + ", " +
                       support::counted(warnings, novelty + "warning");
    if (refused != 0)
      text += "; " + support::counted(refused, "file") + " refused";
    if (baseline)
      text += "; " + std::to_string(accepted) + " accepted by the baseline";
    if (baseline && !flags.updateBaseline && baseline->unused() != 0)
      text += ", of which " + support::counted(baseline->unused(), "line") + " matched nothing";
    return text;
  }

  const LintFlags &flags;
  std::optional<records::Release> reader;
  std::optional<LintBaseline> baseline;
  Status status;
  std::map<std::string_view, std::size_t> standings;
  std::size_t modules = 0, refused = 0, errors = 0, warnings = 0, accepted = 0;
};

/// As people write one: "7", "3.8", "14.0.6" or "llvm-14".
std::optional<records::Release> releaseNamed(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!llvm::Regex("^(llvm[- ]?)?((3\\.[0-9]|[4-9]|[1-9][0-9])(\\.[0-9]+)*)$", llvm::Regex::IgnoreCase)
           .match(name, &parts))
    return std::nullopt;
  return records::releaseOfProducer("LLVM" + parts[2].str());
}

Exit runLint(const LintFlags &flags) {
  const std::optional<records::Release> reader = releaseNamed(flags.reader);
  if (!flags.reader.empty() && reader.value_or(records::NoEnd) > records::NewestRelease)
    return fail("--reader takes a release of LLVM from 3.0 to " + records::NewestRelease.text() +
                ", such as 3.7 or 14, and not " + printableLine(flags.reader));
  if (flags.updateBaseline && flags.baseline.empty())
    return fail("--update-baseline needs --baseline FILE");
  std::optional<LintBaseline> baseline;
  if (!flags.baseline.empty())
    baseline = support::require(LintBaseline::load(flags.baseline, flags.updateBaseline));
  return Linter(flags, reader, std::move(baseline)).run();
}

} // namespace

Command lintCommand() {
  const auto flags = std::make_shared<LintFlags>();
  return {
      "lint",
      "Locate what is malformed in bitcode, and say which LLVM releases can read it",
      {{"PATH", &flags->paths, "Files of any container, folders, or - for standard input", "", true},
       {"--reader", &flags->reader, "Make an error of what this release of LLVM would refuse or misread", "RELEASE"},
       {"--baseline", &flags->baseline, "Accept the errors and warnings in this file, and fail on any other", "FILE"},
       {"--update-baseline", &flags->updateBaseline, "Write all that this run finds to the baseline"},
       {"--json", &flags->json, "Print one JSON object per module"}},
      [flags] { return runLint(*flags); }};
}

} // namespace bitwring::cli
