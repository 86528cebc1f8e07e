// Holds `-fembed-bitcode` to its purpose, for the `contracts` check.
#pragma once

#include "oracle/check.h"

namespace bitwring::oracle {

/// Embeds M in a copy of itself, first as LLVM writes it and then as B. Both times the section must hold M's globals,
/// and the host must still verify and keep what it kept. It looks only at a module with `llvm.compiler.used`, the one
/// part that embedding takes apart.
void checkEmbedding(RoundTrip &trip);

} // namespace bitwring::oracle
