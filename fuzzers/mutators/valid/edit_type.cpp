// Changes a type where it is defined, and so everywhere: an integer's width, an array's length, a struct's packing.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {
namespace {

bool holds(const Graph &graph, NodeId outer, NodeId type, unsigned depth = 4) {
  return graph.row(outer).defines == Space::Type &&
         (sameType(graph, outer, type) || depth == 0 ||
          std::ranges::any_of(graph.operands(outer),
                              [&](const Operand &part) { return holds(graph, part.node(), type, depth - 1); }));
}

/// Whether the node is valid only with the type as it is.
bool dependsOn(Mutation &m, NodeId node, NodeId type) {
  const Graph &graph = m.graph;
  const Kind kind = graph.kind(node);
  const bool minds =
      !m.isFree(node) || isAssembly(graph, node) ||
      (graph.kind(type) != Kind::TypeNamedStruct && graph.row(node).is(trait::Constant) &&
       !graph.row(node).is(trait::Global) && kind != Kind::ConstNull && !isUndefined(kind)) ||
      isAnyOf(kind, {Kind::Cast, Kind::ExtractValue, Kind::InsertValue, Kind::LoadAtomic, Kind::StoreAtomic,
                     Kind::CmpXchg, Kind::AtomicRmw, Kind::AtomicRmwOld, Kind::Switch});
  return graph.row(node).defines != Space::Type && minds &&
         (holds(graph, graph.type(node), type) ||
          std::ranges::any_of(graph.operands(node),
                              [&](const Operand &operand) { return holds(graph, graph.type(operand.node()), type); }));
}

} // namespace

bool editType(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId type = m.pick([&](NodeId node) {
    return isAnyOf(graph.kind(node), {Kind::TypeArray, Kind::TypeNamedStruct}) ||
           (graph.kind(node) == Kind::TypeInteger && graph.numberAt(node, 0) > 1);
  });
  if (type == None || m.pick([&](NodeId node) { return dependsOn(m, node, type); }) != None)
    return false;
  const FieldId field = graph.kind(type) == Kind::TypeInteger ? FieldId::Width
                        : graph.kind(type) == Kind::TypeArray ? FieldId::Length
                                                              : FieldId::Packed;
  const std::uint64_t old = graph.numberOf(type, field);
  const std::uint64_t value = field == FieldId::Packed ? !old : 2 + chooseNumber(m.random, 300);
  const auto isTwin = [&](NodeId other) {
    return graph.kind(other) == graph.kind(type) && graph.numberOf(other, field) == value;
  };
  if (field != FieldId::Packed && m.pick(isTwin) != None)
    return false;
  graph.find(type, field)->setNumber(value);
  m.forgetTypes();
  return true;
}

} // namespace bitwring::mutators
