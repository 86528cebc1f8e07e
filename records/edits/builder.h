// Adds records to a graph where they belong: types, constants, metadata and the blocks that hold them.
#pragma once

#include "records/graph/types.h"

namespace bitwring::records {

class Builder {
public:
  explicit Builder(Graph &subject) : graph(subject) {}

  Graph &graph;

  /// Built on first use.
  TypeIndex &types();
  /// The release whose writer the module names, or else the oldest that writes all its rows.
  Release release();

  /// The module's or a body's block of this kind, which is added in its proper place if there is none.
  NodeId block(NodeId parent, Kind kind);
  /// Puts a type, constant, global, metadata node or entry of a table at the end of those like it in the module.
  NodeId place(NodeId node);

  /// A constant of the type, as plain as it can be: null, or else undefined. None for a type that has no constants.
  NodeId constant(NodeId type);
  NodeId integer(NodeId type, std::int64_t value);

private:
  std::optional<TypeIndex> typeIndex;
  std::optional<Release> knownRelease;
};

} // namespace bitwring::records
