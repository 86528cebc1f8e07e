// Gives a call an operand bundle.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {

bool addBundle(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId call = m.pick([&](NodeId node) { return isCall(graph.kind(node)) && m.isFree(node); });
  if (call == None || !m.writes(rowOf(Kind::OperandBundle)))
    return false;
  const bool isFirst = extentOf(graph, call).first == graph.position(call);
  const std::string tag =
      isFirst && m.random.oneIn(3) ? m.random.pick({"deopt", "gc-transition"}) : "_" + chooseName(m.random);
  Givens givens{{FieldId::Tag, m.tableEntry(Kind::BundleTag, tag)}};
  for (std::uint64_t left = m.random.below(4); left > 0; --left) {
    const bool isMetadata = m.release() >= Release{20} && m.random.oneIn(3);
    if (const NodeId input = isMetadata ? m.chooseMetadata(0, graph.parent(call)) : m.chooseAnyValue(call);
        input != None)
      givens.emplace_back(FieldId::Inputs, input);
  }
  m.placeBefore(call, m.make(Kind::OperandBundle, givens));
  return true;
}

} // namespace bitwring::mutators
