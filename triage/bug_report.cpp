// Turns a saved finding into what a bug report needs.
#include "triage/bug_report.h"

#include "inputs/inputs.h"
#include "records/text/text.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/convert.h"
#include "triage/lint_summary.h"
#include "triage/reduce/anonymise.h"
#include "triage/reduce/reducer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <set>

namespace bitwring::triage {
namespace {

/// An issue has room for this much of an input.
constexpr std::size_t MaxQuoted = 16 << 10;
/// On top of the reduction's budget. A reduced input needs a few tests.
constexpr std::chrono::seconds AnonymisingBudget{20};

/// More backticks than `text` has in a row, so that it cannot end its own quotation.
std::string fenceFor(llvm::StringRef text, std::size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeBlock(std::string_view language, std::string_view text) {
  const std::string fence = fenceFor(text, 3);
  return fence + std::string(language) + "\n" + support::indented(text, 0) + fence + "\n\n";
}

std::string codeSpan(std::string_view text) {
  const std::string fence = fenceFor(text, 1), padding = fence.size() > 1 ? " " : "";
  return fence + padding + support::printableLine(text) + padding + fence;
}

std::string fileOf(const StoredFinding &stored) {
  return (stored.reduced.empty() ? "input" : "reduced") + extensionOf(stored.smallestInput());
}

bool isQuotedInTest(const StoredFinding &stored) { return stored.anonymous && fileOf(stored).ends_with(".ll"); }

std::string replayCommand(const StoredFinding &stored) {
  std::string command = "bitwring replay --quick --no-known --target " + support::shellQuote(stored.target);
  for (const auto &[option, name] :
       {std::pair(" --use ", stored.implementation), {" --from ", stored.from}, {" --against ", stored.against}})
    if (!name.empty() && (name != oracle::nameOf(nullptr) || option != std::string_view(" --use ")))
      command += option + support::shellQuote(name);
  return command;
}

/// Fails while the fault is there. It keeps to what lit's internal shell has, as LLVM's own tests must.
std::string litTest(const StoredFinding &stored, const Demonstration &demonstration) {
  const std::string file = fileOf(stored);
  const bool holdsInput = isQuotedInTest(stored);
  std::vector<std::string> steps = demonstration.steps;
  const bool expectsError = !stored.valid && !stored.wellFormed;
  // lit sets no limit on memory, so a tool might get by.
  if (steps.empty() || stored.verdict == oracle::Verdict::OutOfMemory)
    steps = {replayCommand(stored) + " --json %s > %t.json || true", "grep verdict %t.json",
             "not grep -F " + support::shellQuote("\"" + support::printableLine(stored.finding.signature) + "\"") +
                 " %t.json"};
  else if (expectsError)
    steps.back() = "not " + steps.back();
  std::string test;
  for (const std::string &step : steps)
    test += "; RUN: " + (holdsInput ? step : llvm::join(llvm::split(step, "%s"), "%S/" + file)) + "\n";
  // Nothing after this line is a command, whatever the input has in it.
  test += "; END.\n\n; " + support::printableLine(stored.finding.signature) + "\n";
  if (expectsError)
    test += "; The input is ill-formed: the reader should give an error.\n";
  return holdsInput ? test + "\n" + stored.smallestInput() : test;
}

std::string inputSection(const StoredFinding &stored) {
  const std::string &input = stored.smallestInput();
  const std::string file = fileOf(stored);
  const std::string heading = "## Input\n\n`" + file + "` (" + describeSize(input) + ")";
  if (!stored.anonymous)
    return heading + " is not quoted: it has not been reduced, and still has its own names and strings.\n\n";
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
  if (const std::vector<std::string> errors = summariseLint(input).errors; !errors.empty())
    section += "What is wrong with it:\n\n" + codeBlock("", llvm::join(llvm::ArrayRef(errors).take_front(5), "\n"));
  return section;
}

std::string markdownReport(const StoredFinding &stored, const Demonstration &demonstration) {
  std::string what = stored.finding.check == "accepts" ? "A valid module is not accepted"
                                                       : "A valid module does not survive a round trip";
  if (stored.crash)
    what = std::string(stored.verdict == oracle::Verdict::Crash     ? "Crash"
                       : stored.verdict == oracle::Verdict::Timeout ? "Hang"
                                                                    : "Memory exhausted") +
           (stored.valid        ? " on a valid module"
            : stored.wellFormed ? " on well-formed input"
                                : " on ill-formed input");
  std::string report = "# [Bitcode] " + what + ": " + codeSpan(stored.finding.signature) + "\n\n";
  const bool isNamed = stored.implementation != oracle::nameOf(nullptr) && !stored.implementation.starts_with("llvm-");
  report += "Seen with " + (isNamed ? codeSpan(stored.implementation) : "LLVM " + codeSpan(stored.llvmVersion)) +
            ":\n\n" + codeBlock("", stored.publicMessage());
  report += inputSection(stored) + "## To reproduce\n\n";
  if (demonstration.steps.empty()) {
    report += "No command of the installed LLVM tools was seen to show this.";
    if (demonstration.trials.empty())
      report += " It may need assertions, a sanitizer or a look at the module in memory.";
    report += "\n\n" + codeBlock("sh", replayCommand(stored) + " " + fileOf(stored));
  } else {
    report += codeBlock("sh", shellCommands(demonstration, fileOf(stored)));
    report += "With LLVM " + codeSpan(demonstration.llvm) + " that fails" +
              (stored.anonymous ? ":\n\n" + codeBlock("", demonstration.output) : ".\n\n");
  }
  if (demonstration.trials.empty())
    return report;
  report += "## Releases\n\n| LLVM | Result |\n|---|---|\n";
  for (const ReleaseResult &trial : demonstration.trials)
    report +=
        "| " + support::printableLine(trial.llvm) + " | " +
        (trial.result == ReleaseResult::Result::Refuses ? "cannot read the input" : std::string(name(trial.result))) +
        " |\n";
  return report;
}

/// A fault that shifts operands has a symptom for each thing that they may then hit, but few smallest inputs. So this
/// reduces on, holding to any new finding at all. An input that is minimal for one fault seldom holds a second.
std::vector<std::string> relatedSignatures(const std::string &reduced, const Examination &seen, ExamineOptions how,
                                           unsigned jobs) {
  constexpr std::chrono::seconds Budget(2);
  how.limits.time = std::chrono::seconds(1);
  const auto isNew = [](const oracle::Finding &finding) { return !finding.known; };
  const Predicate showsAny = [&](support::Pool &pool, const std::string &candidate,
                                 const std::function<void(bool)> &done) {
    examine(pool, candidate, how, [=, valid = seen.valid](const Examination &found) {
      done(found.sound && (found.valid || !valid) && llvm::any_of(found.report.findings, isNew));
    });
  };
  std::set<std::string> signatures;
  for (const Examination &each : {seen, examine(reduce(reduced, showsAny, {.jobs = jobs, .budget = Budget}), how)}) {
    for (const oracle::Finding &finding : llvm::make_filter_range(each.report.findings, isNew))
      signatures.insert(finding.signature);
    for (const auto &[signature, cause] : each.report.consequences)
      if (const oracle::Finding *finding = each.find(cause); finding && isNew(*finding))
        signatures.insert(signature);
  }
  return {signatures.begin(), signatures.end()};
}

} // namespace

void reduceFinding(StoredFinding &stored, const Procedure &target, const RefineOptions &options) {
  const auto deadline = std::chrono::steady_clock::now() + options.budget;
  const std::string signature = stored.finding.signature;
  const ExamineOptions how = {.target = target, .known = options.known, .limits = options.limits};
  // Each test of a hang takes the whole time limit.
  if (stored.verdict == oracle::Verdict::Timeout && options.limits.time * 3 > options.budget)
    return;
  Examination original = examine(stored.smallestInput(), how);
  // A reduction may have been edited, or made with another LLVM.
  const bool startsOver = !original.find(signature) && !stored.reduced.empty();
  if (startsOver)
    original = examine(stored.input, how);
  if (!original.find(signature))
    return;
  const Predicate shows = showsSignature(signature, original, how);
  const auto shrink = [&](std::string input) {
    const auto left =
        std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return reduce(std::move(input), shows, {.jobs = options.jobs, .budget = left, .onProgress = options.onProgress});
  };
  std::string best = shrink(startsOver ? stored.input : stored.smallestInput());
  // A reader that takes no text needs the bytes.
  const oracle::Implementation *subject = oracle::subjectOf(target.parties);
  if (inputs::isBitcode(best) && original.valid && (!subject || subject->has(oracle::offer::Assembles)))
    if (std::optional<std::string> text = asAssembly(best, shows))
      best = shrink(std::move(*text));
  support::stopIfInterrupted();
  const std::optional<std::string> nameless = anonymise(best, shows, AnonymisingBudget);
  stored.reduced = nameless.value_or(best);

  const Examination last = examine(stored.reduced, how);
  const oracle::Finding *finding = last.find(signature);
  stored.anonymous = nameless && finding;
  if (finding) {
    stored.finding.message = finding->message;
    stored.finding.reencoded = finding->reencoded;
  }
  if (const Crash *crash = last.findCrash(signature))
    stored.crash = *crash;
  if (finding && !finding->known && last.sound)
    stored.related = relatedSignatures(stored.reduced, last, how, options.jobs);
}

llvm::Error writeBugReport(const StoredFinding &stored, const Demonstration &demonstration) {
  llvm::Expected<StoredFinding> present = loadFinding(stored.folder);
  if (!present)
    return present.takeError();
  if (present->input != stored.input || (!present->reduced.empty() && present->reduced != stored.reduced))
    return llvm::Error::success();
  const auto write = [&](const std::string &name, const std::string &contents) {
    const std::string path = stored.folder + "/" + name;
    return llvm::sys::fs::exists(path) ? llvm::Error::success() : support::writeFile(path, contents);
  };
  if (present->reduced != stored.reduced) {
    if (llvm::Error error = write(fileOf(stored), stored.reduced))
      return error;
    if (!stored.finding.reencoded.empty())
      if (llvm::Error error = support::writeFile(stored.folder + "/reencoded.bc", stored.finding.reencoded))
        return error;
    if (llvm::Error error = updateFinding(stored))
      return error;
  }
  if (inputs::isBitcode(stored.reduced))
    if (llvm::Error error =
            write("reduced" + std::string(records::TextFormExtension), records::dump(stored.reduced).text))
      return error;
  if (llvm::Error error = write(isQuotedInTest(stored) ? "test.ll" : "test.test", litTest(stored, demonstration)))
    return error;
  return write("report.md", markdownReport(stored, demonstration));
}

llvm::Error refineFinding(StoredFinding &stored, const Procedure &target, implementations::Catalogue &catalogue,
                          const RefineOptions &options) {
  reduceFinding(stored, target, options);
  return writeBugReport(stored, demonstrate(stored, target, catalogue, Releases::OwnAndNewest));
}

std::string textFormOf(const StoredFinding &stored, const Procedure &target) {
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
