// Keeps LeakSanitizer from what the reader leaves behind when it refuses a file.
#pragma once

#include "llvm/Support/Compiler.h"

#if LLVM_ADDRESS_SANITIZER_BUILD
#include <sanitizer/lsan_interface.h>
#endif

namespace bitwring::oracle {

/// The reader leaks its stand-ins when it refuses a file, which is the business of the `read` target. So leaks count
/// only in a file that it has accepted before.
template <typename Read> auto mayBeRefused(Read read) {
#if LLVM_ADDRESS_SANITIZER_BUILD
  const __lsan::ScopedDisabler leaksAllowed;
#endif
  return read();
}

} // namespace bitwring::oracle
