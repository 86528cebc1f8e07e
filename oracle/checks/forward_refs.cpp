// `forward-refs`: each operand of B that refers to a later definition ends at that definition, and none of the reader's
// stand-ins is left in M'.
#include "oracle/record_vs_module/written.h"

namespace bitwring::oracle {

void checkForwardRefs(RoundTrip &trip) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);
  const records::Graph &graph = written.graph;
  forEachMismatch(trip, [&](const RecordMismatch &mismatch, std::string_view culprit, const Cause &cause) {
    const auto leftOver = [&] {
      return (llvm::Twine(locate(graph, mismatch.node)) + ":\n  the written file has " + mismatch.inFile + "\n  " +
              culprit + " " + mismatch.inMemory)
          .str();
    };
    const auto wrongTarget = [&] {
      return (llvm::Twine(locate(graph, mismatch.forwardUser)) + ", " + mismatch.forwardField + ", refers to " +
              locate(graph, mismatch.node) + ", whose " + mismatch.what + " is " + mismatch.inFile + "\n  " + culprit +
              " one with " + mismatch.inMemory)
          .str();
    };
    if (mismatch.is == RecordMismatch::Is::Forward)
      reportMismatch(trip, mismatch, culprit, cause);
    else if (mismatch.is == RecordMismatch::Is::Leftover)
      trip.reportLazily("left/" + llvm::Twine(mismatch.what), leftOver,
                        {cause.kind, mismatch.subject, mismatch.operand});
    else if (mismatch.forwardUser != records::NodeId::None && mismatch.what != "distinct")
      trip.reportLazily(llvm::Twine(labelOf(graph, mismatch.forwardUser)) + "/" + mismatch.forwardField, wrongTarget,
                        cause);
  });
}

} // namespace bitwring::oracle
