// Answers the questions of facts.h.
#include "records/edits/facts.h"

#include "records/graph/describe.h"

namespace bitwring::records {
namespace {

bool isPlainWithin(const Graph &graph, NodeId type, int &budget) {
  if (--budget < 0 || isScalable(graph, type))
    return false;
  if (!isAnyOf(graph.kind(type), {Kind::TypeArray, Kind::TypeStruct, Kind::TypeNamedStruct}))
    return scalarBits(graph, type) != 0 || isPointer(graph, type);
  return std::ranges::all_of(graph.operands(type), [&](const Operand &operand) {
    return !operand.isLink() || isPlainWithin(graph, operand.node(), budget);
  });
}

} // namespace

bool isInteger(const Graph &graph, NodeId type) { return graph.kind(scalarType(graph, type)) == Kind::TypeInteger; }
bool isFloat(const Graph &graph, NodeId type) { return !isInteger(graph, type) && scalarBits(graph, type) != 0; }
bool isPointer(const Graph &graph, NodeId type) { return addressSpace(graph, scalarType(graph, type)).has_value(); }

std::uint64_t scalarBits(const Graph &graph, NodeId type) {
  switch (const NodeId scalar = scalarType(graph, type); graph.kind(scalar)) {
    // clang-format off
  case Kind::TypeInteger: return graph.numberAt(scalar, 0);
  case Kind::TypeHalf: case Kind::TypeBFloat: return 16;
  case Kind::TypeFloat: return 32;
  case Kind::TypeDouble: return 64;
  case Kind::TypeX86Fp80: return 80;
  case Kind::TypeFp128: case Kind::TypePpcFp128: return 128;
  default: return 0;
    // clang-format on
  }
}

std::uint64_t lengthOf(const Graph &graph, NodeId type) {
  if (isAnyOf(graph.kind(type), {Kind::TypeStruct, Kind::TypeNamedStruct}))
    return std::ranges::count_if(graph.operands(type), &Operand::isLink);
  return isAnyOf(graph.kind(type), {Kind::TypeArray, Kind::TypeVector}) ? graph.numberAt(type, 0) : 0;
}

bool isScalable(const Graph &graph, NodeId type) {
  return graph.kind(type) == Kind::TypeVector && graph.numberOf(type, FieldId::Scalable) != 0;
}

bool isPlain(const Graph &graph, NodeId type) {
  int budget = 200;
  return isPlainWithin(graph, type, budget);
}

bool isReserved(const Graph &graph, NodeId value) {
  return graph.row(value).is(trait::Global) && nameOfGlobal(graph, value).starts_with("llvm.");
}

bool isDeclaration(const Graph &graph, NodeId global) {
  return graph.kind(global) == Kind::GlobalVariable ? graph.linkOf(global, FieldId::Initializer) == NodeId::None
                                                    : graph.numberOf(global, FieldId::Declaration) != 0;
}

NodeId bodyOf(const Graph &graph, NodeId function) {
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == Kind::FunctionBlock && graph.linkAt(node, 0) == function)
      return node;
  return NodeId::None;
}

std::pair<std::size_t, std::size_t> extentOf(const Graph &graph, NodeId instruction) {
  const std::span<const NodeId> nodes = graph.children(graph.parent(instruction));
  std::size_t begin = graph.position(instruction), end = begin + 1;
  while (begin > 0 && graph.kind(nodes[begin - 1]) == Kind::OperandBundle)
    --begin;
  while (end < nodes.size() && graph.row(nodes[end]).is(trait::Trailer))
    ++end;
  return {begin, end};
}

std::pair<std::size_t, std::size_t> repetitionAt(const Graph &graph, NodeId node, std::size_t position) {
  const std::span<const Operand> operands = graph.operands(node);
  const std::vector<Field> &fields = graph.row(node).fields;
  for (std::size_t first = 0; first < fields.size(); ++first) {
    const auto follows = [&](std::size_t i) {
      return operands[i].field() > first && operands[i].field() < first + fields[first].group;
    };
    if (fields[first].group == 0 || (operands[position].field() != first && !follows(position)))
      continue;
    std::size_t begin = position, end = position + 1;
    while (begin > 0 && follows(begin))
      --begin;
    while (end < operands.size() && follows(end))
      ++end;
    return {begin, end};
  }
  return {position, position};
}

std::string_view firstText(const Graph &graph, NodeId node) {
  for (const Operand &operand : graph.operands(node))
    if (operand.is() == Operand::Is::Text && !graph.text(operand).empty())
      return graph.text(operand);
  return {};
}

std::string_view enumeratorOf(const Graph &graph, NodeId node, FieldId field) {
  const Operand *operand = graph.find(node, field);
  return operand ? graph.field(node, *operand).nameOf(operand->number()) : std::string_view();
}

std::uint64_t valueOf(const Row &row, FieldId field, std::string_view enumerator) {
  return std::ranges::find(row.fields[*row.fieldIndex(field)].values, enumerator, &Enumerator::name)->value;
}

std::uint64_t partOf(const Graph &graph, NodeId node, FieldId field, FieldId part) {
  if (const Operand *operand = graph.find(node, field))
    for (const Part &candidate : graph.field(node, *operand).parts)
      if (candidate.id == part)
        return (operand->number() & candidate.mask()) >> candidate.shift;
  return 0;
}

bool hasDebugVersion(const Graph &graph) {
  return std::ranges::any_of(graph.children(graph.child(graph.module(), Kind::MetadataBlock)), [&](NodeId node) {
    return graph.row(node).is(trait::String) && firstText(graph, node) == DebugVersionKey;
  });
}

} // namespace bitwring::records
