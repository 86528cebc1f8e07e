// What LLVM's reader adds to each target's data layout.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::oracle::intended {

/// Whether `after` is `before` with nothing but parts that this release, or an earlier one, adds or rewrites for the
/// target.
bool isLayoutUpgrade(std::string_view triple, std::string_view before, std::string_view after,
                     records::Release release);

/// A part that the upgrade owes and `after` lacks, or empty. Parts are owed for a layout that some release wrote for
/// the triple, where this release writes them for it too.
std::string_view missingLayoutPart(std::string_view triple, std::string_view before, std::string_view after,
                                   records::Release release);

/// In bits.
struct ScalarLayout {
  unsigned size, required, preferred;
};
/// Of an ordinary integer, float or pointer. Nothing for any other type.
std::optional<ScalarLayout> layoutOf(const records::Graph &graph, records::NodeId type, std::string_view layout);
unsigned programSpaceOf(std::string_view layout);

/// For a layout that the upgrade is known to spoil, an ending for its signatures, so that it hides no other. Else
/// empty.
std::string_view knownLayoutFault(std::string_view triple, std::string_view layout);

} // namespace bitwring::oracle::intended
