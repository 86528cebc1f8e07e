// The changes that LLVM's linker means to make to a module that goes in alone.
#pragma once

#include "oracle/intended/exemptions.h"
#include "records/diff/diff.h"

namespace bitwring::oracle::intended {

/// `difference` is between `module` and what it was linked into.
bool linkerMeans(Exemptions &table, const records::Graph &module, const records::Difference &difference);

} // namespace bitwring::oracle::intended
