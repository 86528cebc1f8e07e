// `records`: nothing is lost on the first reading, which M against M' cannot see. Where the input names this release as
// its producer, each reachable field that the schema declares comes back in B, but for the exemptions.
#include "oracle/exchange.h"
#include "oracle/input_vs_output/compare_records.h"
#include "oracle/record_vs_module/written.h"
#include "records/lint/lint.h"

namespace bitwring::oracle {

std::string whyNotComparable(Trip &trip) {
  if (trip.inputIsText())
    return "the input is assembly, which has no records";
  const records::Linked &input = trip.inputRecords();
  // An upgrade from another release may drop things, and no release with a string table writes an older module.
  const std::optional<records::Release> producer = records::releaseOfProducer(input.graph.producer());
  if (!producer || producer->major != trip.exemptions().release.major || input.graph.version() < 2)
    return "another release than the one under test wrote the file";
  // Only a well-formed file has a meaning to lose.
  return trip.options().wellFormedInput || records::wellFormed(input) ? "" : "lint finds an error in the input";
}

void checkRecords(RoundTrip &trip) {
  if (trip.input() == trip.bitcode())
    return;
  if (const std::string why = whyNotComparable(trip); !why.empty())
    return trip.skip(why);
  const records::Linked &input = trip.inputRecords();
  // B shows what was read only if the writer was faithful.
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);

  const Pairing &pairing = trip.shared<OriginalPairing>();
  const auto isKnown = [&](const RecordMismatch &mismatch) { return !written.unknown.nodes.contains(mismatch.node); };
  const Cause::Kind cause =
      llvm::any_of(pairing.mismatches, isKnown) ? Cause::Kind::WriterAtFault : Cause::Kind::SameObject;
  for (const Loss &loss : compareRecords(input.graph, written.graph, trip.exemptions()))
    if (!written.unknown.nodes.contains(loss.out) &&
        !trip.reportLazily(loss.symptom, [&] { return loss.message(input.graph); },
                           {cause, pairing.objects[index(loss.out)]}) &&
        cause == Cause::Kind::WriterAtFault)
      trip.skip("the written records differ from the module, as another finding says");
}

void checkRecords(Exchange &trip) {
  if (!trip.writtenGraph())
    return;
  const Exchange::Losses &losses = trip.losses();
  if (!losses.whyNotInput.empty())
    trip.skip(losses.whyNotInput);
  for (const Loss &loss : losses.all)
    trip.reportLazily(loss.symptom, [&] { return loss.message(*losses.of); }, {Cause::Kind::ModulesDiffer});
}

} // namespace bitwring::oracle
