// What the commands that run LLVM on inputs have in common: their options, their JSON and their exit status.
#pragma once

#include "cli/command.h"
#include "oracle/known.h"
#include "triage/examine.h"
#include "triage/second_opinion.h"

#include "llvm/Support/JSON.h"

namespace bitwring::cli {

struct LimitFlags {
  unsigned jobs = 0, seconds = 60, memoryMb = 2560;

  void addTo(Command &command);
  triage::Limits limits() const { return {std::chrono::seconds(seconds), memoryMb}; }
};

struct KnownFlags {
  bool ignore = false;
  std::vector<std::string> folders;

  void addTo(Command &command);
  llvm::Expected<oracle::KnownFindings> load() const;
};

/// A usage error outranks a finding, and that a rejected input.
Exit worse(Exit a, Exit b);
Exit exitFor(const oracle::Report &report);
/// Prints the error as `fail` does, with whatever came from an input or a path escaped.
Exit failWith(llvm::Error error);
Exit failAt(std::string_view name, std::string_view problem);

/// One line of `check --json`.
llvm::json::Object resultJson(std::string_view name, const triage::Examination &examination,
                              const triage::SecondOpinion &opinion);
void printJsonLine(llvm::json::Object object);
void print(std::string_view text);

/// "new", or "known: NAME".
std::string novelty(const oracle::Finding &finding, const oracle::KnownFindings &known);
/// Lint's first errors and the note on the file, as lines indented by `width`.
std::string opinionLines(const triage::SecondOpinion &opinion, unsigned width);

} // namespace bitwring::cli
