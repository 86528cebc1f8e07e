// What a module has that the schema lacks.
#pragma once

#include "records/graph/link.h"

#include <set>

namespace bitwring::records {

struct Unknown {
  /// Such as "module: record 20", "DIBasicType: more operands" or "DISubprogram: flags, bit 30". Sorted, and each once.
  std::vector<std::string> names;
  std::set<NodeId> nodes;
  /// One is a block, a record or an operand, and so may hold ids.
  bool mayHoldIds = false;
  /// One is a record that may take an id, after which no id can be trusted.
  bool mayShiftIds = false;
};

/// Asked about a bit or an enumerator that the schema lacks: whether the writer means something by it.
using IsMeant = std::function<bool(const Row &row, const Field &field, std::uint64_t value)>;

Unknown findUnknown(const Linked &linked, Release writer, const IsMeant &isMeant);

} // namespace bitwring::records
