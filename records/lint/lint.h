// Says what is wrong with a module, where, and which LLVM releases can read it. docs/lint.md lists the rules.
//
//   for (const Diagnostic &error : lint(bytes).errors)
//     print(error.text());
//
// An error means that LLVM's reader rejects the file or dies on it, or that the file contradicts the format. What only
// the verifier refuses is a warning, except in a module with debug info, which the reader itself verifies.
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
  /// The message less the ids, types and counts that change when a program does.
  std::string gist = {};
  /// How often this rule said this of such a record. The place is the first.
  std::size_t count = 1;

  /// "bit 1234, module/body in @main, load, operand 'align': MESSAGE [RULE]".
  std::string text() const;
};

/// Something in a file that only some releases read.
struct Obstacle {
  /// The first and last releases that read it.
  Release since = OldestRelease, until = NoEnd;
  /// Of its first occurrence.
  Place place;
  /// "key 'captures'", "record 'DISubrangeType'".
  std::string what;
  /// The LangRef has forbidden it since, so a later release that refuses it is not at fault.
  bool isWithdrawn = false;

  /// "bit 1234, module/attribute_groups, group, operand 'key': key 'captures' needs LLVM 21 or later".
  std::string text() const;
};

/// "LLVM 15 to 19", "LLVM 21 or later".
std::string describeReleases(Release oldest, Release newest);

struct LintReport {
  /// In file order. Past `MaxDiagnostics` of each, a message counts toward the first with its gist.
  std::vector<Diagnostic> errors, warnings;
  static constexpr std::size_t MaxDiagnostics = 1000;
  /// There was so much to say that lint stopped looking.
  bool isCutShort = false;
  /// What has befallen the file, as one of the diagnostics says too. Empty if nothing shows that it was not written so.
  std::string damage;

  /// The releases that can read the file, were it free of errors.
  Release oldest = OldestRelease, newest = NoEnd;
  /// One for each bound that something in the file sets, the tightest first.
  std::vector<Obstacle> obstacles;
  /// Empty in files from before LLVM 3.8.
  std::string producer;
  /// A ThinLTO index or thin-link file, which only the linker's side of LLVM reads.
  bool summaryOnly = false;
};

struct LintOptions {
  /// Which of findModules' modules.
  std::size_t module = 0;
  /// The intrinsics that it calls bound the releases too. Any release reads a call of one that it does not know.
  bool intrinsics = false;
  /// What this release would refuse or misread is an error, and what it would pass over a warning.
  std::optional<Release> reader = {};
};

LintReport lint(std::string_view file, const LintOptions &options = {});

/// Whether lint finds no error, offsets aside, in what must be a whole module and no thin-link file. Stops
/// at the first error and builds no text.
bool wellFormed(const Linked &linked);

} // namespace bitwring::records
