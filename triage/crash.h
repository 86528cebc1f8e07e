// Names a dead process's fault from its last words and its stack.
#pragma once

#include "triage/examine.h"

#include <cstdint>
#include <span>

namespace bitwring::triage {

/// The functions of this program at `addresses`, qualified and without parameters or template arguments. Addresses in
/// shared libraries other than LLVM's are left out.
std::vector<std::string> functionNames(std::span<const std::uintptr_t> addresses);

/// `functions` is the whole stack, innermost first. The signature is `VERDICT/STAGE/FUNCTION/CAUSE`: see
/// docs/triage.md.
Crash describeCrash(const Outcome &outcome, std::string stage, const std::vector<std::string> &functions);

} // namespace bitwring::triage
