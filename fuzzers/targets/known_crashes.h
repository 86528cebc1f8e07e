// The shapes of the known crashes on well-formed input, which a fuzzer that lives in one process must keep from LLVM.
#pragma once

#include "oracle/known.h"
#include "records/graph/graph.h"

#include <span>
#include <string_view>
#include <vector>

namespace bitwring::fuzzers {

struct KnownCrash {
  /// A folder of reproducers/, whose input must have the shape. The shape counts in the releases that it lists
  /// and, where LLVM has assertions, in later ones that it does not call clean.
  std::string_view reproducer;
  /// The one check that dies of it. Empty where LLVM dies in reading, verifying or writing.
  std::string_view check;
  /// Asked of every node of this kind, or once of the root for Kind::File.
  records::Kind kind;
  /// As narrow as it can be: whatever it matches goes untested.
  bool (*matches)(const records::Graph &graph, records::NodeId node);
};

std::span<const KnownCrash> knownCrashes();

/// Those whose shape the module has, and whose reproducer is in `known` for `release`.
std::vector<const KnownCrash *> findKnownCrashes(const records::Graph &graph, const oracle::KnownFindings &known,
                                                 unsigned release = oracle::llvmRelease());

/// Whether a check is known to die of the bitcode that LLVM wrote. The input would not tell: on the way, the reader
/// upgrades old records and makes some nodes distinct.
bool wouldDieOf(std::string_view check, std::string_view written, const oracle::KnownFindings &known);

} // namespace bitwring::fuzzers
