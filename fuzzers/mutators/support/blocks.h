// What the mutators of control flow share.
#pragma once

#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {

NodeId pickBody(Mutation &m);
/// Adds a basic block of these instructions after any of the function's.
NodeId insertBlock(Mutation &m, NodeId body, NodeId mark, std::initializer_list<NodeId> instructions);
/// Whether a function can have another landing pad, or a first funclet. Gives it a personality if it lacks one.
bool admitsPad(Mutation &m, NodeId body);

} // namespace bitwring::mutators
