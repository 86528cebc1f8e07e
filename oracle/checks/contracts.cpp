// What another program extracts is unchanged: a module's named metadata after a round trip, and a module that is
// embedded in itself.
#include "oracle/check.h"
#include "oracle/embedding.h"
#include "oracle/exchange.h"
#include "records/contracts/contract.h"
#include "records/graph/link.h"

#include "llvm/IR/Module.h"

namespace bitwring::oracle {

static void checkContracts(Trip &trip, llvm::function_ref<std::string()> secondWriting) {
  // Text has no records to go by, so its first writing stands for it.
  const records::Linked before = records::link(trip.inputIsText() ? trip.bitcode() : trip.input());
  const std::vector<records::Extraction> expected = records::extractAll(before.graph);
  if (expected.empty())
    return;
  if (!before.ok())
    return trip.skip("the input's records do not link");
  records::Graph after = records::link(secondWriting()).graph;
  // The wrapper is its producer's to write again, and no part of the module.
  after.layout.wrapper = before.graph.layout.wrapper;
  if (const auto change = records::firstChange(expected, records::extractAll(after)))
    trip.report(change->subject, change->message);
}

void checkContracts(RoundTrip &trip) {
  checkContracts(trip, [&] { return trip.write(trip.reread()); });
  checkEmbedding(trip);
}

void checkContracts(Exchange &trip) {
  checkContracts(trip, [&] { return trip.secondAnswer().bitcode; });
}

} // namespace bitwring::oracle
