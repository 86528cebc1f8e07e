// The older forms of instructions and constants.
#include "records/forms/steps.h"

#include "records/bitstream/bits.h"

namespace bitwring::records {
namespace {

NodeId pointeeOf(const Graph &graph, NodeId value) { return pointee(graph, scalarType(graph, graph.type(value))); }

/// Those whose fields all go on under their names.
void renameRecords(Editor &editor) {
  constexpr std::pair<Kind, Kind> Successors[] = {
      {Kind::SelectOld, Kind::Select},       {Kind::CompareOld, Kind::Compare},
      {Kind::StoreOld, Kind::Store},         {Kind::StoreAtomicOld, Kind::StoreAtomic},
      {Kind::AtomicRmwOld, Kind::AtomicRmw}, {Kind::ConstPtrAuth, Kind::ConstPtrAuth2},
      {Kind::ConstAsmOld, Kind::ConstAsm},   {Kind::ConstAsmOld2, Kind::ConstAsm},
      {Kind::ConstAsmOld3, Kind::ConstAsm}};
  // In the oldest record all the bits but the first are one flag, and no dialect is among them.
  for (const NodeId node : editor.all(Kind::ConstAsmOld))
    if (const std::uint64_t flags = editor.graph.numberOf(node, FieldId::Flags); flags > 3)
      editor.set(node, {{FieldId::Flags, (flags & 1) | 2}});
  for (const auto &[old, successor] : Successors)
    for (const NodeId node : editor.all(old))
      if (rowOf(successor).isIn(editor.release))
        editor.reshape(node, successor);
      else if (successor == Kind::ConstAsm)
        editor.reshape(node, editor.release < Release{13} ? Kind::ConstAsmOld2 : Kind::ConstAsmOld3);
  for (const NodeId node : editor.all(Kind::ConstPtrAuth))
    if (editor.graph.kind(node) == Kind::ConstPtrAuth2) {
      const NodeId pointer = editor.graph.type(editor.graph.linkOf(node, FieldId::Address));
      editor.set(node, {{FieldId::Deactivation, editor.add(Kind::ConstNull, {}, pointer)}});
    }
}

void stateTypes(Editor &editor) {
  const Graph &graph = editor.graph;
  const auto state = [&](std::initializer_list<Kind> kinds, FieldId field, FieldId pointer) {
    for (const Kind kind : kinds)
      for (const NodeId node : editor.all(kind))
        if (!graph.find(node, field) && graph.row(node).fieldIndex(field))
          editor.set(node, {{field, pointeeOf(graph, pointer == FieldId::None ? node : graph.linkOf(node, pointer))}});
  };
  state({Kind::Load, Kind::LoadAtomic}, FieldId::Type, FieldId::Pointer);
  state({Kind::Call, Kind::Invoke, Kind::CallBr}, FieldId::FunctionType, FieldId::Callee);
  state({Kind::ConstAsmOld, Kind::ConstAsmOld2, Kind::ConstAsmOld3}, FieldId::FunctionType, FieldId::None);
  for (const NodeId node : editor.all(Kind::Alloca))
    if (const std::uint64_t flags = graph.numberOf(node, FieldId::Flags); (flags & bit::ExplicitAllocaType) == 0)
      editor.set(node, {{FieldId::Type, pointee(graph, graph.linkOf(node, FieldId::Type))},
                        {FieldId::Flags, flags | bit::ExplicitAllocaType}});
  for (const Kind kind : {Kind::ConstExtractElement, Kind::ConstInsertElement})
    for (const NodeId node : editor.all(kind))
      editor.set(node, {{FieldId::IndexType, graph.type(graph.linkOf(node, FieldId::Index))}});
}

void moderniseAddresses(Editor &editor) {
  const Graph &graph = editor.graph;
  for (const Kind kind : {Kind::GepOld, Kind::InboundsGepOld})
    for (const NodeId node : editor.all(kind))
      editor.reshape(node, Kind::Gep,
                     {{FieldId::Flags, kind == Kind::InboundsGepOld},
                      {FieldId::SourceType, pointeeOf(graph, graph.linkOf(node, FieldId::Pointer))}});
  for (const Kind kind : {Kind::ConstGepOld, Kind::ConstInboundsGep})
    for (const NodeId node : editor.all(kind)) {
      Givens stated = {{FieldId::Flags, kind == Kind::ConstInboundsGep}};
      if (!graph.find(node, FieldId::SourceType))
        stated.emplace_back(FieldId::SourceType,
                            pointee(graph, scalarType(graph, graph.linkOf(node, FieldId::OperandTypes))));
      editor.reshape(node, rowOf(Kind::ConstGep).isIn(editor.release) ? Kind::ConstGep : kind, stated);
    }
}

/// One from before `weak` gave the loaded value alone, and the oldest failed with the strongest ordering that it could.
void moderniseExchanges(Editor &editor) {
  Graph &graph = editor.graph;
  std::map<NodeId, NodeId> added;
  for (const NodeId node : editor.all(Kind::CmpXchgOld)) {
    editor.reshape(node, Kind::CmpXchg);
    if (!graph.find(node, FieldId::FailureOrdering)) {
      const std::string_view success = enumeratorOf(graph, node, FieldId::Ordering);
      const std::string_view failure = success == "acq_rel"   ? "acquire"
                                       : success == "release" ? "monotonic"
                                       : success.empty()      ? "seq_cst"
                                                              : success;
      editor.set(node, {{FieldId::FailureOrdering, valueOf(graph.row(node), FieldId::Ordering, failure)}});
    }
    if (!graph.find(node, FieldId::Weak)) {
      added[node] = editor.clone(node);
      editor.reshape(node, Kind::ExtractValue, {{FieldId::Aggregate, added[node]}, {FieldId::Indices, 0}});
    }
  }
  editor.insertBefore(added);
}

/// Each landing pad once named the function's personality.
void moderniseLandingPads(Editor &editor) {
  const Graph &graph = editor.graph;
  for (const NodeId pad : editor.all(Kind::LandingPadOld)) {
    editor.set(graph.linkOf(graph.parent(pad), FieldId::Function),
               {{FieldId::Personality, graph.linkOf(pad, FieldId::Personality)}});
    editor.reshape(pad, Kind::LandingPad);
  }
}

/// A range stands for a case for each of its values. One that is too wide or too long is left as it is.
void moderniseSwitch(Editor &editor, NodeId node) {
  constexpr std::size_t MostCases = 4096;
  const Graph &graph = editor.graph;
  const NodeId type = graph.linkOf(node, FieldId::Type);
  if (!graph.find(node, FieldId::Marker) || scalarBits(graph, type) > 64)
    return;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - std::max<std::uint64_t>(scalarBits(graph, type), 1));
  Givens cases;
  for (std::size_t at = *graph.row(node).fieldIndex(FieldId::Cases); at < graph.operands(node).size(); ++at) {
    std::vector<std::uint64_t> values;
    for (std::uint64_t ranges = graph.numberAt(node, at++); ranges != 0; --ranges) {
      const bool isSingle = graph.numberAt(node, at++) != 0;
      const std::uint64_t low = unpackSigned(graph.numberAt(node, at++)) & mask;
      const std::uint64_t high = isSingle ? low : unpackSigned(graph.numberAt(node, at++)) & mask;
      if (high < low || high - low > MostCases || cases.size() + values.size() > MostCases)
        return;
      for (std::uint64_t step = 0; step <= high - low; ++step)
        values.push_back(low + step);
    }
    for (const std::uint64_t value : values) {
      const std::uint64_t packed = packSigned(static_cast<std::int64_t>(value));
      cases.emplace_back(FieldId::Cases, editor.add(Kind::ConstInteger, {{FieldId::Value, packed}}, type));
      cases.emplace_back(FieldId::Targets, graph.linkAt(node, at));
    }
  }
  editor.reshape(node, Kind::Switch, cases);
}

} // namespace

void moderniseCode(Editor &editor) {
  renameRecords(editor);
  stateTypes(editor);
  moderniseAddresses(editor);
  moderniseExchanges(editor);
  moderniseLandingPads(editor);
  for (const NodeId node : editor.all(Kind::Switch))
    moderniseSwitch(editor, node);
}

} // namespace bitwring::records
