// Gives an operand another value of its type.
#include "fuzzers/mutators/support/links.h"

namespace bitwring::mutators {
namespace {

bool retargetIncoming(Mutation &m, NodeId phi, std::size_t position) {
  const NodeId from = m.graph.linkAt(phi, position + 1);
  const NodeId terminator = Flow(m.graph, m.graph.parent(phi)).terminatorOf(from);
  return terminator != None && setIncoming(m, phi, from, m.chooseValue(m.graph.type(phi), terminator));
}

} // namespace

bool retargetValue(Mutation &m) {
  Graph &graph = m.graph;
  const auto [user, position] = m.pickOperand([&](NodeId node, std::size_t i) {
    return graph.row(graph.linkAt(node, i)).defines == Space::Value && !isBlock(graph.kind(node)) &&
           m.isOrdinaryUse(node, i);
  });
  const NodeId type = graph.type(graph.linkAt(user, position));
  if (user == None || type == None)
    return false;
  if (graph.kind(user) == Kind::Phi)
    return retargetIncoming(m, user, position);

  const bool inCode = graph.kind(graph.parent(user)) == Kind::FunctionBlock && !graph.row(user).is(trait::Trailer);
  const NodeId instruction = inCode ? instructionOf(graph, user) : None;
  const NodeId value = instruction != None ? m.chooseValue(type, instruction) : m.chooseConstant(type);
  // Metadata that wraps a local value is of another class than that which wraps a constant.
  if (value == None || value == user ||
      (graph.kind(user) == Kind::MdValue && isLocal(graph, graph.linkAt(user, position))))
    return false;
  return m.tryEdit(user, [&] { graph.operands(user)[position].setLink(value); });
}

} // namespace bitwring::mutators
