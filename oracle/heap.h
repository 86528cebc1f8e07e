// Disturbs the heap, to show an order that depends on addresses. It needs no LLVM.
#pragma once

#include "records/random.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace bitwring::oracle {

using Ballast = std::vector<std::unique_ptr<char[]>>;

/// Leaves holes of the sizes that LLVM asks for, freed in a shuffled order, so that the next module's objects lie in
/// another order and at other distances. What it adds to `ballast` keeps the holes apart.
inline void riddleHeap(records::Random &random, Ballast &ballast) {
  constexpr std::size_t Small = 192, Slabs = 8;
  ballast.reserve(ballast.size() + Small + Slabs);
  Ballast blocks;
  blocks.reserve(Small + Slabs);
  for (std::size_t count = 0; count < Small + Slabs; ++count)
    blocks.emplace_back(new char[count < Small ? random.between(16, 192) : random.between(4096, 8192)]);
  random.shuffle(blocks);
  blocks.resize(blocks.size() / 4);
  std::ranges::move(blocks, std::back_inserter(ballast));
}

} // namespace bitwring::oracle
