// How signatures and messages speak of records and of text from an input.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::oracle {

/// A node's kind as signatures spell it: "load", "DIFile", "constant-gep", "type-vector".
std::string labelOf(const records::Graph &graph, records::NodeId node);

/// "in @main, value 7 (load, i32) at bit 1234".
std::string locate(const records::Graph &graph, records::NodeId node);

/// Bytes in quotes, escaped as in LLVM assembly and cut short.
std::string inQuotes(std::string_view text);

} // namespace bitwring::oracle
