// B's graph and its pairings with M and M', each worked out once for the checks that share them.
#pragma once

#include "oracle/check.h"
#include "oracle/record_vs_module/pairing.h"
#include "records/graph/link.h"

namespace bitwring::oracle {

struct WrittenGraph : records::Linked {
  /// Why a check is skipped when this is not `ok()`.
  static constexpr std::string_view Unlinked = "the written records do not link";

  explicit WrittenGraph(RoundTrip &trip);
};
/// Disagrees where the writer is at fault.
struct OriginalPairing : Pairing {
  explicit OriginalPairing(RoundTrip &trip);
};
/// Disagrees where the reader is at fault.
struct RereadPairing : Pairing {
  explicit RereadPairing(RoundTrip &trip);
};

/// `reread` or `module` has found that M' is not M.
bool modulesDiffer(const RoundTrip &trip);

/// Visits the mismatches of both pairings, with words for who is at fault, but for mere consequences. What only one of
/// M and M' disagrees with is a difference between those two, so it is left to `module` if that has found any. What
/// both disagree with is a fault that the writer and reader share, which no other check can see.
void forEachMismatch(RoundTrip &trip, llvm::function_ref<void(const RecordMismatch &, std::string_view culprit)> visit);

/// Reports it as "CHECK/KIND/WHAT".
void reportMismatch(RoundTrip &trip, const RecordMismatch &mismatch, std::string_view culprit);

/// "in @main, value 7 (load, i32), at bit 1234".
std::string locate(const records::Graph &graph, records::NodeId node);

} // namespace bitwring::oracle
