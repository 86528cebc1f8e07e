// Names an argument, an instruction or a basic block.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

#include <numeric>

namespace bitwring::mutators {

bool nameValue(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.kind(candidate) == Kind::BasicBlock || (isLocal(graph, candidate) && graph.isValue(candidate));
  });
  if (node == None)
    return false;
  const NodeId body = graph.parent(node);
  for (const NodeId name : graph.children(graph.child(body, Kind::ValueSymbolsBlock)))
    if (graph.linkAt(name, 0) == node)
      return false;
  const Kind kind = graph.kind(node) == Kind::BasicBlock ? Kind::BasicBlockName : Kind::ValueName;
  m.place(m.make(kind, {{FieldId::Value, node}, {FieldId::Block, node}, {FieldId::Name, m.freshName(kind, body)}}),
          body);
  return true;
}

} // namespace bitwring::mutators
