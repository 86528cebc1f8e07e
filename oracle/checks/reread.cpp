// The `reread` check: the reader accepts what the writer wrote, and the result verifies.
#include "oracle/check.h"

namespace bitwring::oracle {

void checkReread(RoundTrip &trip) {
  if (trip.has(Needs::VerifiedReread))
    return;
  bool accepted = trip.has(Needs::Reread);
  trip.report((accepted ? "invalid/" : "rejected/") + symptomOf(trip.rereadProblem()),
              (accepted ? "the module verified, but no longer does once written and read: "
                        : "the reader refuses what the writer wrote: ") +
                  trip.rereadProblem());
}

} // namespace bitwring::oracle
