// What the mutators that add metadata share.
#pragma once

#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {

/// The record that holds what is attached to an instruction, a function's block or a global, made if need be.
NodeId attachmentsOf(Mutation &m, NodeId subject);
/// Makes a node reachable from an instruction or a function in `body`, or from anything if that is None.
void attach(Mutation &m, NodeId node, NodeId body);
/// Attaches a node under a kind that means something to LLVM. False if an instruction or a function has one already.
bool attachAs(Mutation &m, NodeId subject, std::string_view kind, NodeId node);
NodeId numberOf(Mutation &m, unsigned bits, std::uint64_t value);
NodeId tupleOf(Mutation &m, const std::vector<NodeId> &elements);
void vary(Mutation &m, NodeId node);

} // namespace bitwring::mutators
