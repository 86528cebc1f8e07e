// Puts an odd byte in a string, or changes its length.
#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/bits.h"
#include "records/edits/copy.h"

namespace bitwring::mutators {
namespace {

/// A string whose bytes neither the reader nor the verifier interprets.
bool isFreeText(Mutation &m, NodeId node, std::size_t position) {
  const Graph &graph = m.graph;
  const Operand &operand = graph.operands(node)[position];
  const Row &row = graph.row(node);
  if (operand.is() != Operand::Is::Text || m.guardOf(node) == Guard::Pinned ||
      graph.field(node, operand).id == FieldId::Constraints)
    return false;
  if (row.kind == Kind::ValueName)
    return !graph.text(operand).starts_with("llvm.");
  // The others are names that may mean something to LLVM, unless they are ours.
  if (isAnyOf(row.defines, {Space::MetadataKind, Space::BundleTag, Space::AttributeGroup}) ||
      row.kind == Kind::TypeTarget)
    return graph.text(operand).starts_with('_');
  return !isAnyOf(row.kind, {Kind::Producer, Kind::Triple, Kind::DataLayout, Kind::ModuleAsm}) &&
         codeOf(row.kind) != 0xFE && !(row.kind == Kind::SyncScope && graph.position(node) < 2);
}

} // namespace

bool editString(Mutation &m) {
  Graph &graph = m.graph;
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) { return isFreeText(m, user, i); });
  if (node == None)
    return false;
  const Operand old = graph.operands(node)[position];
  const Row &row = graph.row(node);
  const bool namesValue =
      isAnyOf(row.kind, {Kind::ValueName, Kind::BasicBlockName}) || (row.is(trait::Global) && position == 0);
  const bool isKey = row.kind == Kind::AttributeGroup && graph.field(node, old).id == FieldId::Name;
  std::string text = varyText(m.random, graph.text(old), !namesValue && row.kind != Kind::AttributeGroup);
  // A constant's length is part of its type.
  if (row.is(trait::Constant) && !row.is(trait::Global))
    text.resize(graph.text(old).size(), '\0');
  else if (row.kind == Kind::ValueName || row.kind == Kind::BasicBlockName)
    text.resize(std::min<std::size_t>(text.size(), 1000));

  const bool mayBeEmpty =
      (row.is(trait::String) && m.isFree(node)) || isAssembly(graph, node) ||
      isAnyOf(row.kind, {Kind::TypeNamedStruct, Kind::TypeOpaque, Kind::BundleTag, Kind::SourceFilename}) ||
      graph.field(node, old).id == FieldId::Partition;
  if (text == graph.text(old) || (text.empty() && !mayBeEmpty) || (isKey && !text.starts_with('_')) ||
      (row.kind == Kind::ConstCString && text.find('\0') != std::string::npos) ||
      isNameTaken(graph, row.kind, text, graph.enclosingBody(node)))
    return false;
  const Operand fresh = graph.addText(old.field(), text);
  graph.operands(node)[position] = fresh;
  return true;
}

} // namespace bitwring::mutators
