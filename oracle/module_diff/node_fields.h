// Sets the fields of two metadata nodes side by side, by the bindings.
#pragma once

#include "oracle/module_diff/comparer.h"

namespace bitwring::oracle {

struct NodeFields {
  /// The nodes are of one class.
  explicit NodeFields(Pair<llvm::MDNode> node);

  struct Operand {
    /// Such as "scope", or "operand" where it has no name.
    const char *name;
    Pair<llvm::Metadata> metadata;
  };
  /// Those that are not null in both, and none of a list whose length differs.
  llvm::SmallVector<Operand, 12> operands;
  /// The fields that are no operands and that differ, distinctness aside.
  std::vector<Mismatch> numbers;
};

} // namespace bitwring::oracle
