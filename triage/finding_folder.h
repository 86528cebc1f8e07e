// A finding on disk: `findings/NAME/` with `finding.json`, the input, its reduction and what a bug report needs.
//
//   triage::StoredFinding stored = triage::describeFinding(examination, finding, target.name, input);
//   triage::saveFinding(out + "/findings", stored);     // at once, so that nothing is lost
//   triage::refineFinding(stored, target, {...});       // when there is time: see triage/bug_report.h
#pragma once

#include "triage/examine.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

struct StoredFinding {
  oracle::Finding finding;
  /// `Divergence`, `Crash`, `Timeout` or `OutOfMemory`.
  oracle::Verdict verdict = oracle::Verdict::Divergence;
  /// Lint finds no error in the input.
  bool wellFormed = true;
  /// LLVM read the input and its verifier passed it.
  bool valid = true;
  std::string target;
  std::string llvmVersion;
  std::optional<Crash> crash;
  std::string input;
  /// Empty until the input has been reduced.
  std::string reduced;
  /// Where it was saved or loaded from.
  std::string folder;

  const std::string &smallestInput() const { return reduced.empty() ? input : reduced; }
};

/// `finding` is one of `examination`'s.
StoredFinding describeFinding(const Examination &examination, const oracle::Finding &finding, std::string target,
                              std::string input);

/// ".bc", ".ll", or ".bin" for an input that is neither.
std::string extensionOf(std::string_view input);

/// A signature in lower-case words and hyphens.
std::string readableName(std::string_view signature);
/// The NAME for a signature: readable, safe in a path and a URL, and different for each signature.
std::string folderName(std::string_view signature);

/// Writes `findings`/NAME, whole or not at all, and sets `stored.folder`. Returns false and changes nothing on disk
/// when the signature is already there, whichever process put it there.
llvm::Expected<bool> saveFinding(const std::string &findings, StoredFinding &stored);

bool isFindingFolder(const std::string &folder);
llvm::Expected<StoredFinding> loadFinding(const std::string &folder);
/// Every finding in `findings`, by rank. None when the folder is missing.
llvm::Expected<std::vector<StoredFinding>> loadFindings(const std::string &findings);

/// Valid modules first, then well-formed ones, then the rest; new before known.
bool ranksBefore(const StoredFinding &a, const StoredFinding &b);

} // namespace bitwring::triage
