// Words for a graph's nodes, types and places, as messages give them. Names come from the file unescaped.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// Where something is in a file. A part that does not apply is empty.
struct Place {
  std::uint64_t bit = 0;
  /// "module/body/constants".
  std::string blocks;
  /// "@main", or "#3" for a function with no name.
  std::string function;
  /// The names of the row and of its field.
  std::string_view record, operand;

  /// "module/body in @main, load, operand 'align'". The bit is left to the caller.
  std::string text() const;
};

/// The place of a record or block, or of one of its fields.
Place placeOf(const Graph &graph, NodeId node, const Field *field = nullptr);

/// A global's name, from the string table or, by search, from an older module's symbol table. Empty if it has none.
std::string_view nameOfGlobal(const Graph &graph, NodeId global);

/// A type as LLVM's assembly spells it, cut short with "..." when it is long or deep. "?" for None.
std::string describeType(const Graph &graph, NodeId type);

/// A node in a few words, by its id in the file that was linked: "type 3 (i32)", "value 7 (load, i32)",
/// "value 0 (@main, ptr)", "metadata 12 (DIFile)", "basic block 2". "nothing" for None.
std::string describeNode(const Graph &graph, NodeId node);

} // namespace bitwring::records
