// What a module's records show, as feedback for a fuzzer whose LLVM has no coverage counters.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::mutators {

/// Enough counters for features to collide seldom.
inline constexpr std::size_t FeatureCounters = std::size_t{1} << 16;

/// Sets to 1 the counter of each feature that the graph has: each row; each flag, enumerator and magnitude of a number
/// in each field; the class of bytes in each text; and for each link, the kind that it leads to and whether it points
/// forward. A feature never depends on an id or a name. The number of counters must be a power of two.
void markFeatures(const records::Graph &graph, std::span<std::uint8_t> counters);

/// Likewise for an error of the reader or verifier: its first line, without numbers and quoted names.
void markMessage(std::string_view message, std::span<std::uint8_t> counters);

/// Which settings have been seen together in one record. A setting is a flag, an enumerator or the magnitude of a
/// number, other than zero. Pairs are too many to guide an engine, but tell which mutants are worth a closer look.
class Pairings {
public:
  bool covers(const records::Graph &graph) const;
  void add(const records::Graph &graph);

private:
  std::vector<bool> seen = std::vector<bool>(std::size_t{1} << 22);
};

} // namespace bitwring::mutators
