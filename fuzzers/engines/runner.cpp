// What happens around each execution: aborting on a finding, or the counting and queueing of a campaign.
#include "fuzzers/engines/runner.h"

#include "corpus/corpus.h"
#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/crash_recovery.h"
#include "fuzzers/engines/death.h"
#include "fuzzers/engines/tripwires.h"
#include "oracle/known.h"
#include "oracle/trip.h"
#include "records/bitstream/modules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <utility>

namespace bitwring::fuzzers {
namespace {

std::optional<std::size_t> checkIndex(std::string_view name) {
  const std::span<const std::string_view> names = oracle::checkNames();
  const auto found = std::ranges::find(names, name);
  // The tracking model is counted after the oracle's checks.
  return found != names.end() || name == "tracking" ? std::optional(found - names.begin()) : std::nullopt;
}

/// Kept, such an input and its offspring would take all the time.
bool wasSlow(std::string_view input, std::clock_t start, std::chrono::duration<double> elsewhere = {}) {
  return std::clock() - start > (slowAfterSeconds(input.size()) - elsewhere.count()) * CLOCKS_PER_SEC;
}

/// Marks the counters in `seen`, and says whether any was not marked before.
bool absorb(std::span<const std::uint8_t> counters, std::uint8_t *seen) {
  // Nearly always none is, which a loop with no branches can tell many counters at a time.
  std::uint8_t unseen = 0;
  for (std::size_t counter = 0; counter < counters.size(); ++counter)
    unseen |= counters[counter] & ~seen[counter];
  if (unseen != 0)
    forEachHit(counters, [&](std::size_t counter) { seen[counter] = 0xFF; });
  return unseen != 0;
}

void countTry(const Handover &handover, Slot &slot) {
  ++slot.executions;
  for (const std::uint8_t mutator : handover.mutators())
    ++slot.mutators[mutator].tried;
}

void countValid(const Handover &handover, Slot &slot) {
  ++slot.valid;
  slot.validMutants += handover.origin == Handover::Origin::Mutant;
  for (const std::uint8_t mutator : handover.mutators())
    ++slot.mutators[mutator].valid;
}

void countExcuses(const oracle::Report &report, Slot &slot) {
  const std::span<const oracle::intended::Exemption> table = oracle::intended::exemptions();
  for (const std::string &name : report.exemptions)
    ++slot.exempted[std::ranges::find(table, name, &oracle::intended::Exemption::name) - table.begin()];
  for (const std::string &what : report.unknown)
    if (const std::string_view noted = slot.unknown;
        !llvm::is_contained(llvm::split(noted, '\n'), what) && noted.size() + what.size() + 1 < sizeof slot.unknown)
      (what + "\n").copy(slot.unknown + noted.size(), what.size() + 1);
}

[[noreturn, gnu::noinline]] void failOnNewFinding(const oracle::Finding &finding) {
  llvm::errs() << "ASSERTION FAILED: " << crashState(finding.signature) << "\nsignature: " << finding.signature << '\n';
  for (const llvm::StringRef line : llvm::split(finding.message, '\n')) {
    llvm::printEscapedString(line, llvm::errs() << "  ");
    llvm::errs() << '\n';
  }
  // Every finding aborts from here, so neither libFuzzer nor our minimiser could tell them apart by the stack.
  llvm::errs() << "DEDUP_TOKEN: " << finding.signature << '\n';
  nameDeath(finding.signature);
  std::abort();
}

} // namespace

std::string crashState(std::string_view signature) {
  constexpr std::size_t Kept = 80, Letters = 7;
  std::string suffix = " FuzzerHash=";
  std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(signature));
  for (std::size_t letter = 0; letter < Letters; ++letter, hash /= 26)
    suffix += static_cast<char>('a' + hash % 26);
  return std::string(signature.substr(0, Kept - suffix.size())) + suffix;
}

Runner::Runner(const Target &toRun, std::optional<Membership> membership, const oracle::Parties *parties)
    : target(toRun), member(membership), seenAlone(member ? 0 : AllCounters),
      seen(member ? member->board->memory.seen[member->slot().target] : seenAlone.data()) {
  options = {.screenIllFormed = true,
             .screenKnownCrashes = true,
             .depth = Depth::Records,
             .features = featureCounters(),
             .pairings = &pairings};
  if (!member || member->board->useKnown)
    options.oracle.known = &oracle::KnownFindings::builtIn();
  if (!member) {
    options.oracle.onFinding = [](const oracle::Finding &finding) {
      if (!finding.known)
        failOnNewFinding(finding);
    };
    return;
  }
  Scoreboard &board = *member->board;
  Slot &slot = member->slot();
  // AFL++ replaces a dead process by itself, unseen by the campaign.
  board.salvage(slot);
  static const oracle::Parties OurOwnRecord = {.isStock = corpus::isSeed};
  options.oracle.parties = parties ? parties : &OurOwnRecord;
  if (!oracle::subjectOf(parties))
    recoverFromCrashes(slot);
  tripwires::lay(*member);
  options.oracle.stepMemoryMb = 1536;
  options.oracle.onStage = [this, &slot](std::string_view stage) {
    if (stage == oracle::ValidStage)
      slot.passedVerifier = true;
    // "reread" names a stage as well as a check.
    if (const std::optional<std::size_t> check = checkIndex(stage); check && !std::exchange(counted[*check], true)) {
      ++slot.checks[*check].runs;
      slot.lastCheck = *check;
    }
  };
  options.oracle.onFinding = [&board, &slot](const oracle::Finding &finding) {
    if (const std::optional<std::size_t> check = checkIndex(finding.check))
      ++slot.checks[*check].findings;
    using enum Candidate::Rank;
    const Candidate::Rank rank = finding.effect == oracle::Effect::Timeout ? Timeout
                                 : finding.known                           ? Known
                                 : finding.effect != oracle::Effect::Crash ? Divergence
                                 : slot.passedVerifier                     ? ValidCrash
                                                                           : Crash;
    board.propose(slot, rank, hashBytes(finding.signature));
  };
}

bool Runner::isFit(const oracle::Report &report) const {
  return (target.input == InputKind::AnyBitcode && report.crashes.empty()) || report.verdict == oracle::Verdict::Pass ||
         report.verdict == oracle::Verdict::Divergence;
}

bool Runner::run(std::string_view input, Handover &handover) {
  // An engine may run an input again, and only the first time counts for its mutators.
  Handover unannounced;
  Handover &own = std::exchange(handover.hash, 0) == hashBytes(input) ? handover : unannounced;
  return handover.accepted = member ? input.size() <= MaxInputSize && runInCampaign(input, own) : runAlone(input, own);
}

bool Runner::runAlone(std::string_view input, Handover &handover) {
  const std::clock_t start = std::clock();
  const bool isRecipe = target.input == InputKind::ValidModule && !records::startsLikeBitcode(input);
  const std::string cooked = isRecipe ? cookRecipe(input) : "";
  const std::string_view module = isRecipe ? cooked : input;
  const oracle::Report report = target.run(module, options);
  handover.hadFindings = !report.findings.empty();
  if (!isFit(report) || (handover.origin != Handover::Origin::Seed && wasSlow(input, start)))
    return false;
  // All is new to a fresh process, so whatever was found here is found again from the file.
  if (report.writtenHash != 0)
    lookCloser(module, deservedDepth(module, handover, reachedSomethingNew()));
  return true;
}

void Runner::begin() {
  Slot &slot = member->slot();
  slot.lastStack = slot.lastCheck = 0;
  slot.timedOut = slot.passedVerifier = false;
  slot.running = true;
}

std::optional<oracle::Report> Runner::attempt(std::string_view input, const TargetOptions &how) {
  Slot &slot = member->slot();
  counted = {};
  begin();
  options.oracle.stepTime = std::chrono::seconds(2 + input.size() / (16 << 10));
  oracle::Report report;
  if (survives([&] { report = target.run(input, how); })) {
    slot.running = false;
    slot.crashes += !report.crashes.empty();
    slot.steps += report.steps;
    return report;
  }
  member->board->salvage(slot);
  if (wornOut())
    std::_Exit(0);
  return std::nullopt;
}

bool Runner::reachedSomethingNew() {
  bool fresh = absorb(featureCounters(), seen + EdgeCounters);
  const std::span<const std::uint8_t> edges = edgeCounters();
  for (std::size_t from = 0; from < edges.size(); from += EdgeCounters)
    fresh |= absorb(edges.subspan(from, std::min(EdgeCounters, edges.size() - from)), seen);
  return fresh;
}

bool Runner::isOld(std::string_view input) const {
  return !oracle::subjectOf(options.oracle.parties) && records::startsLikeBitcode(input) &&
         records::releaseOfProducer(records::producerOf(input)) != oracle::releaseOf(nullptr);
}

Depth Runner::deservedDepth(std::string_view input, const Handover &handover, bool isNew) const {
  const bool isBred = handover.origin == Handover::Origin::Mutant || handover.origin == Handover::Origin::Corpus;
  if (isNew && !(isBred && isOld(input)))
    return Depth::Every;
  // A probe's results, for one, are judged only on a second reading.
  return isNew || handover.origin != Handover::Origin::Mutant ? Depth::Memory : Depth::Records;
}

std::optional<oracle::Report> Runner::lookCloser(std::string_view input, Depth depth) {
  if (depth <= depthOf(input))
    return std::nullopt;
  TargetOptions closer = options;
  closer.depth = depth;
  closer.features = {};
  closer.pairings = nullptr;
  // The engine must see what it would see if it ran the input again.
  const std::vector<std::uint8_t> edges(edgeCounters().begin(), edgeCounters().end());
  std::optional<oracle::Report> report = member ? attempt(input, closer) : target.run(input, closer);
  std::ranges::copy(edges, edgeCounters().begin());
  return report;
}

void Runner::announce(std::string_view input, const Handover &handover) {
  Slot &slot = member->slot();
  slot.inputHandover = handover;
  slot.inputSize = input.copy(slot.input, MaxInputSize);
}

bool Runner::rehearse(std::string_view input, const Handover &handover, llvm::function_ref<bool()> work) {
  Slot &slot = member->slot();
  announce(input, handover);
  begin();
  bool result = false;
  survives([&] { result = work(); });
  slot.running = false;
  return result;
}

void Runner::countPass(const Handover &handover, const oracle::Report &report) {
  Slot &slot = member->slot();
  countTry(handover, slot);
  countValid(handover, slot);
  countExcuses(report, slot);
  ++slot.checks[checkIndex("records").value_or(0)].runs;
  member->board->memory.noteModule(report.writtenHash);
}

void Runner::countCloserLook(std::string_view input, Depth depth, const std::vector<std::string> &excused) {
  if (std::optional<oracle::Report> closer = lookCloser(input, depth)) {
    std::erase_if(closer->exemptions, [&](const std::string &name) { return llvm::is_contained(excused, name); });
    countExcuses(*closer, member->slot());
  }
}

void Runner::workOffBacklog(std::string_view next, Handover::Origin origin) {
  using enum Handover::Origin;
  if (origin == Mutant || origin == Corpus || (origin == Seed && isOld(next)))
    backlog.work([&](const Backlog::Entry &entry) {
      announce(entry.input, entry.handover);
      countCloserLook(entry.input, Depth::Every, entry.excused);
    });
  if (origin == Mutant && !backlog.holdsSeed())
    member->slot().checksSeeds = false;
}

bool Runner::runInCampaign(std::string_view input, Handover &handover) {
  using enum Handover::Origin;
  Slot &slot = member->slot();
  workOffBacklog(input, handover.origin);
  announce(input, handover);
  countTry(handover, slot);

  if (handover.origin != Mutant)
    tripwires::rearm();
  const std::clock_t start = std::clock();
  const llvm::SaveAndRestore least(options.depth, handover.origin == Seed ? Depth::Memory : options.depth);
  const std::optional<oracle::Report> report = attempt(input, options);
  const tripwires::Reached changed = tripwires::collect();
  if (slot.passedVerifier)
    countValid(handover, slot);
  if (!report)
    return false;
  countExcuses(*report, slot);
  handover.hadFindings = !report->findings.empty();
  slot.screened += report->reason.starts_with("screened out");
  if (!isFit(*report) || (handover.origin != Seed && wasSlow(input, start, report->timeElsewhere)))
    return false;
  if (slot.passedVerifier)
    member->board->memory.noteModule(report->writtenHash);

  const bool joins = (reachedSomethingNew() || changed.isNew) && handover.origin != Corpus && !input.empty();
  stale = !joins && handover.origin == Mutant;
  if (joins) {
    member->board->addToCorpus(member->index, input);
    for (const std::uint8_t mutator : handover.mutators())
      ++slot.mutators[mutator].newCoverage;
  }
  if (joins)
    tripwires::rearm();
  const Depth depth = deservedDepth(input, handover, joins || (handover.origin == Seed && slot.checksSeeds));
  // Under `--changed`, it is the closer look that tells which lines the input reaches. Nor do a user's seeds wait.
  const bool canWait = depth == Depth::Every && member->board->changed.placeCount == 0 &&
                       (handover.origin == Mutant || (handover.origin == Seed && corpus::isSeed(input)));
  if (slot.passedVerifier && canWait)
    backlog.add(
        {std::string(input), handover, report->exemptions, handover.origin == Seed && !isOld(input) ? 0.5 : 0.25});
  else if (slot.passedVerifier)
    countCloserLook(input, depth, report->exemptions);
  const tripwires::Reached later = tripwires::collect();
  handover.changedLine = later.rarest ? later.rarest : changed.rarest;
  return true;
}

} // namespace bitwring::fuzzers
