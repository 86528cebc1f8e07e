// Runs a function of one basic block from its records, on any host and for any target.
#pragma once

#include "oracle/intrinsics/lanes.h"

namespace bitwring::oracle::lanes {

/// The operands of one run of a function.
struct Operands {
  /// The same seed gives the same bits to parameters of the same shapes.
  Operands(const records::Graph &graph, records::NodeId body, std::uint64_t seed);

  std::vector<Value> values;
  /// `SlotBytes` for each parameter. A pointer leads to the start of its own.
  std::string memory;
};

struct Evaluated {
  Value result;
  /// What it used that cannot be run: mostly a target's intrinsics. Each stood for a hash of its name and operands.
  std::vector<std::string> unknown;
  /// Of those operands, and of whatever else the result and the memory do not show.
  Digest unseen;
};

/// The module verifies. The function may write to the memory of `operands`.
Evaluated evaluate(const records::Graph &graph, records::NodeId body, Operands &operands);

} // namespace bitwring::oracle::lanes
