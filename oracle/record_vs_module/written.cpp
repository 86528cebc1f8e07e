// Decides which mismatches between B and the modules are worth a finding, and words them.
#include "oracle/record_vs_module/written.h"

#include "oracle/bindings/bindings.h"
#include "oracle/known/hazards.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"

#include <set>

namespace bitwring::oracle {

WrittenGraph::WrittenGraph(RoundTrip &trip)
    : records::Linked(records::link(trip.bitcode())),
      unknown(findUnknown(*this, compat::LinkedRelease, bindings::isMeant)) {
  // What LLVM's own reader cannot make the same code of is a fault of the writer, and no news of the format.
  if (!unknown.names.empty() && (!trip.has(Needs::VerifiedReread) || trip.comparison().codeDiffers))
    unknown = {};
}

std::string_view WrittenGraph::whyUnusable() const {
  if (unknown.mayShiftIds || (!ok() && !unknown.names.empty()))
    return "the schema is out of date";
  return ok() ? "" : "the written records do not link";
}

OriginalPairing::OriginalPairing(RoundTrip &trip) : Pairing(pair(trip.shared<WrittenGraph>().graph, trip.original())) {}
RereadPairing::RereadPairing(RoundTrip &trip) : Pairing(pair(trip.shared<WrittenGraph>().graph, trip.reread())) {}

void forEachMismatch(RoundTrip &trip,
                     llvm::function_ref<void(const RecordMismatch &, std::string_view, const Cause &)> visit) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  const std::vector<RecordMismatch> &original = trip.shared<OriginalPairing>().mismatches;
  const std::vector<RecordMismatch> &reread = trip.shared<RereadPairing>().mismatches;
  const auto placesOf = [](const std::vector<RecordMismatch> &mismatches) {
    std::set<std::pair<records::NodeId, std::string_view>> places;
    for (const RecordMismatch &mismatch : mismatches)
      places.emplace(mismatch.node, mismatch.what);
    return places;
  };
  const auto inOriginal = placesOf(original), inReread = placesOf(reread);
  const auto visitKnown = [&](const RecordMismatch &mismatch, std::string_view culprit, bool isShared) {
    // A zero byte ends an attribute's text for every reader, ours too.
    const bool isCutShort =
        written.graph.kind(mismatch.node) == records::Kind::AttributeGroup && hasZeroByteAttribute(trip.original());
    if (!written.unknown.nodes.contains(mismatch.node))
      visit(mismatch, culprit,
            {isShared && !isCutShort ? Cause::Kind::SameObject : Cause::Kind::ModulesDiffer, mismatch.subject});
  };
  for (const RecordMismatch &mismatch : reread) {
    const bool isShared = inOriginal.contains({mismatch.node, mismatch.what});
    visitKnown(mismatch, isShared ? "the writer and the reader both take it for" : "the reader makes", isShared);
  }
  for (const RecordMismatch &mismatch : original)
    if (!inReread.contains({mismatch.node, mismatch.what}))
      visitKnown(mismatch, "the writer was given", false);
}

void reportMismatch(RoundTrip &trip, const RecordMismatch &mismatch, std::string_view culprit, const Cause &cause) {
  const records::Graph &graph = trip.shared<WrittenGraph>().graph;
  const auto message = [&] {
    return (llvm::Twine(locate(graph, mismatch.node)) + ", " + mismatch.what + ":\n  the written file has " +
            mismatch.inFile + "\n  " + culprit + " " + mismatch.inMemory)
        .str();
  };
  trip.reportLazily(llvm::Twine(labelOf(graph, mismatch.node)) + "/" + mismatch.what, message, cause);
}

} // namespace bitwring::oracle
