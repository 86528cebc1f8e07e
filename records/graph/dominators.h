// Which basic blocks lie on every path to which others.
#pragma once

#include <cstdint>
#include <vector>

namespace bitwring::records {

/// For each block, the numbers of others.
using Edges = std::vector<std::vector<std::uint32_t>>;

/// Block 0 is the entry.
class Dominators {
public:
  Dominators(const Edges &successors, const Edges &predecessors);

  bool reaches(std::uint32_t block) const { return order[block] != Unreached; }
  /// `block` must be reached.
  bool dominates(std::uint32_t top, std::uint32_t block) const {
    return reaches(top) && start[order[block]] - start[order[top]] < size[order[top]];
  }

private:
  static constexpr std::uint32_t Unreached = ~0U;

  void search(const Edges &successors);
  std::vector<std::uint32_t> semidominators(const Edges &predecessors) const;
  /// Gives each subtree a run of numbers.
  void numberTree();

  /// Each block's place in the search, by which the other tables go.
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> blocks, above, start, size;
};

} // namespace bitwring::records
