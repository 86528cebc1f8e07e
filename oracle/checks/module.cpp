// The `module` check: M and M' are the same in memory, or for another implementation, as printed.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/module_diff/compare.h"

namespace bitwring::oracle {

void checkModule(RoundTrip &trip) {
  trip.recogniseByModule();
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

void checkModule(Exchange &trip) {
  const Answer &back = !trip.referee()          ? trip.secondAnswer()
                       : trip.bitcode().empty() ? trip.printed(trip.firstAnswer())
                                                : trip.refereesAnswer();
  const std::optional<std::string> expected = trip.printedInput();
  if (!expected || !back.offered() || (back.isValid() && back.text.empty()))
    return trip.skip("the input and what came of it could not both be printed");
  if (!back.isValid()) {
    // Without a release of its own, its text may be in the syntax of any.
    if (trip.subject().release != trip.referee()->release)
      return trip.skip(trip.referee()->name + " does not parse what it prints: " + back.message);
    return trip.report("printed/invalid/" + symptomOf(back.message), "what it prints is no module: " + back.message);
  }
  if (*expected == back.text)
    return;
  const records::Release printer = *(trip.referee() ? *trip.referee() : trip.subject()).release;
  const TextDiff difference = compareTexts(*expected, back.text, printer, trip.bitcode());
  // The records say more exactly what went wrong.
  if (!difference.same() && trip.wants("records") && !trip.losses().all.empty())
    return trip.skip("the records differ, as that check says");
  if (!difference.same() && trip.losses().upgradesOwnOutput)
    return trip.skip("the reader upgrades the written module, as LLVM intends");
  trip.report(difference);
}

} // namespace bitwring::oracle
