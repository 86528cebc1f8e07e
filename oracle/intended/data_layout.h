// What LLVM's reader adds to each target's data layout.
#pragma once

#include "records/schema/schema.h"

namespace bitwring::oracle::intended {

/// Whether `after` is `before` with nothing but parts that this release, or an earlier one, adds or rewrites for the
/// target.
bool isLayoutUpgrade(std::string_view triple, std::string_view before, std::string_view after,
                     records::Release release);

/// For a layout that the upgrade is known to spoil, an ending for its signatures, so that it hides no other. Else
/// empty.
std::string_view knownLayoutFault(std::string_view triple, std::string_view layout);

} // namespace bitwring::oracle::intended
