// The data behind the static site. The templates are in site/.
#include "conformance/cases.h"
#include "conformance/outputs.h"
#include "support/embedded_file.h"
#include "support/page.h"
#include "support/terminal.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <span>

namespace bitwring {
std::span<const EmbeddedFile> embeddedSiteTemplates();
} // namespace bitwring

namespace bitwring::conformance {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using support::jsonText;

constexpr std::size_t ChangesOnFirstScreen = 6, RunsInTrends = 90;

std::string_view siteTemplate(std::string_view file) {
  return std::ranges::find(embeddedSiteTemplates(), file, &EmbeddedFile::name)->contents;
}

std::string cellPage(const std::string &writer, const std::string &reader) {
  return "cells/" + fileNameOf(writer) + "~" + fileNameOf(reader) + ".html";
}

const char *toneOf(const Result &result) {
  return result.isUnexpected()                                     ? "bad"
         : isFailure(result.status)                                ? "warn"
         : result.status == Status::Pass && result.skipped.empty() ? "good"
                                                                   : "muted";
}

std::string figureText(double figure) { return llvm::formatv("{0:N}", static_cast<std::int64_t>(figure)); }

Array changeRows(llvm::ArrayRef<ChangeGroup> groups) {
  Array rows;
  for (const ChangeGroup &group : groups)
    rows.push_back(Object{{"kind", group.kind},
                          {"tone", group.kind == "no longer checked" ? "warn"
                                   : group.now == "pass"             ? "good"
                                                                     : "bad"},
                          {"writer", group.writer},
                          {"reader", group.reader},
                          {"before", group.before},
                          {"now", group.now},
                          {"names", support::firstFew(group.cases)},
                          {"page", cellPage(group.writer, group.reader)}});
  return rows;
}

Array matrixRows(const Overview &overview) {
  Array rows;
  for (const std::string &writer : overview.writers) {
    Array cells;
    for (const std::string &reader : overview.readers) {
      const Cell *cell = overview.cell(writer, reader);
      if (!cell) {
        cells.push_back(Object{{"page", false}, {"tone", false}});
        continue;
      }
      const std::size_t supported = cell->passed + cell->failed;
      const std::string note = cell->unexpected != 0 ? "✗ " + std::to_string(cell->unexpected) + " new"
                               : cell->failed != 0   ? "△ " + std::to_string(cell->failed) + " known"
                               : supported != 0      ? "✓"
                                                     : "unsupported";
      cells.push_back(Object{{"page", cellPage(writer, reader)},
                             {"tone", cell->unexpected != 0 ? "bad"
                                      : cell->failed != 0   ? "warn"
                                      : supported != 0      ? "good"
                                                            : "muted"},
                             {"passed", cell->passed},
                             {"supported", supported},
                             {"note", note}});
    }
    rows.push_back(Object{{"writer", writer}, {"cells", std::move(cells)}});
  }
  return rows;
}

Array failingCases(const Results &results) {
  std::map<std::string, std::vector<const Result *>> byCase;
  for (const Result &result : results.results)
    if (isFailure(result.status))
      byCase[result.caseName].push_back(&result);
  Array fresh, known;
  for (const auto &[caseName, failures] : byCase) {
    const auto worst = *std::ranges::max_element(failures, {}, [](const Result *each) { return each->isNewFailure(); });
    Array places;
    for (const Result *result : failures)
      places.push_back(Object{{"writer", result->writer},
                              {"reader", result->reader},
                              {"status", name(result->status)},
                              {"tone", toneOf(*result)},
                              {"page", cellPage(result->writer, result->reader) + "#" + fileNameOf(caseName)}});
    (worst->isNewFailure() ? fresh : known)
        .push_back(Object{{"name", caseName},
                          {"tone", toneOf(*worst)},
                          {"excuse", jsonText(worst->excuse)},
                          {"status", name(worst->status)},
                          {"count", failures.size()},
                          {"places", std::move(places)}});
  }
  fresh.insert(fresh.end(), known.begin(), known.end());
  return fresh;
}

Array recordRows(const Results &results, const std::vector<std::string> &columns) {
  Array rows;
  for (const auto &[kind, tallies] : results.records) {
    Array cells;
    for (const std::string &column : columns) {
      const auto found = tallies.find(column);
      const Tally tally = found == tallies.end() ? Tally{} : found->second;
      std::string text = tally.written != 0 ? "W" : "";
      if (tally.read + tally.failed != 0)
        text += llvm::formatv(" {0}/{1}", tally.read, tally.read + tally.failed);
      cells.push_back(Object{{"text", text}, {"tone", tally.failed == 0 ? "" : tally.read == 0 ? "bad" : "warn"}});
    }
    rows.push_back(Object{{"kind", kind}, {"cells", std::move(cells)}});
  }
  return rows;
}

/// Fits the 360 by 120 box of the template.
Object chart(const std::string &title, const std::vector<std::pair<std::string, double>> &series) {
  const double most = std::ranges::max(series, {}, [](const auto &point) { return point.second; }).second;
  Array points;
  for (const auto &[index, point] : llvm::enumerate(series))
    points.push_back(Object{{"x", series.size() == 1 ? 180 : 16 + 328 * index / (series.size() - 1)},
                            {"y", static_cast<int>(96 - 70 * point.second / std::max(most, 1.0))},
                            {"label", point.first + ": " + figureText(point.second)}});
  return Object{{"title", title},
                {"latest", figureText(series.back().second)},
                {"most", figureText(most)},
                {"from", series.front().first.substr(0, 10)},
                {"to", series.back().first.substr(0, 10)},
                {"points", std::move(points)}};
}

Array trends(llvm::ArrayRef<PastRun> history) {
  std::map<std::string, std::vector<std::pair<std::string, double>>> series;
  for (const PastRun &run : history.take_back(RunsInTrends)) {
    series["Failures"].emplace_back(run.time, run.count(Status::Dropped, Status::Timeout));
    series["Passes"].emplace_back(run.time, run.count(Status::Pass, Status::Pass));
    for (const char *figure : {"edges covered", "features covered", "findings"})
      if (run.figures.contains(figure))
        series[std::string("Fuzzing: ") + figure].emplace_back(run.time, run.figures.at(figure));
  }
  Array charts;
  for (const auto &[title, points] : series)
    charts.push_back(chart(title, points));
  return charts;
}

llvm::json::Value campaignData(const std::optional<Campaign> &campaign) {
  if (!campaign)
    return false;
  Array figures;
  for (const auto &[label, figure] : campaign->figures)
    figures.push_back(Object{{"label", label}, {"figure", figureText(figure)}});
  return Object{{"figures", std::move(figures)}, {"findings", Array(campaign->findings)}};
}

std::string indexPage(const Overview &overview) {
  const Results &results = overview.results;
  const PastRun &run = overview.history.back();
  std::vector<std::string> columns;
  Array versions;
  for (const Party &party : results.parties) {
    if (llvm::is_contained(overview.writers, party.name) || llvm::is_contained(overview.readers, party.name))
      columns.push_back(party.name);
    if (!party.version.empty())
      versions.push_back(Object{{"name", party.name}, {"version", jsonText(party.version)}});
  }
  const std::vector<ChangeGroup> groups = groupChanges(overview.changes);
  const std::size_t first = std::min(groups.size(), ChangesOnFirstScreen);
  return support::renderPage("Bitcode conformance", siteTemplate("index.html"),
                             Object{{"time", run.time},
                                    {"shard", results.shard},
                                    {"caseCount", figureText(run.cases.size())},
                                    {"passes", figureText(results.passes())},
                                    {"partly", figureText(results.partlyChecked())},
                                    {"verdict", overview.verdict()},
                                    {"skips", overview.skips()},
                                    {"unsupported", figureText(run.count(Status::Unsupported, Status::Unsupported))},
                                    {"known", figureText(results.failures() - results.newFailures())},
                                    {"fresh", figureText(results.newFailures())},
                                    {"freshTone", results.newFailures() != 0 ? "bad" : "good"},
                                    {"headline", overview.headline()},
                                    {"hasChanges", !groups.empty()},
                                    {"changes", changeRows(llvm::ArrayRef(groups).take_front(first))},
                                    {"moreCount", groups.size() > first ? std::to_string(groups.size() - first) : ""},
                                    {"moreChanges", changeRows(llvm::ArrayRef(groups).drop_front(first))},
                                    {"readers", overview.readers},
                                    {"matrix", matrixRows(overview)},
                                    {"failing", failingCases(results)},
                                    {"columns", columns},
                                    {"records", recordRows(results, columns)},
                                    {"trends", trends(overview.history)},
                                    {"campaign", campaignData(overview.campaign)},
                                    {"versions", std::move(versions)}});
}

std::string pageOfCell(const std::string &writer, const std::string &reader, Cell cell) {
  std::ranges::sort(cell.results, {}, [](const Result *each) {
    return std::tuple(!each->isNewFailure(), !isFailure(each->status), each->status == Status::Unsupported, each);
  });
  Array rows;
  for (const Result *result : cell.results) {
    Object row = std::move(*toJSON(*result).getAsObject());
    row["tone"] = toneOf(*result);
    row["anchor"] = fileNameOf(result->caseName);
    Array skips;
    for (const auto &[check, why] : result->skipped)
      skips.push_back(Object{{"check", check}, {"why", jsonText(why)}});
    row["skips"] = std::move(skips);
    row["failed"] = isFailure(result->status);
    row["excuse"] = jsonText(result->excuse);
    rows.push_back(std::move(row));
  }
  return support::renderPage("Written by " + writer + ", read by " + reader, siteTemplate("cell.html"),
                             Object{{"passCount", cell.passed},
                                    {"knownCount", cell.failed - cell.fresh},
                                    {"freshCount", cell.fresh},
                                    {"unsupportedCount", cell.results.size() - cell.passed - cell.failed},
                                    {"results", std::move(rows)}});
}

} // namespace

std::vector<support::NamedFile> sitePages(const Overview &overview) {
  std::vector<support::NamedFile> pages;
  pages.reserve(overview.cells.size() + 1);
  for (const auto &[pair, cell] : overview.cells)
    pages.push_back({cellPage(pair.first, pair.second), pageOfCell(pair.first, pair.second, cell)});
  pages.push_back({"index.html", indexPage(overview)});
  return pages;
}

} // namespace bitwring::conformance
