// The fields of metadata nodes, by the names that LLVM assembly gives them.
#pragma once

#include "oracle/module_diff/comparer.h"

namespace bitwring::oracle {

/// The name of an operand, such as "scope", or "operand" where it has none.
const char *operandName(const llvm::MDNode &node, unsigned index);

/// Adds the fields that are not operands and that differ between two nodes of one kind.
void addScalarMismatches(Pair<llvm::MDNode> node, std::vector<Mismatch> &found);

} // namespace bitwring::oracle
