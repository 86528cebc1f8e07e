// Names a dead process's fault from its last words and its stack.
#pragma once

#include "triage/examine.h"

namespace bitwring::triage {

/// `functions` is the whole stack, innermost first. The signature is `VERDICT/STAGE/FUNCTION/CAUSE`: see
/// docs/triage.md.
Crash describeCrash(const support::Outcome &outcome, std::string stage, const std::vector<std::string> &functions);

/// Indented lines for its message: the assertion's `file:line`, and the first frames, with theirs where it is known.
std::string placesOf(const support::Outcome &outcome, const Crash &crash);

} // namespace bitwring::triage
