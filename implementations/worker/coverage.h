// The counters of a library that was built with sanitizer coverage.
#pragma once

#include <string>

namespace bitwring::implementations::worker {

/// Zero for a library that has none.
std::size_t edgeCount();

/// The edges that have run since the last call, as `Part::Edges` has them.
std::string takeEdges();

} // namespace bitwring::implementations::worker
