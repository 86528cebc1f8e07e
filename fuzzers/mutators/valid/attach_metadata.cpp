// Attaches a node that the module has to something else.
#include "fuzzers/mutators/support/attachments.h"

namespace bitwring::mutators {

bool attachMetadata(Mutation &m) {
  const NodeId node = m.pick([&](NodeId candidate) { return m.graph.row(candidate).is(trait::Node); });
  if (node == None || m.release() < Release{3, 9} || !m.hoist(node))
    return false;
  attach(m, node, None);
  return true;
}

} // namespace bitwring::mutators
