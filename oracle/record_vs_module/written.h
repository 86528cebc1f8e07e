// B's graph and its pairings with M and M', each worked out once for the checks that share them.
#pragma once

#include "oracle/check.h"
#include "oracle/record_vs_module/pairing.h"
#include "records/graph/link.h"
#include "records/graph/unknown.h"

namespace bitwring::oracle {

struct WrittenGraph : records::Linked {
  explicit WrittenGraph(RoundTrip &trip);

  /// What LLVM meant to write, and the schema lacks.
  records::Unknown unknown;

  /// Why no check can go by these records. Empty if they can.
  std::string_view whyUnusable() const;
};
/// Disagrees where the writer is at fault.
struct OriginalPairing : Pairing {
  explicit OriginalPairing(RoundTrip &trip);
};
/// Disagrees where the reader is at fault.
struct RereadPairing : Pairing {
  explicit RereadPairing(RoundTrip &trip);
};

/// Visits the mismatches of both pairings, with words for who is at fault. What only one of M and M' disagrees with is
/// a difference between those two, and that is its cause. What both disagree with is a fault that the writer and reader
/// share, which no other check can see.
void forEachMismatch(RoundTrip &trip,
                     llvm::function_ref<void(const RecordMismatch &, std::string_view culprit, const Cause &)> visit);

/// Reports it as "CHECK/KIND/WHAT".
void reportMismatch(RoundTrip &trip, const RecordMismatch &mismatch, std::string_view culprit, const Cause &cause);

} // namespace bitwring::oracle
