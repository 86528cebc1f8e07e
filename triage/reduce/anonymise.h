// Takes its author's names and strings out of an input, so that a finding on a private module can be published.
#pragma once

#include "triage/reduce/reducer.h"

namespace bitwring::triage {

/// `input`, which must be interesting, with each word of its names, strings and comments replaced where it stays so.
/// Nothing if the budget is spent first.
std::optional<std::string> anonymise(const std::string &input, const Predicate &predicate,
                                     std::chrono::milliseconds budget);

} // namespace bitwring::triage
