// The rules for debug info.
#include "oracle/intended/records/rules.h"

#include "records/forms/steps.h"

namespace bitwring::oracle::intended {
namespace {

// DWARF's numbers.
constexpr std::uint64_t ClassTag = 0x02, EnumerationTag = 0x04, StructureTag = 0x13, UnionTag = 0x17,
                        PointerAuthenticationTag = 0x4300;

bool isOf(const BothFiles &files, const Change &change, Kind kind, records::FieldId field) {
  return change.field == field && files.in.kind(change.record.in) == kind;
}

/// A number that became zero, or a link that became null.
bool isCleared(const Change &change) { return change.after == 0 && change.target.out == NodeId::None; }

} // namespace

bool isPartialChecksum(const BothFiles &files, const Change &change) {
  const NodeId file = change.record.in;
  return isAnyOf(change.field, {records::FieldId::Checksumkind, records::FieldId::Checksum}) && isCleared(change) &&
         (files.in.numberOf(file, records::FieldId::Checksumkind) == 0 ||
          files.in.linkOf(file, records::FieldId::Checksum) == NodeId::None);
}

bool isHalfOfPair(const BothFiles &files, const Change &change) {
  const auto lacks = [&](records::FieldId field) { return !files.in.find(change.record.in, field); };
  return isCleared(change) &&
         ((isOf(files, change, Kind::DIImportedEntity, records::FieldId::Line) && lacks(records::FieldId::File)) ||
          (isOf(files, change, Kind::DICompositeType, records::FieldId::Associated) &&
           lacks(records::FieldId::Allocated)) ||
          (isOf(files, change, Kind::DebugLoc, records::FieldId::AtomGroup) && lacks(records::FieldId::AtomRank)));
}

bool isOtherHalfOfWord(const BothFiles &files, const Change &change) {
  if (!isOf(files, change, Kind::DIDerivedType, records::FieldId::Align) &&
      !isOf(files, change, Kind::DIDerivedType, records::FieldId::PtrAuth))
    return false;
  const NodeId type = change.record.in;
  return files.in.numberOf(type, files.in.numberOf(type, records::FieldId::Tag) == PointerAuthenticationTag
                                     ? records::FieldId::Align
                                     : records::FieldId::PtrAuth) != 0;
}

bool isCutAdjustment(const BothFiles & /*files*/, const Change &change) {
  return change.field == records::FieldId::ThisAdjustment &&
         static_cast<std::int64_t>(change.after) == static_cast<std::int32_t>(change.before);
}

bool isVersionOfNoLanguage(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::SourceLanguageVersion && change.after == 0 &&
         partOf(files.in, change.record.in, records::FieldId::Language, records::FieldId::Versioned) == 0;
}

bool isEmptyExpression(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::Expr && change.target.in == NodeId::None &&
         files.out.kind(change.target.out) == Kind::DIExpression &&
         !files.out.find(change.target.out, records::FieldId::Elements);
}

bool isMadeDistinct(const BothFiles &files, const Change &change) {
  const NodeId node = change.record.out;
  return change.field == records::FieldId::Distinct && change.after == 1 &&
         (files.out.kind(node) == Kind::DICompileUnit ||
          partOf(files.out, node, records::FieldId::SpFlags, records::FieldId::Definition) != 0 ||
          std::ranges::count(files.out.operands(node), node, &Operand::node) != 0);
}

bool isNamesakeMember(const BothFiles &files, const Change &change) {
  return files.in.row(change.record.in).is(trait::Node) && files.namesakes.contains(change.record.in);
}

bool isEqualBound(const BothFiles &files, const Change &change) {
  const auto widthOf = [](const Graph &graph, NodeId constant) { return scalarBits(graph, graph.type(constant)); };
  return files.in.kind(change.record.in) == Kind::DISubrange && integerValue(files.in, change.target.in) &&
         integerValue(files.in, change.target.in) == integerValue(files.out, change.target.out) &&
         widthOf(files.in, change.target.in) != widthOf(files.out, change.target.out);
}

bool isStrippedAttachment(const BothFiles &files, const Change &change) {
  if (files.hasDebugVersion)
    return false;
  return change.name == "llvm.loop"
             ? files.hasLocations
             : change.after == 0 && isAnyOf<std::string_view>(change.name, {"dbg", "heapallocsite", "DIAssignID"});
}

bool isStrippedTrailer(const BothFiles &files, const Change &change) {
  return !files.hasDebugVersion && change.after == 0;
}

bool isStrippedList(const BothFiles &files, const Change &change) {
  return !files.hasDebugVersion && change.record.out == NodeId::None &&
         (change.name.starts_with("llvm.dbg.") || change.name == "llvm.gcov");
}

bool isLocationAttachment(const BothFiles &files, const Change &change) {
  return change.name == "dbg" && change.after == 0 && files.locatedByAttachment.contains(change.record.in);
}

bool hasLocationAttachment(const BothFiles &files, const Change &change) {
  return change.name == "location" && change.after == 1 && files.locatedByAttachment.contains(change.record.in);
}

bool isFoldedAddress(const BothFiles &files, const Change &change) {
  // Such an expression is not of the file: it was made with the record.
  const auto has = [](const Graph &graph, NodeId expression, std::uint64_t code) {
    return std::ranges::count(operatorsOf(graph, expression), code) != 0;
  };
  return isOf(files, change, Kind::DebugValue, records::FieldId::Expression) && files.in.bit(change.target.in) == 0 &&
         (has(files.in, change.target.in, dwarf::PlusUconst) || has(files.in, change.target.in, dwarf::Constu)) &&
         has(files.out, change.target.out, dwarf::Deref);
}

bool isMainSubprogramFlag(const BothFiles &files, const Change &change) {
  return change.field == records::FieldId::MainSubprogram && change.after == 1 &&
         partOf(files.in, change.record.in, records::FieldId::Flags, records::FieldId::OldMainSubprogram) != 0;
}

/// The compile unit's list has lost those that are local to a function, and no more.
static bool losesLocals(const BothFiles &files, const Change &change) {
  const std::vector<NodeId> before = elementsOf(files.in, change.target.in);
  const std::size_t local = std::ranges::count_if(
      before, [&](NodeId entity) { return files.in.row(scopeOfListed(files.in, entity)).is(trait::LocalScope); });
  return local != 0 && elementsOf(files.out, change.target.out).size() == before.size() - local;
}

bool movesLocalImports(const BothFiles &files, const Change &change) {
  if (isOf(files, change, Kind::DICompileUnit, records::FieldId::Imports))
    return losesLocals(files, change);
  if (!isOf(files, change, Kind::DISubprogram, records::FieldId::RetainedNodes) ||
      !files.listedLocals.contains(change.record.in))
    return false;
  const std::size_t before = elementsOf(files.in, change.target.in).size(),
                    after = elementsOf(files.out, change.target.out).size();
  return after > before && after - before <= files.listedLocals.at(change.record.in);
}

bool movesLocalDeclarations(const BothFiles &files, const Change &change) {
  return (isOf(files, change, Kind::DICompileUnit, records::FieldId::Globals) ||
          isOf(files, change, Kind::DICompileUnit, records::FieldId::Enums)) &&
         losesLocals(files, change);
}

bool declareImportedTypes(Graph &graph) {
  constexpr records::FieldId OfDefinition[] = {
      records::FieldId::BaseType,     records::FieldId::Offset,       records::FieldId::OffsetNode,
      records::FieldId::Elements,     records::FieldId::VtableHolder, records::FieldId::Discriminator,
      records::FieldId::DataLocation, records::FieldId::Associated,   records::FieldId::Allocated,
      records::FieldId::Rank,         records::FieldId::Annotations,  records::FieldId::Specification,
      records::FieldId::BitStride};
  bool found = false;
  graph.forEach([&](NodeId type) {
    if (graph.kind(type) != Kind::DICompositeType || graph.linkOf(type, records::FieldId::Identifier) == NodeId::None ||
        graph.linkOf(type, records::FieldId::Name) == NodeId::None ||
        !isAnyOf(graph.numberOf(type, records::FieldId::Tag), {ClassTag, EnumerationTag, StructureTag, UnionTag}))
      return;
    found = true;
    // A name without its template arguments needs the parameters to be spelt out.
    const std::string_view name = stringOf(graph, graph.linkOf(type, records::FieldId::Name));
    const bool keepsParameters = name.find('<') == std::string_view::npos || name.starts_with("_STN|");
    for (Operand &operand : graph.operands(type)) {
      const Field &field = graph.field(type, operand);
      if (field.id == records::FieldId::Flags)
        operand.setNumber(operand.number() |
                          std::ranges::find(field.parts, records::FieldId::FwdDecl, &Part::id)->mask());
      else if (std::ranges::count(OfDefinition, field.id) != 0 ||
               (field.id == records::FieldId::TemplateParams && !keepsParameters))
        field.role == Role::Id ? operand.setLink(NodeId::None) : operand.setNumber(0);
    }
  });
  return found;
}

} // namespace bitwring::oracle::intended
