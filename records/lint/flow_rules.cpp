// The shape of a function's control flow: each use follows its definition, and each phi fits its block.
#include "records/graph/dominators.h"
#include "records/lint/checker.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

class Flow {
public:
  Flow(Checker &checker, NodeId block) : check(checker), graph(checker.graph), body(block) {}

  void run() {
    if (!gatherEdges())
      return;
    const Dominators dominators(successors, predecessors);
    std::uint32_t block = 0;
    bool amongPhis = true;
    for (const NodeId node : graph.children(body)) {
      if (graph.kind(node) == Kind::BasicBlock) {
        block = graph.number(node);
        amongPhis = true;
      } else if (graph.kind(node) == Kind::Phi) {
        if (!amongPhis)
          check.invalid("control-flow", {node}, "comes after an instruction that is not a phi");
        phi(node, block, dominators);
      } else if (graph.row(node).is(trait::Instruction)) {
        amongPhis = false;
        for (const Operand &operand : graph.operands(node))
          use({node, &operand}, block, operand.forward(), dominators);
      }
    }
  }

private:
  /// False if the linker found the blocks or the branches unsound.
  bool gatherEdges() {
    for (const NodeId node : graph.children(body))
      if (graph.kind(node) == Kind::BasicBlock)
        marks.push_back(node);
    successors.resize(marks.size());
    predecessors.resize(marks.size());
    std::uint32_t block = 0;
    for (const NodeId node : graph.children(body)) {
      if (!graph.row(node).is(trait::Terminator))
        continue;
      for (const Operand &operand : graph.operands(node)) {
        if (graph.field(node, operand).space != Space::Block)
          continue;
        if (!operand.isLink() || block >= marks.size())
          return false;
        const std::uint32_t target = graph.number(operand.node());
        if (target == 0)
          check.invalid("control-flow", {node, &operand}, "branches to the entry block");
        successors[block].push_back(target);
        predecessors[target].push_back(block);
      }
      ++block;
    }
    return block != 0 && block == marks.size();
  }

  std::uint32_t blockOfInstruction(NodeId instruction) const {
    return std::ranges::upper_bound(marks, graph.bit(instruction), {}, [&](NodeId mark) { return graph.bit(mark); }) -
           marks.begin() - 1;
  }

  void use(At at, std::uint32_t block, bool beforeDefinition, const Dominators &dominators) {
    if (!graph.row(at.target()).is(trait::Instruction) || !dominators.reaches(block))
      return;
    const std::uint32_t home = blockOfInstruction(at.target());
    if (home == block ? beforeDefinition : !dominators.dominates(home, block))
      check.invalid("dominance", at, "{} is not defined on every path to this use", {at.target()});
  }

  void phi(NodeId node, std::uint32_t block, const Dominators &dominators) {
    std::vector<std::uint32_t> sources;
    const std::span<const Operand> pairs = check.from(node, FieldId::Values);
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
      if (!pairs[i + 1].isLink())
        return;
      sources.push_back(graph.number(pairs[i + 1].node()));
      use({node, &pairs[i]}, sources.back(), false, dominators);
    }
    std::ranges::sort(sources);
    if (sources != predecessors[block])
      check.invalid("control-flow", {node}, "its {} incoming blocks are not the {} that branch to basic block {}",
                    {sources.size(), predecessors[block].size(), std::uint64_t{block}});
  }

  Checker &check;
  const Graph &graph;
  NodeId body;
  std::vector<NodeId> marks;
  Edges successors, predecessors;
};

} // namespace

void checkFlow(Checker &check, NodeId body) { Flow(check, body).run(); }

} // namespace bitwring::records::rules
