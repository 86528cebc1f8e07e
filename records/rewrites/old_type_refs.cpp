// Refers to debug-info types by their identifiers, as releases up to 3.8 did.
#include "records/edits/facts.h"
#include "records/rewrites/blocks.h"
#include "records/rewrites/rewrite.h"

#include <map>

namespace bitwring::records {
namespace {

/// Set in the header of a composite or subroutine type that takes no part in such references.
constexpr std::uint64_t NoOldTypeRefs = 2;

bool takesIdentifier(Kind kind, FieldId field) {
  switch (kind) {
  case Kind::DIDerivedType:
    return isAnyOf(field, {FieldId::Scope, FieldId::BaseType, FieldId::ExtraData});
  case Kind::DICompositeType:
    return isAnyOf(field, {FieldId::Scope, FieldId::BaseType, FieldId::VtableHolder});
  case Kind::DISubprogram:
    return field == FieldId::Scope || field == FieldId::ContainingType;
  case Kind::DIImportedEntity:
    return field == FieldId::Entity;
  default:
    return field == FieldId::Type &&
           isAnyOf(kind, {Kind::DITemplateTypeParameter, Kind::DITemplateValueParameter, Kind::DIGlobalVariable,
                          Kind::DILocalVariable, Kind::DIObjCProperty});
  }
}

/// The module's composite types whose identifier is theirs alone, each with that string.
std::map<NodeId, NodeId> identifiedTypes(const Graph &graph) {
  std::map<std::string_view, std::vector<NodeId>> byName;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) == Kind::DICompositeType)
      byName[graph.textOf(graph.linkOf(node, FieldId::Identifier), FieldId::Text)].push_back(node);
    // A string that is no reference would become one.
    for (const Operand &operand : graph.operands(node))
      if (graph.row(operand.node()).is(trait::String) &&
          takesIdentifier(graph.kind(node), graph.field(node, operand).id))
        byName[graph.textOf(operand.node(), FieldId::Text)].push_back(NodeId::None);
  });
  std::map<NodeId, NodeId> identified;
  for (const auto &[name, types] : byName)
    if (!name.empty() && types.size() == 1 && graph.enclosingBody(types[0]) == NodeId::None &&
        (graph.numberOf(types[0], FieldId::Header) & NoOldTypeRefs) != 0)
      identified[types[0]] = graph.linkOf(types[0], FieldId::Identifier);
  return identified;
}

} // namespace

bool hasOldTypeRefs(const Graph &graph, NodeId block) {
  return std::ranges::any_of(graph.children(block), [&](NodeId node) {
    return graph.kind(node) == Kind::DICompositeType && (graph.numberOf(node, FieldId::Header) & NoOldTypeRefs) == 0;
  });
}

void useOldTypeRefs(Graph &graph, Random &) {
  const std::map<NodeId, NodeId> identified = identifiedTypes(graph);
  if (identified.empty())
    return;
  graph.layout.metadataIndex = false;
  const auto takePart = [&](NodeId node) {
    graph.find(node, FieldId::Header)->setNumber(graph.numberOf(node, FieldId::Header) & ~NoOldTypeRefs);
  };
  const auto rename = [&](Operand &operand) {
    if (const auto type = identified.find(operand.node()); type != identified.end())
      operand.setLink(type->second);
  };
  std::vector<NodeId> signatures;
  graph.forEach([&](NodeId node) {
    if (identified.contains(node))
      takePart(node);
    // LLVM leaves the strings in the list of a distinct one, if that list has yet to be resolved.
    if (graph.kind(node) == Kind::DISubroutineType && !graph.isDistinct(node) &&
        graph.kind(graph.linkOf(node, FieldId::Types)) == Kind::MdTuple)
      signatures.push_back(node);
    for (Operand &operand : graph.operands(node))
      if (takesIdentifier(graph.kind(node), graph.field(node, operand).id))
        rename(operand);
  });
  // Others may share the list of types, so the strings go into a copy.
  for (const NodeId signature : signatures) {
    const NodeId copy = graph.add(rowOf(Kind::MdTuple), graph.operands(graph.linkOf(signature, FieldId::Types)));
    std::ranges::for_each(graph.operands(copy), rename);
    graph.append(graph.parent(signature), copy);
    graph.find(signature, FieldId::Types)->setLink(copy);
    takePart(signature);
  }
}

} // namespace bitwring::records
