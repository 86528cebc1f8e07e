// `records`: nothing is lost on the first reading, which M against M' cannot see. Where the input names this release as
// its producer, each reachable field that the schema declares comes back in B, after the folds of graph/folds.h.
#include "oracle/graph/survival.h"

#include "records/lint/lint.h"

namespace bitwring::oracle {

void checkRecords(RoundTrip &trip) {
  if (trip.inputIsText())
    return trip.skip("the input is assembly, which has no records");
  if (trip.input() == trip.bitcode())
    return;
  const records::Linked input = records::link(trip.input());
  // An upgrade from another release may drop things, and no release with a string table writes an older module.
  const std::optional<records::Release> producer = records::releaseOfProducer(input.graph.producer());
  if (!producer || producer->major != linkedRelease().major || input.graph.version() < 2)
    return trip.skip("another release than the one under test wrote the file");
  // Only a well-formed file has a meaning to lose, and B shows what was read only if the writer was faithful.
  if (!records::wellFormed(input))
    return trip.skip("lint finds an error in the input");
  if (!trip.shared<WrittenGraph>().ok())
    return trip.skip(WrittenGraph::Unlinked);
  if (!trip.shared<OriginalPairing>().mismatches.empty() && !trip.result().findings.empty())
    return trip.skip("the written records differ from the module, as another finding says");
  Survival(trip, input.graph).run();
}

} // namespace bitwring::oracle
