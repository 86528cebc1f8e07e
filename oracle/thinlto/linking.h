// The records on either side of a link: what goes in, and what must come out.
#pragma once

#include "oracle/intended/exemptions.h"
#include "oracle/thinlto/models.h"

namespace bitwring::oracle {

/// Names every global, and adds a variable that refers to them all, since a linker takes only what is needed.
void anchorGlobals(records::Graph &graph);

/// Gives every global, comdat and debug-info identifier another name, so that the module can be linked with what it
/// was.
void renameAsCopy(records::Graph &graph);

/// What the linked module lacks of `expected`, or has otherwise, beyond what any link changes. With `besideCopy`, a
/// renamed copy went in first.
Differences holdLinkTo(records::Graph expected, records::Graph linked, bool besideCopy,
                       intended::Exemptions &exemptions);

} // namespace bitwring::oracle
