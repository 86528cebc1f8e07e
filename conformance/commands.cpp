// Runs an implementation's programs, and says what their failures mean.
#include "conformance/commands.h"

#include "inputs/inputs.h"
#include "triage/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/FileSystem.h"

#include <cstdio>
#include <tuple>

namespace bitwring::conformance {
namespace {

constexpr std::string_view Input = "{input}", Output = "{output}";
constexpr std::size_t MostDetail = 1500;

bool mentions(const Words &words, std::string_view placeholder) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return word.contains(placeholder); });
}

std::string shellLine(const Words &words) {
  return llvm::join(llvm::map_range(words, [](const std::string &word) { return triage::shellQuote(word); }), " ");
}

} // namespace

Words substituted(Words words, std::string_view placeholder, std::string_view value) {
  for (std::string &word : words)
    for (std::size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size())
      word.replace(at, placeholder.size(), value);
  return words;
}

triage::Outcome runTool(const Implementation &llvm, Words words, std::string_view input) {
  words.front() = llvm.tool(words.front());
  return triage::run({.command = std::move(words), .input = std::string(input), .limits = llvm.limits});
}

std::string toolLine(const Implementation &llvm, Words words) {
  words.front() = llvm.tool(words.front());
  return shellLine(words);
}

triage::Outcome runCommand(const Implementation &owner, const Words &command, std::string_view input,
                           const std::string &folder, const std::string &fileName) {
  const std::string in = folder + "/" + fileName, out = folder + "/output.bc";
  triage::Job job = {.command = substituted(substituted(command, Input, in), Output, out), .limits = owner.limits};
  std::ignore = llvm::sys::fs::create_directories(folder);
  if (!mentions(command, Input))
    job.input = input;
  else if (llvm::Error error = triage::writeFile(in, input))
    return {.ending = triage::Outcome::Ending::NotStarted, .err = llvm::toString(std::move(error))};
  triage::Outcome outcome = triage::run(std::move(job));
  if (mentions(command, Output))
    outcome.out = llvm::expectedToStdOptional(inputs::readFile(out)).value_or("");
  outcome.err = substituted({outcome.err}, folder + "/", "").front();
  std::remove(in.c_str());
  std::remove(out.c_str());
  return outcome;
}

std::string commandLine(const Words &command, const std::string &path) {
  const std::string line = shellLine(substituted(substituted(command, Input, path), Output, "output.bc"));
  return mentions(command, Input) ? line : line + " < " + triage::shellQuote(path);
}

Problem failureOf(std::string check, const triage::Outcome &outcome, std::string command) {
  using Ending = triage::Outcome::Ending;
  llvm::StringRef said = outcome.err;
  for (const llvm::StringRef backtrace :
       {"PLEASE submit a bug report", "Stack dump:", "#0 0x", "0  libLLVM", "0  opt "})
    said = said.take_front(said.find(backtrace));
  // With a debug-info version in the module, the reader runs the verifier itself and aborts.
  const bool unverified = said.contains("input module is broken") || said.contains("Broken module found");
  const Status status = outcome.ending == Ending::Timeout  ? Status::Timeout
                        : unverified                       ? Status::Invalid
                        : outcome.ending == Ending::Exited ? Status::Rejected
                                                           : Status::Crash;
  said = said.trim().take_front(MostDetail);
  return {std::move(check), status, outcome.describe() + (said.empty() ? "" : "\n" + said.str()), std::move(command)};
}

} // namespace bitwring::conformance
