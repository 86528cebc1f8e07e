// Makes a module fit for LLVM's summary analysis, whose crashes on odd modules are no faults of bitcode.
#pragma once

#include "oracle/check.h"

namespace bitwring::oracle {

/// Whether the summary reader can take the name of a source file: it is not empty, and has no zero byte.
bool isCString(llvm::StringRef name);

bool needsPreparing(const llvm::Module &module);

/// A copy of M without what `needsPreparing` looks for and, unless they are kept, with variables for its ifuncs.
LoadedModule preparedCopy(const RoundTrip &trip, bool keepIFuncs);

} // namespace bitwring::oracle
