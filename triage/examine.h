// Runs the oracle or a fuzz target on an input in a child process, and makes findings of crashes and hangs too.
#pragma once

#include "oracle/implementation.h"
#include "oracle/oracle.h"
#include "support/process.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

/// What to run on an input: the whole oracle, or one of the fuzz targets.
struct Procedure {
  /// "check", "roundtrip", "read", "encodings" or "tracking".
  std::string name = "check";
  /// Should call `options.onStage` and `options.onFinding`, and heed `options.only`.
  std::function<oracle::Report(std::string_view input, const oracle::Options &options)> run = oracle::examine;
  /// Its inputs are made to do harm, so a death of the reader does not make one sound.
  bool harmful = false;
  /// Who is under test, if not the linked LLVM, and who it is held to. May be null.
  const oracle::Parties *parties = nullptr;
};

using oracle::Crash;

struct Examination {
  /// Crashes, timeouts and exhausted memory are among its findings.
  oracle::Report report;
  std::vector<Crash> crashes;
  /// The input was read and passed the verifier, or a witness's, so any finding is a valid module mishandled.
  bool valid = false;
  /// For an input with findings: it is valid, or else the reader has no excuse for dying of it.
  bool sound = false;
  /// Processor time, over all runs.
  std::chrono::milliseconds time = {};

  const oracle::Finding *find(std::string_view signature) const;
  const Crash *findCrash(std::string_view signature) const;
};

/// Which new findings fail a run.
enum class FailOn { Sound, Any };
inline bool fails(const oracle::Finding &finding, bool soundInput, FailOn failOn) {
  return !finding.known && (soundInput || failOn == FailOn::Any);
}

struct ExamineOptions {
  Procedure target;
  /// The checks to run; all of them when empty.
  std::vector<std::string> only;
  /// Marks findings as known. When null, every finding is new.
  const oracle::KnownFindings *known = nullptr;
  support::Limits limits;
};

/// With a baseline, an input that has new findings is examined there too. Findings made before a crash are kept. After
/// a crash in a check the rest run without it, and it is listed as skipped.
Examination examine(std::string input, const ExamineOptions &options = {});
/// The same as a job of `pool`.
void examine(support::Pool &pool, std::string input, const ExamineOptions &options,
             std::function<void(Examination)> done);

} // namespace bitwring::triage
