// The steps of a report: choose implementations and cases, run or merge, excuse what is known, and write it all out.
#include "conformance/report.h"

#include "conformance/expectations.h"
#include "conformance/folder.h"
#include "conformance/links.h"
#include "conformance/outputs.h"
#include "conformance/runner.h"
#include "conformance/site.h"
#include "support/reading.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace bitwring::conformance {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t MostPrinted = 20;

struct Plan {
  Lineup lineup;
  std::vector<Case> cases;
  /// Of all that there are, chosen or not.
  std::set<std::string> caseNames;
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

llvm::Expected<Plan> makePlan(const ReportOptions &options, const std::string &out) {
  llvm::Expected<implementations::Configuration> configuration =
      implementations::readConfiguration(options.configurations);
  if (!configuration)
    return configuration.takeError();
  Plan plan;
  if (llvm::Error error = assembleLineup(std::move(*configuration), options.use, out).moveInto(plan.lineup))
    return error;
  if (llvm::Error error = gatherCases(options.cases, plan.lineup.roster).moveInto(plan.cases))
    return error;
  addLinkCases(plan.cases);
  if (options.neon)
    if (llvm::Error error = addNeonCases(plan.cases, out + "/cache/neon", options.jobs))
      return error;
  if (options.intrinsics)
    addIntrinsicCases(plan.cases);
  for (const Case &each : plan.cases) {
    plan.caseNames.insert(each.name);
    plan.lineup.names.insert(each.author);
  }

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
    plan.lineup.roster.emplace_back(Entrant{{.name = author}, Entrant::Role::Author}).identity = author;
  if (!options.shard.empty())
    if (llvm::Error error = keepShard(plan.cases, options.shard))
      return error;
  support::inParallel(plan.cases.size(), options.jobs, [&](std::size_t index) {
    if (plan.cases[index].build)
      compileProgram(plan.cases[index]);
  });
  return plan;
}

/// Excuses it by the reproducers that know its signatures, in the reader's release or else the writer's, if each has
/// one.
void excuseBySignatures(Problem &problem, const Entrant &writer, const Entrant &reader,
                        const oracle::KnownFindings &known) {
  llvm::SetVector<llvm::StringRef> reasons, names;
  for (const std::string &signature : problem.signatures) {
    const oracle::Reproducer *fault = known.find(signature, reader.release.value_or(records::Release()).major);
    if (!fault && writer.isLlvm())
      fault = known.find(signature, writer.release->major);
    if (!fault)
      return;
    reasons.insert(fault->summary.empty() ? fault->name : fault->summary);
    names.insert(fault->name);
  }
  if (!names.empty()) {
    problem.excuse = llvm::join(reasons, "; ");
    problem.cause = llvm::join(names, "; ");
  }
}

/// Of our own cases in LLVM's releases we know exactly what to expect. Anything else is known by its signatures.
void excuseKnownFaults(Results &results, const Plan &plan, const ReportOptions &options) {
  const Expectations exact = Expectations::builtIn();
  const oracle::KnownFindings &known = options.known ? *options.known : oracle::KnownFindings::builtIn();
  oracle::KnownFindings usersOwn;
  for (const oracle::Reproducer &reproducer : known.reproducers())
    if (!reproducer.isBuiltIn)
      usersOwn.add(reproducer);
  std::set<std::string_view> usersCases;
  for (const Case &each : plan.cases)
    if (each.group == "cases" || each.isProbe() || each.build)
      usersCases.insert(each.name);
  for (Result &result : results.results) {
    if (!result.isUnexpected())
      continue;
    const Entrant &writer = *std::ranges::find(plan.lineup.roster, result.writer, &Entrant::name),
                  &reader = *std::ranges::find(plan.lineup.roster, result.reader, &Entrant::name);
    const bool isOurs = !usersCases.contains(result.caseName) && writer.role != Entrant::Role::Commands &&
                        reader.role != Entrant::Role::Commands;
    if (isOurs) {
      // The linked LLVM is expected to do as its release does.
      Result asRelease = result;
      for (const auto &[name, entrant] : {std::pair(&asRelease.writer, &writer), {&asRelease.reader, &reader}})
        if (entrant->kind == implementations::Entry::Kind::Linked)
          *name = "llvm-" + entrant->release->text();
      const auto identify = [&](Problem &problem) {
        excuseBySignatures(problem, writer, reader, oracle::KnownFindings::builtIn());
      };
      // A known fault of the upgrade touches any old file that has its trigger, so it goes by signature here too.
      for (Problem &problem : asRelease.problems)
        if (problem.check == "upgrade")
          identify(problem);
      exact.excuse(asRelease, identify);
      result.problems = std::move(asRelease.problems);
    }
    for (Problem &problem : result.problems)
      if (problem.excuse.empty())
        excuseBySignatures(problem, writer, reader, isOurs ? usersOwn : known);
    result.gatherExcuses();
  }
}

void noteRefusedCases(Results &results, const Plan &plan) {
  std::map<std::string, std::string> refusals;
  for (const Result &result : results.results)
    if (const auto refusal = result.skipped.find("parse"); refusal != result.skipped.end())
      refusals[result.caseName] = result.writer + ": " + refusal->second;
  for (const Result &result : results.results)
    if (result.status != Status::Unsupported)
      refusals.erase(result.caseName);
  for (const Case &each : plan.cases)
    if (each.group == "cases")
      results.refused.insert(refusals.extract(each.name));
}

llvm::Expected<Results> run(const ReportOptions &options) {
  llvm::Expected<Plan> plan = makePlan(options, options.out);
  if (!plan)
    return plan.takeError();
  Results results = runCases(plan->cases, plan->lineup, options.jobs, options.out);
  results.shard = options.shard;
  excuseKnownFaults(results, *plan, options);
  noteRefusedCases(results, *plan);
  pruneCache(options.out, plan->caseNames, plan->lineup);
  return results;
}

llvm::Expected<Results> merge(const ReportOptions &options) {
  llvm::Expected<Results> results = mergeShards(options.shards);
  std::set<std::string> evidence;
  for (const std::string &shard : llvm::ArrayRef(options.shards).take_front(results ? SIZE_MAX : 0))
    for (std::vector<std::string> paths = support::listFolder(shard + "/cases"); !paths.empty();) {
      const std::string path = std::move(paths.back()), inside = path.substr(shard.size() + 1);
      paths.pop_back();
      if (fs::is_directory(path)) {
        llvm::append_range(paths, support::listFolder(path));
        continue;
      }
      support::require(support::writeFile(options.out + "/" + inside, support::require(support::readOwnFile(path))));
      evidence.insert(inside);
    }
  if (results)
    prune(options.out, "cases", evidence);
  return results;
}

llvm::Expected<Expectations> readExpectations(const ReportOptions &options) {
  if (options.expectations.empty() || (options.updateExpectations && !fs::exists(options.expectations)))
    return Expectations();
  llvm::Expected<std::string> text =
      (options.updateExpectations ? support::readOwnFile : support::readFile)(options.expectations);
  if (!text)
    return text.takeError();
  return Expectations::parse(*text, options.expectations);
}

llvm::Error publish(const Overview &overview, const std::string &out) {
  std::vector<support::NamedFile> files = siteFiles(overview);
  files.push_back({"results.json", resultsJson(overview.results)});
  files.push_back({"junit.xml", junitXml(overview)});
  files.push_back({"summary.md", markdownSummary(overview)});
  std::set<std::string> written;
  for (const support::NamedFile &file : files) {
    if (llvm::Error error = support::writeFile(out + "/" + file.name, file.contents))
      return error;
    written.insert(file.name);
  }
  prune(out, "cells", written);
  // Last, and only for a whole run, so that one which is killed or incomplete reports its changes again.
  return overview.results.couldNotRun.empty() ? addToHistory(out, overview.history.back()) : llvm::Error::success();
}

std::string summaryOf(const Overview &overview, const std::string &out) {
  const Results &results = overview.results;
  std::string text;
  std::size_t printed = 0;
  for (const Result &result : results.results)
    if (result.isUnexpected() && ++printed <= MostPrinted)
      text += result.title() + ": " + support::coloured(support::Colour::Red, name(result.status)) + " (" +
              (result.lapsed ? "a regression: it passed last time"
                             : std::ranges::find(result.problems, "", &Problem::excuse)->check) +
              ")\n";
  if (printed > MostPrinted)
    text += "and " + std::to_string(printed - MostPrinted) + " more\n";
  for (const auto &[caseName, why] : results.refused)
    text += support::printableLine(caseName + ": no writer parses the case; " + why) + "\n";
  for (const std::string &skip : overview.skips())
    text += "Skipped: " + support::printableLine(skip) + "\n";
  const PastRun &run = overview.history.back();
  return text + support::counted(run.cases.size(), "case") + ", " + support::counted(results.results.size(), "result") +
         ": " + std::to_string(results.passes()) + " passed, " + std::to_string(results.partlyChecked()) +
         " partly checked, " + std::to_string(run.count(Status::Unsupported, Status::Unsupported)) + " unsupported, " +
         support::counted(results.failures() - results.unexpectedFailures(), "expected failure") + ", " +
         support::counted(results.unexpectedFailures(), "unexpected failure") + "\n" + overview.headline() +
         "\nReport: " + support::printableLine(out) + "/index.html\n" + overview.verdict() + "\n";
}

/// Why no result says anything, by the first that has a reason.
std::string whyNothingWasChecked(const Results &results) {
  for (const Result &result : results.results)
    if (!result.skipped.empty())
      return "nothing was checked; " + result.title() + ": " + result.skipped.begin()->second;
  return "nothing was checked: none of the chosen cases has both a writer and a reader among those chosen";
}

llvm::Expected<ReportEnd> exportOnly(const ReportOptions &options) {
  const support::ScratchFolder work;
  llvm::Expected<Plan> plan = makePlan(options, work.path());
  if (!plan)
    return plan.takeError();
  if (!plan->lineup.couldNotRun.empty())
    return llvm::createStringError(*plan->lineup.couldNotRun.begin());
  llvm::Expected<std::size_t> count = exportSuite(plan->cases, plan->lineup.roster, options.jobs, options.exportFolder);
  if (!count)
    return count.takeError();
  if (*count == 0)
    return llvm::createStringError("nothing was exported: no writer here gives a chosen case in a form that passes");
  return ReportEnd{support::counted(*count, "test") + " in " + support::printableLine(options.exportFolder) +
                       "/suite.json\n",
                   {},
                   *count};
}

} // namespace

llvm::Expected<ReportEnd> makeReport(const ReportOptions &options) {
  support::catchInterrupts();
  if (!options.exportFolder.empty())
    return exportOnly(options);

  // Whatever can be wrong with the options shows before the long part.
  llvm::Expected<Expectations> expectations = readExpectations(options);
  if (!expectations)
    return expectations.takeError();
  std::optional<Campaign> campaign;
  if (!options.campaign.empty())
    if (llvm::Error error = readCampaign(options.campaign, options.known ? &*options.known : nullptr, options.failOn)
                                .moveInto(campaign))
      return error;
  if (llvm::Error error = claimFolder(options.out))
    return error;
  llvm::Expected<std::vector<PastRun>> history = readHistory(options.out);
  if (!history)
    return history.takeError();

  llvm::Expected<Results> results = options.merge ? merge(options) : run(options);
  if (!results)
    return results.takeError();
  ReportEnd end = {.refused = results->refused.size()};
  end.checked = llvm::count_if(results->results, [](const Result &each) { return each.status != Status::Unsupported; });
  markLapses(*history, *results);
  // A result that has lapsed is news even if it is the only one, and a shard's share may be nothing.
  if (end.checked == 0 && results->couldNotRun.empty() &&
      llvm::none_of(results->results, std::mem_fn(&Result::lapsed)) && options.shard.empty())
    results->couldNotRun.insert(support::printableLine(whyNothingWasChecked(*results)));
  end.couldNotRun.assign(results->couldNotRun.begin(), results->couldNotRun.end());
  if (options.updateExpectations && !end.couldNotRun.empty()) {
    end.couldNotRun.push_back(options.expectations + " was left as it is");
  } else if (options.updateExpectations) {
    const std::string text = expectations->updated(*results);
    if (llvm::Error error = support::writeFile(options.expectations, text))
      return error;
    *expectations = support::require(Expectations::parse(text, options.expectations));
  }
  expectations->excuse(*results);

  const Overview overview(*results, std::move(*history), std::move(campaign));
  if (llvm::Error error = publish(overview, options.out))
    return error;
  end.unexpected = std::ranges::count_if(results->results, &Result::isUnexpected) +
                   (overview.campaign ? overview.campaign->failing.size() : 0);
  end.summary = summaryOf(overview, options.out);
  return end;
}

} // namespace bitwring::conformance
