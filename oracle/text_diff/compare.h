// Compares two modules as LLVM prints them, numbering aside, and tells what was dropped from what was changed.
#pragma once

#include "oracle/finding.h"
#include "records/schema/schema.h"

#include <vector>

namespace bitwring::oracle {

struct TextDiff {
  struct One {
    /// "KIND/WORD", such as "DISubrange/distinct", with no name or number of the module's.
    std::string symptom, message;
    /// `Dropped` where only metadata, attributes or optimisation flags are missing, and else `Changed`.
    Effect effect;
  };
  /// The first of each symptom.
  std::vector<One> all;
  /// The worst of theirs.
  Effect effect = Effect::Dropped;
  /// The first few differences, each as a place, a `-` line and a `+` line.
  std::string detail;
  /// When not empty, what was not compared, and why.
  std::string leftOut;

  bool same() const { return all.empty(); }
};

/// Both must come from the printer of `reader`. What the table of exemptions lists does not count.
///
/// A reader expands a retired constant expression into instructions, each release in its own order. With the `bitcode`
/// that both came from, to tell the module's own names from the reader's, the bodies that hold such are left out.
TextDiff compareTexts(std::string_view expected, std::string_view actual, records::Release reader,
                      std::string_view bitcode = {});

/// Only whether both have the same variables, functions and named metadata, which holds between any two releases.
TextDiff compareSymbols(std::string_view expected, std::string_view actual, records::Release reader);

} // namespace bitwring::oracle
