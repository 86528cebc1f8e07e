// Adds an operand to a tuple, bundle, pad, switch or variadic call.
#include "fuzzers/mutators/support/links.h"

namespace bitwring::mutators {
namespace {

bool addCase(Mutation &m, NodeId node) {
  Graph &graph = m.graph;
  const NodeId type = graph.linkAt(node, 0);
  const std::uint64_t width = scalarBits(graph, type);
  const std::int64_t value =
      chooseNumber(m.random, (std::uint64_t{1} << (std::clamp<std::uint64_t>(width, 1, 64) - 1)) - 1);
  const auto isTaken = [&](const Operand &operand) { return integerValue(graph, operand.node()) == value; };
  if (width > 64 || &graph.row(node) != &rowOf(Kind::Switch) || std::ranges::any_of(graph.operands(node), isTaken))
    return false;
  m.extend(node, {{FieldId::Cases, m.integer(type, value)}, {FieldId::Targets, graph.operands(node).back().node()}});
  mendPhis(m, graph.parent(node));
  return true;
}

} // namespace

bool extendList(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    const Kind kind = graph.kind(candidate);
    if (isCall(kind))
      return m.isFree(candidate) && calleeSignature(graph, candidate).value_or(Signature{}).variadic;
    return isAnyOf(kind, {Kind::MdTuple, Kind::MdDistinctTuple, Kind::GenericDINode, Kind::MdNamed, Kind::DIArgList,
                          Kind::OperandBundle, Kind::CatchPad, Kind::CleanupPad, Kind::Switch, Kind::LandingPad}) &&
           m.guardOf(candidate) != Guard::Pinned;
  });
  if (node == None)
    return false;
  if (graph.kind(node) == Kind::Switch)
    return addCase(m, node);
  if (graph.kind(node) == Kind::LandingPad) {
    const bool isFilter = m.random.oneIn(2);
    const NodeId pointer = m.pointerType(m.integerType(8));
    const NodeId type =
        isFilter ? m.type(Kind::TypeArray, {{FieldId::Length, m.random.below(3)}, {FieldId::Element, pointer}})
                 : pointer;
    const NodeId clause = m.chooseConstant(type, graph.parent(node));
    const bool isUndefined = isAnyOf(graph.kind(clause), {Kind::ConstUndef, Kind::ConstPoison});
    m.extend(node, {{FieldId::ClauseKinds, isFilter}, {FieldId::Clauses, isUndefined ? m.constant(type) : clause}});
    return true;
  }

  const Field &field = graph.row(node).fields.back();
  const NodeId body = graph.enclosingBody(node);
  NodeId element = None;
  if (field.space == Space::Value)
    element = m.chooseAnyValue(instructionOf(graph, node));
  else if (graph.kind(node) == Kind::DIArgList)
    element = graph.linkAt(node, m.random.below(graph.operands(node).size()));
  else if (m.guardOf(node) == Guard::Listed)
    element = graph.operands(node).size() < 2 ? None : chooseSibling(m, graph.operands(node).back().node(), body);
  else
    element = m.chooseMetadata(field.wants, body);
  if (element == None || element == node)
    return false;
  m.extend(node, {{field.id, element}});
  return true;
}

} // namespace bitwring::mutators
