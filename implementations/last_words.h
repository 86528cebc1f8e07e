// What a process's ending and last words mean.
#pragma once

#include "oracle/implementation.h"

namespace bitwring::implementations {

struct Cause {
  /// The assertion, fatal error, sanitizer summary, panic or signal; and the same as part of a signature.
  std::string text, symptom;
  /// "FILE:LINE" of an assertion or of `llvm_unreachable`, as the compiler was given the file.
  std::string place = {};
};
Cause causeOf(const support::Outcome &death);

/// LLVM's own among the `functions` of a stack. It stops at our code, which stands in only when it died by itself.
std::vector<std::string> llvmFrames(const std::vector<std::string> &functions);

/// All but what the program gave: how it ended, and why.
oracle::Answer answerOf(const support::Outcome &outcome);

oracle::Answer notOffered(std::string what);

} // namespace bitwring::implementations
