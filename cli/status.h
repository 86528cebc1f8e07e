// Decides the exit status, for every command. docs/check.md has the table.
#pragma once

#include "cli/command.h"
#include "inputs/inputs.h"
#include "triage/examine.h"

#include "llvm/Support/Error.h"

namespace bitwring::cli {

/// What a run has met so far.
class Status {
public:
  explicit Status(triage::FailOn failOn = triage::FailOn::Sound) : failOn(failOn) {}

  // Each prints "bitwring: error: ..." on standard error.
  void couldNotRun(std::string_view message);
  void couldNotRun(std::string_view name, std::string_view problem);
  void couldNotRun(llvm::Error error);

  /// Prints "NAME: error: PROBLEM" on standard error, for an input that is damaged or no module.
  void refuse(std::string_view name, std::string_view problem);
  /// For an input that is no module: it was refused, or it could not be read.
  void refuse(const inputs::Input &input);
  /// The caller has said why.
  void addRefused(std::size_t count = 1) { refused += count; }

  void addChecked(std::size_t count = 1) { checked += count; }
  /// A new finding that fails the run, a lint error, a difference or an unexpected result.
  void addFaults(std::size_t count = 1) { faults += count; }
  /// `given` is false for an input that a campaign made or that a reproducer is meant to die of.
  void add(const triage::Examination &examination, bool given = true);

  /// What has been met so far would give 0, if anything at all was checked.
  bool isClean() const { return !troubled && faults == 0 && refused == 0; }
  bool hasFaults() const { return faults != 0; }
  /// Says so if nothing was checked.
  Exit exit();

private:
  triage::FailOn failOn;
  bool troubled = false;
  std::size_t checked = 0, refused = 0, faults = 0;
};

// For a command that ends at its first trouble. Each is `Status::couldNotRun`, and gives its exit status.
Exit fail(std::string_view message);
Exit failAt(std::string_view name, std::string_view problem);
Exit failWith(llvm::Error error);
/// Likewise for `Status::refuse`.
Exit refuse(std::string_view name, std::string_view problem);
Exit refuse(const inputs::Input &input);

/// Writes to standard output. Throws `CouldNotRun` if the text is lost.
void print(std::string_view text);

} // namespace bitwring::cli
