// Moves or copies an instruction, a global, a constant or a metadata node.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

#include <numeric>

namespace bitwring::mutators {
namespace {

/// An instruction that may stand anywhere that its operands dominate.
bool isMobile(Mutation &m, NodeId node) {
  const Graph &graph = m.graph;
  return m.isPlace(node) && !graph.row(node).is(trait::Terminator) && m.isFree(node) &&
         graph.kind(graph.type(node)) != Kind::TypeToken &&
         std::ranges::none_of(graph.operands(node), [&](const Operand &operand) {
           return graph.kind(graph.type(operand.node())) == Kind::TypeToken;
         });
}

/// An instruction with its bundles and trailers.
std::vector<NodeId> piecesOf(const Graph &graph, NodeId instruction) {
  const auto [begin, end] = extentOf(graph, instruction);
  const std::span<const NodeId> siblings = graph.children(graph.parent(instruction));
  return {siblings.begin() + begin, siblings.begin() + end};
}

bool moveInstruction(Mutation &m, NodeId node) {
  Graph &graph = m.graph;
  const NodeId body = graph.parent(node), place = m.pickPlace(body);
  const std::vector<NodeId> pieces = piecesOf(graph, node),
                            before(graph.children(body).begin(), graph.children(body).end());
  if (place == None || place == node || graph.kind(pieces.front()) == Kind::OperandBundle)
    return false;
  for (const NodeId piece : pieces)
    graph.remove(piece);
  std::size_t position = extentOf(graph, place).first;
  for (const NodeId piece : pieces)
    graph.insert(body, position++, piece);
  if (!std::ranges::equal(before, graph.children(body)) && Flow(graph, body).definitionsDominateUses())
    return true;
  graph.setChildren(body, before);
  return false;
}

} // namespace

bool cloneRecord(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    const Row &row = graph.row(candidate);
    if (row.is(trait::Global))
      return graph.version() >= 2 && !isReserved(graph, candidate) &&
             (row.kind != Kind::Function || isDeclaration(graph, candidate));
    return row.is(trait::Node)
               ? !row.is(trait::Unit) && graph.operands(graph.linkOf(candidate, FieldId::RetainedNodes)).empty() &&
                     m.release() >= Release{3, 9}
               : isMobile(m, candidate);
  });
  if (node == None)
    return false;
  if (graph.row(node).is(trait::Instruction)) {
    std::size_t position = extentOf(graph, node).second;
    for (const NodeId piece : piecesOf(graph, node))
      graph.insert(graph.parent(node), position++, cloneNode(graph, piece));
  } else if (graph.row(node).is(trait::Global)) {
    const NodeId clone = cloneNode(graph, node);
    m.set(clone, {FieldId::Name, m.freshName(graph.kind(node))});
    m.place(clone);
  } else if (m.hoist(node)) {
    // Two nodes that differ in one field show a reader or a uniquing table that overlooks it.
    const NodeId clone = m.place(cloneNode(graph, node));
    if (!m.varyField(clone) && !graph.operands(clone).empty())
      m.varyLink(clone, m.random.below(graph.operands(clone).size()));
    m.addNamed("_keep", node);
    m.addNamed("_keep", clone);
  }
  return true;
}

bool moveRecord(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    const Row &row = graph.row(candidate);
    return row.is(trait::Constant | trait::Node) || isMobile(m, candidate);
  });
  if (node == None)
    return false;
  if (graph.row(node).is(trait::Instruction))
    return moveInstruction(m, node);
  // Among those like it, so that what it uses, or what uses it, now comes later.
  const NodeId block = graph.parent(node), other = m.random.pick(graph.children(block));
  const std::uint32_t alike = graph.row(node).traits & (trait::Constant | trait::Node);
  if (other == node || !graph.row(other).is(alike) || m.release() < Release{3, 9})
    return false;
  graph.insert(block, graph.position(other), node);
  return true;
}

} // namespace bitwring::mutators
