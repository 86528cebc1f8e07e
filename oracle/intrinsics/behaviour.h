// What an upgraded probe does, as digests that can be frozen and compared.
#pragma once

#include "oracle/intrinsics/evaluate.h"
#include "records/intrinsics/probe.h"

#include <set>

namespace bitwring::oracle {

/// Each variant is run with this many sets of operands.
inline constexpr unsigned RunsPerVariant = 16;
constexpr std::uint64_t seedOfRun(unsigned variant, unsigned run) { return variant * RunsPerVariant + run; }

struct Behaviour {
  /// For each variant, a digest of its results and memory. Empty where it is missing, or uses what cannot be run.
  std::array<std::string, records::VariantCount> results;
  /// What cannot be run.
  std::set<std::string> calls;
  /// As `StockReading` has it. It also covers what no result shows: alignment, orderings, flags and attachments.
  std::string form;
};

/// `upgraded` is what a reader wrote for a probe, and verifies.
Behaviour behaviourOf(const records::Graph &upgraded);

/// The body of a probe's variant, or None.
records::NodeId bodyOfVariant(const records::Graph &probe, unsigned variant);
/// Adds one run to a variant's digest, of which `ResultDigits` are kept.
void addRun(lanes::Digest &digest, const records::Graph &graph, records::NodeId body, const lanes::Value &result,
            std::string_view memory);
inline constexpr unsigned ResultDigits = 3;

} // namespace bitwring::oracle
