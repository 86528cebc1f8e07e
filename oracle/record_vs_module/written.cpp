// Decides which mismatches between B and the modules are worth a finding, and words them.
#include "oracle/record_vs_module/written.h"

#include "records/graph/describe.h"

#include <set>

namespace bitwring::oracle {

WrittenGraph::WrittenGraph(RoundTrip &trip) : records::Linked(records::link(trip.bitcode())) {}
OriginalPairing::OriginalPairing(RoundTrip &trip) : Pairing(pair(trip.shared<WrittenGraph>().graph, trip.original())) {}
RereadPairing::RereadPairing(RoundTrip &trip) : Pairing(pair(trip.shared<WrittenGraph>().graph, trip.reread())) {}

bool modulesDiffer(const RoundTrip &trip) { return trip.hasFinding("module/") || trip.hasFinding("reread/"); }

void forEachMismatch(RoundTrip &trip, llvm::function_ref<void(const RecordMismatch &, std::string_view)> visit) {
  if (!trip.shared<WrittenGraph>().ok())
    return;
  const std::vector<RecordMismatch> &original = trip.shared<OriginalPairing>().mismatches;
  const std::vector<RecordMismatch> &reread = trip.shared<RereadPairing>().mismatches;
  const auto placesOf = [](const std::vector<RecordMismatch> &mismatches) {
    std::set<std::pair<records::NodeId, std::string_view>> places;
    for (const RecordMismatch &mismatch : mismatches)
      places.emplace(mismatch.node, mismatch.what);
    return places;
  };
  const auto inOriginal = placesOf(original), inReread = placesOf(reread);
  const bool differ = modulesDiffer(trip);
  // A zero byte ends an attribute's text for every reader, ours too.
  const auto isCutShort = [&, cut = trip.hasFinding("module/Attribute/zero-byte")](const RecordMismatch &mismatch) {
    return cut && trip.shared<WrittenGraph>().graph.kind(mismatch.node) == records::Kind::AttributeGroup;
  };
  for (const RecordMismatch &mismatch : reread) {
    if (!inOriginal.contains({mismatch.node, mismatch.what})) {
      if (!differ)
        visit(mismatch, "the reader makes");
    } else if (!differ || (!trip.isBlamed(mismatch.subject) && !isCutShort(mismatch))) {
      visit(mismatch, "the writer and the reader both take it for");
    }
  }
  for (const RecordMismatch &mismatch : original)
    if (!differ && !inReread.contains({mismatch.node, mismatch.what}))
      visit(mismatch, "the writer was given");
}

void reportMismatch(RoundTrip &trip, const RecordMismatch &mismatch, std::string_view culprit) {
  const records::Graph &graph = trip.shared<WrittenGraph>().graph;
  trip.report(llvm::Twine(labelOf(graph, mismatch.node)) + "/" + mismatch.what,
              llvm::Twine(locate(graph, mismatch.node)) + ", " + mismatch.what + ":\n  the written file has " +
                  mismatch.inFile + "\n  " + culprit + " " + mismatch.inMemory,
              {mismatch.subject});
}

std::string locate(const records::Graph &graph, records::NodeId node) {
  const records::Place place = placeOf(graph, node);
  const bool isNumbered = graph.number(node) != records::Graph::NoNumber;
  return (place.function.empty() ? "" : "in " + place.function + ", ") +
         (isNumbered ? describeNode(graph, node) : std::string(graph.row(node).name)) + " at bit " +
         std::to_string(place.bit);
}

} // namespace bitwring::oracle
