// Adds a use-list order.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

#include <numeric>

namespace bitwring::mutators {

bool orderUses(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node =
      m.pick([&](NodeId candidate) { return isLaterBlock(graph, candidate) || isLocal(graph, candidate); });
  const NodeId body = graph.parent(node);
  std::size_t uses = 0;
  for (const NodeId user : graph.children(body))
    if (!graph.row(user).is(trait::Trailer) && !(graph.kind(user) == Kind::Phi && graph.kind(node) == Kind::BasicBlock))
      uses += std::ranges::count(graph.operands(user), node, &Operand::node);
  if (uses < 2 || !m.writes(rowOf(Kind::UseList)))
    return false;
  std::vector<std::uint64_t> order(uses);
  std::iota(order.begin(), order.end(), 0);
  m.random.shuffle(order);
  Givens givens{{FieldId::Value, node}, {FieldId::Block, node}};
  for (const std::uint64_t place : order)
    givens.emplace_back(FieldId::Order, place);
  m.place(m.make(graph.kind(node) == Kind::BasicBlock ? Kind::BasicBlockUseList : Kind::UseList, givens), body);
  return true;
}

} // namespace bitwring::mutators
