// Gathers what the rules need to know of the input as a whole.
#include "oracle/intended/records/rules.h"

namespace bitwring::oracle::intended {
namespace {

constexpr std::uint64_t MemberTag = 0x0D;
constexpr std::int64_t DebugInfoVersion = 3;

/// None for a scope that is in no function. Nothing verifies that a chain of scopes ends.
NodeId enclosingSubprogram(const Graph &graph, NodeId scope) {
  std::set<NodeId> seen;
  while (graph.kind(scope) != Kind::DISubprogram && graph.row(scope).is(trait::LocalScope) && seen.insert(scope).second)
    scope = graph.linkOf(scope, records::FieldId::Scope);
  return graph.kind(scope) == Kind::DISubprogram ? scope : NodeId::None;
}

} // namespace

BothFiles::BothFiles(const Graph &input, const Graph &output, Release reader)
    : in(input), out(output), release(reader), mates(in.size()) {
  in.forEach([&](NodeId node) { survey(node); });
  for (const NodeId node : out.children(out.module()))
    if (out.kind(node) == Kind::DataLayout)
      layout = out.textOf(node, records::FieldId::Text);
}

void BothFiles::survey(NodeId node) {
  const Kind kind = in.kind(node);
  const auto addName = [&](std::string_view scope, std::string_view name) {
    if (const auto [first, isNew] = byName.try_emplace({kind, scope, name}, node); !isNew)
      namesakes.insert({first->second, node});
  };
  const auto addMember = [&](records::FieldId key) {
    const NodeId scope = in.linkOf(node, records::FieldId::Scope);
    const std::string_view type = stringOf(in, in.row(scope).is(trait::String)
                                                   ? scope
                                                   : in.linkOf(scope, records::FieldId::Identifier)),
                           name = stringOf(in, in.linkOf(node, key));
    if (!type.empty() && !name.empty() && !in.isDistinct(node))
      addName(type, name);
  };
  switch (kind) {
  case Kind::Triple:
    triple = in.textOf(node, records::FieldId::Text);
    return;
  case Kind::Comdat:
    return addName({}, firstText(in, node));
  case Kind::MdNamed:
    return surveyNamedMetadata(node);
  case Kind::Attachment:
    return surveyAttachments(node);
  case Kind::DILocation:
    hasLocations = true;
    return;
  case Kind::DICompileUnit:
    return surveyUnit(node);
  case Kind::DIDerivedType:
    if (in.numberOf(node, records::FieldId::Tag) == MemberTag)
      addMember(records::FieldId::Name);
    return;
  case Kind::DISubprogram:
    if (partOf(in, node, records::FieldId::SpFlags, records::FieldId::Definition) == 0 &&
        in.numberOf(node, records::FieldId::IsDefinition) == 0)
      addMember(records::FieldId::LinkageName);
    return;
  default:
    return;
  }
}

void BothFiles::surveyNamedMetadata(NodeId list) {
  const std::string_view name = in.textOf(list, records::FieldId::Name);
  hasArcMarker |= name == ArcMarker;
  if (name != "llvm.module.flags" && name != "nvvm.annotations")
    return;
  for (const NodeId entry : elementsOf(in, list)) {
    const std::vector<NodeId> parts = elementsOf(in, entry);
    if (name == "nvvm.annotations" && !parts.empty()) {
      annotatedKernels.insert(parts[0]);
    } else if (parts.size() >= 3) {
      hasDebugVersion |= stringOf(in, parts[1]) == DebugVersionKey && integerValue(in, parts[2]) == DebugInfoVersion;
    }
  }
}

NodeId scopeOfListed(const Graph &graph, NodeId entity) {
  const bool isWrapped = graph.kind(entity) == Kind::DIGlobalVariableExpression;
  return graph.linkOf(isWrapped ? graph.linkAt(entity, 1) : entity, records::FieldId::Scope);
}

void BothFiles::surveyUnit(NodeId unit) {
  using records::FieldId;
  for (const FieldId list : {FieldId::Imports, FieldId::Globals, FieldId::Enums})
    for (const NodeId entity : elementsOf(in, in.linkOf(unit, list)))
      if (const NodeId subprogram = enclosingSubprogram(in, scopeOfListed(in, entity));
          subprogram != NodeId::None && (list == FieldId::Imports || release >= records::Release{23}))
        ++listedLocals[subprogram];
}

void BothFiles::surveyAttachments(NodeId record) {
  const NodeId instruction = in.linkOf(record, records::FieldId::Instruction);
  for (std::size_t i = 1; instruction != NodeId::None && i + 1 < in.operands(record).size(); i += 2) {
    const std::string_view kind = in.textOf(in.linkAt(record, i), records::FieldId::Name);
    if (kind == "dbg")
      locatedByAttachment.insert(instruction);
    if (kind != "tbaa" || mayHaveMalformedTag)
      continue;
    const bool accessesMemory =
        isAnyOf(in.kind(instruction), {Kind::Load, Kind::LoadAtomic, Kind::Store, Kind::StoreAtomic, Kind::Call,
                                       Kind::VaArg, Kind::AtomicRmw, Kind::CmpXchg});
    const NodeId tag = in.linkAt(record, i + 1);
    mayHaveMalformedTag = !accessesMemory || (plainTags.insert(tag).second && !isPlainAccessTag(in, tag));
  }
}

bool BothFiles::outputNames(std::string_view name) const {
  if (!namesInOutput) {
    namesInOutput.emplace();
    out.forEach([&](NodeId node) { namesInOutput->insert(out.textOf(node, records::FieldId::Name)); });
  }
  return namesInOutput->contains(name);
}

const AttributeSet &BothFiles::attributesOf(NodeId holder) const {
  const NodeId list = in.row(holder).is(trait::Global | trait::Instruction)
                          ? in.linkOf(holder, records::FieldId::Attributes)
                          : NodeId::None;
  return attributeSets.try_emplace(list, in, list).first->second;
}

} // namespace bitwring::oracle::intended
