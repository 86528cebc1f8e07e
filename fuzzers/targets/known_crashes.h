// The shapes of the known crashes on well-formed input, which a fuzzer that lives in one process must keep from LLVM.
#pragma once

#include "oracle/known.h"
#include "records/graph/graph.h"

#include <span>
#include <string_view>
#include <vector>

namespace bitwring::fuzzers {

struct KnownCrash {
  /// A folder of reproducers/, whose input must have the shape. The shape counts only in the releases that it lists.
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

} // namespace bitwring::fuzzers
