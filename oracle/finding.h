// What the oracle says about a module.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::oracle {

/// `Skipped` is for a valid module on which none of the checks that were asked for could run. The last four carry
/// findings, as `Rejected` and `Invalid` do where a witness has verified the input. Only a process that watches another
/// can give the last three.
enum class Verdict { Pass, Skipped, Rejected, Invalid, Divergence, Crash, Timeout, OutOfMemory };

/// The spelling used in output and JSON, such as "out-of-memory".
std::string_view name(Verdict verdict);

/// What a fault does, in the words of the conformance report. `Dropped` is a loss that LLVM's policy allows.
enum class Effect { Dropped, Changed, Rejected, Invalid, Crash, Timeout };
std::string_view name(Effect effect);
/// As far as a signature tells it.
Effect effectOf(std::string_view signature);

/// LLVM's error message as part of a signature: its first line in lower-case words, less names, numbers and the
/// producer. "Invalid record (Producer: 'LLVM19' ...)" gives "invalid-record".
std::string symptomOf(std::string_view llvmMessage);

struct Finding {
  /// The check that saw it, such as "module".
  std::string check;
  /// The symptom's identity, such as "module/DISubrange/distinct": no ids, names, addresses or line numbers.
  std::string signature;
  /// Where (function, record or node kind, field), expected and actual, in a few lines.
  std::string message;
  /// A reproducer lists the signature for this LLVM release, or the baseline has it too.
  bool known = false;
  /// That reproducer's name.
  std::string reproducer;
  /// For a finding on a re-encoding of the module, the bitcode that the reader was given.
  std::string reencoded;
  Effect effect = Effect::Changed;
  /// The name of the baseline, if that has it too.
  std::string baseline;
};

/// How and where a process died.
struct Crash {
  /// The signature of the finding that this explains.
  std::string signature;
  /// `Crash`, `Timeout` or `OutOfMemory`.
  Verdict verdict = Verdict::Crash;
  /// "read", "verify", "write", "reread" or a check's name.
  std::string stage;
  /// The assertion, fatal error, sanitizer summary or signal.
  std::string cause;
  /// LLVM's own functions, innermost first.
  std::vector<std::string> frames;
  /// The innermost line of LLVM's own, such as "llvm/lib/IR/Value.cpp:507". Empty for a build with no line tables.
  std::string source = {};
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
  /// The deaths of an implementation that runs in another process. Each is among the findings.
  std::vector<Crash> crashes;
  /// Why a refusal is no finding.
  std::string note;
  /// When not empty, what is wrong with a table that came with the input. The verdict is then `Rejected`.
  std::string damage;
  /// Processor time in a worker.
  std::chrono::microseconds timeElsewhere = {};
  /// How often that implementation was given something.
  unsigned steps = 0;

  /// The first reason for a check stands.
  void skip(std::string_view check, std::string_view why) {
    if (skipReasons.emplace(check, why).second)
      skipped.emplace_back(check);
  }
};

} // namespace bitwring::oracle
