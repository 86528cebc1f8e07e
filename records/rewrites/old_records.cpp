// Gives globals, constants and instructions the layouts of an older release, and names and summaries their older homes.
#include "records/rewrites/blocks.h"
#include "records/rewrites/older.h"
#include "records/rewrites/rewrite.h"

#include <bit>

namespace bitwring::records {
namespace {

bool before(const Editor &editor, Kind kind) { return editor.release < rowOf(kind).since; }

bool pointsTo(const Graph &graph, NodeId pointer, NodeId type) {
  return sameType(graph, pointee(graph, scalarType(graph, graph.type(pointer))), type);
}

bool hasSummary(const Graph &graph) {
  return firstOf(graph, graph.module(), {Kind::SummaryBlock, Kind::FullLtoSummaryBlock, Kind::GuidList}) !=
         graph.children(graph.module()).size();
}

void dropField(Graph &graph, NodeId node, FieldId field) {
  std::vector<Operand> kept;
  std::ranges::copy_if(graph.operands(node), std::back_inserter(kept),
                       [&](const Operand &operand) { return graph.field(node, operand).id != field; });
  graph.setOperands(node, kept);
}

void clearPart(Graph &graph, NodeId node, FieldId part) {
  Operand &flags = *graph.find(node, FieldId::Flags);
  flags.setNumber(flags.number() & ~std::ranges::find(graph.field(node, flags).parts, part, &Part::id)->mask());
}

/// A value whose type a record leaves out must be known by then.
bool isBackward(const Graph &graph, NodeId node) {
  return std::ranges::none_of(graph.operands(node), &Operand::forward);
}

/// Before LLVM 3.7, types came from what pointers point to.
void implyTypes(Editor &editor, NodeId node) {
  Graph &graph = editor.graph;
  const auto link = [&](FieldId field) { return graph.linkOf(node, field); };
  switch (const Kind kind = graph.kind(node)) {
  case Kind::Load:
  case Kind::LoadAtomic:
    if (pointsTo(graph, link(FieldId::Pointer), link(FieldId::Type)))
      dropField(graph, node, FieldId::Type);
    return;
  case Kind::Store:
  case Kind::StoreAtomic:
    if (pointsTo(graph, link(FieldId::Pointer), graph.type(link(FieldId::Value))))
      editor.reshape(node, kind == Kind::Store ? Kind::StoreOld : Kind::StoreAtomicOld);
    return;
  case Kind::Gep:
    if (const std::uint64_t flags = graph.numberOf(node, FieldId::Flags);
        flags <= bit::Inbounds && pointsTo(graph, link(FieldId::Pointer), link(FieldId::SourceType)))
      editor.reshape(node, flags == 0 ? Kind::GepOld : Kind::InboundsGepOld);
    return;
  case Kind::ConstGepOld:
  case Kind::ConstInboundsGep:
    if (pointsTo(graph, link(FieldId::Operands), link(FieldId::SourceType)))
      editor.reshape(node, kind);
    return;
  case Kind::Call:
  case Kind::Invoke:
    if (pointsTo(graph, link(FieldId::Callee), link(FieldId::FunctionType))) {
      dropField(graph, node, FieldId::FunctionType);
      clearPart(graph, node, FieldId::ExplicitType);
    }
    return;
  case Kind::Alloca:
  case Kind::GlobalVariable:
  case Kind::Function:
    if (pointsTo(graph, node, link(FieldId::Type)) && addressSpace(graph, graph.type(node)) == 0) {
      editor.set(node, {{FieldId::Type, graph.type(node)}});
      if (kind != Kind::Function)
        clearPart(graph, node, FieldId::ExplicitType);
    }
    return;
  case Kind::Alias:
    // A summary's reader does not count the old record among the values.
    if (!hasSummary(graph) && pointsTo(graph, node, link(FieldId::Type)) &&
        graph.numberOf(node, FieldId::DsoLocal) == 0 && graph.textOf(node, FieldId::Partition).empty())
      editor.reshape(node, Kind::AliasOld, {{FieldId::Type, graph.type(node)}});
    return;
  default:
    return;
  }
}

/// An atomic operation that states no alignment has that of its size.
void ageAtomic(Editor &editor, NodeId node) {
  Graph &graph = editor.graph;
  const NodeId type = graph.type(graph.linkOf(node, FieldId::Value));
  if (editor.release < Release{13} && scalarType(graph, type) == type && std::has_single_bit(scalarBits(graph, type)) &&
      graph.numberOf(node, FieldId::Align) + 3 == static_cast<unsigned>(std::bit_width(scalarBits(graph, type))))
    dropField(graph, node, FieldId::Align);
  if (!before(editor, graph.kind(node)) || !pointsTo(graph, graph.linkOf(node, FieldId::Pointer), type))
    return;
  if (graph.kind(node) == Kind::AtomicRmw)
    editor.reshape(node, Kind::AtomicRmwOld);
  else if (!graph.find(node, FieldId::Align) && isBackward(graph, node))
    editor.reshape(node, Kind::CmpXchgOld);
}

void ageCode(Editor &editor, NodeId node) {
  Graph &graph = editor.graph;
  const Kind kind = graph.kind(node);
  const std::uint64_t flags = graph.numberOf(node, FieldId::Flags);
  constexpr std::uint64_t InboundsNusw = 3, Unwind = 8;
  if (kind == Kind::AtomicRmw || kind == Kind::CmpXchg) {
    ageAtomic(editor, node);
  } else if (kind == Kind::Gep && editor.release < Release{19} && flags == InboundsNusw) {
    editor.set(node, {{FieldId::Flags, bit::Inbounds}});
  } else if (kind == Kind::ConstGep && before(editor, kind) && (flags == 0 || flags == InboundsNusw)) {
    editor.reshape(node, rowOf(flags == 0 ? Kind::ConstGepOld : Kind::ConstInboundsGep));
  } else if (kind == Kind::ConstAsm && before(editor, kind) &&
             pointsTo(graph, node, graph.linkOf(node, FieldId::FunctionType))) {
    editor.reshape(node, editor.release == Release{13} || flags >= Unwind ? Kind::ConstAsmOld3 : Kind::ConstAsmOld2);
  } else if (kind == Kind::ConstPtrAuth2 && before(editor, kind) &&
             graph.kind(graph.linkOf(node, FieldId::Deactivation)) == Kind::ConstNull &&
             graph.type(graph.linkOf(node, FieldId::Deactivation)) ==
                 graph.type(graph.linkOf(node, FieldId::Address))) {
    editor.reshape(node, Kind::ConstPtrAuth);
  } else if (kind == Kind::Compare && editor.release == OldestRelease) {
    editor.reshape(node, Kind::CompareOld);
  } else if (kind == Kind::Select && editor.release == OldestRelease && !graph.find(node, FieldId::Flags) &&
             graph.kind(graph.type(graph.linkOf(node, FieldId::Condition))) == Kind::TypeInteger) {
    editor.reshape(node, Kind::SelectOld);
  } else if (kind == Kind::TypeFunction && editor.release == OldestRelease) {
    editor.reshape(node, Kind::TypeFunctionOld, {{FieldId::Attributes, 0}});
  }
  if (editor.release < Release{3, 7})
    implyTypes(editor, node);
}

/// The old number implies a comdat only in a record that ends before that field.
void ageLinkage(Editor &editor, NodeId global) {
  const Graph &graph = editor.graph;
  const std::string_view linkage = enumeratorOf(graph, global, FieldId::Linkage);
  if (editor.release < Release{3, 6} && graph.find(global, FieldId::Comdat) &&
      isAnyOf<std::string_view>(linkage, {"weak", "weak_odr", "linkonce", "linkonce_odr"}))
    editor.set(global,
               {{FieldId::Linkage, valueOf(graph.row(global), FieldId::Linkage, std::string(linkage) + "_old")}});
}

} // namespace

void cutLaterFields(Editor &editor, NodeId node) {
  const Graph &graph = editor.graph;
  const std::span<const Operand> operands = graph.operands(node);
  const auto fieldAt = [&](std::size_t position) -> const Field & { return graph.field(node, operands[position]); };
  std::size_t end = operands.size();
  for (std::size_t at = end; at-- > 1;) {
    const Field &field = fieldAt(at);
    const bool isEmpty = field.role == Role::Text ? graph.text(operands[at]).empty()
                         : field.role == Role::Id ? operands[at].is() == Operand::Is::Null
                                                  : operands[at].number() == field.absent;
    // A missing address space is the data layout's, a missing comdat may be implied, and a variable's header says
    // whether it has an alignment.
    if (!field.optional || field.since <= editor.release || !isEmpty || field.id == FieldId::Align ||
        (field.id == FieldId::AddressSpace && !editor.all(Kind::DataLayout).empty()) ||
        (field.id == FieldId::Comdat && enumeratorOf(graph, node, FieldId::Linkage).ends_with("_old")))
      break;
    // An import's line came with its file.
    if (field.id == FieldId::File && graph.numberOf(node, FieldId::Line) != 0)
      break;
    // LLVM 19 loses annotations that end the record: the known fault derived-annotations-lost.
    if (fieldAt(at - 1).since < field.since &&
        !(fieldAt(at - 1).id == FieldId::Annotations && operands[at - 1].isLink()))
      end = at;
  }
  editor.graph.setOperands(node, operands.first(end));
}

void useOldRecords(Graph &graph, Random &random) {
  Editor editor(graph, chooseOlderRelease(graph, random));
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    if (row.is(trait::Global) || row.kind == Kind::DebugLoc) {
      cutLaterFields(editor, node);
      ageLinkage(editor, node);
    }
    ageCode(editor, node);
  });
}

void useOldSymbols(Graph &graph, Random &) {
  Editor editor(graph, {4});
  const auto isPartitioned = [&](NodeId node) { return !graph.textOf(node, FieldId::Partition).empty(); };
  const auto impliesComdat = [&](NodeId node) {
    return enumeratorOf(graph, node, FieldId::Linkage).ends_with("_old") && !graph.find(node, FieldId::Comdat);
  };
  const auto hasZeroByte = [&](NodeId node) {
    return graph.textOf(node, FieldId::Name).find('\0') != std::string_view::npos;
  };
  const std::vector<NodeId> records = copyOfChildren(graph, graph.module());
  if (graph.version() != 2 || hasSummary(graph) || std::ranges::any_of(records, isPartitioned) ||
      std::ranges::any_of(records, impliesComdat) || std::ranges::any_of(records, hasZeroByte))
    return;
  const NodeId names = graph.add(Kind::ValueSymbolsBlock, {});
  for (const NodeId node : records) {
    if (graph.kind(node) == Kind::ValueSymbolsBlock)
      graph.remove(node);
    if (graph.kind(node) != Kind::Comdat && !graph.row(node).is(trait::Global))
      continue;
    const Operand name = *graph.find(node, FieldId::Name);
    if (graph.kind(node) == Kind::Comdat)
      editor.set(node, {{FieldId::OldName, name}});
    else if (!graph.text(name).empty())
      graph.append(names, editor.add(Kind::ValueName, {{FieldId::Value, node}, {FieldId::Name, name}}));
    dropField(graph, node, FieldId::Name);
    if (const Operand *partition = graph.find(node, FieldId::Partition); partition == &graph.operands(node).back())
      dropField(graph, node, FieldId::Partition);
  }
  graph.find(graph.child(graph.module(), Kind::Version), FieldId::Version)->setNumber(1);
  graph.layout.functionOffsets = false;
  graph.insert(graph.module(), firstOf(graph, graph.module(), {Kind::FunctionBlock}), names);
}

void useOldSummary(Graph &graph, Random &) {
  const Row &plain = rowOf(makeKind(BlockId::Summary, 1));
  Editor editor(graph, plain.until);
  const auto isWeight = [&](NodeId node, const Operand &operand) {
    return graph.field(node, operand).id == FieldId::Weights;
  };
  for (const Kind block : {Kind::SummaryBlock, Kind::FullLtoSummaryBlock})
    for (const NodeId node : graph.children(graph.child(graph.module(), block)))
      if (graph.row(node).name.starts_with("function_") &&
          std::ranges::none_of(graph.operands(node),
                               [&](const Operand &each) { return isWeight(node, each) && each.number() != 0; }))
        editor.reshape(node, plain);
}

} // namespace bitwring::records
