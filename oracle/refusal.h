// Finds the record at which a reader refuses a file. LLVM's errors do not say.
#pragma once

#include "oracle/check.h"

namespace bitwring::oracle {

struct RefusedRecord {
  /// Its name in the schema, or "end-of-BLOCK".
  std::string name;
  std::uint64_t bit;
};

/// Reads copies of `bitcode` that are spoilt at ever later entries. The first copy that is still refused with `symptom`
/// is spoilt just past the culprit. Nothing if the refusal does not come from inside the module's block.
std::optional<RefusedRecord> findRefusedRecord(const RoundTrip &trip, std::string_view bitcode,
                                               std::string_view symptom);

} // namespace bitwring::oracle
