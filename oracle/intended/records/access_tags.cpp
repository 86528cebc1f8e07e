// The rules for TBAA tags, with enough of their shape to tell a sound one.
#include "oracle/intended/records/rules.h"

namespace bitwring::oracle::intended {
namespace {

/// Longer chains are in doubt, which also ends a cycle.
constexpr unsigned Deepest = 64;

bool isRoot(const Graph &graph, NodeId type) {
  return graph.row(type).is(trait::Tuple) && elementsOf(graph, type).size() < 2;
}

/// A name, a parent and perhaps the offset zero, all the way to a root.
bool isScalarType(const Graph &graph, NodeId type) {
  for (unsigned depth = 0; depth < Deepest; ++depth) {
    const std::vector<NodeId> parts = elementsOf(graph, type);
    if (parts.size() < 2 || parts.size() > 3 || !graph.row(parts[0]).is(trait::String) ||
        (parts.size() == 3 && integerValue(graph, parts[2]) != 0))
      return false;
    if (isRoot(graph, type = parts[1]))
      return true;
  }
  return false;
}

/// Nothing unless it is a 64-bit integer that is not negative.
std::optional<std::int64_t> offsetOf(const Graph &graph, NodeId constant) {
  const std::optional<std::int64_t> value = integerValue(graph, constant);
  return value >= 0 && graph.numberOf(graph.type(constant), records::FieldId::Width) == 64 ? value : std::nullopt;
}

} // namespace

bool isPlainAccessTag(const Graph &graph, NodeId tag) {
  const std::vector<NodeId> parts = elementsOf(graph, tag);
  if (parts.size() < 3 || parts.size() > 4 || !isScalarType(graph, parts[1]) || !offsetOf(graph, parts[2]) ||
      (parts.size() == 4 && !isAnyOf(offsetOf(graph, parts[3]), {0, 1})))
    return false;
  // From the base type, the offset leads through members to the type that is accessed, and on to the root.
  std::int64_t offset = *offsetOf(graph, parts[2]);
  bool metAccessType = false;
  NodeId type = parts[0];
  for (unsigned depth = 0; depth < Deepest && !isRoot(graph, type); ++depth) {
    const std::vector<NodeId> members = elementsOf(graph, type);
    const bool isScalar = isScalarType(graph, type);
    metAccessType |= type == parts[1];
    if (isScalar ? offset != 0 : members.size() % 2 == 0 || !graph.row(members[0]).is(trait::String))
      return false;
    type = isScalar ? members[1] : NodeId::None;
    std::int64_t start = 0, previous = 0;
    for (std::size_t i = 1; i + 1 < members.size(); i += 2) {
      const std::optional<std::int64_t> at = offsetOf(graph, members[i + 1]);
      if (at < previous || !graph.row(members[i]).is(trait::Tuple))
        return false;
      if ((previous = *at) <= offset)
        std::tie(type, start) = std::pair(members[i], *at);
    }
    offset -= start;
  }
  return metAccessType && isRoot(graph, type);
}

bool isBesideMalformedTag(const BothFiles &files, const Change &change) {
  return change.name == "tbaa" && change.after == 0 && files.mayHaveMalformedTag &&
         files.in.row(change.record.in).is(trait::Instruction);
}

} // namespace bitwring::oracle::intended
