// The steps of a report: choose implementations and cases, run or merge, excuse what is known, and write it all out.
#include "conformance/report.h"

#include "conformance/expectations.h"
#include "conformance/outputs.h"
#include "conformance/runner.h"
#include "inputs/inputs.h"
#include "triage/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

namespace bitwring::conformance {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t MostPrinted = 20;

struct Plan {
  Roster roster;
  std::vector<Case> cases;
};

llvm::Error keepShard(std::vector<Case> &cases, llvm::StringRef shard) {
  unsigned number = 0, count = 0;
  if (shard.split('/').first.getAsInteger(10, number) || shard.split('/').second.getAsInteger(10, count) ||
      number < 1 || number > count)
    return llvm::createStringError("--shard takes I/N with I from 1 to N, such as 1/4, and not " + shard);
  std::size_t index = 0;
  std::erase_if(cases, [&](const Case &) { return index++ % count != number - 1; });
  return llvm::Error::success();
}

llvm::Expected<Plan> makePlan(const ReportOptions &options, const std::string &work) {
  Configuration configuration;
  for (const std::string &path : options.configurations)
    if (llvm::Error error = addConfiguration(configuration, path))
      return error;
  Plan plan;
  if (llvm::Error error = assembleRoster(std::move(configuration), options.use, work).moveInto(plan.roster))
    return error;
  if (llvm::Error error = gatherCases(options.cases, plan.roster).moveInto(plan.cases))
    return error;
  if (options.neon)
    if (llvm::Error error = addNeonCases(plan.cases, work, options.jobs))
      return error;

  const auto isNamedBy = [](const Case &each, const std::string &pattern) {
    return matches(pattern, each.name) || matches(pattern, each.group + "/" + each.name);
  };
  for (const std::string &pattern : options.only)
    if (llvm::none_of(plan.cases, [&](const Case &each) { return isNamedBy(each, pattern); }))
      return llvm::createStringError("no case is named " + pattern);
  std::erase_if(plan.cases, [&](const Case &each) {
    return !options.only.empty() &&
           llvm::none_of(options.only, [&](const auto &pattern) { return isNamedBy(each, pattern); });
  });

  std::set<std::string> authors;
  for (const Case &each : plan.cases)
    if (each.isBitcode())
      authors.insert(each.author);
  for (const std::string &author : authors)
    plan.roster.push_back({.kind = Implementation::Kind::Author, .name = author, .identity = author});
  if (!options.shard.empty())
    if (llvm::Error error = keepShard(plan.cases, options.shard))
      return error;
  return plan;
}

/// Makes the folder ours, unless that would overwrite what something else put there.
llvm::Error claim(const std::string &out) {
  if (!fs::exists(out + "/history"))
    for (const char *file : {"index.html", "results.json", "junit.xml", "summary.md", "cases", "cells"})
      if (fs::exists(out + "/" + file))
        return llvm::createStringError(out + " holds " + file + " and is not a report; choose another folder");
  if (const std::error_code error = fs::create_directories(out + "/history"))
    return llvm::createStringError("cannot write " + out + ": " + error.message());
  return llvm::Error::success();
}

/// A reproducer is bound to fail in LLVM's releases. It says nothing about other implementations.
void excuseKnownFaults(Results &results, const Plan &plan) {
  Expectations::builtIn().excuse(results);
  std::map<std::string_view, const Case *> cases;
  for (const Case &each : plan.cases)
    cases[each.name] = &each;
  const auto isForeign = [&](const std::string &party) {
    return std::ranges::find(plan.roster, party, &Implementation::name)->kind == Implementation::Kind::Commands;
  };
  for (Result &result : results.results)
    // What we know of a built-in case does not hold for a user's of the same name.
    if (cases[result.caseName]->group == "cases")
      result.excuse.clear();
    else if (result.isNewFailure() && result.problems.front().check != "start" && !isForeign(result.writer) &&
             !isForeign(result.reader))
      result.excuse = cases[result.caseName]->knownFault;
}

llvm::Expected<Results> run(const ReportOptions &options) {
  llvm::Expected<Plan> plan = makePlan(options, std::filesystem::absolute(options.out + "/cache/work"));
  if (!plan)
    return plan.takeError();
  llvm::Expected<Results> results = runCases(plan->cases, plan->roster, options.jobs, options.out);
  if (!results)
    return results;
  results->shard = options.shard;
  excuseKnownFaults(*results, *plan);
  std::set<std::string_view> supported;
  for (const Result &result : results->results)
    if (result.status != Status::Unsupported)
      supported.insert(result.caseName);
  for (const Case &each : plan->cases)
    if (each.group == "cases" && !supported.contains(each.name))
      std::fprintf(stderr, "bitwring: warning: no writer can express the case %s\n", each.name.c_str());
  return results;
}

llvm::Expected<Results> merge(const ReportOptions &options) {
  llvm::Expected<Results> results = mergeShards(options.shards);
  for (const std::string &shard : options.shards) {
    std::error_code error;
    if (results && fs::exists(shard + "/cases") && !fs::equivalent(shard, options.out))
      std::filesystem::copy(
          shard + "/cases", options.out + "/cases",
          std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing, error);
    if (error)
      return llvm::createStringError("cannot copy " + shard + "/cases: " + error.message());
  }
  return results;
}

llvm::Expected<Expectations> readExpectations(const ReportOptions &options) {
  if (options.expectations.empty() || (options.updateExpectations && !fs::exists(options.expectations)))
    return Expectations();
  llvm::Expected<std::string> text = inputs::readFile(options.expectations);
  if (!text)
    return text.takeError();
  return Expectations::parse(*text, options.expectations);
}

llvm::Error publish(const Overview &overview, const std::string &out) {
  std::vector<triage::NamedFile> files = sitePages(overview);
  files.push_back({"results.json", resultsJson(overview.results)});
  files.push_back({"junit.xml", junitXml(overview)});
  files.push_back({"summary.md", markdownSummary(overview)});
  for (const triage::NamedFile &file : files)
    if (llvm::Error error = triage::writeFile(out + "/" + file.name, file.contents))
      return error;
  // Last, so that a run killed before now reports its changes again.
  return addToHistory(out, overview.history.back());
}

void printSummary(const Overview &overview, const std::string &out) {
  const Results &results = overview.results;
  std::string text;
  std::size_t printed = 0;
  for (const Result &result : results.results)
    if (result.isNewFailure() && ++printed <= MostPrinted)
      text += result.title() + ": " + triage::coloured(triage::Colour::Red, name(result.status)) + " (" +
              result.problems.front().check + ")\n";
  if (printed > MostPrinted)
    text += "and " + std::to_string(printed - MostPrinted) + " more\n";
  const PastRun &run = overview.history.back();
  text += triage::counted(run.cases.size(), "case") + ", " + triage::counted(results.results.size(), "result") + ": " +
          std::to_string(run.count(Status::Pass, Status::Pass)) + " passed, " +
          std::to_string(run.count(Status::Unsupported, Status::Unsupported)) + " unsupported, " +
          triage::counted(results.failures() - printed, "known failure") + ", " +
          triage::counted(printed, "new failure") + "\n" + overview.headline() +
          "\nReport: " + triage::printableLine(out) + "/index.html\n";
  std::fputs(text.c_str(), stdout);
}

llvm::Expected<bool> exportOnly(const ReportOptions &options) {
  llvm::Expected<triage::ScratchFolder> work = triage::ScratchFolder::create();
  if (!work)
    return work.takeError();
  llvm::Expected<Plan> plan = makePlan(options, work->path());
  if (!plan)
    return plan.takeError();
  llvm::Expected<std::size_t> count = exportSuite(plan->cases, plan->roster, options.jobs, options.exportFolder);
  if (!count)
    return count.takeError();
  std::printf("%s in %s/suite.json\n", triage::counted(*count, "test").c_str(),
              triage::printableLine(options.exportFolder).c_str());
  return true;
}

} // namespace

llvm::Expected<bool> makeReport(const ReportOptions &options) {
  // A crashing tool would spend far longer on its backtrace than on the case.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);
  triage::catchInterrupts();
  if (!options.exportFolder.empty())
    return exportOnly(options);

  // Whatever can be wrong with the options shows before the long part.
  llvm::Expected<Expectations> expectations = readExpectations(options);
  if (!expectations)
    return expectations.takeError();
  std::optional<Campaign> campaign;
  if (!options.campaign.empty())
    if (llvm::Error error = readCampaign(options.campaign).moveInto(campaign))
      return error;
  if (llvm::Error error = claim(options.out))
    return error;
  llvm::Expected<std::vector<PastRun>> history = readHistory(options.out);
  if (!history)
    return history.takeError();

  llvm::Expected<Results> results = options.merge ? merge(options) : run(options);
  if (!results)
    return results.takeError();
  if (options.updateExpectations) {
    const std::string text = expectations->updated(*results);
    if (llvm::Error error = triage::writeFile(options.expectations, text))
      return error;
    *expectations = llvm::cantFail(Expectations::parse(text, options.expectations));
  }
  expectations->excuse(*results);

  const Overview overview(*results, std::move(*history), std::move(campaign));
  if (llvm::Error error = publish(overview, options.out))
    return error;
  printSummary(overview, options.out);
  return results->newFailures() == 0;
}

} // namespace bitwring::conformance
