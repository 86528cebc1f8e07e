// Says what is wrong with a module, where, and which LLVM releases can read it.
//
//   for (const Diagnostic &error : lint(bytes).errors)
//     print(error.text());
//
// An error means that LLVM's reader rejects the file or dies on it, or that the file contradicts the format. What only
// LLVM's verifier refuses, such as a use that its definition does not dominate, is not lint's business.
#pragma once

#include "records/graph/describe.h"
#include "records/graph/link.h"

namespace bitwring::records {

struct Diagnostic {
  /// A name from docs/lint.md.
  std::string_view rule;
  Place place;
  /// What is wrong, with the value at fault. May quote the file unescaped.
  std::string message;

  /// "bit 1234, module/function in @main, load, operand 'align': MESSAGE [RULE]".
  std::string text() const;
};

/// Something in a file that only some releases read.
struct Obstacle {
  /// The first and last releases that read it.
  Release since = OldestRelease, until = NoEnd;
  /// Of its first occurrence.
  Place place;
  /// "attribute 'captures'", "record 'DISubrangeType'".
  std::string what;
};

struct LintReport {
  /// In file order, and at most `MaxDiagnostics` of each.
  std::vector<Diagnostic> errors, warnings;
  static constexpr std::size_t MaxDiagnostics = 1000;

  /// The releases that can read the file, were it free of errors. No release can if `oldest` is after `newest`.
  Release oldest = OldestRelease, newest = NoEnd;
  /// One for each bound that something in the file sets, the tightest first.
  std::vector<Obstacle> obstacles;
  /// Empty in files from before LLVM 3.8.
  std::string producer;
};

/// `module` counts among findModules' modules.
LintReport lint(std::string_view file, std::size_t module = 0);

/// Whether lint finds no error, lengths and offsets aside. Stops at the first error and builds no text.
bool wellFormed(const Linked &linked);

} // namespace bitwring::records
