// Finds dominators by the iterative algorithm of Cooper, Harvey and Kennedy.
#include "records/edits/flow.h"

#include <algorithm>
#include <utility>

namespace bitwring::records {

Flow::Flow(const Graph &subject, NodeId function) : graph(subject), body(function) {
  for (const NodeId node : graph.children(body)) {
    if (graph.kind(node) == Kind::BasicBlock) {
      marks.push_back(node);
      byMark[node];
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

std::vector<NodeId> Flow::postorder() {
  std::vector<NodeId> finished;
  std::vector<std::pair<NodeId, std::size_t>> path{{marks.front(), 0}};
  byMark[marks.front()].order = 0;
  while (!path.empty()) {
    const auto [block, next] = path.back();
    const NodeId terminator = terminatorOf(block);
    if (next == graph.operands(terminator).size()) {
      byMark[block].order = finished.size();
      finished.push_back(block);
      path.pop_back();
      continue;
    }
    ++path.back().second;
    const Operand &operand = graph.operands(terminator)[next];
    if (graph.field(terminator, operand).space == Space::Block && operand.isLink() && !isReachable(operand.node())) {
      byMark[operand.node()].order = 0;
      path.emplace_back(operand.node(), 0);
    }
  }
  return finished;
}

void Flow::findDominators() {
  std::vector<NodeId> order = postorder();
  order.pop_back();
  std::ranges::reverse(order);
  const auto common = [&](NodeId a, NodeId b) {
    while (a != b) {
      NodeId &deeper = info(a).order < info(b).order ? a : b;
      deeper = info(deeper).dominator;
    }
    return a;
  };
  byMark[marks.front()].dominator = marks.front();
  // Taken from the deepest up, the paths from a block's predecessors to the entry are each climbed only once.
  for (auto &[mark, block] : byMark)
    std::ranges::sort(block.predecessors, {}, [&](NodeId from) { return std::pair(info(from).order, from); });
  for (bool changed = true; std::exchange(changed, false);) {
    for (const NodeId block : order) {
      NodeId dominator = NodeId::None;
      for (const NodeId from : predecessorsOf(block))
        if (info(from).dominator != NodeId::None)
          dominator = dominator == NodeId::None ? from : common(dominator, from);
      changed |= std::exchange(byMark[block].dominator, dominator) != dominator;
    }
  }
  numberTree(order);
}

/// `order` has all but the entry, each after its dominator.
void Flow::numberTree(std::span<const NodeId> order) {
  for (auto mark = order.rbegin(); mark != order.rend(); ++mark) {
    Block &block = byMark[*mark], &above = byMark[block.dominator];
    block.first = above.size;
    above.size += block.size;
  }
  for (const NodeId mark : order)
    byMark[mark].first += info(info(mark).dominator).first;
}

bool Flow::dominates(NodeId above, NodeId below) const {
  if (!isReachable(below) || !isReachable(above))
    return !isReachable(below);
  return info(below).first - info(above).first < info(above).size;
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
