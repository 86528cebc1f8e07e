// What the rewrites into older forms share. Each is the reverse of a step of records/forms/, where that loses nothing.
#pragma once

#include "records/forms/steps.h"
#include "records/random.h"

namespace bitwring::records {

/// A release before the module's own writer, whose forms a rewrite then uses as far as they say the same.
inline Release chooseOlderRelease(Graph &graph, Random &random) {
  constexpr unsigned Minors = 10, FirstWhole = 4;
  const unsigned major = Builder(graph).release().major;
  const auto step = static_cast<std::uint8_t>(random.below(Minors + std::max(major, FirstWhole) - FirstWhole));
  return step < Minors ? Release{3, step} : Release{static_cast<std::uint8_t>(step - Minors + FirstWhole)};
}

/// Ends the record where the editor's release did, or as near to that as the missing fields say nothing.
void cutLaterFields(Editor &editor, NodeId node);

} // namespace bitwring::records
