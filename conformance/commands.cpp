// Words commands and failures.
#include "conformance/commands.h"

#include "implementations/last_words.h"
#include "support/paths.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <utility>

namespace bitwring::conformance {
namespace {

std::string shellLine(const Entrant &owner, const Words &words) {
  std::string line = support::relativeProgram(words.front(), owner.shownFrom,
                                              owner.isLlvm() ? "-" + std::to_string(owner.release->major) : "");
  for (const std::string &word : llvm::drop_begin(words))
    line += " " + support::relativeWord(word, owner.shownFrom);
  return line;
}

Words executionWords(const Entrant &llvm, const Words &runtime) {
  Words words = {llvm.tool("lli")};
  for (const std::string &library : runtime)
    words.insert(words.end(), {"-load", library});
  return words;
}

} // namespace

std::string lineOf(const Entrant &llvm, std::string_view input, const oracle::Request &request) {
  const Words words = implementations::commandFor(llvm, input, request);
  return words.empty() ? "bitwring check -" : shellLine(llvm, words);
}

std::string commandLine(const Entrant &owner, std::string_view input, const oracle::Request &request,
                        const std::string &path) {
  using implementations::substituted;
  const Words command = implementations::commandFor(owner, input, request);
  const std::string line =
      shellLine(owner, substituted(substituted(command, "{input}", path), "{output}", "output.bc"));
  return implementations::mentions(command, "{input}") ? line : line + " < " + support::shellQuote(path);
}

oracle::Answer execute(const Entrant &llvm, std::string_view module, const std::string &scratch, const Words &runtime) {
  if (llvm.bin.empty() || !llvm::sys::fs::exists(llvm.tool("lli")))
    return implementations::notOffered(llvm.name + " has no lli");
  return implementations::answerOf(support::run({.command = executionWords(llvm, runtime),
                                                 .input = std::string(module),
                                                 .directory = scratch,
                                                 .scratch = scratch,
                                                 .limits = llvm.limits}));
}

std::string executionLine(const Entrant &llvm, const Words &runtime) {
  return shellLine(llvm, executionWords(llvm, runtime));
}

Problem failureOf(std::string check, const oracle::Answer &answer, std::string command) {
  return {std::move(check), statusOf(answer.effect()), answer.detail.empty() ? answer.message : answer.detail,
          std::move(command)};
}

std::string firstWordsOf(const oracle::Answer &answer) {
  const auto [ending, said] = llvm::StringRef(answer.detail.empty() ? answer.message : answer.detail).split('\n');
  return support::printableLine(said.empty() ? ending : said.split('\n').first);
}

std::string troubleOf(const std::string &who, const support::CouldNotRun &trouble) {
  return support::printable(who + ": " + support::withoutFolders(trouble.what()));
}

} // namespace bitwring::conformance
