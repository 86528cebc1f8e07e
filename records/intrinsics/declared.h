// The name and signature of every intrinsic, in each release from 3.8. declared.inc is the table, and
// corpus/intrinsics/list_declared.py says how it is written.
#pragma once

#include "records/graph/graph.h"

#include <unordered_map>

namespace bitwring::records {

/// Earlier releases are taken to have its intrinsics.
inline constexpr Release FirstListedRelease{3, 8};

enum class Acquaintance : std::uint8_t {
  None,      ///< The release takes it for an ordinary function.
  OtherType, ///< The name is an intrinsic's, which has another signature.
  Native,
};

/// What the release makes of a declaration with this name and function type, if it does not upgrade it.
Acquaintance acquaintanceWith(const Graph &graph, std::string_view name, NodeId type, Release release);

/// The globals whose names begin with "llvm.".
std::unordered_map<NodeId, std::string_view> reservedGlobals(const Graph &graph);

} // namespace bitwring::records
