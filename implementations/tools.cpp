// A folder of LLVM's programs, with a process for each step.
#include "implementations/kinds.h"
#include "implementations/last_words.h"
#include "implementations/script.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "support/trouble.h"

#include "llvm/Support/FileSystem.h"

namespace bitwring::implementations {
namespace {

using oracle::Answer;
using oracle::Request;
using Step = Request::Step;

/// verify-uselistorder tries assembly as well as bitcode, stops at the first that fails, and leaves the file of that
/// attempt in `folder`.
Answer judgeShuffling(const support::Outcome &outcome, const std::string &folder) {
  const llvm::StringRef said = outcome.err;
  Answer answer = answerOf(outcome);
  if (said.contains("failed to initialize") || said.contains("failed to write"))
    throw support::CouldNotRun("verify-uselistorder could not run: " + answer.message);
  const auto isAssembly = [](const std::string &file) { return file.ends_with(".ll"); };
  if (said.contains("LLVM ERROR: ") && llvm::any_of(support::listFolder(folder), isAssembly))
    return notOffered("verify-uselistorder stops at a fault of assembly, before it has tried every order");
  if (said.contains("use-list order changed"))
    return {.ending = support::Ending::Refused, .stage = "write", .message = "the order of a use-list changed"};
  return answer;
}

/// What the tools cannot take is no result.
Answer judge(const support::Outcome &outcome, Step step) {
  const llvm::StringRef said = outcome.err;
  if (outcome.ending == support::Ending::NotOffered)
    return notOffered(outcome.err);
  if (!outcome.succeeded() && said.contains("unrecognized architecture"))
    return notOffered("opt does not know the module's triple");
  if (outcome.ending == support::Ending::Refused && step >= Step::Summarise && said.contains("<inline asm>"))
    return notOffered("LLVM does not parse the module's assembly");
  return answerOf(outcome);
}

Answer runImport(const Entry &entry, std::string_view input, const Request &request) {
  const Workbench bench(input);
  for (const std::string &step : importScript(input))
    if (const support::Outcome outcome = bench.run(step, entry, request.limits); !outcome.succeeded())
      return llvm::StringRef(outcome.err).contains("ThinLTO cannot create input file")
                 ? notOffered("llvm-lto can make no symbol table of the module")
                 : judge(outcome, request.step);
  return {};
}

Answer runTool(const Entry &entry, std::string_view input, const Request &request) {
  if (request.step == Step::Import)
    return runImport(entry, input, request);
  Words words = toolWords(entry, input, request);
  const std::string name = std::exchange(words.front(), entry.tool(words.front()));
  if (name != "opt" && name != "llvm-as" && !llvm::sys::fs::exists(words.front()))
    return notOffered(entry.name + " has no " + name);
  support::Job job = {
      .command = words, .input = std::string(input), .scratch = request.scratch, .limits = request.limits};
  if (request.step == Step::ShuffleUses) {
    const support::ScratchFolder folder;
    job.directory = job.scratch = folder.path();
    return judgeShuffling(support::run(std::move(job)), folder.path());
  }
  std::optional<support::ScratchFolder> folder;
  if (!request.companion.empty()) {
    job.command.insert(job.command.end() - 1, folder.emplace() / "companion.bc");
    support::require(support::writeFile(*folder / "companion.bc", request.companion));
  }
  support::Outcome outcome = support::run(std::move(job));
  Answer answer = judge(outcome, request.step);
  (request.print ? answer.text : answer.bitcode) = std::move(outcome.out);
  return answer;
}

bool hasIdentifiedTypes(std::string_view bitcode) {
  const records::Graph graph = records::link(bitcode).graph;
  bool isFound = false;
  graph.forEach([&](records::NodeId node) {
    isFound |= graph.linkOf(node, records::FieldId::Identifier) != records::NodeId::None;
  });
  return isFound;
}

} // namespace

Words toolWords(const Entry &entry, std::string_view input, const Request &request) {
  switch (request.step) {
  case Step::Link:
  case Step::LinkLazily: {
    Words words = {"llvm-link", request.write ? "-f" : "-S", "-"};
    // As through a library, each module keeps its own debug-info types.
    if (request.write && entry.release > records::Release{3, 8})
      words.insert(words.end() - 1, "-disable-debug-info-type-map");
    if (request.step == Step::Link)
      words.insert(words.end() - 1, "-disable-lazy-loading");
    return words;
  }
  case Step::Split:
    return splitWords(input);
  case Step::Import:
    return {"llvm-lto"};
  case Step::Assemble:
    return {"llvm-mc", "-triple=" + request.triple, "-mattr=" + request.features};
  case Step::Summarise:
    return {"opt", "-module-summary"};
  case Step::ReadSummary:
    return {"llvm-dis"};
  case Step::ShuffleUses:
    return {"verify-uselistorder"};
  case Step::Read:
    break;
  }
  if (!request.write)
    return {"opt", request.print ? "-S" : "-disable-output"};
  // `opt` infers a missing layout from the triple, and with it each missing alignment. `llvm-as` and a library do not,
  // and the writer must agree with what prints.
  const llvm::StringRef text = input;
  const bool infers = entry.library.empty() && text.contains("target triple") && !text.contains("target datalayout");
  // `opt` also merges debug-info types by their identifiers, as a linker would and no reader does.
  if (records::startsLikeBitcode(input) && entry.library.empty() && entry.release > records::Release{3, 8} &&
      hasIdentifiedTypes(input))
    return {"opt", "-disable-debug-info-type-map"};
  return {records::startsLikeBitcode(input) || infers ? "opt" : "llvm-as"};
}

unsigned offersOfTools(const Entry &entry) {
  const auto with = [&](const char *tool, unsigned offer) {
    return llvm::sys::fs::exists(entry.tool(tool)) ? offer : 0;
  };
  return with("llvm-link", oracle::offer::Links) | with("verify-uselistorder", oracle::offer::ShufflesUses) |
         with("llvm-dis", oracle::offer::Summarises) |
         (entry.release >= records::Release{8} ? with("opt", oracle::offer::Splits) : 0);
}

Answer takeWithTools(const Entry &entry, std::string_view input, const Request &request) {
  if (!request.write || !request.print)
    return runTool(entry, input, request);
  return printThenWrite(request, [&](const Request &half) { return runTool(entry, input, half); });
}

} // namespace bitwring::implementations
