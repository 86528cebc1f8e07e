// Says what an older release's records mean, by putting them into a later release's forms.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// Gives each record the layout that `release` writes for it, with what the older one implied spelt out. Meaning stays
/// as it was: what a reader changes beyond that is in oracle/intended/. The result is for comparing, and cannot be
/// encoded. Node ids last.
void modernise(Graph &graph, Release release);

/// Names stand in the records that they name, and sync scopes are links, as from LLVM 5. `modernise` does this too.
void gatherNames(Graph &graph);

} // namespace bitwring::records
