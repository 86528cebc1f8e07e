// The site's front page: what changed since the last run, and then how things stand.
#include "conformance/cases.h"
#include "conformance/site_parts.h"
#include "support/json.h"
#include "support/page.h"
#include "support/terminal.h"
#include "triage/fault_entries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <set>

namespace bitwring::conformance::site {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using support::figureText;
using support::jsonText;

constexpr std::size_t LinksShown = 6, RunsInTrends = 90;

/// For links.html.
Object linksData(const Named &named, llvm::function_ref<std::string(const Result &)> address) {
  Array first, rest;
  for (const auto &[text, result] : named)
    (first.size() < LinksShown ? first : rest).push_back(Object{{"text", jsonText(text)}, {"href", address(*result)}});
  const std::string more = rest.empty() ? "" : std::to_string(rest.size());
  return Object{{"first", std::move(first)}, {"more", more}, {"rest", std::move(rest)}};
}

/// Adds where these results are: as links, and as the names by which a search finds the entry.
void addPlaces(Object &entry, const std::vector<const Result *> &results, std::set<std::string> names = {}) {
  for (const Result *result : results)
    names.insert({result->caseName, result->writer, result->reader});
  entry["names"] = jsonText(llvm::join(names, " "));
  entry["cases"] = linksData(casesOf(results), addressOf);
  entry["pairs"] = linksData(pairsOf(results), [](const Result &result) {
    return cellPage(result.writer, result.reader) + "#" + fileNameOf(result.caseName);
  });
}

Array changesData(const Overview &overview) {
  Array rows;
  for (const ChangeGroup &group : groupChanges(overview.changes)) {
    const auto cause = std::ranges::find(overview.causes, group.cause, &Cause::id);
    const bool isWorse = group.kind == Change::Kind::Regression || group.kind == Change::Kind::FirstFailure;
    const std::string key = name(group.kind) + " " + group.before + " " + group.now + " " +
                            (group.cause.empty() ? group.results.front()->reader : group.cause);
    Object row{{"id", triage::folderName(key)},
               {"kind", name(group.kind)},
               {"tone", isWorse                             ? "bad"
                        : group.kind == Change::Kind::Fixed ? "good"
                                                            : "warn"},
               {"before", group.before},
               {"now", group.now},
               {"cause", group.cause},
               {"title", group.cause.empty() ? "" : jsonText(cause->title)},
               {"expected", !group.cause.empty() && cause->expected}};
    addPlaces(row, group.results);
    rows.push_back(std::move(row));
  }
  return rows;
}

Array firstSeenData(const Overview &overview) {
  Array rows;
  for (const triage::Fault &fault : overview.firstSeen)
    if (const triage::StoredFinding &first = *fault.front(); first.sound)
      rows.push_back(Object{{"signature", jsonText(first.finding.signature)},
                            {"input", first.valid ? "a valid module" : "well-formed input"},
                            {"href", support::urlOf(triage::anchorOf(fault))}});
  return rows;
}

Object causeData(const Overview &overview, const Cause &cause) {
  std::set<std::string> names, tags = {cause.expected ? "expected" : "unexpected"};
  Status worst = Status::Unsupported;
  for (const Problem *problem : cause.problems) {
    names.insert(problem->signatures.begin(), problem->signatures.end());
    tags.insert({problem->check, name(problem->status)});
    worst = std::max(worst, problem->status);
  }
  tags.insert(name(worst));
  // A reproducer's case is its reduced input.
  const bool hasCase = overview.cases.contains(cause.knownAs);
  const Result &example = *cause.results.front();
  Object entry{{"id", cause.id},
               {"title", jsonText(cause.title)},
               {"expected", cause.expected},
               {"status", name(worst)},
               {"tags", llvm::join(tags, " ")},
               {"count", support::counted(cause.results.size(), "result")},
               {"reproducer", hasCase ? jsonText(cause.knownAs) : ""},
               {"reproducerPage", casePage(cause.knownAs)},
               {"example", jsonText(example.caseName + ", " + pairOf(example))},
               {"examplePage", addressOf(example)},
               {"problem", cause.problems.empty() ? llvm::json::Value(nullptr) : problemData(*cause.problems.front())},
               {"files", filesData(example)}};
  if (hasCase)
    names.insert(cause.knownAs);
  addPlaces(entry, cause.results, std::move(names));
  return entry;
}

Object causesData(const Overview &overview, bool expected) {
  Array list;
  for (const Cause &cause : overview.causes)
    if (cause.expected == expected)
      list.push_back(causeData(overview, cause));
  return Object{
      {"any", !list.empty()}, {"causeCount", support::counted(list.size(), "cause")}, {"list", std::move(list)}};
}

llvm::json::Value cellData(const Overview &overview, const std::string &writer, const std::string &reader) {
  const Cell *cell = overview.cell(writer, reader);
  if (!cell)
    return nullptr;
  const std::size_t supported = cell->passed + cell->failed;
  const std::size_t worst = cell->unexpected != 0 ? cell->unexpected : cell->failed;
  return Object{{"href", cellPage(writer, reader)},
                {"brief", signOf(*cell) + (worst != 0 ? std::to_string(worst) : "")},
                {"tone", toneOf(*cell)},
                {"text", std::to_string(cell->passed) + "/" + std::to_string(supported)},
                {"note", cell->unexpected != 0 ? std::to_string(cell->unexpected) + " unexpected"
                         : cell->failed != 0   ? std::to_string(cell->failed) + " expected"
                         : supported != 0      ? "✓"
                                               : "unsupported"}};
}

Array casesData(const Overview &overview) {
  Array rows;
  for (const auto &[caseName, all] : overview.cases) {
    std::set<std::string> tags;
    for (const Result *result : all.results)
      tags.insert({name(result->status), expectationOf(*result)});
    const auto facts = overview.results.cases.find(caseName);
    rows.push_back(Object{{"name", jsonText(caseName)},
                          {"group", facts == overview.results.cases.end() ? "" : jsonText(facts->second.group)},
                          {"href", casePage(caseName)},
                          {"tags", llvm::join(tags, " ")},
                          {"counts", countsData(all)}});
  }
  return rows;
}

Array trendsData(llvm::ArrayRef<PastRun> history) {
  std::map<std::string, support::Chart> charts;
  for (const auto &[index, run] : llvm::enumerate(history.take_back(RunsInTrends))) {
    const auto add = [&](const std::string &title, double figure) {
      charts.try_emplace(title, title, "runs")
          .first->second.points.push_back({static_cast<double>(index), figure, run.time.substr(0, 10)});
    };
    add("Failures", run.count(Status::Dropped, Status::Timeout));
    add("Passes", run.count(Status::Pass, Status::Pass));
    for (const char *figure : {"edges covered", "features covered", "faults"})
      if (run.figures.contains(figure))
        add(std::string("Fuzzing: ") + figure, run.figures.at(figure));
  }
  return Array(llvm::map_range(llvm::make_second_range(charts), support::chartData));
}

llvm::json::Value campaignData(const std::optional<Campaign> &campaign) {
  if (!campaign)
    return nullptr;
  Array figures;
  for (const auto &[label, figure] : campaign->figures)
    if (label != "findings")
      figures.push_back(Object{{"label", label == "valid" ? "valid modules" : label}, {"figure", figureText(figure)}});
  return Object{{"figures", std::move(figures)},
                {"faults", triage::faultEntries(campaign->faults(), FindingsFolder, triage::Audience::Public)}};
}

/// Why the verdict is red, in brief. Empty if it is green.
std::string groundsOf(const Overview &overview) {
  const Results &results = overview.results;
  std::vector<std::string> grounds;
  const auto add = [&](std::size_t count, const char *noun, const char *rest = "") {
    if (count != 0)
      grounds.push_back(support::counted(count, noun) + rest);
  };
  add(results.couldNotRun.size(), "step", " that could not run");
  add(overview.campaign ? overview.campaign->failing.size() : 0, "new fault");
  add(results.unexpectedFailures(), "unexpected failure");
  add(std::ranges::count_if(results.results, &Result::isUnexpected) - results.unexpectedFailures(), "result",
      " no longer supported");
  add(results.refused.size(), "case", " that no writer parses");
  return llvm::join(grounds, ", ");
}

Array troublesData(const Results &results) {
  Array troubles;
  for (const std::string &trouble : results.couldNotRun)
    troubles.push_back(jsonText("Could not run: " + trouble));
  for (const auto &[caseName, why] : results.refused)
    troubles.push_back(jsonText("No writer parses " + caseName + ". " + why));
  return troubles;
}

} // namespace

support::NamedFile frontPage(const Overview &overview) {
  const Results &results = overview.results;
  const PastRun &run = overview.history.back();
  Array versions;
  for (const Party &party : results.parties)
    if (!party.version.empty())
      versions.push_back(Object{{"name", party.name}, {"version", jsonText(party.version)}});
  const auto damaged = llvm::count_if(overview.firstSeen, [](const auto &fault) { return !fault.front()->sound; });
  const auto cellOf = [&](const std::string &writer, const std::string &reader) {
    return cellData(overview, writer, reader);
  };
  return render("index.html", "Bitcode conformance", "index.html",
                Object{{"time", run.time},
                       {"shard", results.shard},
                       {"headline", overview.headline()},
                       {"changes", changesData(overview)},
                       {"firstSeen", firstSeenData(overview)},
                       {"firstSeenDamaged", damaged == 0 ? "" : support::counted(damaged, "fault")},
                       {"noLongerFound", jsonText(support::firstFew(overview.noLongerFound, LinksShown))},
                       {"faultsDoNotCount",
                        overview.campaign && overview.campaign->failing.empty() &&
                            !triage::failingSignatures(overview.campaign->findings, triage::FailOn::Sound).empty()},
                       {"redFor", groundsOf(overview)},
                       {"troubles", troublesData(results)},
                       {"caseCount", figureText(run.cases.size())},
                       {"passes", figureText(results.passes())},
                       {"partlyCount", figureText(results.partlyChecked())},
                       {"unsupportedCount", figureText(run.count(Status::Unsupported, Status::Unsupported))},
                       {"expectedCount", figureText(results.failures() - results.unexpectedFailures())},
                       {"unexpectedCount", figureText(results.unexpectedFailures())},
                       {"anyUnexpected", results.unexpectedFailures() != 0},
                       {"unexpectedCauses", causesData(overview, false)},
                       {"expectedCauses", causesData(overview, true)},
                       {"matrix", matrixData(overview, cellOf)},
                       {"skips", overview.skips()},
                       {"campaign", campaignData(overview.campaign)},
                       {"trends", trendsData(overview.history)},
                       {"allCases", casesData(overview)},
                       {"versions", std::move(versions)}});
}

} // namespace bitwring::conformance::site
