// Gathers a body's edges, and holds its operands to their dominators.
#include "records/edits/flow.h"

#include <algorithm>
#include <utility>

namespace bitwring::records {

Flow::Flow(const Graph &subject, NodeId function) : graph(subject), body(function) {
  for (const NodeId node : graph.children(body)) {
    if (graph.kind(node) == Kind::BasicBlock) {
      byMark[node].number = marks.size();
      marks.push_back(node);
    } else if (graph.row(node).is(trait::Terminator) && !marks.empty()) {
      byMark[marks.back()].terminator = node;
      for (const Operand &operand : graph.operands(node))
        if (graph.field(node, operand).space == Space::Block && operand.isLink())
          byMark[operand.node()].predecessors.push_back(marks.back());
    }
  }
  if (!marks.empty())
    findDominators();
}

const Flow::Block &Flow::info(NodeId block) const {
  static const Block missing;
  const auto found = byMark.find(block);
  return found == byMark.end() ? missing : found->second;
}

void Flow::findDominators() {
  Edges successors(marks.size()), predecessors(marks.size());
  for (std::uint32_t block = 0; block < marks.size(); ++block)
    for (const NodeId from : predecessorsOf(marks[block])) {
      predecessors[block].push_back(info(from).number);
      successors[info(from).number].push_back(block);
    }
  dominators.emplace(successors, predecessors);
}

bool Flow::dominates(NodeId above, NodeId below) const {
  if (!isReachable(below) || !isReachable(above))
    return !isReachable(below);
  return dominators->dominates(info(above).number, info(below).number);
}

NodeId Flow::blockOf(NodeId node) const {
  NodeId block = NodeId::None;
  for (const NodeId other : graph.children(body)) {
    if (graph.kind(other) == Kind::BasicBlock)
      block = other;
    if (other == node)
      break;
  }
  return block;
}

std::vector<NodeId> Flow::available(NodeId user) const {
  const NodeId home = blockOf(user);
  const bool reachable = isReachable(home);
  std::vector<NodeId> values;
  bool usable = true;
  for (const NodeId node : graph.children(body)) {
    if (graph.kind(node) == Kind::BasicBlock)
      usable = dominates(node, home);
    else if (node == user && reachable)
      usable = false;
    else if (usable && graph.isValue(node) && !graph.row(node).is(trait::Terminator))
      values.push_back(node);
  }
  return values;
}

bool Flow::definitionsDominateUses() const {
  std::unordered_map<NodeId, std::pair<NodeId, std::size_t>> places;
  const std::span<const NodeId> nodes = graph.children(body);
  NodeId block = NodeId::None;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (graph.kind(nodes[i]) == Kind::BasicBlock)
      block = nodes[i];
    else if (graph.row(nodes[i]).is(trait::Instruction) || graph.kind(nodes[i]) == Kind::OperandBundle)
      places[nodes[i]] = {block, i};
  }
  for (const auto &[user, place] : places) {
    const bool isPhi = graph.kind(user) == Kind::Phi;
    for (std::size_t i = 0; i < graph.operands(user).size(); ++i) {
      const auto found = places.find(graph.linkAt(user, i));
      if (found == places.end())
        continue;
      const NodeId at = isPhi ? graph.linkAt(user, i + 1) : place.first;
      const auto [home, position] = found->second;
      if (graph.kind(found->first) == Kind::Invoke && isReachable(at)) {
        // Its result exists only beyond the edge to its first successor.
        const NodeId normal = graph.linkOf(found->first, FieldId::Normal);
        const bool onEdge = isPhi && at == home && place.first == normal;
        if (!onEdge && !(predecessorsOf(normal).size() == 1 && dominates(normal, at)))
          return false;
      } else if (at == home ? !isPhi && position >= place.second && isReachable(at) : !dominates(home, at)) {
        return false;
      }
    }
  }
  return true;
}

} // namespace bitwring::records
