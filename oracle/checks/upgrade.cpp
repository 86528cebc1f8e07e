// `upgrade`: a file from an older producer comes back with all that it said, after the upgrades that the forms and the
// exemptions declare. The probe of a retired intrinsic must also compute what the intrinsic did.
#include "oracle/first_reading.h"
#include "oracle/intrinsics/behaviour.h"
#include "oracle/record_vs_module/written.h"

namespace bitwring::oracle {
namespace {

using namespace records;

void judgeProbe(Trip &trip, const Graph &written) {
  const RetiredIntrinsic *intrinsic = probedBy(trip.inputRecords().graph);
  if (!intrinsic)
    return;
  const Behaviour behaviour = behaviourOf(written);
  // Another finding says so if it is left as it was.
  if (behaviour.calls.contains(std::string(intrinsic->name)) && intrinsic->isMissingFrom(trip.exemptions().release))
    return;
  const std::string family(intrinsic->family()), subject = "the upgrade of " + std::string(intrinsic->name);
  const std::string reference = intrinsic->source == "vote"
                                    ? "most stock releases' upgrades give"
                                    : "LLVM " + std::string(intrinsic->source) + " gave on a processor";
  for (unsigned variant = 0; variant < VariantCount; ++variant)
    if (const std::string_view wanted = intrinsic->resultOf(variant);
        !wanted.empty() && !behaviour.results[variant].empty() && behaviour.results[variant] != wanted)
      return trip.report("computes/" + family,
                         subject + " gives other results in @" + probeFunctionName(variant) + " than " + reference);

  const StockReading stock = intrinsic->readingBy(trip.exemptions().release);
  const auto callsOf = [](std::string_view form) { return form.substr(0, form.find(':')); };
  if (stock.form.empty())
    return trip.skip("no stock release of this age upgrades the intrinsic, so there is no form to hold it to");
  if (behaviour.form == stock.form) {
    if (stock.is == StockReading::Is::Miscomputed)
      trip.report("computes/" + family, subject + " is one that gives other results than " + reference);
  } else if (trip.exemptions().release > NewestRelease && callsOf(behaviour.form) != callsOf(stock.form)) {
    trip.skip("a release newer than the table upgrades the intrinsic to other calls");
  } else {
    trip.report("form/" + family, subject + " differs from the stock release's, in " +
                                      (callsOf(behaviour.form) != callsOf(stock.form)
                                           ? "the intrinsics that it calls"
                                           : "an operand, a flag, an alignment or an ordering"));
  }
}

/// Text, and a file of the release itself, have nothing to upgrade, and pass.
bool canCompare(Trip &trip, const Age &age) {
  if (age.is != Age::Own && !trip.inputIsText() && !age.whyNotComparable.empty())
    trip.skip(age.whyNotComparable);
  return age.isComparableBy(Age::Older);
}

} // namespace

void checkUpgrade(RoundTrip &trip) {
  const Age age = trip.input() == trip.bitcode() ? Age() : ageOf(trip);
  if (!canCompare(trip, age))
    return;
  trip.recogniseByModule();
  reportLosses(trip, age);
  if (const WrittenGraph &written = trip.shared<WrittenGraph>(); written.whyUnusable().empty())
    judgeProbe(trip, written.graph);
}

void checkUpgrade(Exchange &trip) {
  const Age age = ageOf(trip);
  const Graph *written = canCompare(trip, age) ? trip.writtenGraph() : nullptr;
  if (written && trip.losses().areOfInput)
    reportLosses(trip, age);
  if (written && trip.subject().has(offer::IsLlvm))
    judgeProbe(trip, *written);
}

} // namespace bitwring::oracle
