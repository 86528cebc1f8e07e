// Turns a saved finding into what a bug report needs.
#include "triage/bug_report.h"

#include "inputs/inputs.h"
#include "records/text/text.h"
#include "triage/convert.h"
#include "triage/files.h"
#include "triage/reduce/reducer.h"
#include "triage/second_opinion.h"
#include "triage/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace bitwring::triage {
namespace {

/// An issue has room for this much of an input.
constexpr std::size_t MaxQuoted = 16 << 10;

/// More backticks than `text` has in a row, so that it cannot end its own quotation.
std::string fenceFor(llvm::StringRef text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeBlock(std::string_view language, std::string_view text) {
  const std::string fence = fenceFor(text, 3);
  return fence + std::string(language) + "\n" + indented(text, 0) + fence + "\n\n";
}

std::string codeSpan(std::string_view text) {
  const std::string fence = fenceFor(text, 1), padding = fence.size() > 1 ? " " : "";
  return fence + padding + printableLine(text) + padding + fence;
}

std::string fileOf(const StoredFinding &stored) {
  return (stored.reduced.empty() ? "input" : "reduced") + extensionOf(stored.smallestInput());
}

std::string replayCommand(const StoredFinding &stored) {
  return "bitwring replay --quick --no-known --target " + shellQuote(stored.target);
}

/// Fails while the fault is there.
std::string litTest(const StoredFinding &stored, const Demonstration &demonstration) {
  const std::string file = fileOf(stored);
  const bool holdsInput = file.ends_with(".ll");
  std::vector<std::string> steps = demonstration.steps;
  const bool expectsError = !stored.valid && !stored.wellFormed;
  if (steps.empty())
    steps = {replayCommand(stored) + " %s" + (stored.valid ? "" : " || test $? = 3")};
  else if (expectsError)
    steps.back() = "not " + steps.back();
  std::string test;
  for (const std::string &step : steps)
    test += "; RUN: " + (holdsInput ? step : llvm::join(llvm::split(step, "%s"), "%S/" + file)) + "\n";
  // Nothing after this line is a command, whatever the input has in it.
  test += "; END.\n\n; " + printableLine(stored.finding.signature) + "\n";
  if (expectsError)
    test += "; The input is ill-formed: the reader should give an error.\n";
  return holdsInput ? test + "\n" + stored.smallestInput() : test;
}

std::string inputSection(const StoredFinding &stored) {
  const std::string &input = stored.smallestInput();
  const std::string file = fileOf(stored);
  const std::string heading = "## Input\n\n`" + file + "` (" + describeSize(input) + ")";
  if (input.size() > MaxQuoted)
    return heading + " is too long to quote: attach it.\n\n";
  if (file.ends_with(".ll"))
    return heading + ":\n\n" + codeBlock("llvm", input);
  const std::string encoded = llvm::encodeBase64(input);
  std::string command = "base64 -d > " + file + " <<'END'\n";
  for (std::size_t at = 0; at < encoded.size(); at += 100)
    command += encoded.substr(at, 100) + "\n";
  std::string section = heading + ":\n\n" + codeBlock("sh", command + "END");
  if (inputs::isBitcode(input))
    section += "Its records:\n\n" + codeBlock("", records::dump(input, {.brief = true}).text.substr(0, MaxQuoted));
  if (const std::vector<std::string> errors = secondOpinion(input).errors; !errors.empty())
    section += "What is wrong with it:\n\n" + codeBlock("", llvm::join(llvm::ArrayRef(errors).take_front(5), "\n"));
  return section;
}

std::string markdownReport(const StoredFinding &stored, const Demonstration &demonstration) {
  std::string what = "A valid module does not survive a round trip";
  if (stored.crash)
    what = std::string(stored.verdict == oracle::Verdict::Crash     ? "Crash"
                       : stored.verdict == oracle::Verdict::Timeout ? "Hang"
                                                                    : "Memory exhausted") +
           (stored.valid        ? " on a valid module"
            : stored.wellFormed ? " on well-formed input"
                                : " on ill-formed input");
  std::string report = "# [Bitcode] " + what + ": " + codeSpan(stored.finding.signature) + "\n\n";
  report += "Seen with LLVM " + codeSpan(stored.llvmVersion) + ":\n\n" + codeBlock("", stored.finding.message);
  report += inputSection(stored) + "## To reproduce\n\n";
  if (demonstration.steps.empty())
    return report +
           "No command of the installed LLVM tools was seen to show this. It may need assertions, a sanitizer " +
           "or a look at the module in memory.\n\n" + codeBlock("sh", replayCommand(stored) + " " + fileOf(stored));
  report += codeBlock("sh", shellCommands(demonstration, fileOf(stored)));
  report += "With LLVM " + codeSpan(demonstration.llvm) + " the last command gives:\n\n" +
            codeBlock("", demonstration.output);
  report += "## Releases\n\n| LLVM | Result |\n|---|---|\n";
  for (const Trial &trial : demonstration.trials)
    report += "| " + printableLine(trial.llvm) + " | " +
              (trial.result == Trial::Result::Refuses ? "cannot read the input" : std::string(name(trial.result))) +
              " |\n";
  return report;
}

} // namespace

void reduceFinding(StoredFinding &stored, const Target &target, const RefineOptions &options) {
  const auto deadline = std::chrono::steady_clock::now() + options.budget;
  const std::string signature = stored.finding.signature;
  const ExamineOptions how = {.target = target, .limits = options.limits};
  // Each test of a hang takes the whole time limit.
  if (stored.verdict == oracle::Verdict::Timeout && options.limits.time * 3 > options.budget)
    return;
  const Examination original = examine(stored.smallestInput(), how);
  if (!original.find(signature))
    return;
  const Predicate shows = showsSignature(signature, original, how);
  const auto shrink = [&](std::string input) {
    const auto left =
        std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return reduce(std::move(input), shows, {.jobs = options.jobs, .budget = left, .onProgress = options.onProgress});
  };
  stored.reduced = shrink(stored.smallestInput());
  if (inputs::isBitcode(stored.reduced) && original.valid)
    if (std::optional<std::string> text = asAssembly(stored.reduced, shows))
      stored.reduced = shrink(std::move(*text));

  const Examination last = examine(stored.reduced, how);
  if (const oracle::Finding *finding = last.find(signature))
    stored.finding.message = finding->message;
  if (const Crash *crash = last.findCrash(signature))
    stored.crash = *crash;
}

llvm::Error writeBugReport(const StoredFinding &stored, const Demonstration &demonstration) {
  const std::string file = fileOf(stored);
  std::vector<NamedFile> files;
  if (inputs::isBitcode(stored.reduced))
    files.push_back({"reduced" + std::string(records::TextFormExtension), records::dump(stored.reduced).text});
  if (!stored.reduced.empty())
    files.push_back({file, stored.reduced});
  for (NamedFile draft : {NamedFile{file.ends_with(".ll") ? "test.ll" : "test.test", litTest(stored, demonstration)},
                          NamedFile{"report.md", markdownReport(stored, demonstration)}})
    if (!llvm::sys::fs::exists(stored.folder + "/" + draft.name))
      files.push_back(std::move(draft));
  for (const NamedFile &each : files)
    if (llvm::Error error = writeFile(stored.folder + "/" + each.name, each.contents))
      return error;
  return llvm::Error::success();
}

llvm::Error refineFinding(StoredFinding &stored, const Target &target, const RefineOptions &options) {
  reduceFinding(stored, target, options);
  // An unfinished draft would never be replaced.
  if (interrupted())
    return stored.reduced.empty() ? llvm::Error::success()
                                  : writeFile(stored.folder + "/" + fileOf(stored), stored.reduced);
  static const std::vector<InstalledLlvm> releases = [] {
    std::vector<InstalledLlvm> all = installedLlvms();
    std::erase_if(all, [newest = all.empty() ? 0 : all.back().major](const InstalledLlvm &release) {
      return release.major != linkedLlvmMajor() && release.major != newest;
    });
    return all;
  }();
  return writeBugReport(stored, demonstrate(stored, releases));
}

std::string textFormOf(const StoredFinding &stored, const Target &target) {
  if (!inputs::isBitcode(stored.smallestInput()))
    return {};
  for (const bool brief : {true, false}) {
    std::string text = records::dump(stored.smallestInput(), {.brief = brief}).text;
    if (examine(records::assemble(text).bytes, {.target = target}).find(stored.finding.signature))
      return text;
  }
  return {};
}

} // namespace bitwring::triage
