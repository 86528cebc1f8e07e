// Somebody's `read`, `write` or `rewrite` program, with a process for each step.
#include "implementations/kinds.h"
#include "implementations/last_words.h"
#include "records/bitstream/modules.h"
#include "support/paths.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "support/text.h"
#include "support/trouble.h"

#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <unistd.h>

namespace bitwring::implementations {
namespace {

using oracle::Answer;
using oracle::Request;

constexpr std::string_view Input = "{input}", Output = "{output}";

/// A shell, an interpreter or a wrapper started, and what it was to run did not.
bool lacksProgram(const Words &command, const support::Outcome &outcome) {
  const auto isMissed = [&](const std::string &word) {
    return word.starts_with('/') && !llvm::sys::fs::exists(word) && llvm::StringRef(outcome.err).contains(word);
  };
  return outcome.ending == support::Ending::Refused &&
         (outcome.code == 126 || outcome.code == 127 || llvm::any_of(command, isMissed));
}

/// An empty folder for one step, inside one that outlasts even a fork that is killed.
struct StepFolder {
  explicit StepFolder(const support::ScratchFolder &parent) : path(parent / std::to_string(gettid())) {
    if (const std::error_code error = llvm::sys::fs::create_directory(path))
      throw support::CouldNotRun("cannot make a temporary folder: " + error.message());
  }
  StepFolder(const StepFolder &) = delete;
  StepFolder &operator=(const StepFolder &) = delete;
  ~StepFolder() { std::ignore = llvm::sys::fs::remove_directories(path); }

  const std::string path;
};

/// Zero means no limit.
template <typename T> T tighter(T one, T other) {
  return one == T() || other == T() ? one + other : std::min(one, other);
}

class Command final : public oracle::Implementation {
public:
  Command(Entry &given, const OpenOptions &options) {
    const std::string work = std::filesystem::absolute(options.workFolder + "/" + given.name);
    for (Words *command :
         {&given.read, &given.write, &given.rewrite, &given.prepare, &given.versionCommand, &given.runtimeCommand})
      *command = substituted(*command, "{work}", work);
    entry = given;
    using namespace oracle::offer;
    offers = (entry.read.empty() ? 0U : Reads) | (entry.rewrite.empty() ? 0U : Reads | Rewrites) |
             (entry.prints && !entry.read.empty() ? Prints : 0U) |
             (entry.write.empty() || entry.takes != ".ll" ? 0U : Assembles);
    if (!options.prepares)
      return;
    prepare(work);
    if (!entry.versionCommand.empty())
      given.version =
          support::withoutFolders(llvm::StringRef(run(entry.versionCommand, "", {}).out).split('\n').first.trim());
    if (entry.runtimeCommand.empty())
      return;
    const support::Outcome listed = run(entry.runtimeCommand, "", {});
    if (!listed.succeeded())
      throw support::CouldNotRun("`runtime` failed: " + answerOf(listed).detail);
    for (const std::string_view line : support::splitLines(listed.out))
      if (!line.empty())
        given.runtime.push_back(std::filesystem::absolute(line));
  }

  Answer take(std::string_view input, const Request &request) const override {
    if (request.write && !entry.read.empty() && !entry.rewrite.empty() && request.print)
      return printThenWrite(request, [&](const Request &half) { return take(input, half); });
    const Words &command = configuredWords(entry, input, request);
    if (command.empty() || request.step != Request::Step::Read)
      return notOffered(name + " has no command for that");
    support::Outcome outcome = run(command, input, request);
    Answer answer = answerOf(outcome);
    // It may pass on a warning of LLVM's, but it was not asked to verify.
    answer.stripped = false;
    if (outcome.exited() && outcome.code == entry.unsupportedExit) {
      answer.ending = support::Ending::NotOffered;
      answer.message = "the reader says that it does not support the file";
    }
    if (&command != &entry.read)
      answer.bitcode = std::move(outcome.out);
    else if (entry.prints)
      answer.text = std::move(outcome.out);
    return answer;
  }

private:
  /// Nothing tells what else a command runs or loads, so this is done each time.
  void prepare(const std::string &work) const {
    if (const std::error_code error = llvm::sys::fs::create_directories(work))
      throw support::CouldNotRun("cannot make " + work + ": " + error.message());
    if (entry.prepare.empty())
      return;
    const support::Outcome outcome = support::run({.command = entry.prepare,
                                                   .scratch = scratch.path(),
                                                   .limits = {.time = std::chrono::minutes(30), .memoryMb = 0}});
    if (!outcome.succeeded())
      throw support::CouldNotRun("`prepare` failed: " + answerOf(outcome).detail);
  }

  /// The outcome's `out` is the file `{output}`, or else standard output.
  support::Outcome run(const Words &command, std::string_view input, const Request &request) const {
    support::Job job = {.command = command,
                        .scratch = scratch.path(),
                        .limits = {tighter(entry.limits.time, request.limits.time),
                                   tighter(entry.limits.memoryMb, request.limits.memoryMb)}};
    std::optional<StepFolder> folder;
    if (mentions(command, Input) || mentions(command, Output))
      job.scratch = folder.emplace(scratch).path;
    const std::string within = job.scratch + "/", out = within + "output.bc";
    const std::string in = within + (!request.fileName.empty()           ? request.fileName
                                     : records::startsLikeBitcode(input) ? "input.bc"
                                                                         : "input" + entry.takes);
    job.command = substituted(substituted(command, Input, in), Output, out);
    if (mentions(command, Input))
      support::require(support::writeFile(in, input));
    else
      job.input = input;
    support::Outcome outcome = support::run(std::move(job));
    outcome.err = substituted({outcome.err}, within, "").front();
    if (outcome.code != entry.unsupportedExit && lacksProgram(command, outcome))
      throw support::CouldNotRun(command.front() +
                                 " could not start its program: " + support::printableLine(answerOf(outcome).message));
    if (mentions(command, Output))
      outcome.out = llvm::sys::fs::exists(out) ? support::require(support::readOwnFile(out)) : "";
    return outcome;
  }

  Entry entry;
  support::ScratchFolder scratch;
};

} // namespace

const Words &configuredWords(const Entry &entry, std::string_view input, const Request &request) {
  if (request.write && !entry.write.empty() && (!request.fileName.empty() || !records::startsLikeBitcode(input)))
    return entry.write;
  return entry.read.empty() || (request.write && !entry.rewrite.empty()) ? entry.rewrite : entry.read;
}

std::unique_ptr<oracle::Implementation> openCommand(Entry &entry, const OpenOptions &options) {
  return std::make_unique<Command>(entry, options);
}

} // namespace bitwring::implementations
