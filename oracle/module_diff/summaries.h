// Compares two ThinLTO summaries, field by field.
#pragma once

#include "oracle/module_diff/compare.h"

namespace llvm {
class ModuleSummaryIndex;
} // namespace llvm

namespace bitwring::oracle {

/// A combined summary leaves out references and calls to what it does not summarise.
enum class SummaryForm { PerModule, Combined };

/// The first difference of each symptom. `actual` was read from bitcode in the given form.
std::vector<Difference> compareSummaries(const llvm::ModuleSummaryIndex &expected,
                                         const llvm::ModuleSummaryIndex &actual, SummaryForm form);

} // namespace bitwring::oracle
