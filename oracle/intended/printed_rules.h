// Makes two printed modules agree about the changes that LLVM intends, so that what is left is a difference.
#pragma once

#include "oracle/intended/exemptions.h"
#include "oracle/text_diff/printed.h"

namespace bitwring::oracle::intended {

struct BothTexts {
  Printed expected, actual;
  /// What both came from, to tell the module's own names from the reader's. Without it, no body is left out.
  std::string_view bitcode;
  /// A rule has set it to say what will not be compared, and why.
  std::string leftOut;
};

void applyPrintedRules(Exemptions &table, BothTexts &texts);

/// Moves local imports as the reader does. False if there are none.
bool moveImportsOf(Printed &module);

} // namespace bitwring::oracle::intended
