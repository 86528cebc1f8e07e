// Chooses the labels that `dump` gives to what one module defines: its name where it has a usable one, else its id.
#pragma once

#include "records/graph/graph.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace bitwring::records::text {

class Labeller {
public:
  explicit Labeller(const Graph &subject);

  /// No two are alike within a function and its module. The node may be None.
  std::string label(NodeId node, Space space, std::uint64_t id);
  /// Frees the labels of a function's own values and basic blocks.
  void leaveBody() { takenInBody.clear(); }
  /// Whether an attachment refers to the instruction.
  bool isAttachedTo(NodeId instruction) const { return attached.contains(instruction); }

private:
  std::string nameOf(NodeId node, std::uint64_t id) const;
  std::string nameOfType(NodeId type, std::uint64_t id) const;

  const Graph &graph;
  std::unordered_map<NodeId, std::string_view> symbols;
  std::unordered_map<NodeId, std::string> typeNames;
  std::unordered_set<NodeId> attached;
  std::set<std::pair<Space, std::string>> taken, takenInBody;
};

} // namespace bitwring::records::text
