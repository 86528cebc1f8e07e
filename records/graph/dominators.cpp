// By the Semi-NCA algorithm, without recursion.
#include "records/graph/dominators.h"

#include <algorithm>
#include <numeric>

namespace bitwring::records {

Dominators::Dominators(const Edges &successors, const Edges &predecessors) : order(successors.size(), Unreached) {
  search(successors);
  const std::vector<std::uint32_t> semi = semidominators(predecessors);
  for (std::uint32_t i = 1; i < above.size(); ++i)
    while (above[i] > semi[i])
      above[i] = above[above[i]];
  numberTree();
}

void Dominators::search(const Edges &successors) {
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

std::vector<std::uint32_t> Dominators::semidominators(const Edges &predecessors) const {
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

void Dominators::numberTree() {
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

} // namespace bitwring::records
