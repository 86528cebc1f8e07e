// Takes things out of a graph, and mends what referred to them so that a valid module usually stays valid.
//
// Each call costs a few passes over the graph, however much it removes. None can promise that the verifier agrees:
// the caller tries the result.
#pragma once

#include "records/edits/builder.h"

namespace bitwring::records {

/// Whether `removeNodes` takes it: any record or block but those that frame the file or follow from others, such as
/// the module block, its version, an argument, and the mark of a function's first basic block.
bool isRemovable(const Graph &graph, NodeId node);

/// Removes the nodes, and with them:
///  - an instruction's bundles, debug location and debug records; a basic block's instructions; a function's body.
///  - whatever cannot do without them, such as the values of a removed type and the aliases of a removed global.
/// A terminator becomes `unreachable`, and the function of a removed body a declaration. A use of a removed value gets
/// a null or undefined constant, a link that may be null becomes so, and an element of a list is left out.
/// Returns whether anything changed.
bool removeNodes(Graph &graph, std::span<const NodeId> nodes);

/// Makes a declaration of a function, given its record or its block.
bool dropBody(Graph &graph, NodeId function);

/// Removes the types, constants, metadata, attributes, comdats, section and collector names, metadata kinds and bundle
/// tags that nothing reaches, and the blocks that this leaves empty. Globals and instructions stay.
bool removeUnused(Graph &graph);

/// Removes the unused entries of the tables of names that every writer emits in full, and the offsets, index and hash.
/// The module stays the same.
void dropBoilerplate(Graph &graph);

/// Makes every link to `from` lead to `to`, but those of annotations.
void replaceUses(Graph &graph, NodeId from, NodeId to);

/// Gives each phi of a body one entry for each edge into its block, after edges were added or removed.
void mendPhis(Builder &builder, NodeId body);

} // namespace bitwring::records
