// Tells a known fault by what the module has in it, where there are only bytes and text to go by.
//
// A signature such as `crash/read/SIGSEGV` is true of many faults, and a stock library has no frames to narrow it. So a
// finding that a reproducer recognises takes that one's name, as in `crash/read/as/forward-subprogram-list`.
#pragma once

#include "oracle/known.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bitwring::oracle {

struct Evidence {
  std::string_view signature, message;
  /// The module as assembly, or nothing.
  llvm::function_ref<std::string_view()> text;
  /// The input and what was written for it.
  std::vector<std::string_view> files;
};

/// One of `known`, which may be null, or else a built-in one: a signature does not depend on what counts as known. Null
/// if there is none, or if one lists the signature as it is.
const Reproducer *recognise(const KnownFindings *known, const Evidence &evidence, unsigned release);

/// `records` and `upgrade` see the same losses, in files of different ages, and `link` dies where `lazy` does. Gives
/// the one's signature for the other's, and any other as it is.
std::string twinOf(std::string_view signature);

std::string signatureAs(std::string_view head, const Reproducer &reproducer);
bool isSignatureAs(std::string_view signature, const Reproducer &reproducer);

} // namespace bitwring::oracle
