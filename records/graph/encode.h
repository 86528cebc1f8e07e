// Turns a graph back into records, numbering everything afresh.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

struct Encoded {
  /// Has only the abbreviations that blobs and offsets need. Meaningless when `stray` is set.
  Stream stream;
  /// A node with a link that no id can express: to a removed node, or into another function.
  NodeId stray = NodeId::None;
};

/// Ids follow the order of the nodes, and operands take their forward or backward form to match. Bodies are written in
/// the order of their functions' records. An annotation of a removed node is left out, as is the body of a removed
/// function. A type that is needed and in no block joins the end of the type table.
Encoded toStream(const Graph &graph);

/// The bytes of toStream's result, or nothing if a link is stray.
std::optional<std::string> encode(const Graph &graph);

} // namespace bitwring::records
