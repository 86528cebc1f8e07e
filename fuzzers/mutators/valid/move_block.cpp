// Moves a basic block, so that references point forward.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {
namespace {

/// Where the next basic block would begin.
std::size_t endOfBlock(const Graph &graph, const Flow &flow, NodeId block) {
  return extentOf(graph, flow.terminatorOf(block)).second;
}

} // namespace

bool moveBlock(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId block = m.pick([&](NodeId node) { return isLaterBlock(graph, node); }), body = graph.parent(block);
  if (block == None)
    return false;
  const Flow flow(graph, body);
  const NodeId other = m.random.pick(flow.blocks());
  if (flow.terminatorOf(block) == None || flow.terminatorOf(other) == None)
    return false;
  const std::size_t begin = graph.position(block), end = endOfBlock(graph, flow, block),
                    to = endOfBlock(graph, flow, other);
  if (to == begin || to == end)
    return false;

  // "The same location again" would come to mean another.
  std::vector<NodeId> nodes(graph.children(body).begin(), graph.children(body).end());
  NodeId location = None;
  for (const NodeId node : nodes)
    if (graph.kind(node) == Kind::DebugLoc)
      location = node;
    else if (graph.kind(node) == Kind::DebugLocAgain && location != None)
      m.remake(node, graph.row(location), m.givensOf(location));
  const auto at = [&](std::size_t position) { return nodes.begin() + position; };
  if (to < begin)
    std::rotate(at(to), at(begin), at(end));
  else
    std::rotate(at(begin), at(end), at(to));
  graph.setChildren(body, std::move(nodes));
  return true;
}

} // namespace bitwring::mutators
