// Mutators that take whole records as they are: they clone, move, remove, graft, name and reorder the uses of them.
#include "fuzzers/mutators/mutation.h"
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

/// What the verifier lets go: not a part of something that it looks into, nor of exception handling.
bool isDispensable(Mutation &m, NodeId node) {
  const Graph &graph = m.graph;
  const Row &row = graph.row(node);
  if (!isRemovable(graph, node) || m.guardOf(node) == Guard::Pinned || isPad(row.kind))
    return false;
  if (row.is(trait::Terminator) || row.kind == Kind::BasicBlock)
    return std::ranges::none_of(graph.children(graph.parent(node)), [&](NodeId other) {
      return isPad(graph.kind(other)) || graph.kind(other) == Kind::AttachmentsBlock ||
             graph.kind(other) == Kind::CallBr;
    });
  if (row.is(trait::Instruction))
    return graph.kind(graph.type(node)) != Kind::TypeToken;
  if (row.is(trait::Node))
    return row.kind != Kind::DISubrange &&
           !row.is(trait::LocalScope | trait::Unit | trait::File | trait::Location | trait::AssignId |
                   trait::DebugType | trait::Expression | trait::LocalVariable);
  if (row.kind == Kind::AttributeList)
    return !hasAttribute(
        graph, node,
        {"elementtype", "swifterror", "inalloca", "preallocated", "immarg", "byval", "sret", "speculatable", "inreg"});
  return row.is(trait::Global | trait::Annotation) ||
         (row.is(trait::Trailer) && row.kind != Kind::DebugLoc && row.kind != Kind::DebugLocAgain) ||
         isAnyOf(row.kind, {Kind::FunctionBlock, Kind::OperandBundle, Kind::MdNamed, Kind::Comdat, Kind::SectionName,
                            Kind::ModuleAsm});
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
               ? !row.is(trait::Unit) && graph.operands(graph.linkOf(candidate, "retainedNodes")).empty() &&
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
    m.set(clone, {"name", m.freshName(graph.kind(node))});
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

bool removeRecord(Mutation &m) {
  const NodeId node = m.pick([&](NodeId candidate) { return isDispensable(m, candidate); });
  const bool isDefinition = m.graph.kind(node) == Kind::FunctionBlock;
  return (!isDefinition || m.isFree(m.graph.linkAt(node, 0))) && removeNodes(m.graph, {&node, 1});
}

bool graftSubgraph(Mutation &m) {
  constexpr std::size_t MaxNodes = 600;
  if (m.donor == nullptr)
    return false;
  std::vector<NodeId> globals, nodes;
  m.donor->forEach([&](NodeId node) {
    if (m.donor->row(node).is(trait::Node))
      nodes.push_back(node);
    else if (m.donor->row(node).is(trait::Global) && !isReserved(*m.donor, node))
      globals.insert(globals.end(), isDeclaration(*m.donor, node) ? 1 : 3, node);
  });
  const NodeId root = m.random.pick(globals.empty() || (!nodes.empty() && m.random.oneIn(3)) ? nodes : globals);
  const NodeId copy = root == None ? None : graft(m, *m.donor, root, MaxNodes);
  if (m.graph.row(copy).is(trait::Node))
    m.addNamed("_keep", copy);
  return copy != None;
}

bool nameValue(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.kind(candidate) == Kind::BasicBlock || (isLocal(graph, candidate) && graph.isValue(candidate));
  });
  if (node == None)
    return false;
  const NodeId body = graph.parent(node);
  for (const NodeId name : graph.children(graph.child(body, Kind::ValueSymbolsBlock)))
    if (graph.linkAt(name, 0) == node)
      return false;
  const Kind kind = graph.kind(node) == Kind::BasicBlock ? Kind::BasicBlockName : Kind::ValueName;
  m.place(m.make(kind, {{"value", node}, {"block", node}, {"name", m.freshName(kind, body)}}), body);
  return true;
}

bool orderUses(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node =
      m.pick([&](NodeId candidate) { return isLaterBlock(graph, candidate) || isLocal(graph, candidate); });
  const NodeId body = graph.parent(node);
  std::size_t uses = 0;
  for (const NodeId user : graph.children(body))
    if (!graph.row(user).is(trait::Trailer) && !(graph.kind(user) == Kind::Phi && graph.kind(node) == Kind::BasicBlock))
      uses += std::ranges::count(graph.operands(user), node, &Operand::node);
  if (uses < 2 || !m.writes(rowOf(Kind::UseList)))
    return false;
  std::vector<std::uint64_t> order(uses);
  std::iota(order.begin(), order.end(), 0);
  m.random.shuffle(order);
  Givens givens{{"value", node}, {"block", node}};
  for (const std::uint64_t place : order)
    givens.emplace_back("order", place);
  m.place(m.make(graph.kind(node) == Kind::BasicBlock ? Kind::BasicBlockUseList : Kind::UseList, givens), body);
  return true;
}

} // namespace bitwring::mutators
