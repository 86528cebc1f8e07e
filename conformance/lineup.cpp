// Finds the implementations that take part, and tries each before a report depends on it.
#include "conformance/implementations.h"

#include "conformance/commands.h"
#include "corpus/corpus.h"
#include "support/files.h"
#include "support/paths.h"
#include "triage/installed_llvm.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Program.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace bitwring::conformance {
namespace {

using Kind = Implementation::Kind;
using support::Ending;

std::string programPath(const std::string &program) {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  return found ? *found : program;
}

void describeLlvm(Implementation &llvm, const triage::InstalledLlvm &installed) {
  llvm.version = installed.version;
  llvm.release = records::releaseOfProducer("LLVM" + installed.version);
}

/// Covers the tools and the libraries that they load. A script could run anything, so it gives nothing.
std::string identityOfTools(const Implementation &llvm) {
  Words listing = {"ldd"};
  std::string identity;
  for (const char *name : {"llvm-as", "llvm-dis", "llvm-link", "opt", "lli", "verify-uselistorder"}) {
    const std::string tool = llvm.tool(name);
    identity += tool + stamp(tool);
    if (llvm::file_magic magic; !llvm::identify_magic(tool, magic)) {
      if (magic != llvm::file_magic::elf_executable && magic != llvm::file_magic::elf_shared_object)
        return {};
      listing.push_back(tool);
    }
  }
  if (!llvm::sys::findProgramByName("ldd"))
    return {};
  const support::Outcome libraries = support::run({.command = std::move(listing)});
  for (const llvm::StringRef line : llvm::split(libraries.out, '\n'))
    identity += stamp(line.split(" => ").second.rsplit(" (0x").first.str());
  return identity;
}

void tryLlvm(Implementation &llvm, const std::string &scratch) {
  if (llvm.version.empty())
    if (const std::optional<triage::InstalledLlvm> installed = triage::probeLlvm(llvm.bin))
      describeLlvm(llvm, *installed);
  llvm.release = llvm.release.value_or(records::NoEnd);
  constexpr std::string_view Program = "define i32 @main() {\n  ret i32 7\n}\n";
  if (const support::Outcome read = runTool(llvm, {"opt", "-S"}, Program, scratch); !read.succeeded())
    llvm.readOutage = failureOf("start", read, toolLine(llvm, {"opt", "-S"}) + " < /dev/null");
  if (const support::Outcome written = runTool(llvm, {"llvm-as"}, Program, scratch); !written.succeeded())
    llvm.writeOutage = failureOf("start", written, toolLine(llvm, {"llvm-as"}) + " < /dev/null");
  // One that dies or gives another answer does so of the cases too, and fails them.
  if (const support::Outcome ran = runTool(llvm, {"lli"}, Program, scratch);
      ran.ending == Ending::Refused && ran.code == 1)
    llvm.cannotExecute = "lli runs no program on this machine: " + firstWordsOf(ran);
  llvm.identity = identityOfTools(llvm);
}

/// A command that hangs on two tiny modules would do so on every case, at great cost in time.
std::optional<Problem> outageOf(const Implementation &owner, const Words &command, bool takesText,
                                const std::string &scratch) {
  std::optional<Problem> outage;
  for (const EmbeddedFile &seed : takesText ? corpus::seedSources() : corpus::seeds()) {
    if (!seed.name.starts_with("globals/empty-module.") && !seed.name.starts_with("programs/sum-loop."))
      continue;
    const std::string file = takesText ? "input" + owner.takes : "input.bc";
    const support::Outcome outcome = runCommand(owner, command, seed.contents, scratch, file);
    // A writer of assembly that refused everything would otherwise pass for one that supports nothing.
    const bool refuses = takesText && owner.takes == ".ll" && !owner.unsupportedExit && !outcome.succeeded();
    if (outcome.ending != Ending::Timeout && !refuses)
      return std::nullopt;
    outage = failureOf("start", outcome, commandLine(owner, command, "/dev/null"));
    outage->detail += "\nIt did so on the two smallest modules, and was not given the others.";
  }
  return outage;
}

/// Nothing tells what else a command runs or loads, so it gets no identity, and `prepare` runs each time.
void tryCommands(Implementation &entry, const std::string &scratch) {
  const std::string work = std::filesystem::absolute(entry.shownFrom + "/cache/work/" + entry.name);
  for (Words *command : {&entry.read, &entry.write, &entry.rewrite, &entry.prepare, &entry.versionCommand})
    *command = substituted(*command, "{work}", work);
  if (const std::error_code error = llvm::sys::fs::create_directories(work))
    throw support::CouldNotRun("cannot make " + work + ": " + error.message());
  if (!entry.prepare.empty()) {
    const support::Outcome outcome = support::run(
        {.command = entry.prepare, .scratch = scratch, .limits = {.time = std::chrono::minutes(30), .memoryMb = 0}});
    if (!outcome.succeeded())
      throw support::CouldNotRun("`prepare` failed: " + failureOf("prepare", outcome, "").detail);
  }
  if (!entry.versionCommand.empty())
    entry.version = support::withoutFolders(
        llvm::StringRef(runCommand(entry, entry.versionCommand, "", scratch, "none").out).split('\n').first.trim());
  if (!entry.read.empty())
    entry.readOutage = outageOf(entry, entry.read, false, scratch);
  if (entry.writes())
    entry.writeOutage =
        outageOf(entry, entry.write.empty() ? entry.rewrite : entry.write, !entry.write.empty(), scratch);
}

void tryOut(Implementation &each, const std::string &scratch) {
  if (each.isLlvm())
    tryLlvm(each, scratch);
  else if (each.kind == Kind::Commands)
    tryCommands(each, scratch);
  else
    each.identity = each.name;
  if (!each.identity.empty())
    each.identity = support::digest(each.name + each.version + each.release.value_or(records::NoEnd).text() +
                                    each.identity + std::to_string(each.limits.memoryMb));
}

void addInstalled(std::vector<Implementation> &roster, bool asReferees) {
  for (const triage::InstalledLlvm &installed : triage::installedLlvms())
    if (std::ranges::count(roster, installed.name(), &Implementation::name) == 0)
      describeLlvm(roster.emplace_back(Implementation{
                       .kind = Kind::Llvm, .name = installed.name(), .bin = installed.bin, .isReferee = asReferees}),
                   installed);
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

std::string stamp(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !llvm::sys::fs::is_regular_file(status))
    return "";
  return " " + std::to_string(status.getSize()) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

llvm::Expected<Lineup> assembleLineup(Configuration configuration, const Words &use, const std::string &out) {
  Lineup lineup = {std::move(configuration.implementations), {"lint"}};
  std::vector<Implementation> &roster = lineup.roster;
  if (configuration.discover)
    addInstalled(roster, /*asReferees=*/false);
  llvm::append_range(roster, reencodings());
  for (const Implementation &each : roster)
    lineup.names.insert(each.name);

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
  if (llvm::none_of(roster, std::mem_fn(&Implementation::isLlvm)) &&
      llvm::any_of(roster, std::mem_fn(&Implementation::prints))) {
    addInstalled(roster, /*asReferees=*/true);
    if (!roster.back().isLlvm())
      return llvm::createStringError("`prints = true` needs an LLVM to parse what is printed, and none is installed");
  }

  const support::ScratchFolder scratch;
  std::vector<Implementation> working;
  for (Implementation &each : roster)
    try {
      each.shownFrom = out;
      tryOut(each, scratch.path());
      working.push_back(std::move(each));
    } catch (const support::CouldNotRun &trouble) {
      support::stopIfInterrupted();
      lineup.couldNotRun.insert(troubleOf(each.name, trouble));
    }
  roster = std::move(working);
  std::ranges::sort(roster, {}, [](const Implementation &each) {
    return std::tuple(each.kind, each.isLlvm() ? *each.release : records::NoEnd, each.name);
  });
  return lineup;
}

} // namespace bitwring::conformance
