// Which flags an operator may have, by the schema's table of them.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// Floating-point numbers, or the vectors and aggregates of them that the release counts as such.
bool holdsFloats(const Graph &graph, NodeId type, Release release);

/// The parts that the release gives a meaning to in the node's operator flags. Empty for an operator with none.
std::vector<const Part *> operatorFlagsOf(const Graph &graph, NodeId node, Release release);
/// Their bits, but for those that only tell a layout.
std::uint64_t operatorBitsOf(const Graph &graph, NodeId node, Release release);

} // namespace bitwring::records
