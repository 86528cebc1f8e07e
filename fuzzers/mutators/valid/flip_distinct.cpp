// Makes a metadata node distinct or uniqued.
#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/bits.h"
#include "records/edits/copy.h"

namespace bitwring::mutators {

bool flipDistinct(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.row(candidate).is(trait::Node) && m.guardOf(candidate) != Guard::Pinned &&
           (isAnyOf(graph.kind(candidate), {Kind::MdTuple, Kind::MdDistinctTuple}) ||
            graph.find(candidate, FieldId::Header));
  });
  return node != None && m.tryEdit(node, [&] {
    if (graph.row(node).is(trait::Tuple))
      graph.setRow(node, rowOf(graph.isDistinct(node) ? Kind::MdTuple : Kind::MdDistinctTuple));
    else
      m.set(node, {FieldId::Header, graph.numberOf(node, FieldId::Header) ^ 1});
  });
}

} // namespace bitwring::mutators
