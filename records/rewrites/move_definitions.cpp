// Moves metadata and constants between the module's blocks and its functions'.
#include "records/rewrites/blocks.h"
#include "records/rewrites/rewrite.h"

#include <unordered_map>

namespace bitwring::records {
namespace {

/// Strings go before the block's other records, and the rest before those that take no id.
void addMetadata(Graph &graph, NodeId block, const std::vector<NodeId> &added) {
  std::vector<NodeId> strings, defining, rest;
  for (const std::span<const NodeId> nodes : {graph.children(block), std::span(added)})
    for (const NodeId node : nodes)
      (graph.row(node).is(trait::String)            ? strings
       : graph.row(node).defines == Space::Metadata ? defining
                                                    : rest)
          .push_back(node);
  strings.insert(strings.end(), defining.begin(), defining.end());
  strings.insert(strings.end(), rest.begin(), rest.end());
  graph.setChildren(block, std::move(strings));
}

/// Takes some of a function block's definitions out, each with all that it reaches in that block. Gives none if that
/// would take a reference to the function's own values out of the function.
std::vector<NodeId> takeClosedPart(Graph &graph, NodeId block, Random &random, std::vector<bool> &taken) {
  const auto isLocal = [&](NodeId node) {
    return graph.enclosingBody(node) != NodeId::None && graph.kind(node) != Kind::BasicBlock;
  };
  const std::uint64_t share = random.between(1, 3);
  std::vector<NodeId> part;
  for (const NodeId node : graph.children(block)) {
    const bool mustStay =
        graph.kind(node) == Kind::DIArgList || (graph.kind(node) == Kind::MdValue && isLocal(graph.linkAt(node, 1)));
    if (!mustStay && graph.row(node).defines != Space::None && random.oneIn(share)) {
      taken[index(node)] = true;
      part.push_back(node);
    }
  }
  for (std::size_t i = 0; i < part.size(); ++i) {
    for (const Operand &operand : graph.operands(part[i])) {
      const NodeId target = operand.node();
      if (!isLocal(target) || taken[index(target)])
        continue;
      if (graph.parent(target) != block)
        return {};
      taken[index(target)] = true;
      part.push_back(target);
    }
  }
  std::vector<NodeId> kept;
  part.clear();
  for (const NodeId node : graph.children(block))
    (taken[index(node)] ? part : kept).push_back(node);
  graph.setChildren(block, std::move(kept));
  return part;
}

std::vector<NodeId> takeFromFunctions(Graph &graph, Kind blockKind, Random &random) {
  std::vector<bool> taken(graph.size());
  std::vector<NodeId> hoisted;
  for (const NodeId block : blocksOfKind(graph, blockKind))
    if (graph.enclosingBody(block) != NodeId::None)
      std::ranges::copy(takeClosedPart(graph, block, random, taken), std::back_inserter(hoisted));
  return hoisted;
}

/// A second record of it gives the same object again. An old form may instead be upgraded to a new one each time.
bool isUniqued(const Graph &graph, NodeId node) {
  const Row &row = graph.row(node);
  return row.until == NoEnd && (row.is(trait::String) || (row.is(trait::Node) && !graph.isDistinct(node)));
}

} // namespace

void hoistMetadata(Graph &graph, Random &random) {
  if (const auto hoisted = takeFromFunctions(graph, Kind::MetadataBlock, random); !hoisted.empty())
    addMetadata(graph, lastOrNewBlock(graph, graph.module(), Kind::MetadataBlock, {Kind::FunctionBlock}), hoisted);
}

void hoistConstants(Graph &graph, Random &random) {
  const auto hoisted = takeFromFunctions(graph, Kind::ConstantsBlock, random);
  if (hoisted.empty())
    return;
  const NodeId block =
      lastOrNewBlock(graph, graph.module(), Kind::ConstantsBlock, {Kind::MetadataBlock, Kind::FunctionBlock});
  for (const NodeId constant : hoisted)
    graph.append(block, constant);
}

void sinkMetadata(Graph &graph, Random &random) {
  for (const NodeId body : blocksOfKind(graph, Kind::FunctionBlock)) {
    std::vector<NodeId> users, copies;
    graph.forEach([&](NodeId node) { users.push_back(node); }, body);
    std::unordered_map<NodeId, NodeId> copyOf;
    for (const NodeId user : users) {
      for (std::size_t i = 0; i < graph.operands(user).size(); ++i) {
        const NodeId target = graph.linkAt(user, i);
        if (!isUniqued(graph, target) || graph.enclosingBody(target) != NodeId::None ||
            isFileOfImport(graph, user, target) || random.oneIn(2))
          continue;
        NodeId &copy = copyOf[target];
        if (copy == NodeId::None)
          copies.push_back(copy = graph.add(graph.row(target), graph.operands(target)));
        graph.operands(user)[i].setLink(copy);
      }
    }
    if (copies.empty())
      continue;
    const NodeId first = graph.child(body, Kind::MetadataBlock);
    addMetadata(graph,
                first != NodeId::None ? first : lastOrNewBlock(graph, body, Kind::MetadataBlock, {Kind::BasicBlock}),
                copies);
  }
}

} // namespace bitwring::records
