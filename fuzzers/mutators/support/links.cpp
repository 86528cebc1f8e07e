// Chooses another target for a link.
#include "fuzzers/mutators/support/links.h"

namespace bitwring::mutators {
namespace {

/// The kind of node that the verifier expects in a list of debug information.
Kind elementKindOf(Mutation &m, Kind owner, FieldId list) {
  if (list == FieldId::TemplateParams)
    return m.random.oneIn(2) ? Kind::DITemplateTypeParameter : Kind::DITemplateValueParameter;
  if (list == FieldId::Macros || list == FieldId::Nodes)
    return m.random.oneIn(2) ? Kind::DIMacro : Kind::DIMacroFile;
  if (list == FieldId::Globals)
    return Kind::DIGlobalVariableExpression;
  if (list == FieldId::Imports || owner == Kind::DIImportedEntity)
    return Kind::DIImportedEntity;
  if (list == FieldId::Elements)
    return m.random.pick({Kind::DIDerivedType, Kind::DIEnumerator, Kind::DISubrange, Kind::DISubprogram});
  if (list == FieldId::Enums || list == FieldId::RetainedNodes)
    return Kind::UnknownMetadata;
  return m.random.pick({Kind::DIBasicType, Kind::DIDerivedType, Kind::DICompositeType});
}

/// An old or new node of the kind, or None.
NodeId chooseOfKind(Mutation &m, Kind kind, NodeId body) {
  if (const NodeId old = m.random.oneIn(3) ? None : m.pickKind(kind);
      old != None && (m.canSee(body, old) || m.hoist(old)))
    return old;
  for (const Row &row : rowsOf(kind))
    if (m.writes(row) && kind != Kind::UnknownMetadata && row.is(trait::Node) && !row.is(trait::Tuple))
      return m.createMetadata(row, body);
  return None;
}

NodeId chooseList(Mutation &m, NodeId owner, FieldId field, NodeId body) {
  Givens givens;
  for (std::uint64_t left = m.random.below(3); left > 0; --left)
    if (const NodeId element = chooseOfKind(m, elementKindOf(m, m.graph.kind(owner), field), body); element != None)
      givens.emplace_back(FieldId::Operands, element);
  return m.place(m.make(m.random.oneIn(5) ? Kind::MdDistinctTuple : Kind::MdTuple, givens), body);
}

} // namespace

NodeId chooseSibling(Mutation &m, NodeId sibling, NodeId body) {
  const Graph &graph = m.graph;
  const NodeId chosen = chooseOfKind(m, graph.kind(sibling), body);
  const bool isAlike = graph.numberOf(chosen, FieldId::Tag) == graph.numberOf(sibling, FieldId::Tag) &&
                       subprogramOf(graph, chosen) == subprogramOf(graph, sibling);
  return chosen != None && isAlike ? chosen : sibling;
}

bool isMetadataLink(Mutation &m, NodeId node, std::size_t position) {
  const Field &field = m.graph.field(node, m.graph.operands(node)[position]);
  const Row &row = m.graph.row(node);
  return field.space == Space::Metadata && !field.unused &&
         (row.is(trait::Node | trait::Trailer) || row.kind == Kind::MdNamed) && m.guardOf(node) != Guard::Pinned &&
         field.id != FieldId::Checksum && field.id != FieldId::AssignId;
}

NodeId instructionOf(const Graph &graph, NodeId node) {
  const std::span<const NodeId> siblings = graph.children(graph.parent(node));
  const int step = graph.kind(node) == Kind::OperandBundle ? 1 : -1;
  std::size_t position = graph.position(node);
  while (position < siblings.size() && !graph.row(siblings[position]).is(trait::Instruction))
    position += step;
  return position < siblings.size() ? siblings[position] : None;
}

bool setIncoming(Mutation &m, NodeId phi, NodeId from, NodeId value) {
  return m.tryEdit(phi, [&] {
    for (std::size_t i = 1; i + 1 < m.graph.operands(phi).size(); i += 2)
      if (m.graph.linkAt(phi, i + 1) == from)
        m.graph.operands(phi)[i].setLink(value);
  });
}

bool Mutation::varyLink(NodeId node, std::size_t position) {
  if (!isMetadataLink(*this, node, position))
    return false;
  const Field &field = graph.field(node, graph.operands(node)[position]);
  const NodeId body = graph.enclosingBody(node), old = graph.linkAt(node, position);
  NodeId target = None;
  if (guardOf(node) == Guard::Listed)
    target = old == None ? None : chooseSibling(*this, old, body);
  else if (field.coding == Coding::PlusOne && old != None && random.oneIn(5))
    target = None;
  else if (field.wants == trait::Tuple)
    target = chooseList(*this, node, field.id, body);
  else if (field.wants == 0 && graph.row(node).is(trait::Node) && random.oneIn(8))
    target = node;
  else if (target = chooseMetadata(graph.row(node).is(trait::Trailer) && (field.wants & trait::Tuple) != 0
                                       ? trait::ValueAsMetadata
                                       : field.wants,
                                   body);
           target == None)
    return false;
  return tryEdit(node, [&] { graph.operands(node)[position].setLink(target); });
}

} // namespace bitwring::mutators
