// Runs a target in a child process, and puts its report together from what arrived before it ended.
#include "triage/examine.h"

#include "oracle/known.h"
#include "oracle/refusal.h"
#include "records/bitstream/damage.h"
#include "records/bitstream/modules.h"
#include "records/lint/lint.h"
#include "support/child.h"
#include "support/symbols.h"
#include "support/trouble.h"
#include "triage/crash.h"
#include "triage/faults.h"
#include "triage/lint_summary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <memory>

namespace bitwring::triage {
namespace {

/// A stage may be a part of a check, as in "summary/ifuncs".
std::string checkOf(const std::string &stage) { return stage.substr(0, stage.find('/')); }

using oracle::Verdict;

/// The first byte of each message from the child. `Message` completes a finding, `Skipped` a skip whose `Check` came
/// before, `Consequence` names what follows from the `Signature` before, `Death` completes another process's crash
/// whose `Signature` and `Reason` came before, and `FinalVerdict` completes the report. A `Recipe` and its `Bitcode`
/// hold until the next stage.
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
  Effect,
  Death,
  Note,
  Damage,
  Trouble,
  FinalVerdict
};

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
    send(Effect, std::string(1, static_cast<char>(finding.effect)));
    send(Message, finding.message);
  };
  options.onReencoding = [&](std::string_view recipe, std::string_view bitcode) {
    send(Recipe, recipe);
    send(Bitcode, bitcode);
  };
  oracle::Report report;
  try {
    report = target.run(input, options);
  } catch (const support::CouldNotRun &trouble) {
    return send(Trouble, trouble.what());
  }
  for (const Crash &crash : report.crashes) {
    send(Signature, crash.signature);
    send(Reason, crash.cause);
    send(Death, static_cast<char>(crash.verdict) + crash.stage + "\n" + llvm::join(crash.frames, "\n"));
  }
  send(Note, report.note);
  send(Damage, report.damage);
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
    if (ofBaseline)
      return ofBaseline->runInChild(parent);
    runTarget(options.target, input,
              {.only = result.crashes.empty() ? options.only : pending,
               .known = options.known,
               .parties = options.target.parties,
               .stepTime = options.limits.time,
               .stepMemoryMb = options.limits.memoryMb,
               .readsCarriedTables = isSomebodysFile()},
              parent);
  }

  /// Returns whether to run again.
  bool absorb(const support::Outcome &outcome) {
    if (ofBaseline ? ofBaseline->absorb(outcome) : readRun(outcome))
      return true;
    if (ofBaseline)
      excuseByBaseline(ofBaseline->take());
    else if (conclude(); turnToBaseline())
      return true;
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
    result.valid |= llvm::is_contained(stages, oracle::ValidStage);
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
      case Effect:
        finding.effect = static_cast<oracle::Effect>(text[0]);
        break;
      case Death: {
        const auto [stage, frames] = llvm::StringRef(text).drop_front().split('\n');
        Crash &crash = result.crashes.emplace_back(
            Crash{finding.signature, static_cast<Verdict>(text[0]), stage.str(), std::move(result.report.reason)});
        for (const llvm::StringRef frame : llvm::split(frames, '\n'))
          if (!frame.empty())
            crash.frames.push_back(frame.str());
        break;
      }
      case Note:
        result.report.note = std::move(text);
        break;
      case Damage:
        result.report.damage = std::move(text);
        break;
      case Trouble:
        throw support::CouldNotRun(text);
      case FinalVerdict:
        if (result.crashes.empty() || oracle::subjectOf(options.target.parties))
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

  /// What a child starts dies with it, so the witness that it needed is started here for those that follow.
  void keepWitness() const {
    const oracle::Parties *parties = options.target.parties;
    const bool isRefused = result.report.verdict == Verdict::Rejected || result.report.verdict == Verdict::Invalid;
    if (!parties || !parties->findWitness ||
        !(isRefused || (parties->subject && !parties->subject->has(oracle::offer::IsLlvm))))
      return;
    if (const records::LintReport linted = records::lint(input); linted.errors.empty())
      parties->findWitness(records::releaseOfProducer(linted.producer).value_or(linted.oldest));
  }

  bool turnToBaseline() {
    const oracle::Parties *parties = options.target.parties;
    if (!parties || !parties->baseline || llvm::all_of(result.report.findings, std::mem_fn(&oracle::Finding::known)))
      return false;
    baselineAlone = {.subject = parties->baseline, .from = parties->from, .findWitness = parties->findWitness};
    ExamineOptions how = options;
    how.target.parties = &baselineAlone;
    ofBaseline = std::make_unique<Examiner>(input, how);
    return true;
  }

  void excuseByBaseline(const Examination &theirs) {
    for (oracle::Finding &finding : result.report.findings)
      if (!finding.known && counterpartOf(finding, result.findCrash(finding.signature), options.target.parties, theirs))
        finding.baseline = baselineAlone.subject->name;
    mark();
  }

  void mark() {
    static const oracle::KnownFindings nothing;
    const unsigned release = oracle::releaseOf(options.target.parties).value_or(records::Release()).major;
    for (oracle::Finding &finding : result.report.findings)
      (options.known ? options.known : &nothing)->mark(finding, release, wellFormed);
  }

  bool isSomebodysFile() const { return options.target.name == Procedure().name; }

  /// Puts the cause before what LLVM made of it.
  void nameDamage() {
    oracle::Report &report = result.report;
    if (!records::startsLikeBitcode(input) || (result.valid && !isSomebodysFile()))
      return;
    if (const std::optional<records::Fault> mishap =
            report.damage.empty() ? std::nullopt : records::findMishap(input)) {
      report.reason = (report.damage = mishap->message) + "\n" + report.reason;
      return;
    }
    // The checks of a valid module have seen to the rest of what lint calls damage.
    if (const records::Decoded decoded = records::decode(input);
        result.valid && !decoded.fault && decoded.misstatements.empty())
      return;
    const std::string damage = summariseLint(input).damage;
    if (damage.empty() || damage == report.reason)
      return;
    report.reason = damage + (report.reason.empty() ? "" : "\n" + report.reason);
    report.damage = damage;
    if (result.crashes.empty())
      report.verdict = Verdict::Rejected;
  }

  void conclude() {
    keepWitness();
    const auto carried = std::ranges::find(result.crashes, oracle::CarriedSummaryStage, &Crash::stage);
    if (carried != result.crashes.end() &&
        !(options.target.parties && oracle::witnessReadsSummary(*options.target.parties, input)))
      result.report.reason = result.report.damage = oracle::damagedSummary("the reader dies of it");
    nameDamage();
    result.valid &= result.report.damage.empty();
    if (result.report.findings.empty())
      return;
    // What a producer has written is no longer the input.
    const bool isVouchedFor = options.target.parties && options.target.parties->from;
    wellFormed = isWellFormed(input, result.valid || isVouchedFor, oracle::versionOf(options.target.parties));
    result.sound = result.valid || (wellFormed && !options.target.harmful && result.report.damage.empty() &&
                                    llvm::none_of(result.crashes, isInCarriedTable));
    mark();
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
    std::string message =
        "in stage " + stage + (recipe.empty() ? "" : ", " + recipe) + ": " + crash.cause + placesOf(outcome, crash);
    add({.check = checkOf(stage),
         .signature = crash.signature,
         .message = std::move(message),
         .reencoded = recipe.empty() ? "" : reencoding,
         .effect = oracle::effectOf(crash.signature)});
    result.crashes.push_back(std::move(crash));
  }

  std::string input;
  ExamineOptions options;
  /// The checks that have not brought the process down.
  std::vector<std::string> pending;
  /// The re-encoding that the reader was last given in this stage.
  std::string recipe, reencoding;
  Examination result;
  bool wellFormed = true;
  oracle::Parties baselineAlone;
  std::unique_ptr<Examiner> ofBaseline;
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
               // Another implementation is held to the limits in its own process.
               .limits = oracle::subjectOf(options.target.parties) ? support::Limits{{}, 0} : options.limits,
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
