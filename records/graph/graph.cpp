// The storage behind a graph, and the changes to its tree.
#include "records/graph/graph.h"

#include "records/pool.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace bitwring::records {

Graph::Graph() : table(rows().data()), nodes(1) { add(rowOf(Kind::File)); }

const Operand *Graph::find(NodeId node, FieldId id) const {
  const auto wanted = row(node).fieldIndex(id);
  if (!wanted)
    return nullptr;
  const auto all = operands(node);
  const auto found = std::ranges::find(all, *wanted, &Operand::field);
  return found == all.end() ? nullptr : &*found;
}

Operand *Graph::find(NodeId node, FieldId id) {
  const Operand *found = std::as_const(*this).find(node, id);
  return found ? &pool[found - pool.data()] : nullptr;
}

std::uint64_t Graph::numberOf(NodeId node, FieldId id, std::uint64_t otherwise) const {
  const Operand *operand = find(node, id);
  return operand && operand->is() == Operand::Is::Number ? operand->number() : otherwise;
}

NodeId Graph::linkOf(NodeId node, FieldId id) const {
  const Operand *operand = find(node, id);
  return operand ? operand->node() : NodeId::None;
}

std::string_view Graph::textOf(NodeId node, FieldId id) const {
  const Operand *operand = find(node, id);
  return operand ? text(*operand) : std::string_view();
}

std::span<const Operand> Graph::operandsOf(NodeId node, FieldId id) const {
  const Operand *first = find(node, id);
  if (!first)
    return {};
  const Operand *end = operands(node).data() + operands(node).size();
  return {first, std::find_if(first, end, [&](const Operand &operand) { return operand.field() != first->field(); })};
}

NodeId Graph::child(NodeId block, Kind childKind) const {
  if (!mayHave(childKind))
    return NodeId::None;
  for (const NodeId node : children(block))
    if (kind(node) == childKind)
      return node;
  return NodeId::None;
}

NodeId Graph::enclosingBody(NodeId node) const {
  while (node != NodeId::None && kind(node) != Kind::FunctionBlock)
    node = parent(node);
  return node;
}

bool Graph::isDistinct(NodeId node) const {
  const Row &nodeRow = row(node);
  return nodeRow.kind == Kind::MdDistinctTuple ||
         (nodeRow.is(trait::Node) && nodeRow.fields[0].role == Role::Flags && (numberAt(node, 0) & 1) != 0);
}

NodeId Graph::add(const Row &newRow, std::span<const Operand> newOperands, NodeId newType) {
  const auto node = static_cast<NodeId>(nodes.size());
  nodes.push_back({.first = static_cast<std::uint32_t>(pool.size()), .type = newType});
  setRow(node, newRow);
  if (!newOperands.empty())
    setOperands(node, newOperands);
  if (isBlock(newRow.kind)) {
    nodes.back().number = blocks.size();
    // Most blocks of a small module then grow no more.
    blocks.emplace_back().reserve(16);
  }
  return node;
}

Operand Graph::addText(std::uint8_t field, std::string_view bytes) {
  const std::size_t offset = characters.size();
  characters += bytes;
  return textAt(field, offset, bytes.size());
}

void Graph::setOperands(NodeId node, std::span<const Operand> newOperands) {
  nodes[index(node)].first = pool.size();
  nodes[index(node)].count = newOperands.size();
  appendMaybeOwn(pool, newOperands);
}

void Graph::insert(NodeId block, std::size_t position, NodeId node) {
  assert(isBlock(kind(block)));
  remove(node);
  std::vector<NodeId> &siblings = blocks[at(block).number];
  siblings.insert(siblings.begin() + std::min(position, siblings.size()), node);
  nodes[index(node)].parent = block;
}

void Graph::append(NodeId block, NodeId node) { insert(block, children(block).size(), node); }

void Graph::remove(NodeId node) {
  if (parent(node) == NodeId::None)
    return;
  std::erase(blocks[at(parent(node)).number], node);
  nodes[index(node)].parent = NodeId::None;
}

void Graph::removeIf(const std::function<bool(NodeId)> &doomed) {
  // Every answer is in before the tree changes, as the predicate may look at it.
  std::vector<NodeId> gone;
  forEach([&](NodeId node) {
    if (doomed(node))
      gone.push_back(node);
  });
  if (gone.empty())
    return;
  for (const NodeId node : gone)
    nodes[index(node)].parent = NodeId::None;
  for (std::vector<NodeId> &siblings : blocks)
    std::erase_if(siblings, [&](NodeId node) { return parent(node) == NodeId::None; });
}

void Graph::setChildren(NodeId block, std::vector<NodeId> newChildren) {
  for (const NodeId node : children(block))
    nodes[index(node)].parent = NodeId::None;
  for (const NodeId node : newChildren) {
    assert(parent(node) == NodeId::None);
    nodes[index(node)].parent = block;
  }
  blocks[at(block).number] = std::move(newChildren);
}

std::size_t Graph::position(NodeId node) const {
  const auto siblings = children(parent(node));
  return std::ranges::find(siblings, node) - siblings.begin();
}

} // namespace bitwring::records
