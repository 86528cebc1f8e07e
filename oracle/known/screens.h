// The shapes of known faults that must be kept from LLVM: by a fuzzer that lives in one process, and by any step that
// the fault would hide others from. A reproducer names its screen, and so says in which releases it counts.
#pragma once

#include "oracle/known.h"
#include "records/graph/graph.h"

#include <span>

namespace bitwring::oracle {

/// What a screen keeps a module from, beside checks and rewrites, which go by their names.
inline constexpr std::string_view AllOfLlvm = "llvm", Importing = "importing", Analysis = "analysis",
                                  Copying = "copying";

struct Screen {
  std::string_view name;
  std::string_view step;
  /// As narrow as it can be: whatever it matches goes untested. Either may be null.
  bool (*matchesRecords)(const records::Graph &graph);
  bool (*matchesText)(std::string_view assembly) = nullptr;
};
std::span<const Screen> screens();

/// The releases that would be given the module.
struct Readers {
  unsigned oldest = llvmRelease(), newest = oldest;
};

/// The reproducer that keeps the module from this step, or null. For a check, ask with the bitcode that LLVM wrote: on
/// the way, the reader upgrades old records and makes some nodes distinct.
const Reproducer *screenedBy(const KnownFindings &known, std::string_view step, const records::Graph &graph,
                             Readers readers = {});
const Reproducer *screenedBy(const KnownFindings &known, std::string_view assembly);
/// Whether a rewrite would trip over a known fault of one of these readers, and so hide what else it could show.
inline bool isHeldBack(std::string_view rewrite, const records::Graph &graph, Readers readers) {
  return screenedBy(KnownFindings::builtIn(), rewrite, graph, readers) != nullptr;
}

/// Whether a check is known to die of the records that LLVM wrote.
bool wouldDieOf(std::string_view check, const records::Graph &written, const KnownFindings &known);

/// The module's block has a node that the importer does not know for one and no other, so it reads none of the block.
bool hasOnlyUnlistedNodes(const records::Graph &graph);

} // namespace bitwring::oracle
