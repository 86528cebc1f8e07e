// Copies in a global or a metadata node with all that it needs.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

#include <numeric>

namespace bitwring::mutators {

bool graftSubgraph(Mutation &m) {
  constexpr std::size_t MaxNodes = 600;
  if (m.donor == nullptr)
    return false;
  std::vector<NodeId> globals, nodes;
  m.donor->forEach([&](NodeId node) {
    if (m.donor->row(node).is(trait::Node))
      nodes.push_back(node);
    else if (m.donor->row(node).is(trait::Global) && !isReserved(*m.donor, node))
      globals.insert(globals.end(), isDeclaration(*m.donor, node) ? 1 : 3, node);
  });
  std::vector<NodeId> aimed;
  if (m.aim)
    m.donor->forEach([&](NodeId node) {
      const NodeId root =
          m.donor->row(node).is(trait::Node | trait::Global) ? node : m.donor->linkAt(m.donor->enclosingBody(node), 0);
      if (m.aim->isAt(m.donor->row(node)) && root != None)
        aimed.push_back(root);
    });
  const NodeId root = m.random.pick(!aimed.empty()                                             ? aimed
                                    : globals.empty() || (!nodes.empty() && m.random.oneIn(3)) ? nodes
                                                                                               : globals);
  const NodeId copy = root == None ? None : graft(m, *m.donor, root, MaxNodes);
  if (m.graph.row(copy).is(trait::Node))
    m.addNamed("_keep", copy);
  return copy != None;
}

} // namespace bitwring::mutators
