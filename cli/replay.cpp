// bitwring replay: runs crashers again, groups them by fault, and says what is known of each fault.
#include "cli/crashers.h"
#include "cli/examining.h"
#include "cli/parties.h"
#include "oracle/llvm/targets.h"
#include "support/terminal.h"
#include "triage/bug_report.h"
#include "triage/faults.h"
#include "triage/json.h"
#include "triage/reduce/reducer.h"
#include "triage/reproducers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

namespace bitwring::cli {
namespace {

using namespace std::chrono_literals;
using oracle::Verdict;
using support::counted;
using support::printableLine;

struct ReplayFlags {
  std::vector<std::string> paths;
  std::string target, out;
  unsigned runs = 3;
  bool json = false, quick = false, strict = false;
  LimitFlags limits;
  KnownFlags known;
  FailOnFlag failOn;
  PartyFlags parties;
};

/// What became of one crasher.
struct Replayed {
  Crasher crasher;
  /// The reading that gave findings, or else the first.
  std::size_t reading = 0;
  /// With the findings of every run.
  triage::Examination examination;
  unsigned runs = 0;
  std::map<std::string, unsigned> sightings;

  bool hasFindings() const { return !examination.report.findings.empty(); }

  void absorb(std::size_t which, triage::Examination run) {
    if (!run.report.findings.empty() && !hasFindings()) {
      // The reader did not die first if an earlier reading saw it refuse the file.
      run.sound &= which == 0 || runs != 0 || examination.valid || run.valid;
      reading = which;
      examination = run;
    } else if (which == 0 && runs == 0) {
      examination = run;
    }
    if (which != reading)
      return;
    for (const oracle::Finding &finding : run.report.findings) {
      ++sightings[finding.signature];
      if (examination.find(finding.signature))
        continue;
      examination.report.findings.push_back(finding);
      if (const triage::Crash *crash = run.findCrash(finding.signature))
        examination.crashes.push_back(*crash);
    }
  }

  /// In how many runs it gave what it should or, if nothing says what that is, anything.
  unsigned hits() const {
    unsigned most = 0;
    for (const auto &[signature, count] : sightings)
      if (crasher.expected.empty() || triage::isOrNarrows(signature, crasher.expected) ||
          signature.ends_with("/as/" + llvm::sys::path::filename(crasher.reproducerFolder).str()))
        most = std::max(most, count);
    return most;
  }

  std::string_view status() const {
    if (hits() != 0)
      return hits() == runs ? "reproduced" : "flaky";
    if (hasFindings())
      return "changed";
    return crasher.onceFailed ? "fixed" : "clean";
  }
};

/// One signature.
struct Symptom {
  /// From the smallest input that gives it.
  triage::StoredFinding stored;
  std::vector<const Replayed *> inputs;
  const oracle::Parties *parties = nullptr;
  /// An installed release shows it.
  bool isInStock = false;
  std::vector<triage::ReleaseResult> trials;
  /// `stored.folder` was made of another input with this signature.
  bool folderIsAnothers = false;
};

/// No test can hold LLVM to a use after free without a sanitizer, nor to ill-formed input without an assertion.
bool isUndefined(const Crasher &crasher) {
#ifdef BITWRING_HAS_LLVM_SOURCE
  constexpr bool HasAssertions = true;
#else
  constexpr bool HasAssertions = false;
#endif
  const std::optional<oracle::Reproducer> reproducer =
      crasher.reproducerFolder.empty() ? std::nullopt
                                       : llvm::expectedToOptional(triage::loadReproducer(crasher.reproducerFolder));
  if (!reproducer)
    return false;
  if (reproducer->erratic)
    return true;
  const auto usesFreed = [](llvm::StringRef signature) { return signature.ends_with("use-after-free"); };
  const auto isSignal = [](llvm::StringRef signature) { return signature.contains("/SIG"); };
  if (!LLVM_ADDRESS_SANITIZER_BUILD && llvm::any_of(reproducer->signatures, usesFreed))
    return true;
  return !reproducer->wellFormed && (!HasAssertions || llvm::all_of(reproducer->signatures, isSignal));
}

class Replay {
public:
  Replay(const ReplayFlags &flags, oracle::KnownFindings known)
      : flags(flags), known(std::move(known)), cast(flags.parties), status(flags.failOn.value()) {}

  Exit run() {
    collect();
    for (unsigned round = 0; round < std::max(flags.runs, 1U); ++round)
      runRound(round);
    group();
    if (!flags.quick || !flags.out.empty())
      investigate();
    faults = triage::groupByFault(storedFindings());
    progress.clear();
    if (flags.json)
      printJson();
    else
      printText();
    tellPassedOver(withoutBitcode, flags.json);
    for (const Replayed &each : all)
      judge(each);
    // A fuzzer's folder with no crash in it has been looked at.
    status.addChecked(all.empty() && passedOver == 0);
    return status.exit();
  }

private:
  void collect() {
    std::map<std::string, oracle::KnownFindings> ofFolders;
    for (Crasher &crasher : findCrashers(flags.paths, flags.target, withoutBitcode)) {
      if (crasher.unreadable) {
        status.couldNotRun(printableLine(crasher.complaint()));
        continue;
      }
      if (flags.strict && isUndefined(crasher)) {
        ++passedOver;
        continue;
      }
      if (!crasher.reproducerFolder.empty()) {
        const auto [own, isNew] = ofFolders.try_emplace(crasher.reproducerFolder);
        if (isNew)
          support::require(triage::addKnownFolder(own->second, crasher.reproducerFolder));
        crasher.expected = own->second.reproducers().front().signatures;
        if (!flags.known.ignore)
          known.add(own->second.reproducers().front());
      }
      crasher.parties = cast.partiesOf(crasher.stored);
      Replayed &added = all.emplace_back(Replayed{std::move(crasher)});
      added.examination.report = {.verdict = Verdict::Rejected, .reason = added.crasher.problem};
    }
  }

  /// Each input's readings are tried in turn until one gives a finding, and only that one in later rounds.
  void runRound(unsigned round) {
    // A hang would cost the whole time limit again.
    const auto takesPart = [&](const Replayed &each) {
      return each.runs == round && each.examination.report.verdict != Verdict::Timeout;
    };
    std::vector<Replayed *> chosen;
    for (Replayed &each : all)
      if (takesPart(each))
        chosen.push_back(&each);
    support::Pool pool(flags.limits.jobs);
    pool.stopWhen(support::interrupted);
    for (std::size_t reading = 0, submitted = 1; submitted != 0; ++reading) {
      submitted = 0;
      for (Replayed *each : chosen) {
        const std::vector<Crasher::Reading> &readings = each->crasher.readings;
        submitted += reading < readings.size();
        if (reading >= readings.size() || (each->hasFindings() && each->reading != reading))
          continue;
        triage::examine(
            pool, readings[reading].input,
            {.target = targetOf(each->crasher, readings[reading]), .known = &known, .limits = flags.limits.limits()},
            [this, each, reading, round](triage::Examination run) {
              each->absorb(reading, std::move(run));
              progress.update("run " + std::to_string(round + 1) + ": " + each->crasher.name);
            });
      }
      pool.drain();
      support::stopIfInterrupted();
    }
    for (Replayed *each : chosen)
      ++each->runs;
  }

  void group() {
    std::map<std::string, Symptom> bySignature;
    for (const Replayed &each : all)
      for (const oracle::Finding &finding : each.examination.report.findings) {
        const Crasher::Reading &reading = each.crasher.readings[each.reading];
        triage::StoredFinding stored =
            triage::describeFinding(each.examination, finding, reading.target, reading.input, each.crasher.parties);
        if (each.crasher.stored && each.crasher.stored->finding.signature == finding.signature) {
          stored.reduced = each.crasher.stored->reduced;
          llvm::append_range(stored.related, each.crasher.stored->related);
        }
        const auto merit = [](const triage::StoredFinding &s) {
          return std::tuple(!s.valid, !s.sound, !s.wellFormed, s.finding.known, s.input.size());
        };
        Symptom &symptom = bySignature[finding.signature];
        if (symptom.inputs.empty() || merit(stored) < merit(symptom.stored)) {
          symptom.stored = std::move(stored);
          symptom.parties = each.crasher.parties;
        }
        symptom.inputs.push_back(&each);
      }
    for (auto &[signature, symptom] : bySignature)
      symptoms.push_back(std::move(symptom));
    std::ranges::sort(symptoms, triage::ranksBefore, &Symptom::stored);
  }

  std::vector<const triage::StoredFinding *> storedFindings() const {
    std::vector<const triage::StoredFinding *> stored(symptoms.size());
    std::ranges::transform(symptoms, stored.begin(), [](const Symptom &symptom) { return &symptom.stored; });
    return stored;
  }

  const triage::Fault &faultOf(const Symptom &symptom) const {
    return *llvm::find_if(faults,
                          [&](const triage::Fault &fault) { return llvm::is_contained(fault, &symptom.stored); });
  }

  void investigate() {
    for (Symptom &symptom : symptoms) {
      triage::StoredFinding &stored = symptom.stored;
      const auto say = [&](const std::string &text) { progress.update(stored.finding.signature + ": " + text); };
      const triage::Procedure target = targetNamed(stored.target, symptom.parties);
      // Older releases can read a small module as text where they could not read its bitcode.
      if (flags.out.empty() ? stored.reduced.empty() && stored.valid : !save(symptom))
        triage::reduceFinding(
            stored, target,
            {flags.out.empty() ? 10s : 60s, flags.limits.jobs, flags.limits.limits(), say, &known, &cast.catalogue});
      say("trying other LLVMs");
      symptom.trials = triage::tryReleases(stored, target, cast.catalogue);
      symptom.isInStock = !symptom.trials.empty();
      if (!flags.out.empty())
        support::require(
            triage::writeBugReport(stored, triage::demonstrate(stored, symptom.trials, cast.catalogue), &known));
      if (!flags.quick)
        llvm::append_range(symptom.trials, triage::tryOtherBuilds(stored));
    }
  }

  /// Returns whether the folder has this input's reduction already, which then stands.
  bool save(Symptom &symptom) const {
    triage::StoredFinding &stored = symptom.stored;
    if (support::require(triage::saveFinding(flags.out + "/findings", stored)))
      return false;
    const triage::StoredFinding present = support::require(triage::loadFinding(stored.folder));
    symptom.folderIsAnothers = present.input != stored.input;
    if (symptom.folderIsAnothers || present.reduced.empty())
      return false;
    stored.reduced = present.reduced;
    stored.anonymous = present.anonymous;
    stored.related = present.related;
    if (present.anonymous)
      stored.finding.message = present.finding.message;
    return true;
  }

  void judge(const Replayed &each) {
    const bool isHeldToItsWord = flags.strict && !each.crasher.reproducerFolder.empty();
    triage::Examination examination = each.examination;
    // A reproducer lists all that it gives, whatever its input.
    examination.sound |= isHeldToItsWord;
    status.add(examination, !isHeldToItsWord && !each.crasher.ofCampaign);
    if (!isHeldToItsWord)
      return;
    const std::optional<oracle::Reproducer> reproducer =
        llvm::expectedToOptional(triage::loadReproducer(each.crasher.reproducerFolder));
    const unsigned release = oracle::releaseOf(each.crasher.parties).value_or(records::Release()).major;
    // One with no signature is a fault between two releases, which one process cannot show.
    const bool gone = reproducer && reproducer->appliesTo(release) &&
                      !llvm::is_contained(reproducer->untoldIn, release) && !reproducer->signatures.empty() &&
                      each.hits() == 0;
    // An input for another release's check says nothing here, so long as its neighbour shows the fault.
    const auto isSkipped = [&](const std::string &signature) {
      return llvm::is_contained(each.examination.report.skipped, llvm::StringRef(signature).split('/').first);
    };
    const auto showsIt = [&](const Replayed &other) {
      return other.crasher.reproducerFolder == each.crasher.reproducerFolder && other.hits() != 0;
    };
    if (!gone || (llvm::all_of(reproducer->signatures, isSkipped) && llvm::any_of(all, showsIt)))
      return;
    // Whether `accepts` has a witness depends on the machine, and not on the reproducer.
    const auto lacksWitness = [&](const std::string &signature) {
      return signature.starts_with("accepts/") && isSkipped(signature);
    };
    if (!each.hasFindings() && llvm::any_of(reproducer->signatures, lacksWitness)) {
      llvm::errs() << printableLine(each.crasher.name)
                   << ": skipped: " << each.examination.report.skipReasons.at("accepts") << "\n";
      return;
    }
    llvm::errs() << printableLine(each.crasher.name) << ": error: finding.toml says that LLVM " << release
                 << " fails, but the input gives " << (each.hasFindings() ? "other findings" : "no finding") << "\n";
    status.addFaults();
  }

  static std::string kindOf(const triage::StoredFinding &stored) {
    if (stored.valid)
      return "valid module";
    return stored.wellFormed ? "well-formed input" : "ill-formed input";
  }

  static std::string field(std::string_view label, std::string_view text) {
    constexpr unsigned Width = 12;
    return support::indented(text, Width)
        .replace(0, text.empty() ? 0 : Width, ("  " + std::string(label)).append(Width - 2 - label.size(), ' '));
  }

  static std::string inputList(const Symptom &symptom) {
    constexpr std::size_t MaxListed = 5;
    std::string lines;
    for (const Replayed *each : llvm::ArrayRef(symptom.inputs).take_front(MaxListed)) {
      const unsigned seen = each->sightings.at(symptom.stored.finding.signature);
      lines += printableLine(each->crasher.name) + ": " +
               (seen == each->runs ? "reproduced"
                                   : "flaky, seen in " + std::to_string(seen) + " of " + counted(each->runs, "run")) +
               "\n";
    }
    return symptom.inputs.size() <= MaxListed
               ? lines
               : lines + "and " + std::to_string(symptom.inputs.size() - MaxListed) + " more";
  }

  static std::string trialList(const Symptom &symptom) {
    std::string lines;
    for (const auto &[result, words] :
         {std::pair{triage::ReleaseResult::Result::Fails, "fails in "},
          {triage::ReleaseResult::Result::Clean, "clean in "},
          {triage::ReleaseResult::Result::Refuses, "input not readable by "},
          {triage::ReleaseResult::Result::Untried, "not tried, for want of the check or of time, in "}}) {
      std::vector<std::string> versions;
      for (const triage::ReleaseResult &trial : symptom.trials)
        if (trial.result == result)
          versions.push_back(trial.llvm);
      if (!versions.empty())
        lines += words + llvm::join(versions, ", ") + "\n";
    }
    return symptom.isInStock ? lines : lines + "no installed release shows it";
  }

  std::string describe(const Symptom &symptom) const {
    const triage::StoredFinding &stored = symptom.stored;
    std::string text = support::coloured(support::Colour::Bold, printableLine(stored.finding.signature)) + " (" +
                       novelty(stored.finding) + "): " + std::string(oracle::name(stored.verdict)) + ", " +
                       kindOf(stored) + "\n";
    if (stored.crash) {
      text += field("stage", stored.crash->stage) + field("cause", stored.crash->cause);
      if (!stored.finding.reencoded.empty())
        text += field("message", stored.finding.message.substr(0, stored.finding.message.find('\n')));
      if (!stored.crash->frames.empty())
        text += field("frames", llvm::join(llvm::ArrayRef(stored.crash->frames).take_front(6), "\n"));
    } else {
      text += field("check", stored.finding.check) + field("message", stored.finding.message);
    }
    if (triage::extensionOf(stored.input) == ".bc") {
      const std::vector<std::string> errors = triage::summariseLint(stored.input).errors;
      text += field("lint", errors.empty() ? "no errors" : llvm::join(llvm::ArrayRef(errors).take_front(3), "\n"));
    }
    text += field("target", stored.target) + field("inputs", inputList(symptom));
    if (faultOf(symptom).size() > 1)
      text += field("also", llvm::join(triage::otherSignatures(faultOf(symptom)), "\n"));
    if (!flags.quick)
      text += field("LLVM", trialList(symptom));
    if (symptom.folderIsAnothers)
      text += field("report", stored.folder + " holds another input with this signature, and was left as it is");
    else if (!stored.folder.empty())
      text += field("report", stored.folder + "/report.md (" + triage::describeSize(stored.smallestInput()) + ")");
    return text + "\n";
  }

  void printText() const {
    for (const Symptom &symptom : symptoms)
      if (faultOf(symptom).front() == &symptom.stored)
        print(describe(symptom));
    std::map<std::string_view, std::size_t> statuses;
    for (const Replayed &each : all) {
      ++statuses[each.status()];
      const oracle::Report &report = each.examination.report;
      if (each.hits() != 0 && !report.unknown.empty())
        print(printableLine(each.crasher.name + ": " + outOfDate(report.unknown)) + "\n");
      if (each.hits() != 0)
        continue;
      std::string line = each.crasher.name + ": ";
      if (each.crasher.onceFailed)
        line += std::string(each.status()) + ", now ";
      line += oracle::name(report.verdict);
      if (!report.reason.empty())
        line += ": " + report.reason.substr(0, report.reason.find('\n'));
      print(printableLine(line) + "\n" + skipLines(report, 2) + lintLines({.note = report.note}, 2));
    }
    for (const Symptom &symptom : symptoms)
      if (faultOf(symptom).front() == &symptom.stored) {
        std::vector<const oracle::Finding *> findings;
        for (const triage::StoredFinding *stored : faultOf(symptom))
          findings.push_back(&stored->finding);
        print(incompatibility(findings, symptom.parties));
      }
    if (passedOver != 0)
      print("skipped: " + counted(passedOver, "input") + " on which this build's behaviour is undefined\n");
    if (all.size() == 1 || (all.empty() && !status.isClean()))
      return;
    std::string tally = counted(all.size(), "input") + ", " + counted(symptoms.size(), "signature");
    if (faults.size() != symptoms.size())
      tally += " of " + counted(faults.size(), "fault");
    for (const auto &[word, count] : statuses)
      tally += ", " + std::to_string(count) + " " + std::string(word);
    const oracle::Parties *parties = all.empty() ? nullptr : all.front().crasher.parties;
    print(tally + " with " +
          (oracle::subjectOf(parties) ? oracle::nameOf(parties) : "LLVM " + oracle::versionOf(parties)) + "\n");
  }

  void printJson() const {
    std::vector<const Replayed *> ranked;
    for (const Symptom &symptom : symptoms)
      llvm::append_range(ranked, symptom.inputs);
    llvm::append_range(ranked, llvm::make_pointer_range(all));
    std::set<const Replayed *> printed;
    for (const Replayed *each : ranked)
      if (printed.insert(each).second)
        printJsonLine(jsonOf(*each));
  }

  llvm::json::Object jsonOf(const Replayed &each) const {
    const Crasher::Reading reading =
        each.crasher.readings.empty() ? Crasher::Reading() : each.crasher.readings[each.reading];
    const triage::LintSummary linted = remarksOn(reading.input, each.crasher.parties, each.examination);
    llvm::json::Object object =
        resultJson(each.crasher.name, reading.input, each.crasher.parties, each.examination, linted);
    object["status"] = support::jsonText(each.status());
    object["target"] = reading.target;
    object["well_formed"] = linted.errors.empty();
    object["llvm"] = support::jsonText(oracle::versionOf(each.crasher.parties));
    for (llvm::json::Value &value : *object.getArray("findings")) {
      llvm::json::Object &finding = *value.getAsObject();
      const auto symptom = std::ranges::find_if(symptoms, [&](const Symptom &one) {
        return *finding.get("signature") == support::jsonText(one.stored.finding.signature);
      });
      llvm::json::Array others;
      for (const triage::ReleaseResult &trial : symptom->trials)
        others.push_back(llvm::json::Object{{"llvm", support::jsonText(trial.llvm)},
                                            {"result", support::jsonText(name(trial.result))}});
      finding["fault"] = support::jsonText(faultOf(*symptom).front()->finding.signature);
      finding["others"] = std::move(others);
    }
    return object;
  }

  const ReplayFlags &flags;
  oracle::KnownFindings known;
  Cast cast;
  support::Progress progress;
  std::vector<Replayed> all;
  std::vector<Symptom> symptoms;
  std::vector<triage::Fault> faults;
  std::size_t passedOver = 0, withoutBitcode = 0;
  Status status;
};

Exit replay(const ReplayFlags &flags) {
  llvm::Expected<oracle::KnownFindings> known = flags.known.load();
  if (!known)
    return failWith(known.takeError());
  oracle::registerTargets();
  support::catchInterrupts();
  return Replay(flags, std::move(*known)).run();
}

} // namespace

Command replayCommand() {
  const auto flags = std::make_shared<ReplayFlags>();
  Command command = {
      .name = "replay",
      .summary = "Run crashers again, group them by fault, and try them on other LLVM releases",
      .options =
          {{"PATH", &flags->paths, "Findings, reproducers, a campaign's folder, or a fuzzer's artifacts", "", true},
           {"--out", &flags->out, "Reduce each fault and write its test and draft report under DIR/findings", "DIR"},
           {"--target", &flags->target, "The target that the inputs are for (default: try each)", "NAME", false,
            targetNames()},
           {"--runs", &flags->runs, "How often to run each input, to tell flaky faults (default: 3)", "N"},
           {"--quick", &flags->quick, "Do not try other LLVMs"},
           {"--strict", &flags->strict, "Also fail when a reproducer no longer gives what its finding.toml says"},
           {"--json", &flags->json, "Print one line of JSON for each input"}},
      .run = [flags] { return replay(*flags); }};
  flags->failOn.addTo(command);
  flags->parties.addTo(command);
  flags->known.addTo(command);
  flags->limits.addTo(command);
  return command;
}

} // namespace bitwring::cli
