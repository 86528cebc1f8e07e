// Splits a basic block at a branch or an invoke.
#include "fuzzers/mutators/support/blocks.h"

namespace bitwring::mutators {
namespace {

NodeId addLandingPad(Mutation &m, NodeId body) {
  const NodeId other = m.graph.child(body, Kind::LandingPad);
  if (other == None && !admitsPad(m, body))
    return None;
  const NodeId pad = m.make(
      Kind::LandingPad, {{FieldId::Type, other == None ? m.chooseType() : m.graph.type(other)}, {FieldId::Cleanup, 1}});
  return insertBlock(m, body, m.make(Kind::BasicBlock), {pad, m.make(Kind::Resume, {{FieldId::Value, pad}})});
}

} // namespace

bool splitBlock(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId body = pickBody(m), place = body == None ? None : m.pickPlace(body);
  if (place == None)
    return false;
  const NodeId first = Flow(graph, body).blockOf(place), second = m.make(Kind::BasicBlock);
  for (const NodeId node : graph.children(body))
    if (graph.kind(node) == Kind::Phi)
      for (Operand &operand : graph.operands(node))
        if (operand.node() == first)
          operand.setLink(second);

  const bool canInvoke = graph.kind(place) == Kind::Call && m.isFree(place) &&
                         partOf(graph, place, FieldId::Flags, FieldId::ExplicitType) != 0;
  if (const NodeId unwind = canInvoke ? addLandingPad(m, body) : None; unwind != None) {
    constexpr std::uint64_t ExplicitInvokeType = 1U << 13;
    Givens givens = m.givensOf(place);
    std::erase_if(givens, [](const Given &given) { return given.field == FieldId::Flags; });
    givens.insert(givens.end(), {{FieldId::Flags, partOf(graph, place, FieldId::Flags, FieldId::CallingConvention) |
                                                      ExplicitInvokeType},
                                 {FieldId::Normal, second},
                                 {FieldId::Unwind, unwind}});
    m.remake(place, rowOf(Kind::Invoke), givens);
    m.placeAfter(place, second);
    return true;
  }
  m.placeBefore(place, m.make(Kind::Br, {{FieldId::Target, second}}));
  m.placeBefore(place, second);
  if (m.random.oneIn(2)) {
    const NodeId branch = graph.children(body)[graph.position(second) - 1], value = m.chooseAnyValue(branch);
    m.placeBefore(
        place,
        m.make(Kind::Phi, {{FieldId::Type, graph.type(value)}, {FieldId::Values, value}, {FieldId::Blocks, first}}));
  }
  return true;
}

} // namespace bitwring::mutators
