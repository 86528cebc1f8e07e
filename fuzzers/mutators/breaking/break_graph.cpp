// Mutators that break one rule of the schema or of typing, and leave every other id right.
#include "fuzzers/mutators/support/mutation.h"

#include <bit>

namespace bitwring::mutators {

bool breakLink(Mutation &m) {
  Graph &graph = m.graph;
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) {
    return graph.field(user, graph.operands(user)[i]).role == Role::Id && !isBlock(graph.kind(user));
  });
  if (node == None)
    return false;
  const Space space = graph.field(node, graph.operands(node)[position]).space;
  const NodeId body = graph.enclosingBody(node);
  const NodeId target = m.random.oneIn(5) ? None : m.pick([&](NodeId other) {
    const NodeId owner = graph.enclosingBody(other);
    return graph.row(other).defines == space && (owner == None || owner == body) &&
           other != graph.linkAt(node, position);
  });
  if (target == None)
    graph.operands(node)[position].setNumber(chooseNumber(m.random));
  else
    graph.operands(node)[position].setLink(target);
  return true;
}

bool breakField(Mutation &m) {
  Graph &graph = m.graph;
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) {
    return isAnyOf(graph.field(user, graph.operands(user)[i]).role,
                   {Role::Number, Role::Signed, Role::Enum, Role::Flags, Role::Text});
  });
  if (node == None)
    return false;
  Operand operand = graph.operands(node)[position];
  const Field &field = graph.field(node, operand);
  if (field.role == Role::Text)
    operand = graph.addText(operand.field(), varyText(m.random, graph.text(operand), true));
  else if (field.role == Role::Flags)
    operand.setNumber(operand.number() ^ std::uint64_t{1}
                                             << m.random.below(std::min<int>(std::bit_width(field.max) + 1, 64)));
  else
    operand.setNumber(m.random.oneIn(3) ? field.max + 1
                                        : chooseNumber(m.random, m.random.oneIn(2) ? field.max : ~0ULL));
  graph.operands(node)[position] = operand;
  return true;
}

bool breakType(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId constant = m.pick([&](NodeId node) { return graph.kind(graph.parent(node)) == Kind::ConstantsBlock; });
  const NodeId type =
      m.random.oneIn(2) ? m.chooseType() : m.pick([&](NodeId node) { return graph.row(node).defines == Space::Type; });
  if (constant == None || type == None || sameType(graph, type, graph.type(constant)))
    return false;
  graph.setType(constant, type);
  return true;
}

} // namespace bitwring::mutators
