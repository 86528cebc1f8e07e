// Makes an operand a constant expression that newer readers turn into instructions.
#include "fuzzers/mutators/support/links.h"

namespace bitwring::mutators {

bool retireOperand(Mutation &m) {
  Graph &graph = m.graph;
  const auto [user, position] = m.pickOperand([&](NodeId node, std::size_t i) {
    // Readers expand these nowhere but in instructions, and cannot put one before a pad.
    return graph.row(node).is(trait::Instruction) && !isPad(graph.kind(node)) && graph.kind(node) != Kind::Alloca &&
           graph.isValue(graph.linkAt(node, i)) && isPlain(graph, graph.type(graph.linkAt(node, i))) &&
           m.isOrdinaryUse(node, i);
  });
  const NodeId global =
      m.pick([&](NodeId node) { return graph.row(node).is(trait::Global) && m.isOrdinaryValue(node); });
  const NodeId body = graph.parent(user), type = graph.type(graph.linkAt(user, position));
  if (user == None || global == None || std::ranges::any_of(graph.children(body), [&](NodeId node) {
        return graph.kind(user) == Kind::Phi && (isPad(graph.kind(node)) || graph.kind(node) == Kind::CallBr);
      }))
    return false;

  const NodeId home = m.random.oneIn(2) ? body : None, word = m.integerType(64);
  const auto add = [&](Kind kind, const Givens &givens, NodeId result) {
    return m.place(m.make(kind, givens, result), home);
  };
  const std::uint64_t toInteger = valueOf(rowOf(Kind::ConstCast), FieldId::Opcode, "ptrtoint");
  NodeId number =
      add(Kind::ConstCast,
          {{FieldId::Opcode, toInteger}, {FieldId::ValueType, graph.type(global)}, {FieldId::Value, global}}, word);
  if (m.random.oneIn(2))
    number =
        add(Kind::ConstBinop,
            {{FieldId::Opcode, m.random.below(13)}, {FieldId::Lhs, number}, {FieldId::Rhs, m.integer(word, 7)}}, word);
  const std::uint64_t predicate =
      valueOf(rowOf(Kind::ConstCompare), FieldId::Predicate, m.random.pick({"eq", "ne", "ult", "sge"}));
  const NodeId condition = add(Kind::ConstCompare,
                               {{FieldId::ValueType, word},
                                {FieldId::Lhs, number},
                                {FieldId::Rhs, m.integer(word, 3)},
                                {FieldId::Predicate, predicate}},
                               m.integerType(1));
  const NodeId value = add(Kind::ConstSelect,
                           {{FieldId::Condition, condition},
                            {FieldId::IfTrue, m.chooseConstant(type)},
                            {FieldId::IfFalse, m.chooseConstant(type)}},
                           type);
  return graph.kind(user) == Kind::Phi ? setIncoming(m, user, graph.linkAt(user, position + 1), value)
                                       : m.tryEdit(user, [&] { graph.operands(user)[position].setLink(value); });
}

} // namespace bitwring::mutators
