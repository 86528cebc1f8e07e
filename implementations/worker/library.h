// Any libLLVM from 8 on, through its C API.
#pragma once

#include "implementations/worker/server.h"

namespace bitwring::implementations::worker {

/// A library that cannot be loaded refuses every order, and says why. With its targets, the writer parses module-level
/// assembly for the symbol table, as LLVM's tools do.
Backend loadLibrary(const char *path, bool withTargets);

} // namespace bitwring::implementations::worker
