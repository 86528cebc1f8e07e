// Tells a module's dialect from its records, and puts an old type table in an order that has no forward references.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// `blocks` lies in `file`, as a ModuleExtent has it. A modern module is told by its first few entries.
Dialect dialectOf(std::string_view file, std::string_view blocks);
/// Of a file's first module.
Dialect dialectOf(std::string_view file);

struct SortedTypes {
  /// Each comes after its parts, save those that are structs.
  std::vector<NodeId> types;
  /// A type that contains itself with no struct on the way, which no order can mend; or None.
  NodeId endless = NodeId::None;
};
SortedTypes sortTypes(const Graph &graph, NodeId table);

} // namespace bitwring::records
