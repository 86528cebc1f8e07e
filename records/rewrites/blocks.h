// Finding and making the blocks that rewrites work on.
#pragma once

#include "records/graph/graph.h"

#include <algorithm>

namespace bitwring::records {

inline std::vector<NodeId> copyOfChildren(const Graph &graph, NodeId block) {
  return {graph.children(block).begin(), graph.children(block).end()};
}

/// The module's blocks of a kind, and those of its functions.
inline std::vector<NodeId> blocksOfKind(const Graph &graph, Kind kind) {
  std::vector<NodeId> found;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) == kind)
      found.push_back(node);
  });
  return found;
}

/// The position of the first child with one of the kinds, or the number of children.
inline std::size_t firstOf(const Graph &graph, NodeId block, std::initializer_list<Kind> kinds) {
  const auto children = graph.children(block);
  return std::ranges::find_first_of(children, kinds, {}, [&](NodeId node) { return graph.kind(node); }) -
         children.begin();
}

/// Where readers ask for a record's blob, they do not take it for more operands.
inline bool takesBlobAsOperands(BlockId block) {
  return block != BlockId::Metadata && block != BlockId::StringTable && block != BlockId::SymbolTable;
}

/// Some type of a metadata block may be referred to by its identifier, which a reader resolves as the block ends.
bool hasOldTypeRefs(const Graph &graph, NodeId block);

/// The last block of a kind in `parent`, which is made before the first child of a `later` kind if there is none.
inline NodeId lastOrNewBlock(Graph &graph, NodeId parent, Kind kind, std::initializer_list<Kind> later) {
  NodeId last = NodeId::None;
  for (const NodeId child : graph.children(parent))
    last = graph.kind(child) == kind ? child : last;
  if (last == NodeId::None) {
    last = graph.add(kind, {});
    graph.insert(parent, firstOf(graph, parent, later), last);
  }
  return last;
}

/// No rewrite puts such a file after its import: that is the known fault imported-entity-forward-file.
inline bool isFileOfImport(const Graph &graph, NodeId user, NodeId operand) {
  return graph.kind(user) == Kind::DIImportedEntity && graph.kind(operand) == Kind::DIFile;
}

} // namespace bitwring::records
