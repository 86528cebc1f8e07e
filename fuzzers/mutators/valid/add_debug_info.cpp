// Adds a debug location or a debug record.
#include "fuzzers/mutators/support/attachments.h"

namespace bitwring::mutators {
namespace {

/// The subprogram that is attached to a function, which gets one if it has none.
NodeId subprogramFor(Mutation &m, NodeId body) {
  Graph &graph = m.graph;
  if (const NodeId attached = attachedSubprogram(graph, body); attached != None)
    return attached;
  if (m.release() < rowOf(Kind::DISubprogram).since || graph.child(body, Kind::DebugLoc) != None)
    return None;
  const NodeId subprogram = m.createMetadata(rowOf(Kind::DISubprogram), m.random.oneIn(2) ? body : None);
  if (!graph.isDistinct(subprogram))
    return None;
  m.extend(attachmentsOf(m, body), {{FieldId::Kinds, m.tableEntry(Kind::MdKind, "dbg")}, {FieldId::Nodes, subprogram}});
  for (const NodeId node : std::vector(graph.children(body).begin(), graph.children(body).end()))
    if (isCall(graph.kind(node)))
      graph.insert(body, graph.position(node) + 1, m.make(Kind::DebugLoc, {{FieldId::Scope, subprogram}}));
  return subprogram;
}

/// A new node of the kind, in the scope.
NodeId makeIn(Mutation &m, Kind kind, NodeId scope, NodeId body) {
  const NodeId node =
      m.place(m.make(kind, {{FieldId::Header, rowOf(kind).selector.value}, {FieldId::Scope, scope}}), body);
  vary(m, node);
  return node;
}

NodeId chooseDescribed(Mutation &m, NodeId instruction, bool isAddress) {
  const NodeId body = m.graph.parent(instruction);
  // Metadata may name any value of the function, however late it comes.
  const auto value = [&] {
    const NodeId local = m.pick([&](NodeId node) { return isLocal(m.graph, node) && m.isOrdinaryValue(node); }, body);
    const NodeId type = m.pointerType(m.integerType(8));
    const bool suits = local != None && (!isAddress || addressSpace(m.graph, m.graph.type(local)));
    return m.metadataValue(suits && !m.random.oneIn(3) ? local : m.chooseConstant(isAddress ? type : m.chooseType()));
  };
  if (isAddress || !m.random.oneIn(3))
    return m.random.oneIn(10) ? m.place(m.make(Kind::MdTuple)) : value();
  Givens givens;
  for (std::uint64_t left = m.random.below(4); left > 0; --left)
    givens.emplace_back(FieldId::Arguments, value());
  return m.place(m.make(Kind::DIArgList, givens), body);
}

NodeId makeRecord(Mutation &m, const Row &row, NodeId instruction, NodeId scope) {
  const NodeId body = m.graph.parent(instruction);
  Givens givens;
  for (const Field &field : row.fields) {
    if (field.wants == trait::Expression || field.wants == trait::AssignId)
      givens.emplace_back(
          field.id,
          m.createMetadata(rowOf(field.wants == trait::AssignId ? Kind::DIAssignID : Kind::DIExpression), body));
    else if ((field.wants & trait::ValueAsMetadata) != 0)
      givens.emplace_back(
          field.id,
          chooseDescribed(m, instruction, field.id == FieldId::Address || row.name.starts_with("dbg_declare")));
    else
      givens.emplace_back(field.id, makeIn(m,
                                           field.wants == trait::Location ? Kind::DILocation
                                           : field.wants == trait::Label  ? Kind::DILabel
                                                                          : Kind::DILocalVariable,
                                           scope, body));
  }
  return m.make(row, givens);
}

} // namespace

bool addDebugInfo(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId instruction = m.pickPlace(), body = graph.parent(instruction);
  NodeId scope = instruction == None ? None : subprogramFor(m, body);
  if (!graph.row(scope).is(trait::Subprogram))
    return false;
  if (m.random.oneIn(3))
    scope = makeIn(m, m.random.oneIn(2) ? Kind::DILexicalBlock : Kind::DILexicalBlockFile, scope, body);

  const Row &row = rowOf(m.random.pick({Kind::DebugValue, Kind::DebugValue, Kind::DebugDeclare, Kind::DebugDeclareValue,
                                        Kind::DebugAssign, Kind::DebugLabel}));
  if (m.writes(row) && !m.random.oneIn(3)) {
    m.placeAfter(instruction, makeRecord(m, row, instruction, scope));
    return true;
  }
  const NodeId inlinedAt = m.random.oneIn(3) ? makeIn(m, Kind::DILocation, scope, body) : None;
  const NodeId inlined = inlinedAt != None ? m.chooseMetadata(trait::LocalScope, body) : None;
  const NodeId location =
      m.make(Kind::DebugLoc, {{FieldId::Scope, inlined != None ? inlined : scope}, {FieldId::InlinedAt, inlinedAt}});
  const std::size_t position = graph.position(instruction) + 1;
  if (position < graph.children(body).size() &&
      isAnyOf(graph.kind(graph.children(body)[position]), {Kind::DebugLoc, Kind::DebugLocAgain}))
    graph.remove(graph.children(body)[position]);
  graph.insert(body, position, location);
  for (std::uint64_t left = m.random.between(1, 3); left > 0; --left)
    m.varyField(location);
  return true;
}

} // namespace bitwring::mutators
