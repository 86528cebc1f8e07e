// What differs between two modules, in terms of what they define. Numbering, abbreviations, the order of symbol tables
// and table entries that nothing uses do not count.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

struct Difference {
  enum class What : std::uint8_t {
    Changed,
    Dropped, ///< The first module has it, and the second has nothing, null, zero or an empty string.
    Added,
    Order, ///< Both define the same things, in another order.
  };

  What what = What::Changed;
  /// Of the first module's record where it has one. Never null. For an order, the row of the block.
  const Row *row = nullptr;
  /// Empty where a whole record differs.
  std::string_view field;
  /// Either may be None.
  NodeId first = NodeId::None, second = NodeId::None;
  /// Such as `function "main", instruction 3`. This and the two values are printable ASCII.
  std::string place;
  std::string inFirst, inSecond;

  /// One line, with no newline.
  std::string text() const;
};

struct DiffOptions {
  /// The comparison stops at this many.
  std::size_t limit = 20;
};

/// Orders come last, and only if nothing else differs. The producer, the epoch and the wrapper are not compared.
std::vector<Difference> diff(const Graph &first, const Graph &second, const DiffOptions &options = {});

} // namespace bitwring::records
