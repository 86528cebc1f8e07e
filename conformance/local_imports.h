// An upgrade that LLVM's reader makes on purpose and its parser does not.
#pragma once

#include "conformance/printed.h"

namespace bitwring::conformance {

/// Moves what a function imports from its unit's `imports` to its subprogram's `retainedNodes`, as readers do from 17.
void moveLocalImports(Printed &module);

} // namespace bitwring::conformance
