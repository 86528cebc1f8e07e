// What the comments at the top of a case state. docs/conformance.md lists the forms.
#pragma once

#include "llvm/Support/Error.h"

#include <optional>
#include <string_view>

namespace bitwring::conformance {

struct Header {
  /// The major versions whose syntax it is in.
  unsigned oldest = 0, newest = ~0U;
  /// What `main` returns. No other case is ever executed.
  std::optional<int> exitCode;
  bool withSummary = false;
};

/// A comment that seems meant as a statement, and cannot be taken for one, is an error that reads "NAME:LINE: what".
llvm::Expected<Header> readHeader(std::string_view text, std::string_view name);
/// Of a case in another language: only an exit code, in a comment at the top that starts with `//`, `#` or `--`.
llvm::Expected<Header> readForeignHeader(std::string_view text, std::string_view name);

} // namespace bitwring::conformance
