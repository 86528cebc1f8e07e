// The order of the steps, and the forms of the module's own records.
#include "records/forms/modernise.h"

#include "records/forms/steps.h"

namespace bitwring::records {
namespace {

void gatherNames(Editor &editor) {
  Graph &graph = editor.graph;
  if (graph.version() < 2) {
    for (const NodeId entry : editor.all(Kind::ValueName))
      if (const NodeId global = graph.linkAt(entry, 0); graph.row(global).is(trait::Global))
        editor.set(global, {{FieldId::Name, editor.text(graph.textOf(entry, FieldId::Name))}});
    for (const NodeId comdat : editor.all(Kind::Comdat))
      editor.set(comdat, {{FieldId::Name, editor.text(graph.textOf(comdat, FieldId::OldName))}});
  }
  for (const NodeId comdat : editor.all(Kind::Comdat))
    if (graph.find(comdat, FieldId::OldName))
      editor.set(comdat, {{FieldId::OldName, editor.text({})}});
  // The first two scopes are what their ids say, whatever the table calls them.
  constexpr std::string_view FixedScopes[] = {"singlethread", ""};
  if (const std::span<const NodeId> scopes = editor.all(Kind::SyncScope); !scopes.empty()) {
    for (std::size_t id = 0; id < std::min(scopes.size(), std::size(FixedScopes)); ++id)
      if (graph.textOf(scopes[id], FieldId::Name) != FixedScopes[id])
        editor.set(scopes[id], {{FieldId::Name, editor.text(FixedScopes[id])}});
    return;
  }
  for (const Kind kind : {Kind::LoadAtomic, Kind::StoreAtomic, Kind::StoreAtomicOld, Kind::Fence, Kind::CmpXchg,
                          Kind::CmpXchgOld, Kind::AtomicRmw, Kind::AtomicRmwOld})
    for (const NodeId node : editor.all(kind)) {
      const std::string_view name = FixedScopes[graph.numberOf(node, FieldId::SyncScope) != 0];
      editor.set(node, {{FieldId::SyncScope, editor.add(Kind::SyncScope, {{FieldId::Name, editor.text(name)}})}});
    }
}

/// A global once stated the type of its address.
void stateValueType(Editor &editor, NodeId global) {
  const Graph &graph = editor.graph;
  const NodeId pointer = graph.linkOf(global, FieldId::Type);
  const Kind kind = graph.kind(global);
  if (graph.kind(pointer) != Kind::TypeTypedPointer ||
      (kind == Kind::GlobalVariable && (graph.numberOf(global, FieldId::Flags) & bit::ExplicitVariableType) != 0))
    return;
  const std::uint64_t space = addressSpace(graph, pointer).value_or(0);
  const Given type(FieldId::Type, pointee(graph, pointer));
  if (kind == Kind::GlobalVariable)
    editor.set(global, {type,
                        {FieldId::Flags,
                         (graph.numberOf(global, FieldId::Flags) & 1) | bit::ExplicitVariableType | space << 2}});
  else if (kind == Kind::AliasOld)
    editor.reshape(global, Kind::Alias, {type, {FieldId::AddressSpace, space}});
  else
    editor.set(global, {type});
}

} // namespace

void moderniseGlobals(Editor &editor) {
  for (const Kind kind : {Kind::GlobalVariable, Kind::Function, Kind::AliasOld})
    for (const NodeId global : editor.all(kind))
      stateValueType(editor, global);
  for (const NodeId type : editor.all(Kind::TypeFunctionOld))
    editor.reshape(type, Kind::TypeFunction);
}

void moderniseAttributeMasks(Editor &editor) {
  Graph &graph = editor.graph;
  for (const NodeId list : editor.all(Kind::AttributeListOld)) {
    std::vector<NodeId> groups;
    for (std::size_t i = 0; i + 1 < graph.operands(list).size(); i += 2) {
      const std::uint64_t mask = graph.numberAt(list, i + 1), stack = mask >> MaskStackAlignShift & 7;
      Givens group = {{FieldId::Id, 0}, {FieldId::Slot, graph.numberAt(list, i)}};
      const auto add = [&](std::string_view key, std::optional<std::uint64_t> integer) {
        group.emplace_back(FieldId::Form,
                           static_cast<unsigned>(integer ? AttributeForm::Integer : AttributeForm::Flag));
        group.emplace_back(FieldId::Key, valueOf(rowOf(Kind::AttributeGroup), FieldId::Key, key));
        if (integer)
          group.emplace_back(FieldId::Integer, *integer);
      };
      for (const auto &[position, key] : MaskBits)
        if ((mask >> position & 1) != 0)
          add(key, std::nullopt);
      if (const std::uint64_t align = mask >> MaskAlignShift & 0xFFFF)
        add("align", align);
      if (stack != 0)
        add("alignstack", 1U << (stack - 1));
      groups.push_back(editor.add(Kind::AttributeGroup, group));
    }
    editor.reshape(list, Kind::AttributeList);
    editor.setList(list, FieldId::Groups, groups);
  }
}

void gatherNames(Graph &graph) {
  Editor editor(graph, NewestRelease);
  gatherNames(editor);
}

void modernise(Graph &graph, Release release) {
  Editor editor(graph, release);
  gatherNames(editor);
  moderniseGlobals(editor);
  moderniseAttributeMasks(editor);
  moderniseCode(editor);
  moderniseDebugCalls(editor);
  moderniseMetadata(editor);
}

} // namespace bitwring::records
