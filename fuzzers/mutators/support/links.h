// What the mutators that change a link share.
#pragma once

#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {

/// Something that may stand beside `sibling` in a tuple of debug information.
NodeId chooseSibling(Mutation &m, NodeId sibling, NodeId body);
bool isMetadataLink(Mutation &m, NodeId node, std::size_t position);
/// The instruction that a bundle, a trailer or an instruction stands for.
NodeId instructionOf(const Graph &graph, NodeId node);
/// Two edges from one block bring the same value.
bool setIncoming(Mutation &m, NodeId phi, NodeId from, NodeId value);

} // namespace bitwring::mutators
