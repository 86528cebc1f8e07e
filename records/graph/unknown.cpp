// Looks through a graph for blocks, records, operands, enumerators and flags that no row describes.
#include "records/graph/unknown.h"

#include "records/graph/operators.h"

#include <bit>

namespace bitwring::records {

Unknown findUnknown(const Linked &linked, Release writer, const IsMeant &isMeant) {
  const Graph &graph = linked.graph;
  Unknown unknown;
  std::set<std::string> names;
  const auto add = [&](NodeId node, std::string_view holder, const std::string &what) {
    names.insert(std::string(holder) + ": " + what);
    unknown.nodes.insert(node);
  };
  // A record that follows from the rest has no node.
  for (const Problem &problem : linked.problems)
    if (problem.rule == "extra-operands" && problem.row) {
      add(problem.node, problem.row->name, "more operands");
      unknown.mayHoldIds = true;
    }

  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node), &block = graph.row(graph.parent(node));
    if (block.kind == Kind::UnknownBlock)
      return;
    if (row.kind == Kind::UnknownBlock || codeOf(row.kind) == codeOf(Kind::UnknownRecord)) {
      add(node, block.name,
          (row.kind == Kind::UnknownBlock ? "block " : "record ") + std::to_string(graph.numberAt(node, 0)));
      unknown.mayHoldIds = true;
      unknown.mayShiftIds |=
          row.kind == Kind::UnknownRecord && (block.kind == Kind::FunctionBlock || block.kind == Kind::MetadataBlock);
      return;
    }
    // What a later release was the first to write means something else from this one.
    if (writer < row.since && !isBlock(row.kind) && codeOf(row.kind) < codeOf(Kind::Argument)) {
      add(node, block.name, "record " + std::to_string(codeOf(row.kind)));
      unknown.mayHoldIds = true;
      return;
    }
    for (const Operand &operand : graph.operands(node)) {
      const Field &field = graph.field(node, operand);
      const std::uint64_t value = operand.number();
      if (writer < field.since) {
        add(node, row.name, "more operands");
        unknown.mayHoldIds = true;
      }
      if (field.role == Role::Enum && field.nameOf(value).empty() && isMeant(row, field, value))
        add(node, row.name, std::string(field.name) + " " + std::to_string(value));
      if (value == 0 || (field.role != Role::Flags && !field.holdsOperatorFlags))
        continue;
      for (std::uint64_t bits = value & ~(field.role == Role::Flags ? field.max : operatorBitsOf(graph, node, writer));
           bits != 0; bits &= bits - 1)
        if (isMeant(row, field, bits & -bits))
          add(node, row.name, std::string(field.name) + ", bit " + std::to_string(std::countr_zero(bits)));
    }
  });
  unknown.names.assign(names.begin(), names.end());
  return unknown;
}

} // namespace bitwring::records
