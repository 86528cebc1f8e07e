// Matches a record's opcode and type against the schema's table of operator flags.
#include "records/graph/operators.h"

#include "records/graph/types.h"
#include "records/schema/float_bits.h"

#include <algorithm>

namespace bitwring::records {
namespace {

template <typename Visit> void forEachFlag(const Graph &graph, NodeId node, Release release, Visit visit) {
  const Row &row = graph.row(node);
  const Operand *opcode = graph.find(node, FieldId::Opcode);
  const std::string_view opcodeName = opcode ? graph.field(node, *opcode).nameOf(opcode->number()) : row.name;
  const NodeId typed = row.fieldIndex(FieldId::Predicate) ? graph.linkOf(node, FieldId::Lhs) : node;
  const auto on =
      holdsFloats(graph, graph.type(typed), release) ? OperatorFlags::On::Floats : OperatorFlags::On::Integers;
  const auto isOurs = [&](std::string_view name) { return !name.empty() && (name == opcodeName || name == row.name); };
  for (const OperatorFlags &flags : operatorFlags())
    if (flags.since <= release && (flags.on == on || flags.on == OperatorFlags::On::Anything) &&
        std::ranges::any_of(flags.operators, isOurs))
      for (const Part &part : flags.parts)
        if (part.since <= release)
          visit(part);
}

} // namespace

bool holdsFloats(const Graph &graph, NodeId type, Release release) {
  if (graph.kind(type) == Kind::TypeStruct && release >= Release{20}) {
    const NodeId first = graph.linkOf(type, FieldId::Members);
    const auto isLikeFirst = [&](const Operand &member) { return sameType(graph, member.node(), first); };
    type = std::ranges::all_of(graph.operandsOf(type, FieldId::Members), isLikeFirst) ? first : NodeId::None;
  } else {
    // An ill-formed table may have a cycle.
    for (std::size_t depth = 0; graph.kind(type) == Kind::TypeArray && depth < 64; ++depth)
      type = elementType(graph, type);
  }
  return floatBits(graph.kind(scalarType(graph, type))) != 0;
}

std::vector<const Part *> operatorFlagsOf(const Graph &graph, NodeId node, Release release) {
  std::vector<const Part *> parts;
  forEachFlag(graph, node, release, [&](const Part &part) { parts.push_back(&part); });
  return parts;
}

std::uint64_t operatorBitsOf(const Graph &graph, NodeId node, Release release) {
  std::uint64_t bits = 0;
  forEachFlag(graph, node, release, [&](const Part &part) { bits |= part.form ? 0 : part.mask(); });
  return bits;
}

} // namespace bitwring::records
