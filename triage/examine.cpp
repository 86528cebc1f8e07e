// Runs a target in a child process, and puts its report together from what arrived before it ended.
#include "triage/examine.h"

#include "oracle/known.h"
#include "support/child.h"
#include "support/symbols.h"
#include "triage/crash.h"
#include "triage/lint_summary.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <memory>

namespace bitwring::triage {
namespace {

/// A stage may be a part of a check, as in "summary/ifuncs".
std::string checkOf(const std::string &stage) { return stage.substr(0, stage.find('/')); }

using oracle::Verdict;

/// The first byte of each message from the child. `Message` completes a finding, `Skipped` a skip whose `Check` came
/// before, `Consequence` names what follows from the `Signature` before, and `FinalVerdict` completes the report. A
/// `Recipe` and its `Bitcode` hold until the next stage.
enum Tag : char {
  Stage,
  Check,
  Signature,
  Reencoded,
  Message,
  Skipped,
  Recipe,
  Bitcode,
  Reason,
  Consequence,
  Unknown,
  Exemption,
  FinalVerdict
};

constexpr std::size_t FramesInMessage = 5;

void runTarget(const Procedure &target, std::string_view input, oracle::Options options,
               const support::Channel &parent) {
  const auto send = [&](Tag tag, std::string_view text) { parent.send(std::string(1, tag).append(text)); };
  options.onStage = [&](std::string_view stage) {
    support::watchThisThread();
    send(Stage, stage);
  };
  options.onFinding = [&](const oracle::Finding &finding) {
    send(Check, finding.check);
    send(Signature, finding.signature);
    send(Reencoded, finding.reencoded);
    send(Message, finding.message);
  };
  options.onReencoding = [&](std::string_view recipe, std::string_view bitcode) {
    send(Recipe, recipe);
    send(Bitcode, bitcode);
  };
  const oracle::Report report = target.run(input, options);
  std::ranges::for_each(report.findings, options.onFinding);
  for (const std::string &check : report.skipped) {
    send(Check, check);
    send(Skipped, report.skipReasons.at(check));
  }
  for (const auto &[signature, cause] : report.consequences) {
    send(Signature, cause);
    send(Consequence, signature);
  }
  for (const std::string &what : report.unknown)
    send(Unknown, what);
  for (const std::string &name : report.exemptions)
    send(Exemption, name);
  send(Reason, report.reason);
  send(FinalVerdict, std::string(1, static_cast<char>(report.verdict)));
}

/// The summary and the symbol table that come with a file can be damaged in ways that lint does not see.
bool isInCarriedTable(const Crash &crash) {
  return crash.stage == "read" && llvm::any_of(crash.frames, [](llvm::StringRef frame) {
           return frame.starts_with("ModuleSummaryIndexBitcodeReader::") || frame.starts_with("irsymtab::");
         });
}

/// One input's runs: the first, and one more after each check that LLVM dies in.
class Examiner {
public:
  Examiner(std::string input, const ExamineOptions &options)
      : input(std::move(input)), options(options), pending(options.only) {
    if (pending.empty())
      pending.assign(oracle::checkNames().begin(), oracle::checkNames().end());
  }

  void runInChild(const support::Channel &parent) const {
    runTarget(options.target, input, {.only = result.crashes.empty() ? options.only : pending, .known = options.known},
              parent);
  }

  /// Returns whether to run again.
  bool absorb(const support::Outcome &outcome) {
    const bool again = readRun(outcome);
    if (again)
      return true;
    conclude();
    // The result may wait long for its turn.
    std::string().swap(input);
    std::string().swap(reencoding);
    return false;
  }

  Examination take() { return std::move(result); }

private:
  bool readRun(const support::Outcome &outcome) {
    std::vector<std::string> stages;
    const bool finished = readMessages(outcome.messages, stages);
    result.time += outcome.processorTime;
    result.valid |= llvm::is_contained(stages, "write");
    if (finished)
      return false;

    const std::string stage = stages.empty() ? "read" : stages.back();
    addCrash(outcome, stage);
    // Every check stands on the second read, which is also a check's name.
    if (checkOf(stage) == "reread" || std::erase(pending, checkOf(stage)) == 0) {
      for (const std::string &check : pending)
        result.report.skip(check, "LLVM died in stage " + stage);
      return false;
    }
    result.report.skip(checkOf(stage), "LLVM died in it");
    return llvm::any_of(pending, [&](const std::string &check) { return !llvm::is_contained(stages, check); });
  }

  bool readMessages(const std::vector<std::string> &messages, std::vector<std::string> &stages) {
    oracle::Finding finding;
    for (const std::string &message : messages) {
      std::string text = message.substr(1);
      switch (static_cast<Tag>(message[0])) {
      case Stage:
        stages.push_back(std::move(text));
        recipe.clear();
        break;
      case Check:
        finding.check = std::move(text);
        break;
      case Signature:
        finding.signature = std::move(text);
        break;
      case Reencoded:
        finding.reencoded = std::move(text);
        break;
      case Recipe:
        recipe = std::move(text);
        break;
      case Bitcode:
        reencoding = std::move(text);
        break;
      case Message:
        finding.message = std::move(text);
        add(finding);
        break;
      case Skipped:
        result.report.skip(finding.check, text);
        break;
      case Reason:
        result.report.reason = std::move(text);
        break;
      case Consequence:
        result.report.consequences[text] = finding.signature;
        break;
      case Unknown:
        result.report.unknown.push_back(std::move(text));
        break;
      case Exemption:
        result.report.exemptions.push_back(std::move(text));
        break;
      case FinalVerdict:
        if (result.crashes.empty())
          result.report.verdict = static_cast<Verdict>(text[0]);
        result.valid |= result.report.verdict == Verdict::Divergence;
        return true;
      }
    }
    return false;
  }

  void add(oracle::Finding finding) {
    if (!result.find(finding.signature))
      result.report.findings.push_back(std::move(finding));
  }

  void conclude() {
    if (result.report.findings.empty())
      return;
    const bool wellFormed = isWellFormed(input, result.valid);
    result.sound =
        result.valid || (wellFormed && !options.target.harmful && llvm::none_of(result.crashes, isInCarriedTable));
    if (options.known)
      for (oracle::Finding &finding : result.report.findings)
        options.known->mark(finding, oracle::llvmRelease(), wellFormed);
  }

  void addCrash(const support::Outcome &outcome, const std::string &stage) {
    Crash crash = describeCrash(outcome, stage, support::functionNames(outcome.stack));
    // One death that a later check meets again is still one fault.
    if (result.find(crash.signature) || llvm::any_of(result.crashes, [&](const Crash &earlier) {
          return earlier.cause == crash.cause && earlier.frames == crash.frames;
        }))
      return;
    if (result.crashes.empty())
      result.report.verdict = crash.verdict;
    std::string message = "in stage " + stage + (recipe.empty() ? "" : ", " + recipe) + ": " + crash.cause;
    for (const std::string &frame : llvm::ArrayRef(crash.frames).take_front(FramesInMessage))
      message += "\n  at " + frame;
    add({.check = checkOf(stage),
         .signature = crash.signature,
         .message = std::move(message),
         .reencoded = recipe.empty() ? "" : reencoding});
    result.crashes.push_back(std::move(crash));
  }

  std::string input;
  ExamineOptions options;
  /// The checks that have not brought the process down.
  std::vector<std::string> pending;
  /// The re-encoding that the reader was last given in this stage.
  std::string recipe, reencoding;
  Examination result;
};

} // namespace

const oracle::Finding *Examination::find(std::string_view signature) const {
  const auto found = std::ranges::find(report.findings, signature, &oracle::Finding::signature);
  return found == report.findings.end() ? nullptr : &*found;
}

const Crash *Examination::findCrash(std::string_view signature) const {
  const auto found = std::ranges::find(crashes, signature, &Crash::signature);
  return found == crashes.end() ? nullptr : &*found;
}

void examine(support::Pool &pool, std::string input, const ExamineOptions &options,
             std::function<void(Examination)> done) {
  const auto examiner = std::make_shared<Examiner>(std::move(input), options);
  pool.submit({.function = [examiner](support::Channel &parent) { examiner->runInChild(parent); },
               .limits = options.limits,
               .again = [examiner](const support::Outcome &outcome) { return examiner->absorb(outcome); }},
              [examiner, done = std::move(done)](const support::Outcome &) { done(examiner->take()); });
}

Examination examine(std::string input, const ExamineOptions &options) {
  Examination result;
  support::Pool pool(1);
  examine(pool, std::move(input), options, [&](Examination examination) { result = std::move(examination); });
  pool.drain();
  return result;
}

} // namespace bitwring::triage
