// One case before every writer and reader: what each writes, and how each reading is judged.
#pragma once

#include "conformance/cases.h"
#include "oracle/text_diff/compare.h"
#include "support/files.h"

#include <tuple>

namespace bitwring::conformance {

using Roster = std::vector<Entrant>;

/// Whether a report has a result for this case, writer and reader.
bool isTested(const Case &subject, const Entrant &writer, const Entrant &reader);

/// What a writer made of the case.
struct Written {
  /// Empty where the writer cannot express the case, or failed.
  std::string bitcode;
  std::optional<Problem> failure;
  /// For a writer that cannot express the case: "parse" if it refused it, else "write", and the reason.
  std::string declinedAt = "write", declined;
  /// Readers outside these releases owe it nothing.
  records::Release oldest = records::OldestRelease, newest = records::NoEnd;
  /// For a rewrite, the writer of what was rewritten.
  const Entrant *base = nullptr;
  /// A shell command that prints the bitcode.
  std::string line;
  /// The shared libraries that it needs to run.
  Words runtime = {};
  /// Where a second run of a configured writer gave other bytes, a shell command that shows it.
  std::string comparingRuns;
};

/// Asks no implementation the same thing twice, except to see whether its output varies. Not for use by two threads.
/// After a call has thrown `CouldNotRun`, the others still hold.
class Trial {
public:
  Trial(const Case &tried, const Roster &all);

  const Written &written(const Entrant &writer);
  const Result &judge(const Entrant &writer, const Entrant &reader);
  /// An LLVM's reading of a module, verified and printed.
  const oracle::Answer &printed(const Entrant &llvm, std::string_view module);
  /// The oldest LLVM that ought to read it and does, or null.
  const Entrant *home(const Written &output);

  /// Changes whenever anything on which `judge` depends does, the case aside. Empty if that cannot be told.
  std::string cacheKey(const Entrant &writer, const Entrant &reader) const;

  /// Where the commands of problems expect files, relative to the report's folder.
  std::string sourcePath() const { return "cases/" + fileNameOf(subject.name) + subject.extension; }
  std::string bitcodePath(const Entrant &writer) const;

private:
  // trial_writing.cpp
  Written writeWithLlvm(const Entrant &writer);
  Written rewrite(const Entrant &writer);
  Written writeWithCommand(const Entrant &writer, std::string_view input, const std::string &path);
  // trial.cpp
  void judgeLint(const Written &output, Result &result);
  void judgeCommand(const Written &output, const Entrant &reader, Result &result);
  void judgeLlvm(const Entrant &writer, const Entrant &reader, Result &result);
  void checkPrinted(const Written &output, const std::string &text, const std::string &line, Result &result);
  void checkMeaning(const Entrant &writer, const Entrant &reader, Result &result);
  void checkDetour(const Entrant &writer, const Entrant &reader, Result &result);

  // trial_paths.cpp
  /// The oracle's own checks of that reader, on a file that `line` prints.
  void runChecks(const Entrant &reader, std::string_view input, const std::string &line, Words checks, Result &result);
  void checkExitCode(const Written &output, const Entrant &reader, Result &result);
  void checkOthersSummary(const Entrant &writer, const Entrant &reader, Result &result);

  /// A failure of `who` on `input`, with the signature that `check` gives it at `stage`.
  Problem signedFailure(std::string check, const Entrant &who, std::string_view input, const oracle::Answer &answer,
                        std::string_view stage, std::string command);
  void report(Result &result, const Entrant &reader, std::string check, oracle::TextDiff comparison,
              std::string command);
  /// The signature as a reproducer names it, if one recognises it in this case.
  std::string recognised(const Entrant &who, std::string_view input, std::string_view head, std::string signature,
                         std::string_view message);

  const oracle::Answer &take(const Entrant &who, std::string_view input, const oracle::Request &request);
  /// A shell command that gives the case to an LLVM.
  std::string onSource(const Entrant &llvm, const oracle::Request &request) const;
  const Entrant *newestLlvm(unsigned offers = 0) const;

  const Case &subject;
  const Roster &roster;
  support::ScratchFolder scratch;
  std::map<std::tuple<const Entrant *, oracle::Request::Step, bool, bool, bool, std::string, std::string>,
           oracle::Answer>
      answers;
  std::map<const Entrant *, Written> outputs;
  std::map<std::pair<const Entrant *, const Entrant *>, Result> results;
};

} // namespace bitwring::conformance
