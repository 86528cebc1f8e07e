// The `module` check: M and M' are the same in memory.
#include "oracle/check.h"
#include "oracle/module_diff/compare.h"

namespace bitwring::oracle {

void checkModule(RoundTrip &trip) {
  Comparison walked = compareModules(trip.original(), trip.reread());
  trip.report(walked);
  for (const void *subject : walked.blamed)
    trip.blame(subject);
  // The printer relies on what the verifier guarantees.
  if (!trip.has(Needs::VerifiedReread))
    return;
  trip.enter("module/printed");
  for (const Difference &difference : comparePrinted(trip.original(), trip.reread(), walked))
    trip.report(difference.symptom, difference.message);
}

} // namespace bitwring::oracle
