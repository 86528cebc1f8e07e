// Finds the implementations that take part, and tries each before a report depends on it.
#include "conformance/implementations.h"

#include "conformance/commands.h"
#include "corpus/corpus.h"
#include "triage/files.h"
#include "triage/installed_llvm.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <cstdio>

namespace bitwring::conformance {
namespace {

using Kind = Implementation::Kind;
using Ending = triage::Outcome::Ending;

std::string programPath(const std::string &program) {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  return found ? *found : program;
}

void describeLlvm(Implementation &llvm, const triage::InstalledLlvm &installed) {
  llvm.version = installed.version;
  llvm.release = records::releaseOfProducer("LLVM" + installed.version);
}

void tryLlvm(Implementation &llvm) {
  if (llvm.version.empty())
    if (const std::optional<triage::InstalledLlvm> installed = triage::probeLlvm(llvm.bin))
      describeLlvm(llvm, *installed);
  llvm.release = llvm.release.value_or(records::NoEnd);
  constexpr std::string_view Program = "define i32 @main() {\n  ret i32 7\n}\n";
  if (const triage::Outcome read = runTool(llvm, {"opt", "-S"}, Program); !read.succeeded())
    llvm.readOutage = failureOf("start", read, toolLine(llvm, {"opt", "-S"}) + " < /dev/null");
  if (const triage::Outcome written = runTool(llvm, {"llvm-as"}, Program); !written.succeeded())
    llvm.writeOutage = failureOf("start", written, toolLine(llvm, {"llvm-as"}) + " < /dev/null");
  const triage::Outcome ran = runTool(llvm, {"lli"}, Program);
  llvm.executes = ran.ending == Ending::Exited && ran.code == 7;

  for (const char *tool : {"llvm-as", "llvm-dis", "llvm-link", "opt", "lli", "verify-uselistorder"})
    llvm.identity += llvm.tool(tool) + stamp(llvm.tool(tool));
  for (const std::string &library : triage::listFolder(llvm.bin + "/../lib"))
    if (llvm::StringRef(library).contains("/libLLVM"))
      llvm.identity += stamp(library);
}

/// A command that cannot start, or that hangs on two tiny modules, would do so on every case, at great cost in time.
std::optional<Problem> outageOf(const Implementation &owner, const Words &command, bool takesText,
                                const std::string &scratch) {
  std::optional<Problem> outage;
  for (const EmbeddedFile &seed : takesText ? corpus::seedSources() : corpus::seeds()) {
    if (!seed.name.starts_with("globals/empty-module.") && !seed.name.starts_with("programs/sum-loop."))
      continue;
    const std::string file = takesText ? "input" + owner.takes : "input.bc";
    const triage::Outcome outcome = runCommand(owner, command, seed.contents, scratch, file);
    // A writer of assembly that refused everything would otherwise pass for one that supports nothing.
    const bool refuses = takesText && owner.takes == ".ll" && !owner.unsupportedExit && !outcome.succeeded();
    if (outcome.ending != Ending::NotStarted && outcome.ending != Ending::Timeout && !refuses)
      return std::nullopt;
    outage = failureOf("start", outcome, commandLine(command, "/dev/null"));
    outage->detail += "\nIt did so on the two smallest modules, and was not given the others.";
  }
  return outage;
}

void tryCommands(Implementation &entry, const std::string &work, const std::string &scratch) {
  if (!entry.versionCommand.empty())
    entry.version =
        llvm::StringRef(runCommand(entry, entry.versionCommand, "", scratch, "none").out).split('\n').first.trim();
  for (const Words *command : {&entry.read, &entry.write, &entry.rewrite, &entry.prepare})
    for (const std::string &word : *command)
      entry.identity += "\n" + word + stamp(&word == &command->front() ? programPath(word) : word);
  entry.identity += entry.takes + std::to_string(entry.unsupportedExit.value_or(0)) + (entry.prints ? "prints" : "");

  const std::string own = work + "/" + entry.name + "-" + digest(entry.version + entry.identity);
  for (Words *command : {&entry.read, &entry.write, &entry.rewrite, &entry.prepare})
    *command = substituted(*command, "{work}", own);
  if (!entry.prepare.empty() && stamp(own + "/prepared").empty()) {
    std::ignore = llvm::sys::fs::create_directories(own);
    const triage::Outcome outcome =
        triage::run({.command = entry.prepare, .limits = {.time = std::chrono::minutes(30), .memoryMb = 0}});
    if (outcome.succeeded())
      llvm::consumeError(triage::writeFile(own + "/prepared", ""));
    else
      entry.readOutage = entry.writeOutage = failureOf("prepare", outcome, commandLine(entry.prepare, "/dev/null"));
  }
  if (!entry.read.empty() && !entry.readOutage)
    entry.readOutage = outageOf(entry, entry.read, false, scratch);
  if (entry.writes() && !entry.writeOutage)
    entry.writeOutage =
        outageOf(entry, entry.write.empty() ? entry.rewrite : entry.write, !entry.write.empty(), scratch);
}

bool isInstalled(const Implementation &entry) {
  for (const Words *command : {&entry.prepare, &entry.write, &entry.rewrite, &entry.read})
    if (!command->empty())
      return llvm::sys::fs::can_execute(programPath(command->front()));
  return llvm::sys::fs::can_execute(entry.tool("opt"));
}

} // namespace

bool matches(std::string_view pattern, std::string_view text) {
  if (pattern == text || pattern == "*")
    return true;
  const auto glob = llvm::expectedToStdOptional(llvm::GlobPattern::create(pattern, 4096));
  return glob && glob->match(text);
}

std::string digest(std::string_view bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::StringRef(bytes)), true, 16);
}

std::string stamp(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !llvm::sys::fs::is_regular_file(status))
    return "";
  return " " + std::to_string(status.getSize()) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

llvm::Expected<std::vector<Implementation>> assembleRoster(Configuration configuration, const Words &use,
                                                           const std::string &work) {
  std::vector<Implementation> roster = std::move(configuration.implementations);
  if (configuration.discover)
    for (const triage::InstalledLlvm &installed : triage::installedLlvms())
      if (std::ranges::count(roster, installed.name(), &Implementation::name) == 0)
        describeLlvm(
            roster.emplace_back(Implementation{.kind = Kind::Llvm, .name = installed.name(), .bin = installed.bin}),
            installed);
  llvm::append_range(roster, reencodings());

  for (const std::string &pattern : use)
    if (llvm::none_of(roster, [&](const Implementation &each) { return matches(pattern, each.name); }))
      return llvm::createStringError(
          "no implementation is named " + pattern + "; there are " +
          llvm::join(llvm::map_range(roster, [](const Implementation &each) { return each.name; }), ", "));
  std::erase_if(roster, [&](const Implementation &each) {
    if (!use.empty() && llvm::none_of(use, [&](const std::string &pattern) { return matches(pattern, each.name); }))
      return true;
    if (!each.optional || isInstalled(each))
      return false;
    std::fprintf(stderr, "bitwring: %s is not installed, and is left out\n", each.name.c_str());
    return true;
  });
  if (llvm::all_of(roster, [](const Implementation &each) { return each.kind == Kind::Reencoding; }))
    return llvm::createStringError("there is no LLVM to test: install one, or name a `bin` folder with --config");
  roster.push_back({.kind = Kind::Lint, .name = "lint"});

  llvm::Expected<triage::ScratchFolder> scratch = triage::ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  for (Implementation &each : roster) {
    if (each.isLlvm())
      tryLlvm(each);
    else if (each.kind == Kind::Commands)
      tryCommands(each, work, scratch->path());
    each.identity = digest(each.name + each.version + each.release.value_or(records::NoEnd).text() + each.identity +
                           std::to_string(each.limits.memoryMb));
  }
  std::ranges::sort(roster, {}, [](const Implementation &each) {
    return std::tuple(each.kind, each.isLlvm() ? *each.release : records::NoEnd, each.name);
  });
  return roster;
}

} // namespace bitwring::conformance
