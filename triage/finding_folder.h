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
  /// Any but `Pass` and `Skipped`.
  oracle::Verdict verdict = oracle::Verdict::Divergence;
  /// Lint finds no error in the input.
  bool wellFormed = true;
  /// LLVM read the input and its verifier passed it.
  bool valid = true;
  /// As `Examination::sound`.
  bool sound = true;
  std::string target;
  /// The names that `--use`, `--from` and `--against` had. The last two may be empty.
  std::string implementation = "linked", from, against;
  /// Of the program that last ran it. `build` is empty where that is not known.
  std::string llvmVersion, build;
  /// That program did not give the finding, so it counts for nothing until one does.
  bool gone = false;
  std::optional<Crash> crash;
  std::string input;
  /// Empty until the input has been reduced.
  std::string reduced;
  /// `reduced` has had its names and strings replaced, and the message is its own. Nothing else may be quoted.
  bool anonymous = false;
  /// Other signatures of the same fault: its consequences, and what its input gives when it is reduced.
  std::vector<std::string> related;
  /// Where it was saved or loaded from.
  std::string folder;

  /// Notes who has just run it.
  void setParties(const oracle::Parties *parties);
  const std::string &smallestInput() const { return reduced.empty() ? input : reduced; }
  /// LLVM stopped where only a build with assertions does.
  bool isAssertion() const {
    return crash && (crash->cause.starts_with("Assertion") || crash->cause.starts_with("UNREACHABLE"));
  }
  /// The message, unless it could quote a private module.
  std::string publicMessage() const;
};

/// `finding` is one of `examination`'s.
StoredFinding describeFinding(const Examination &examination, const oracle::Finding &finding, std::string target,
                              std::string input, const oracle::Parties *parties = nullptr);

/// `StoredFinding::build` for what this program runs with these parties, which may be null.
std::string buildOf(const oracle::Parties *parties);

/// ".bc", ".ll", or ".bin" for an input that is neither.
std::string extensionOf(std::string_view input);

/// Whether it is one of these, or a narrower spelling of one that an earlier bitwring stored.
bool isOrNarrows(std::string_view signature, const std::vector<std::string> &stored);

/// A signature in lower-case words and hyphens.
std::string readableName(std::string_view signature);
/// The NAME for a signature: readable, safe in a path and a URL, and different for each signature.
std::string folderName(std::string_view signature);

/// Writes `findings`/NAME, whole or not at all, and sets `stored.folder`. Returns false and changes nothing on disk
/// when the signature is already there, whichever process put it there. One that is gone, or on an input that is less
/// sound, gives way, and moves inside the new folder.
llvm::Expected<bool> saveFinding(const std::string &findings, StoredFinding &stored);
/// The same for a finding that was loaded, with every file of its folder.
llvm::Expected<bool> copyFinding(const std::string &findings, StoredFinding &stored);
/// Records in a saved finding what has been learnt since: the build that ran it, and the message of its reduction.
llvm::Error updateFinding(const StoredFinding &stored);

bool isFindingFolder(const std::string &folder);
llvm::Expected<StoredFinding> loadFinding(const std::string &folder);
/// Every finding in `findings`, by rank. None when the folder is missing.
llvm::Expected<std::vector<StoredFinding>> loadFindings(const std::string &findings);

/// Whether it is known today, in the release that last ran it. What its folder says was true when it was found.
void markKnown(StoredFinding &stored, const oracle::KnownFindings &known);

/// Valid modules first, then sound ones, then well-formed ones, then the rest; new before known.
bool ranksBefore(const StoredFinding &a, const StoredFinding &b);

} // namespace bitwring::triage
