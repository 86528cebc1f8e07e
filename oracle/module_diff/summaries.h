// Compares two ThinLTO summaries, field by field.
#pragma once

#include "oracle/codec.h"
#include "oracle/module_diff/compare.h"

namespace bitwring::oracle {

/// A combined summary leaves out references and calls to what it does not summarise.
/// One for a backend also leaves out the original names of locals.
enum class SummaryForm { PerModule, Combined, ForBackend };

/// The first difference of each symptom. `actual` was read from bitcode in the given form, and should hold only
/// `share`, if there is one.
std::vector<Difference> compareSummaries(const llvm::ModuleSummaryIndex &expected,
                                         const llvm::ModuleSummaryIndex &actual, SummaryForm form,
                                         const BackendShare *share = nullptr);

} // namespace bitwring::oracle
