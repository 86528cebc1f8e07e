// Points a field at other metadata, which may close a cycle or share a node.
#include "fuzzers/mutators/support/links.h"

namespace bitwring::mutators {

bool retargetMetadata(Mutation &m) {
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) { return isMetadataLink(m, user, i); });
  return node != None && m.varyLink(node, position);
}

} // namespace bitwring::mutators
