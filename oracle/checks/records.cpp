// `records`: nothing is lost on the first reading, which M against M' cannot see. Where the input names this release as
// its producer, each reachable field that the schema declares comes back in B, but for the exemptions.
#include "oracle/first_reading.h"

namespace bitwring::oracle {

void checkRecords(RoundTrip &trip) {
  if (trip.input() == trip.bitcode())
    return;
  trip.recogniseByModule();
  if (const Age age = ageOf(trip); age.isComparableBy(Age::Own))
    reportLosses(trip, age);
  else
    trip.skip(whyNotForRecords(age));
}

void checkRecords(Exchange &trip) {
  if (!trip.writtenGraph())
    return;
  const Age age = ageOf(trip);
  if (!age.isComparableBy(Age::Own))
    trip.skip(whyNotForRecords(age));
  if (age.is == Age::Own || !trip.losses().areOfInput)
    reportLosses(trip, {Age::Own});
}

} // namespace bitwring::oracle
