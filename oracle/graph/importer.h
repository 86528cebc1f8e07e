// The shapes of metadata on which ThinLTO's importer is known to fail. Checks keep them from hiding other faults.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::oracle {

/// Without an index, the importer reads all of a block once it meets a node, but it does not know these kinds for
/// nodes.
inline bool isUnlistedByImporter(records::Kind kind) {
  return kind == records::Kind::DISubrangeType || kind == records::Kind::DIFixedPointType;
}

/// The module's block has such a node and no other, so the importer reads none of it.
bool hasOnlyUnlistedNodes(const records::Graph &graph);

/// Some rewrite could leave such a node alone in a block.
bool hasUnlistedNode(const records::Graph &graph);

/// With assertions on, the importer dies if a value that a distinct node is waiting for has meanwhile been loaded for
/// another node. Whether it has depends on the ids. Any two values of one type count as one, as they may be once
/// written.
bool mayLoadValueTwice(const records::Graph &graph);

/// A template parameter's flag is read as a reference to the first metadata, which is harmless if that is one of the
/// module's strings. The writer puts a string there for certain if a named node holds one.
bool mayMisreadDefaulted(const records::Graph &graph);

} // namespace bitwring::oracle
