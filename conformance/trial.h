// One case before every writer and reader: what each writes, and how each reading is judged.
#pragma once

#include "conformance/cases.h"
#include "conformance/compare.h"
#include "support/files.h"

#include <tuple>

namespace bitwring::conformance {

using Roster = std::vector<Implementation>;

/// Whether a report has a result for this case, writer and reader.
bool isTested(const Case &subject, const Implementation &writer, const Implementation &reader);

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
  const Implementation *base = nullptr;
  /// A shell command that prints the bitcode.
  std::string line;
  /// A second run of a configured writer gave other bytes.
  bool varies = false;
};

/// Starts no process twice with the same input, except to see whether its output varies. Not for use by two threads.
/// After a call has thrown `CouldNotRun`, the others still hold.
class Trial {
public:
  Trial(const Case &tried, const Roster &all) : subject(tried), roster(all) {}

  const Written &written(const Implementation &writer);
  const Result &judge(const Implementation &writer, const Implementation &reader);
  /// An LLVM's reading of a module, verified and printed.
  const support::Outcome &printed(const Implementation &llvm, std::string_view module);
  /// The oldest LLVM that ought to read it and does, or null.
  const Implementation *home(const Written &output);

  /// Changes whenever anything on which `judge` depends does, the case aside. Empty if that cannot be told.
  std::string cacheKey(const Implementation &writer, const Implementation &reader) const;

  /// Where the commands of problems expect files, relative to the report's folder.
  std::string sourcePath() const { return "cases/" + fileNameOf(subject.name) + subject.extension; }
  std::string bitcodePath(const Implementation &writer) const;

private:
  // trial_writing.cpp
  Written writeWithLlvm(const Implementation &writer);
  Written rewrite(const Implementation &writer);
  Written writeWithCommand(const Implementation &writer, const Words &command, std::string_view input,
                           const std::string &path);

  // trial.cpp
  void judgeLint(const Written &output, Result &result);
  void judgeCommand(const Written &output, const Implementation &reader, Result &result);
  void judgeLlvm(const Implementation &writer, const Implementation &reader, Result &result);
  void checkPrinted(const Written &output, const std::string &text, const std::string &line, Result &result);
  void checkMeaning(const Implementation &writer, const Implementation &reader, Result &result);
  void checkDetour(const Implementation &writer, const Implementation &reader, Result &result);

  // trial_paths.cpp
  void checkLazy(const Written &output, const Implementation &reader, Result &result);
  void checkExitCode(const Written &output, const Implementation &reader, Result &result);
  void checkSummary(const Implementation &writer, const Implementation &reader, Result &result);
  void checkDeterminism(const Implementation &llvm, Result &result);
  void checkUseLists(const Implementation &llvm, Result &result);
  /// How `opt` writes the case, with a summary if it can.
  Words optimiserWords(const Implementation &llvm);

  const support::Outcome &tool(const Implementation &llvm, const Words &words, std::string_view input);
  /// A shell command that gives the case to a tool.
  std::string onSource(const Implementation &llvm, const Words &words) const;
  const Implementation *newestLlvm() const;

  const Case &subject;
  const Roster &roster;
  support::ScratchFolder scratch;
  std::map<std::tuple<const Implementation *, Words, std::string>, support::Outcome> outcomes;
  std::map<const Implementation *, Written> outputs;
  std::map<std::pair<const Implementation *, const Implementation *>, Result> results;
  /// For each reader and each text that it printed, the first bitcode that gave it.
  std::map<std::pair<const Implementation *, std::string>, std::string> firstWithText;
};

} // namespace bitwring::conformance
