// What the oracle says about a module.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::oracle {

/// `Skipped` is for a valid module on which none of the checks that were asked for could run. The last four carry
/// findings. Only a process that watches another can give the last three.
enum class Verdict { Pass, Skipped, Rejected, Invalid, Divergence, Crash, Timeout, OutOfMemory };

/// The spelling used in output and JSON, such as "out-of-memory".
std::string_view name(Verdict verdict);

struct Finding {
  /// The check that saw it, such as "module".
  std::string check;
  /// The symptom's identity, such as "module/DISubrange/distinct": no ids, names, addresses or line numbers.
  std::string signature;
  /// Where (function, record or node kind, field), expected and actual, in a few lines.
  std::string message;
  /// A reproducer lists the signature for this LLVM release.
  bool known = false;
  /// That reproducer's name.
  std::string reproducer;
  /// For a finding on a re-encoding of the module, the bitcode that the reader was given.
  std::string reencoded;
};

struct Report {
  Verdict verdict = Verdict::Pass;
  /// The reader's or verifier's own words, for `Rejected` and `Invalid`.
  std::string reason;
  /// At most one for each signature.
  std::vector<Finding> findings;
  /// The checks that were asked for and left out, in whole or in part, and for each the reason.
  std::vector<std::string> skipped;
  std::map<std::string, std::string> skipReasons;
  /// Signatures that are left out as they merely follow from a finding of an earlier check, each with that finding's.
  std::map<std::string, std::string> consequences;
  /// What LLVM wrote that the schema lacks. It is no finding: the schema is out of date.
  std::vector<std::string> unknown;
  /// The exemptions that excused something.
  std::vector<std::string> exemptions;
  /// A hash of the written bitcode, by which valid modules can be told apart. Zero when nothing was written.
  std::uint64_t writtenHash = 0;

  /// The first reason for a check stands.
  void skip(std::string_view check, std::string_view why) {
    if (skipReasons.emplace(check, why).second)
      skipped.emplace_back(check);
  }
};

} // namespace bitwring::oracle
