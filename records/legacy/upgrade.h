// Rewrites a module that today's LLVM cannot open, from 2.7 to 2.9, in the 3.2 dialect, which it can.
#pragma once

#include "records/lint/lint.h"

namespace bitwring::records {

struct Upgraded {
  /// Empty if there are errors. The file itself if it needs no upgrade.
  std::string bytes;
  Dialect from = Dialect::Modern;
  /// What is malformed in the module or, with the rule "no-equivalent", cannot be said in a later dialect.
  std::vector<Diagnostic> errors;
};

/// Takes a file of one module. What each contract's consumer extracts is confirmed to be the same afterwards.
Upgraded upgrade(std::string_view file);

} // namespace bitwring::records
