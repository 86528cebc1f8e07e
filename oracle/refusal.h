// Finds the record at which a reader refuses a file. LLVM's errors do not say.
#pragma once

#include "oracle/trip.h"

namespace bitwring::oracle {

struct RefusedRecord {
  /// Its name in the schema, or "end-of-BLOCK".
  std::string name;
  std::uint64_t bit;
};

/// Has the implementation read copies of `bitcode` that are spoilt at ever later entries. The first copy on which it
/// still fails as it did is spoilt just past the culprit. Nothing if the failure does not come from inside the module's
/// block.
std::optional<RefusedRecord> findRefusedRecord(llvm::function_ref<Answer(std::string_view)> read,
                                               std::string_view bitcode, const Answer &failure);

/// "rejected/WORDS" or "invalid/WORDS", or for a death its cause.
std::string symptomOf(const Answer &failure);

/// The record at which an LLVM's reader died, since a stock library has no names in its stack. Else empty.
std::string placeOfDeath(Trip &trip, std::string_view bitcode, const Answer &death);

/// Whether the release that wrote the file, or the nearest, reads its summary. Otherwise a reader that fails is not at
/// fault.
bool witnessReadsSummary(const Parties &parties, std::string_view bitcode);
std::string damagedSummary(std::string_view how);

/// Why a reader of this release owes the file nothing: it is too new or too old. Empty if it should read it.
std::string whyNotOwed(std::string_view bitcode, std::optional<records::Release> reader);

} // namespace bitwring::oracle
