// The shape of a function's control flow: each use follows its definition, and each phi fits its block.
#include "records/lint/checker.h"

#include <algorithm>
#include <numeric>

namespace bitwring::records::rules {
namespace {

using Edges = std::vector<std::vector<std::uint32_t>>;

/// By the Semi-NCA algorithm, without recursion. Block 0 is the entry.
class Dominators {
public:
  Dominators(const Edges &successors, const Edges &predecessors) : order(successors.size(), Unreached) {
    search(successors);
    const std::vector<std::uint32_t> semi = semidominators(predecessors);
    for (std::uint32_t i = 1; i < above.size(); ++i)
      while (above[i] > semi[i])
        above[i] = above[above[i]];
    numberTree();
  }

  bool reaches(std::uint32_t block) const { return order[block] != Unreached; }
  /// `block` must be reached.
  bool dominates(std::uint32_t top, std::uint32_t block) const {
    return reaches(top) && start[order[block]] - start[order[top]] < size[order[top]];
  }

private:
  static constexpr std::uint32_t Unreached = ~0U;

  void search(const Edges &successors) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> waiting = {{0, 0}};
    while (!waiting.empty()) {
      const auto [block, parent] = waiting.back();
      waiting.pop_back();
      if (reaches(block))
        continue;
      order[block] = blocks.size();
      blocks.push_back(block);
      above.push_back(parent);
      for (const std::uint32_t next : successors[block])
        waiting.emplace_back(next, order[block]);
    }
  }

  std::vector<std::uint32_t> semidominators(const Edges &predecessors) const {
    std::vector<std::uint32_t> semi(blocks.size()), ancestor = above, path;
    std::iota(semi.begin(), semi.end(), 0);
    std::vector<std::uint32_t> best = semi;
    for (std::uint32_t i = blocks.size() - 1; i > 0; --i) {
      for (const std::uint32_t predecessor : predecessors[blocks[i]]) {
        if (!reaches(predecessor))
          continue;
        for (std::uint32_t at = order[predecessor]; at > i && ancestor[at] > i; at = ancestor[at])
          path.push_back(at);
        for (; !path.empty(); path.pop_back()) {
          best[path.back()] = std::min(best[path.back()], best[ancestor[path.back()]]);
          ancestor[path.back()] = ancestor[ancestor[path.back()]];
        }
        semi[i] = std::min(semi[i], best[order[predecessor]]);
      }
      best[i] = semi[i];
    }
    return semi;
  }

  /// Gives each subtree a run of numbers.
  void numberTree() {
    size.assign(blocks.size(), 1);
    start.assign(blocks.size(), 0);
    for (std::uint32_t i = blocks.size() - 1; i > 0; --i)
      size[above[i]] += size[i];
    std::vector<std::uint32_t> used(blocks.size(), 1);
    for (std::uint32_t i = 1; i < blocks.size(); ++i) {
      start[i] = start[above[i]] + used[above[i]];
      used[above[i]] += size[i];
    }
  }

  /// Each block's place in the search, by which the other tables go.
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> blocks, above, start, size;
};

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
