// A campaign's index.html, made from its summary alone.
#include "support/page.h"
#include "fuzzers/campaign/summary.h"

#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace bitwring::fuzzers {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr std::string_view Body = R"(
<div class="tiles">{{#tiles}}<div class="{{tone}}"><b>{{figure}}</b>{{label}}</div>{{/tiles}}</div>
{{#groups}}
<h2>{{heading}}</h2>
{{^any}}<p class="muted">None.</p>{{/any}}
{{#any}}<div class="scroll"><table>
<thead><tr><th>Signature</th><th>Status</th><th>Verdict</th><th>Target</th><th>Files</th></tr></thead>
<tbody>{{#findings}}<tr>
<td><details><summary><code>{{signature}}</code></summary><pre>{{message}}</pre>
{{#also}}<div>Also <a href="./{{folder}}/finding.json"><code>{{signature}}</code></a></div>{{/also}}</details></td>
<td>{{#known}}<span class="tag muted">known</span>{{/known}}{{^known}}<span class="tag bad">new</span>{{/known}}</td>
<td>{{verdict}}</td><td>{{target}}</td>
<td><a href="./{{folder}}/finding.json">finding.json</a>{{#reduced}} <a href="./{{folder}}/report.md">report.md</a>{{/reduced}}</td>
</tr>{{/findings}}</tbody></table></div>{{/any}}
{{/groups}}
<h2>{{measure}} over time</h2>
<svg class="chart" viewBox="0 0 640 180" style="width: 640px; max-width: 100%" role="img" aria-label="{{measure}} over time">
<polyline points="{{points}}"/><text x="10" y="14">{{top}}</text><text x="10" y="176">0 s</text>
<text x="630" y="176" text-anchor="end">{{end}} s</text></svg>
<div class="columns">{{#tables}}<section><h2>{{heading}}</h2><table>
<thead><tr><th>Name</th>{{#columns}}<th class="number">{{.}}</th>{{/columns}}</tr></thead>
<tbody>{{#rows}}<tr><td>{{name}}</td>{{#cells}}<td class="number">{{.}}</td>{{/cells}}</tr>{{/rows}}</tbody>
</table></section>{{/tables}}</div>
)";

double numberOf(const Object &object, llvm::StringRef key) { return object.getNumber(key).value_or(0); }
std::string figureOf(const Object &object, llvm::StringRef key) {
  return withCommas(std::llround(numberOf(object, key)));
}

Object table(const char *heading, const Object &counts, std::initializer_list<std::string> keys) {
  std::vector<std::string> names;
  for (const auto &[name, value] : counts)
    names.push_back(name.str());
  std::ranges::sort(names);
  Array rows, columns;
  for (const std::string &name : names) {
    Array cells;
    for (const std::string &key : keys)
      cells.push_back(figureOf(*counts.getObject(name), key));
    rows.push_back(Object{{"name", name}, {"cells", std::move(cells)}});
  }
  for (std::string key : keys) {
    std::ranges::replace(key, '_', ' ');
    key[0] = static_cast<char>(std::toupper(key[0]));
    columns.push_back(key);
  }
  return Object{{"heading", heading}, {"columns", std::move(columns)}, {"rows", std::move(rows)}};
}

} // namespace

std::string renderSummary(const Object &summary) {
  Array sound, damaged;
  std::uint64_t fresh = 0;
  for (const Value &value : *summary.getArray("findings")) {
    const Object &finding = *value.getAsObject();
    const bool isSound = *finding.getBoolean("sound");
    Array &listed = isSound ? sound : damaged;
    // The findings of a fault stand together, and the first speaks for it.
    if (*finding.get("fault") != *finding.get("signature") && !listed.empty()) {
      listed.back().getAsObject()->getArray("also")->push_back(value);
      continue;
    }
    listed.push_back(value);
    listed.back().getAsObject()->try_emplace("also", Array());
    fresh += isSound && !*finding.getBoolean("known");
  }
  const auto group = [](const char *heading, const Array &findings) {
    return Object{{"heading", heading}, {"any", !findings.empty()}, {"findings", Array(findings)}};
  };
  const auto tile = [](std::string figure, const char *label, const char *tone = "") {
    return Object{{"figure", std::move(figure)}, {"label", label}, {"tone", tone}};
  };

  const Object &coverage = *summary.getObject("coverage");
  const bool hasEdges = numberOf(coverage, "edges_total") != 0;
  const char *key = hasEdges ? "edges" : "features", *measure = hasEdges ? "Edges of LLVM" : "Record features";
  std::string points;
  for (const Value &point : *summary.getArray("history"))
    points += llvm::formatv("{0:F1},{1:F1} ",
                            10 + 620 * numberOf(*point.getAsObject(), "seconds") /
                                     std::max(numberOf(summary, "seconds"), 1.0),
                            160 - 140 * numberOf(*point.getAsObject(), key) / std::max(numberOf(coverage, key), 1.0));

  return support::renderPage(
      "Campaign against " + (summary.getString("implementation").value_or("linked") == "linked"
                                 ? "LLVM " + summary.getString("llvm")->str()
                                 : summary.getString("implementation")->str()),
      Body,
      Object{
          {"tiles",
           Array{tile(withCommas(fresh), "new faults on sound input", fresh == 0 ? "good" : "bad"),
                 tile(figureOf(summary, "seconds"), "seconds"), tile(figureOf(summary, "executions"), "executions"),
                 tile(figureOf(summary, "valid"), "valid"),
                 tile(figureOf(summary, "distinct_valid"), "distinct valid modules"),
                 tile(figureOf(coverage, key), key)}},
          {"groups", Array{group("Faults on valid or well-formed modules", sound),
                           group("Crashes on ill-formed input, or on input made to do harm", damaged)}},
          {"measure", measure},
          {"points", points},
          {"top", figureOf(coverage, key)},
          {"end", figureOf(summary, "seconds")},
          {"tables",
           Array{table("Targets", *summary.getObject("targets"), {"seconds", "executions", "valid", "crashes"}),
                 table("Checks", *summary.getObject("checks"), {"runs", "findings"}),
                 table("Exemptions", *summary.getObject("exemptions"), {"hits"}),
                 table("Mutators", *summary.getObject("mutators"), {"tried", "valid", "new_coverage", "findings"})}}});
}

} // namespace bitwring::fuzzers
