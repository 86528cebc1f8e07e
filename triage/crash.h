// Names a dead process's fault from its last words and its stack.
#pragma once

#include "triage/examine.h"

namespace bitwring::triage {

/// `functions` is the whole stack, innermost first. The signature is `VERDICT/STAGE/FUNCTION/CAUSE`: see
/// docs/triage.md.
Crash describeCrash(const support::Outcome &outcome, std::string stage, const std::vector<std::string> &functions);

} // namespace bitwring::triage
