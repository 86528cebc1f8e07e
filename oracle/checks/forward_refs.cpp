// `forward-refs`: each operand of B that refers to a later definition ends at that definition, and none of the reader's
// stand-ins is left in M'.
#include "oracle/record_vs_module/written.h"

namespace bitwring::oracle {

void checkForwardRefs(RoundTrip &trip) {
  const records::Graph &graph = trip.shared<WrittenGraph>().graph;
  if (!trip.shared<WrittenGraph>().ok())
    return trip.skip(WrittenGraph::Unlinked);
  forEachMismatch(trip, [&](const RecordMismatch &mismatch, std::string_view culprit) {
    if (mismatch.is == RecordMismatch::Is::Forward) {
      reportMismatch(trip, mismatch, culprit);
    } else if (mismatch.is == RecordMismatch::Is::Leftover) {
      trip.report("left/" + llvm::Twine(mismatch.what),
                  llvm::Twine(locate(graph, mismatch.node)) + ":\n  the written file has " + mismatch.inFile + "\n  " +
                      culprit + " " + mismatch.inMemory,
                  {mismatch.subject, mismatch.operand});
    } else if (mismatch.forwardUser != records::NodeId::None && mismatch.what != "distinct" &&
               !trip.isBlamed(mismatch.subject)) {
      trip.report(llvm::Twine(labelOf(graph, mismatch.forwardUser)) + "/" + mismatch.forwardField,
                  llvm::Twine(locate(graph, mismatch.forwardUser)) + ", " + mismatch.forwardField + ", refers to " +
                      locate(graph, mismatch.node) + ", whose " + mismatch.what + " is " + mismatch.inFile + "\n  " +
                      culprit + " one with " + mismatch.inMemory,
                  {mismatch.subject});
    }
  });
}

} // namespace bitwring::oracle
