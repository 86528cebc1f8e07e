// The `module` check: M and M' are the same in memory.
#include "oracle/check.h"
#include "oracle/module_diff/compare.h"

namespace bitwring::oracle {

void checkModule(RoundTrip &trip) {
  const Comparison &walked = trip.comparison();
  trip.report(walked);
  trip.blame(walked);
  if (const llvm::Module *upgraded = trip.upgradedByReader())
    trip.expectSame(trip.original(), *upgraded);
  // The printer relies on what the verifier guarantees.
  if (!trip.has(Needs::VerifiedReread))
    return;
  trip.enter("module/printed");
  for (const Difference &difference : comparePrinted(trip.original(), trip.reread(), walked))
    trip.report(difference.symptom, difference.message);
}

} // namespace bitwring::oracle
