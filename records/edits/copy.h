// Copies parts of a module: within one graph, or from another.
#pragma once

#include "records/edits/builder.h"

namespace bitwring::records {

/// A record with the same operands, in no block yet.
NodeId cloneNode(Graph &graph, NodeId node);

/// Copies a global or a metadata node of `donor`, which must be another graph, with all that it needs: types,
/// constants, attributes, metadata, and other globals with their bodies. Names that are taken get a suffix.
/// Returns None and changes nothing if that is more than `maxNodes`, or if the two modules cannot mix, as when only one
/// has typed pointers or the donor has a record that is newer than the module.
NodeId graft(Builder &builder, const Graph &donor, NodeId root, std::size_t maxNodes);

/// Whether a node of this kind already has the name, in the namespace that such nodes share: all globals, all struct
/// types, or the values and blocks of the function `body`.
bool isNameTaken(const Graph &graph, Kind kind, std::string_view name, NodeId body = NodeId::None);

} // namespace bitwring::records
