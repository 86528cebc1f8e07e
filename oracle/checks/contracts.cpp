// What another program extracts from a module's named metadata is the same after a round trip.
#include "oracle/check.h"
#include "records/contracts/contract.h"
#include "records/graph/link.h"

#include "llvm/IR/Module.h"

namespace bitwring::oracle {

void checkContracts(RoundTrip &trip) {
  // Text has no records to go by, so its first writing stands for it.
  const records::Linked before = records::link(trip.inputIsText() ? trip.bitcode() : trip.input());
  const std::vector<records::Extraction> expected = records::extractAll(before.graph);
  if (expected.empty())
    return;
  if (!before.ok())
    return trip.skip("the input's records do not link");
  const std::string written = trip.write(trip.reread());
  records::Graph after = records::link(written).graph;
  // The wrapper is its producer's to write again, and no part of the module.
  after.layout.wrapper = before.graph.layout.wrapper;
  if (const auto change = records::firstChange(expected, records::extractAll(after)))
    trip.report(change->subject, change->message);
}

} // namespace bitwring::oracle
