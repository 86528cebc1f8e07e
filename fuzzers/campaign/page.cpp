// A campaign's index.html: the data of page.html.
#include "support/page.h"
#include "fuzzers/campaign/summary.h"
#include "triage/fault_entries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace bitwring {
std::span<const EmbeddedFile> embeddedCampaignPage();
} // namespace bitwring

namespace bitwring::fuzzers {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using support::Chart;
using support::figureText;

double numberOf(const Object &object, llvm::StringRef key) { return object.getNumber(key).value_or(0); }

std::string timeText(double seconds) {
  if (seconds < 120)
    return figureText(seconds) + " s";
  return seconds < 7200 ? figureText(seconds / 60) + " min" : llvm::formatv("{0:F1} h", seconds / 3600).str();
}

struct Column {
  const char *key, *heading;
};

Object table(const Object &summary, const std::string &key, const char *heading,
             std::initializer_list<Column> columns) {
  const Object &counts = *summary.getObject(key);
  std::vector<std::string> names;
  for (const auto &[name, value] : counts)
    names.push_back(name.str());
  std::ranges::sort(names);
  Array rows;
  for (const std::string &name : names) {
    Array cells;
    for (const Column &column : columns)
      cells.push_back(figureText(numberOf(*counts.getObject(name), column.key)));
    rows.push_back(Object{{"id", key + "-" + name}, {"name", name}, {"cells", std::move(cells)}});
  }
  return Object{{"heading", heading},
                {"columns", Array(llvm::map_range(columns, std::mem_fn(&Column::heading)))},
                {"rows", std::move(rows)}};
}

/// The points of the history that `counts` takes, and then the present, if it takes the last of them.
std::vector<Chart::Point> seriesOf(const Object &summary, const char *key, double now,
                                   llvm::function_ref<bool(const Object &point)> counts) {
  std::vector<Chart::Point> points;
  const auto add = [&](double seconds, double figure) { points.push_back({seconds, figure, timeText(seconds)}); };
  bool tookLast = false;
  for (const llvm::json::Value &value : *summary.getArray("history")) {
    const Object &point = *value.getAsObject();
    tookLast = point.getNumber(key) && counts(point);
    if (tookLast)
      add(numberOf(point, "seconds"), numberOf(point, key));
  }
  if (tookLast && numberOf(summary, "seconds") > points.back().x)
    add(numberOf(summary, "seconds"), now);
  return points;
}

/// Such as "12 more in the last quarter of the time (15 min). The latest came at about 53 min."
std::string progressOf(const std::vector<Chart::Point> &points) {
  // A rise counts only past the highest so far, as another build starts its coverage again.
  const double start = points.front().x, lastQuarter = start + (points.back().x - start) * 0.75;
  const Chart::Point *highest = &points.front();
  double before = highest->y;
  for (const Chart::Point &point : points) {
    if (point.y > highest->y)
      highest = &point;
    if (point.x <= lastQuarter)
      before = highest->y;
  }
  if (highest == &points.front())
    return "no more since " + highest->when + ".";
  return (highest->y == before ? "none" : figureText(highest->y - before) + " more") +
         " in the last quarter of the time (" + timeText(points.back().x - lastQuarter) +
         "). The latest came at about " + highest->when + ".";
}

struct Growth {
  Array progress, charts;
};

Growth growthOf(const Object &summary, std::size_t faults) {
  Growth growth;
  const auto add = [&](const std::string &measure, const std::string &title, std::vector<Chart::Point> points) {
    growth.progress.push_back(measure + ": " + progressOf(points));
    growth.charts.push_back(support::chartData({title, "time spent fuzzing", std::move(points)}));
  };
  if (auto points = seriesOf(summary, "sound_faults", faults, [](const Object &) { return true; }); !points.empty())
    add("Faults on valid or well-formed modules", "Faults, new and known", std::move(points));

  // The seeds reach most of what is ever reached, and would leave the rest too small to see.
  bool isPastSeeds = false;
  for (const auto &[key, measure] : {Column{"edges", "Edges"}, Column{"features", "Record features"}}) {
    std::vector<Chart::Point> points =
        seriesOf(summary, key, numberOf(*summary.getObject("coverage"), key),
                 [&](const Object &point) { return numberOf(point, key) != 0 && !point.get("seeding"); });
    if (points.empty())
      continue;
    isPastSeeds = true;
    const double seeded = points.front().y;
    for (Chart::Point &point : points)
      point.y -= seeded;
    add(measure, measure + (" beyond the first " + figureText(seeded)), std::move(points));
  }
  growth.progress.push_back(isPastSeeds ? "Coverage is charted from the time when the seeds had been run."
                                        : "Coverage is charted once the seeds have been run, and they have not.");
  return growth;
}

} // namespace

std::string Summariser::page(const Object &summary) const {
  const std::vector<triage::Fault> faults = triage::groupByFault(triageQueue.findings());
  const auto fresh = llvm::count_if(
      faults, [](const triage::Fault &fault) { return fault.front()->valid && !fault.front()->finding.known; });
  const auto tile = [](std::string figure, const char *label, const char *tone = "") {
    return Object{{"figure", std::move(figure)}, {"label", label}, {"tone", tone}};
  };
  const Object &coverage = *summary.getObject("coverage");
  const bool hasEdges = numberOf(coverage, "edges_total") != 0;
  Growth growth =
      growthOf(summary, llvm::count_if(faults, [](const triage::Fault &fault) { return fault.front()->sound; }));
  const Column valid = {"valid", "Valid"};
  return support::renderPage(
      "Campaign against " + (summary.getString("implementation").value_or("linked") == "linked"
                                 ? "LLVM " + summary.getString("llvm")->str()
                                 : summary.getString("implementation")->str()),
      embeddedCampaignPage().front().contents,
      Object{{"tiles",
              Array{tile(figureText(fresh), fresh == 1 ? "new fault on a valid module" : "new faults on valid modules",
                         fresh == 0 ? "good" : "bad"),
                    tile(timeText(numberOf(summary, "seconds")), "of fuzzing"),
                    tile(figureText(numberOf(summary, "executions")), "executions"),
                    tile(figureText(numberOf(summary, "distinct_valid")), "distinct valid modules"),
                    tile(figureText(numberOf(coverage, hasEdges ? "edges" : "features")),
                         hasEdges ? "edges" : "record features")}},
             {"faults", triage::faultEntries(faults, "findings", triage::Audience::Owner)},
             {"progress", std::move(growth.progress)},
             {"charts", std::move(growth.charts)},
             {"tables",
              Array{table(summary, "targets", "Targets",
                          {{"seconds", "Seconds"}, {"executions", "Executions"}, valid, {"crashes", "Crashes"}}),
                    table(summary, "checks", "Checks", {{"runs", "Runs"}, {"findings", "Sightings"}}),
                    table(summary, "mutators", "Mutators",
                          {{"tried", "Tried"}, valid, {"new_coverage", "Added coverage"}, {"findings", "Findings"}}),
                    table(summary, "exemptions", "Exemptions", {{"hits", "Inputs"}})}}},
      {triage::faultTemplates()});
}

} // namespace bitwring::fuzzers
