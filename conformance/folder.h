// The report's folder: whether it is ours to write in, and what in it has had its day.
#pragma once

#include "llvm/Support/Error.h"

#include <set>
#include <string>

namespace bitwring::conformance {

/// Makes the folder a report's, unless that would put at risk what something else keeps there.
llvm::Error claimFolder(const std::string &out);

/// Removes each file under `out`/`part` that is not among `kept`, which are paths from `out`.
void prune(const std::string &out, const std::string &part, const std::set<std::string> &kept);

} // namespace bitwring::conformance
