// Runs an implementation's programs, and says what their failures mean.
#include "conformance/commands.h"

#include "support/files.h"
#include "support/paths.h"
#include "support/reading.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <utility>

namespace bitwring::conformance {
namespace {

constexpr std::string_view Input = "{input}", Output = "{output}";
constexpr std::size_t MostDetail = 1500;

bool mentions(const Words &words, std::string_view placeholder) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return word.contains(placeholder); });
}

std::string shellLine(const Implementation &owner, const Words &words) {
  std::string line = support::relativeProgram(words.front(), owner.shownFrom,
                                              owner.isLlvm() ? "-" + std::to_string(owner.release->major) : "");
  for (const std::string &word : llvm::drop_begin(words))
    line += " " + support::relativeWord(word, owner.shownFrom);
  return line;
}

/// Without a stack trace or a folder's name.
std::string lastWordsOf(const support::Outcome &outcome) {
  llvm::StringRef said = outcome.err;
  for (const llvm::StringRef backtrace :
       {"PLEASE submit a bug report", "Stack dump:", "#0 0x", "0  libLLVM", "0  opt "})
    said = said.take_front(said.find(backtrace));
  return support::withoutFolders(said.trim().take_front(MostDetail));
}

/// A shell, an interpreter or a wrapper started, and what it was to run did not.
bool lacksProgram(const Words &command, const support::Outcome &outcome) {
  const auto isMissed = [&](const std::string &word) {
    return word.starts_with('/') && !llvm::sys::fs::exists(word) && llvm::StringRef(outcome.err).contains(word);
  };
  return outcome.ending == support::Ending::Refused &&
         (outcome.code == 126 || outcome.code == 127 || llvm::any_of(command, isMissed));
}

} // namespace

Words substituted(Words words, std::string_view placeholder, std::string_view value) {
  for (std::string &word : words)
    for (std::size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size())
      word.replace(at, placeholder.size(), value);
  return words;
}

support::Outcome runTool(const Implementation &llvm, Words words, std::string_view input, const std::string &scratch) {
  const std::string name = std::exchange(words.front(), llvm.tool(words.front()));
  if (name != "opt" && name != "llvm-as" && !llvm::sys::fs::exists(words.front()))
    return {.ending = support::Ending::NotOffered, .err = llvm.name + " has no " + name};
  const bool makesFiles = name == "lli" || name == "verify-uselistorder";
  return support::run({.command = std::move(words),
                       .input = std::string(input),
                       .directory = makesFiles ? scratch : "",
                       .scratch = scratch,
                       .limits = llvm.limits});
}

std::string toolLine(const Implementation &llvm, Words words) {
  words.front() = llvm.tool(words.front());
  return shellLine(llvm, words);
}

support::Outcome runCommand(const Implementation &owner, const Words &command, std::string_view input,
                            const std::string &folder, const std::string &fileName) {
  const std::string in = folder + "/" + fileName, out = folder + "/output.bc";
  const llvm::FileRemover removesInput(in), removesOutput(out);
  support::Job job = {
      .command = substituted(substituted(command, Input, in), Output, out), .scratch = folder, .limits = owner.limits};
  if (mentions(command, Input))
    support::require(support::writeFile(in, input));
  else
    job.input = input;
  support::Outcome outcome = support::run(std::move(job));
  outcome.err = substituted({outcome.err}, folder + "/", "").front();
  if (outcome.code != owner.unsupportedExit && lacksProgram(command, outcome))
    throw support::CouldNotRun(command.front() + " could not start its program: " + firstWordsOf(outcome));
  if (mentions(command, Output))
    outcome.out = llvm::sys::fs::exists(out) ? support::require(support::readOwnFile(out)) : "";
  return outcome;
}

std::string commandLine(const Implementation &owner, const Words &command, const std::string &path) {
  const std::string line = shellLine(owner, substituted(substituted(command, Input, path), Output, "output.bc"));
  return mentions(command, Input) ? line : line + " < " + support::shellQuote(path);
}

Problem failureOf(std::string check, const support::Outcome &outcome, std::string command) {
  const std::string said = lastWordsOf(outcome);
  // With a debug-info version in the module, the reader runs the verifier itself and aborts.
  const bool unverified = llvm::StringRef(outcome.err).contains("input module is broken") ||
                          llvm::StringRef(outcome.err).contains("Broken module found");
  const Status status = outcome.ending == support::Ending::Timeout ? Status::Timeout
                        : unverified                               ? Status::Invalid
                        : outcome.exited()                         ? Status::Rejected
                                                                   : Status::Crash;
  return {std::move(check), status, outcome.describe() + (said.empty() ? "" : "\n" + said), std::move(command)};
}

std::string firstWordsOf(const support::Outcome &outcome) {
  const std::string said = lastWordsOf(outcome);
  return support::printableLine(said.empty() ? outcome.describe() : said.substr(0, said.find('\n')));
}

std::string troubleOf(const std::string &who, const support::CouldNotRun &trouble) {
  return support::printable(who + ": " + support::withoutFolders(trouble.what()));
}

} // namespace bitwring::conformance
