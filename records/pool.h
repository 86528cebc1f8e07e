// Appending to the vectors in which streams and graphs keep all their operands.
#pragma once

#include <span>
#include <vector>

namespace bitwring::records {

/// `values` may lie in `pool` itself.
template <typename T> void appendMaybeOwn(std::vector<T> &pool, std::span<const T> values) {
  if (pool.size() + values.size() <= pool.capacity()) [[likely]] {
    for (const T &value : values)
      pool.push_back(value);
    return;
  }
  const std::vector<T> copy(values.begin(), values.end());
  pool.insert(pool.end(), copy.begin(), copy.end());
}

} // namespace bitwring::records
