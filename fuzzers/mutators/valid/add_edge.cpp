// Gives a basic block a new terminator and successors.
#include "fuzzers/mutators/support/blocks.h"

namespace bitwring::mutators {
namespace {

bool startsWithPad(const Graph &graph, NodeId block) {
  const std::span<const NodeId> rest = graph.children(graph.parent(block)).subspan(graph.position(block));
  const auto first = std::ranges::find_if(
      rest, [&](NodeId node) { return graph.row(node).is(trait::Instruction) && graph.kind(node) != Kind::Phi; });
  return first != rest.end() && isPad(graph.kind(*first));
}

} // namespace

bool addEdge(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId body = pickBody(m);
  const auto isPlainBranch = [&](NodeId node) {
    return m.isFree(node) && isAnyOf(graph.kind(node), {Kind::Br, Kind::Unreachable, Kind::Ret, Kind::IndirectBr});
  };
  const auto pickTarget = [&] { return m.pick([&](NodeId node) { return isLaterBlock(graph, node); }, body); };
  const NodeId terminator = body == None ? None : m.pick(isPlainBranch, body),
               target = body == None ? None : pickTarget();
  if (terminator == None || target == None || startsWithPad(graph, target))
    return false;
  const NodeId kept = graph.kind(terminator) == Kind::Br ? graph.linkAt(terminator, 0) : target;

  const Kind kind = m.random.pick({Kind::Br, Kind::Br, Kind::Switch, Kind::IndirectBr});
  const NodeId type = kind == Kind::IndirectBr ? m.pointerType(m.integerType(8))
                                               : m.integerType(kind == Kind::Br ? 1 : m.random.pick({2, 32, 64}));
  const NodeId value = m.chooseValue(type, terminator);
  Givens givens{{FieldId::Type, type},   {FieldId::Condition, value}, {FieldId::Address, value},
                {FieldId::Target, kept}, {FieldId::Default, kept},    {FieldId::Otherwise, target}};
  givens.push_back(kind == Kind::Switch ? Given(FieldId::Cases, m.integer(type, -1)) : Given(FieldId::Targets, kept));
  givens.emplace_back(FieldId::Targets, target);

  const Row &oldRow = graph.row(terminator);
  const Givens old = m.givensOf(terminator);
  m.remake(terminator, rowOf(kind), givens);
  if (!Flow(graph, body).definitionsDominateUses()) {
    m.remake(terminator, oldRow, old);
    return false;
  }
  mendPhis(m, body);
  // Branch weights must match the successors.
  graph.remove(m.pick(
      [&](NodeId node) { return graph.kind(node) == Kind::Attachment && graph.linkAt(node, 0) == terminator; }, body));
  return true;
}

} // namespace bitwring::mutators
