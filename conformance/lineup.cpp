// Finds the implementations that take part, and tries each before a report depends on it.
#include "conformance/lineup.h"

#include "conformance/commands.h"
#include "corpus/corpus.h"
#include "support/files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <algorithm>
#include <cstdio>

namespace bitwring::conformance {
namespace {

using Role = Entrant::Role;
using support::Ending;

using implementations::Entry;
using oracle::Answer;
using oracle::Request;

Entrant entrantOf(Entry entry) {
  const Role role = entry.kind == Entry::Kind::Command ? Role::Commands : Role::Llvm;
  return {std::move(entry), role};
}

void tryLlvm(Entrant &llvm, const std::string &scratch) {
  llvm.release = llvm.release.value_or(records::NoEnd);
  constexpr std::string_view Program = "define i32 @main() {\n  ret i32 7\n}\n";
  for (const auto &[outage, request] :
       {std::pair(&llvm.readOutage, Request{.print = true}), {&llvm.writeOutage, {.write = true}}})
    if (const Answer answer = llvm.take(Program, request, scratch); !answer.succeeded())
      *outage = failureOf("start", answer, lineOf(llvm, Program, request) + " < /dev/null");
  // One that dies or gives another answer does so of the cases too, and fails them.
  if (const Answer ran = execute(llvm, Program, scratch); !ran.offered())
    llvm.cannotExecute = ran.message;
  else if (ran.refused() && ran.code == 1)
    llvm.cannotExecute = "lli runs no program on this machine: " + firstWordsOf(ran);
}

/// A command that hangs on two tiny modules would do so on every case, at great cost in time.
std::optional<Problem> outageOf(const Entrant &owner, bool writes) {
  const bool takesText = writes && !owner.write.empty();
  const Request request = {.write = writes, .fileName = takesText ? "input" + owner.takes : ""};
  std::optional<Problem> outage;
  for (const EmbeddedFile &seed : takesText ? corpus::seedSources() : corpus::seeds()) {
    if (!seed.name.starts_with("globals/empty-module.") && !seed.name.starts_with("programs/sum-loop."))
      continue;
    const Answer answer = owner.take(seed.contents, request);
    // A writer of assembly that refused everything would otherwise pass for one that supports nothing.
    const bool refuses = takesText && owner.takes == ".ll" && !owner.unsupportedExit && !answer.succeeded();
    if (answer.ending != Ending::Timeout && !refuses)
      return std::nullopt;
    outage = failureOf("start", answer, commandLine(owner, seed.contents, request, "/dev/null"));
    outage->detail += "\nIt did so on the two smallest modules, and was not given the others.";
  }
  return outage;
}

void tryOut(Entrant &each, const std::string &scratch) {
  each.identity = each.name;
  if (each.isLlvm() || each.role == Role::Commands) {
    each.running = implementations::open(each, {.workFolder = each.shownFrom + "/cache/work"});
    each.identity = each.running->identity();
  }
  if (each.isLlvm())
    tryLlvm(each, scratch);
  if (each.role == Role::Commands && each.reads())
    each.readOutage = outageOf(each, /*writes=*/false);
  if (each.role == Role::Commands && each.writes())
    each.writeOutage = outageOf(each, /*writes=*/true);
  if (!each.identity.empty())
    each.identity = support::digest(each.name + each.version + each.release.value_or(records::NoEnd).text() +
                                    each.identity + std::to_string(each.limits.memoryMb));
}

void addInstalled(std::vector<Entrant> &roster, bool asReferees) {
  for (Entry &installed : implementations::installedEntries({roster.begin(), roster.end()}))
    roster.emplace_back(entrantOf(std::move(installed))).isReferee = asReferees;
}

} // namespace

bool matches(std::string_view pattern, std::string_view text) {
  if (pattern == text || pattern == "*")
    return true;
  const auto glob = llvm::expectedToStdOptional(llvm::GlobPattern::create(pattern, 4096));
  return glob && glob->match(text);
}

llvm::Expected<Lineup> assembleLineup(implementations::Configuration configuration, const Words &use,
                                      const std::string &out) {
  Lineup lineup = {{}, {std::string(implementations::LintReader), std::string(implementations::LinkedName)}};
  std::vector<Entrant> &roster = lineup.roster;
  llvm::append_range(roster, llvm::map_range(configuration.entries, entrantOf));
  // Only by its name: no pattern that was written for the installed releases means it.
  const auto namesLinked = [](const std::string &pattern) {
    return pattern.find(implementations::LinkedName) != std::string::npos &&
           matches(pattern, implementations::LinkedName);
  };
  if (llvm::any_of(use, namesLinked))
    roster.push_back(entrantOf(implementations::linkedEntry()));
  if (configuration.discover)
    addInstalled(roster, /*asReferees=*/false);
  llvm::append_range(roster, reencodings());
  for (const Entrant &each : roster)
    lineup.names.insert(each.name);

  for (const std::string &pattern : use)
    if (llvm::none_of(roster, [&](const Entrant &each) { return matches(pattern, each.name); }))
      return llvm::createStringError(
          "no implementation is named " + pattern + "; there are " +
          llvm::join(llvm::map_range(roster, [](const Entrant &each) { return each.name; }), ", "));
  std::erase_if(roster, [&](const Entrant &each) {
    if (!use.empty() && llvm::none_of(use, [&](const std::string &pattern) { return matches(pattern, each.name); }))
      return true;
    if (!each.optional || each.isPresent())
      return false;
    std::fprintf(stderr, "bitwring: %s is not installed, and is left out\n", each.name.c_str());
    return true;
  });
  if (llvm::all_of(roster, [](const Entrant &each) { return each.role == Role::Reencoding; }))
    return llvm::createStringError(
        "there is no LLVM to test: install one, or name a `bin` folder or a `library` with --config");
  roster.push_back({{.name = std::string(implementations::LintReader)}, Role::Lint});
  if (llvm::none_of(roster, std::mem_fn(&Entrant::isLlvm)) && llvm::any_of(roster, std::mem_fn(&Entrant::prints))) {
    addInstalled(roster, /*asReferees=*/true);
    if (!roster.back().isLlvm())
      return llvm::createStringError("`prints = true` needs an LLVM to parse what is printed, and none is installed");
  }

  const support::ScratchFolder scratch;
  std::vector<Entrant> working;
  for (Entrant &each : roster)
    try {
      each.shownFrom = out;
      tryOut(each, scratch.path());
      working.push_back(std::move(each));
    } catch (const support::CouldNotRun &trouble) {
      support::stopIfInterrupted();
      lineup.couldNotRun.insert(troubleOf(each.name, trouble));
    }
  roster = std::move(working);
  std::ranges::sort(roster, {}, [](const Entrant &each) {
    return std::tuple(each.role, each.isLlvm() ? *each.release : records::NoEnd, each.name);
  });
  return lineup;
}

} // namespace bitwring::conformance
