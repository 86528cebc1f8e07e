// What the mutators that change a number share.
#pragma once

#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/bits.h"
#include "records/edits/copy.h"

namespace bitwring::mutators {

bool isSettable(Mutation &m, NodeId node, const Field &field);
std::uint64_t chooseFor(Mutation &m, NodeId node, const Field &field, std::uint64_t old);

} // namespace bitwring::mutators
