// `bitwring lint`: located errors in each module, and the LLVM releases that can read it.
#include "records/lint/lint.h"
#include "cli/examining.h"
#include "inputs/inputs.h"
#include "support/terminal.h"
#include "triage/json.h"

#include <memory>

namespace bitwring::cli {
namespace {

using records::LintReport;
using support::Colour;
using support::jsonText;
using support::printableLine;

struct LintOptions {
  std::vector<std::string> paths;
  bool json = false;
};

void printLine(const std::string &file, std::string_view label, Colour colour, const std::string &text) {
  print(printableLine(file) + ": " + support::coloured(colour, label) + ": " + printableLine(text) + "\n");
}

void printText(const std::string &file, const LintReport &report) {
  for (const records::Diagnostic &error : report.errors)
    printLine(file, "error", Colour::Red, error.text());
  if (report.errors.size() == LintReport::MaxDiagnostics)
    printLine(file, "note", Colour::Bold, "stopped at " + support::counted(report.errors.size(), "error"));
  for (const records::Diagnostic &warning : report.warnings)
    printLine(file, "warning", Colour::Yellow, warning.text());
  if (!report.errors.empty())
    return;
  printLine(file, "well-formed", Colour::Green,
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
    list.push_back(std::move(object));
  }
  return list;
}

llvm::json::Object withReleases(llvm::json::Object object, records::Release oldest, records::Release newest) {
  object["oldest"] = oldest.text();
  object["newest"] = newest == records::NoEnd ? llvm::json::Value(nullptr) : newest.text();
  return object;
}

void printJson(const std::string &file, const LintReport &report) {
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
      {"producer", jsonText(report.producer)},
      {"summary_only", report.summaryOnly},
      {"readers", report.errors.empty() ? llvm::json::Value(withReleases({}, report.oldest, report.newest)) : nullptr},
      {"obstacles", std::move(obstacles)}});
}

void lintOne(const inputs::Input &input, bool json, Status &status) {
  if (input.kind == inputs::Kind::Unreadable)
    return status.refuse(input);
  if (!input.isModule()) {
    if (json)
      printJson(input.name, {.errors = {{.rule = "no-bitcode", .message = input.problem}}});
    else
      printLine(input.name, "error", Colour::Red, input.problem + " [no-bitcode]");
    return status.addRefused();
  }
  const LintReport report = records::lint(input.bytes);
  (json ? printJson : printText)(input.name, report);
  status.addChecked();
  status.addFaults(report.errors.size());
}

Exit runLint(const LintOptions &options) {
  Status status;
  inputs::Walk walk(options.paths, inputs::Accept::Bitcode);
  while (const std::optional<inputs::Input> input = walk.next())
    lintOne(*input, options.json, status);
  return status.exit();
}

} // namespace

Command lintCommand() {
  const auto options = std::make_shared<LintOptions>();
  return {"lint",
          "Locate what is malformed in bitcode, and say which LLVM releases can read it",
          {{"PATH", &options->paths, "Files of any container, folders, or - for standard input", "", true},
           {"--json", &options->json, "Print one JSON object per module"}},
          [options] { return runLint(*options); }};
}

} // namespace bitwring::cli
