// `accepts`: a file that a witness verifies is read, and verifies. Beside a baseline, that holds too for what each of
// the two writes. It goes by bytes alone, so one form serves every implementation.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/refusal.h"
#include "records/bitstream/stream.h"
#include "records/lint/lint.h"

namespace bitwring::oracle {
namespace {

using records::Release;
using Reader = llvm::function_ref<Answer(std::string_view)>;

/// Reports "accepts/`prefix`rejected/WORDS/RECORD", or the same for what is invalid or a death.
void reportRefusal(Trip &trip, std::string_view prefix, Reader read, std::string_view bitcode, const Answer &failure,
                   const std::string &lead) {
  std::string symptom = std::string(prefix) + (failure.died() ? "dies/" : "") + symptomOf(failure);
  std::string message = lead + ": " + failure.message;
  if (failure.effect() == Effect::Rejected)
    if (const std::optional<RefusedRecord> record = findRefusedRecord(read, bitcode, failure)) {
      symptom += "/" + record->name;
      message += "\n  at " + record->name + ", bit " + std::to_string(record->bit);
    }
  trip.reportOn({}, llvm::StringRef(symptom).rtrim('/'), message, failure.effect());
}

struct Witness {
  /// Null where there is only our own record, or no witness at all.
  const Implementation *implementation = nullptr;
  /// Who says that the file is valid. Empty if nobody does.
  std::string name;
};

Witness askWitnesses(Trip &trip, const records::LintReport &linted) {
  const Parties &parties = trip.parties();
  if (parties.from && !parties.from->has(offer::Reads))
    return {parties.from, parties.from->name};
  // A writer that cannot read its own output does not vouch for it.
  const Implementation *witness = parties.from ? parties.from : parties.baseline;
  // A lenient reader does not make an ill-formed file valid.
  if (!witness && !linted.errors.empty())
    return {};
  const std::optional<Release> writer = records::releaseOfProducer(linted.producer);
  if (!witness && parties.findWitness)
    witness = parties.findWitness(writer.value_or(linted.oldest));
  if (!witness && parties.isStock && parties.isStock(trip.input()))
    return {nullptr, "the stock LLVM that wrote it"};
  if (!witness)
    trip.note("no installed LLVM can say whether the file is valid");
  if (witness && (witness != parties.subject || !witness->has(offer::IsLlvm)) &&
      trip.ask(*witness, trip.input(), {}).isValid())
    return {witness, witness->name};
  // The nearest release may have the very fault that is in question.
  if (!parties.from && !parties.baseline && writer && (!witness || witness->release != writer))
    trip.skip("LLVM " + writer->text() + ", which wrote the file, is not installed");
  return {};
}

void checkRefusal(Trip &trip) {
  const Parties &parties = trip.parties();
  const bool mayHaveWitness =
      parties.from || parties.baseline || parties.findWitness || (parties.isStock && parties.isStock(trip.input()));
  if (trip.inputIsText() || !mayHaveWitness)
    return;
  const records::LintReport linted = records::lint(trip.input());
  if (linted.summaryOnly ||
      (!parties.from && std::ranges::count(linted.errors, "stream", &records::Diagnostic::rule) != 0))
    return;
  const std::optional<Release> reader = releaseOf(&parties);
  if (const std::string why = whyNotOwed(trip.input(), reader); !why.empty() && !parties.baseline)
    return trip.note(why);
  const Witness witness = askWitnesses(trip, linted);
  if (witness.name.empty())
    return;
  const auto read = [&](std::string_view bytes) { return trip.ask(bytes, {}); };
  const Answer failure = read(trip.input());
  if (failure.isValid() || !failure.offered())
    return;
  if (failure.stripped && !parties.baseline && records::releaseOfProducer(linted.producer) < reader)
    return trip.note("a later release may drop debug info that it no longer takes, and the rest verifies");
  trip.enter(ValidStage);
  if (witness.implementation && witness.implementation->has(offer::Prints))
    trip.recogniseBy(
        [&trip, by = witness.implementation] { return trip.ask(*by, trip.input(), {.print = true}).text; });
  else
    trip.recogniseBy([] { return std::string(); });
  reportRefusal(trip, "", read, trip.input(), failure,
                "the file is valid, says " + witness.name + ", but " + nameOf(&parties) +
                    (failure.effect() == Effect::Invalid ? " finds it invalid" : " refuses it"));
}

/// One side's reading of the other's bitcode, beside its reading of its own.
void checkReading(Trip &trip, std::string_view prefix, llvm::function_ref<Answer(std::string_view, Request)> ask,
                  std::string_view own, std::string_view others, const std::string &reader, const std::string &writer,
                  std::optional<Release> sharedRelease) {
  const Request request = {.write = sharedRelease.has_value()};
  const Answer expected = own.empty() ? Answer() : ask(own, request), actual = ask(others, request);
  if (!expected.isValid() || !actual.offered())
    return;
  if (!actual.isValid())
    return reportRefusal(
        trip, prefix, [&](std::string_view bytes) { return ask(bytes, {}); }, others, actual,
        reader + " cannot read what " + writer + " writes");
  if (own.empty() || expected.bitcode == actual.bitcode)
    return;
  const records::Linked before = records::link(expected.bitcode), after = records::link(actual.bitcode);
  if (!records::wellFormed(before) || !after.ok())
    return trip.skip(reader + " writes records that cannot be compared");
  intended::Exemptions uncounted(*sharedRelease);
  uncounted.areOwed = false;
  for (const Loss &loss : compareRecords(before.graph, after.graph, uncounted))
    // Each reader has its own name for a module that states none, and `records` sees the loss of one that does.
    if (loss.symptom != "module/source_filename")
      trip.report(std::string(prefix) + loss.symptom,
                  reader + " reads another module in what " + writer + " writes: " + loss.message,
                  {Cause::Kind::WriterAtFault});
}

void checkInterchange(Trip &trip, const Implementation &baseline) {
  if (!trip.hazard().empty())
    return trip.skip("in the module's assembly, " + trip.hazard());
  const bool writes = baseline.has(trip.inputIsText() ? offer::Assembles : offer::Rewrites);
  const Answer theirs = trip.ask(baseline, trip.input(), {.write = writes});
  // What the baseline does not take is no module of its own age.
  if (!theirs.isValid() || theirs.bitcode == trip.bitcode())
    return;
  const Implementation *subject = trip.parties().subject;
  const std::string name = nameOf(&trip.parties());
  // Between releases, an upgrade may change the module.
  std::optional<Release> shared = releaseOf(&trip.parties());
  if (shared != baseline.release || !baseline.has(offer::IsLlvm) || (subject && !subject->has(offer::IsLlvm)))
    shared.reset();
  if (!trip.bitcode().empty() && baseline.has(offer::Reads))
    checkReading(
        trip, "by-baseline/",
        [&](std::string_view bytes, const Request &request) { return trip.ask(baseline, bytes, request); },
        theirs.bitcode, trip.bitcode(), baseline.name, name, shared);
  // What the baseline cannot read back itself is no fault of another reader's.
  if (!theirs.bitcode.empty() && (!subject || subject->has(offer::Reads)) &&
      trip.ask(baseline, theirs.bitcode, {}).isValid())
    checkReading(
        trip, "of-baseline/", [&](std::string_view bytes, const Request &request) { return trip.ask(bytes, request); },
        trip.bitcode(), theirs.bitcode, name, baseline.name, shared);
}

void check(Trip &trip) {
  if (!trip.has(Needs::Bitcode))
    checkRefusal(trip);
  else if (trip.parties().baseline)
    checkInterchange(trip, *trip.parties().baseline);
}

} // namespace

void checkAccepts(RoundTrip &trip) { check(trip); }
void checkAccepts(Exchange &trip) { check(trip); }

} // namespace bitwring::oracle
