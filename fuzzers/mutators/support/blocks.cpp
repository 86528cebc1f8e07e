// Picks bodies whose flow may change, and inserts basic blocks.
#include "fuzzers/mutators/support/blocks.h"

namespace bitwring::mutators {
namespace {

/// Funclets, callbr and tokens put rules on control flow beyond dominance, as do some intrinsics on the entry block.
bool hasPlainFlow(Mutation &m, NodeId body) {
  const Graph &graph = m.graph;
  return graph.kind(body) == Kind::FunctionBlock && std::ranges::none_of(graph.children(body), [&](NodeId node) {
           return graph.kind(node) == Kind::CallBr || graph.kind(graph.type(node)) == Kind::TypeToken ||
                  (graph.kind(node) == Kind::Call && !m.isFree(node) &&
                   firstText(graph, graph.linkOf(node, FieldId::Callee)) == "llvm.localescape");
         });
}

} // namespace

NodeId pickBody(Mutation &m) {
  const NodeId body = m.pickKind(Kind::FunctionBlock);
  return hasPlainFlow(m, body) ? body : None;
}

NodeId insertBlock(Mutation &m, NodeId body, NodeId mark, std::initializer_list<NodeId> instructions) {
  const NodeId terminator = m.pick([&](NodeId node) { return m.graph.row(node).is(trait::Terminator); }, body);
  std::size_t position = extentOf(m.graph, terminator).second;
  m.graph.insert(body, position, mark);
  for (const NodeId instruction : instructions)
    m.graph.insert(body, ++position, instruction);
  return mark;
}

bool admitsPad(Mutation &m, NodeId body) {
  const NodeId function = m.graph.linkAt(body, 0);
  if (m.graph.linkOf(function, FieldId::Personality) != None || m.release() < Release{3, 8} ||
      m.graph.child(body, Kind::Resume) != None)
    return false;
  m.set(function, {FieldId::Personality, m.constant(m.pointerType(m.integerType(8)))});
  m.settle(function);
  return true;
}

} // namespace bitwring::mutators
