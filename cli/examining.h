// What the commands that run LLVM on inputs have in common: their options and their JSON.
#pragma once

#include "cli/status.h"
#include "oracle/known.h"
#include "triage/examine.h"
#include "triage/lint_summary.h"

#include "llvm/Support/JSON.h"

namespace bitwring::cli {

struct LimitFlags {
  unsigned jobs = 0, seconds = 60, memoryMb = 2560;

  void addTo(Command &command);
  support::Limits limits() const { return {std::chrono::seconds(seconds), memoryMb}; }
};

struct KnownFlags {
  bool ignore = false;
  std::vector<std::string> folders;

  void addTo(Command &command);
  llvm::Expected<oracle::KnownFindings> load() const;
};

struct FailOnFlag {
  std::string choice;

  void addTo(Command &command, std::string help = "Which new findings give exit status 1 (default: sound)");
  triage::FailOn value() const { return choice == "any" ? triage::FailOn::Any : triage::FailOn::Sound; }
};

/// One line of `check --json`. `parties` may be null.
llvm::json::Object resultJson(std::string_view name, std::string_view input, const oracle::Parties *parties,
                              const triage::Examination &examination, const triage::LintSummary &linted);

/// Lint's summary of the input, with the examination's own note where lint has none.
triage::LintSummary remarksOn(std::string_view input, const oracle::Parties *parties,
                              const triage::Examination &examination);

void printJsonLine(llvm::json::Object object);

/// One line, unless there are none. Beside JSON it goes to standard error.
void tellPassedOver(std::size_t files, bool json);

/// "new", "known: NAME" or "also in BASELINE".
std::string novelty(const oracle::Finding &finding);
/// One line if these findings say that the baseline cannot read what is under test writes, and else nothing.
std::string incompatibility(const std::vector<const oracle::Finding *> &findings, const oracle::Parties *parties);

/// Says that the schema lacks these.
std::string outOfDate(const std::vector<std::string> &unknown);
/// What was not checked, and why: the checks that were skipped, and what the schema lacks.
std::string skipLines(const oracle::Report &report, unsigned width);
/// Lint's first errors and the note on the file, as lines indented by `width`.
std::string lintLines(const triage::LintSummary &linted, unsigned width);

} // namespace bitwring::cli
