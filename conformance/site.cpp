// The pages behind the front one: of each cell, of each case, and of the kinds of record.
#include "conformance/site.h"

#include "conformance/cases.h"
#include "conformance/site_parts.h"
#include "support/json.h"
#include "support/page.h"
#include "support/reading.h"
#include "support/trouble.h"
#include "triage/fault_entries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <tuple>

namespace bitwring::conformance {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using support::jsonText;
using namespace site;

/// For result.html. `label` is what tells it from the others on its page, and `link` leads to the page of that.
Object resultData(const Result &result, const std::string &anchor, const std::string &label, const std::string &link) {
  std::string tags = name(result.status) + " " + expectationOf(result) + (result.isPartlyChecked() ? " partly" : "");
  Array problems, skips;
  for (const Problem &problem : result.problems) {
    Object data = problemData(problem);
    data["excuse"] = jsonText(problem.excuse);
    data["knownAs"] = jsonText(problem.cause);
    data["cause"] = causeOf(problem);
    problems.push_back(std::move(data));
    tags += " " + problem.check;
  }
  for (const auto &[check, why] : result.skipped)
    skips.push_back(Object{{"check", word(check)}, {"why", jsonText(why)}});
  return Object{{"anchor", anchor},
                {"label", jsonText(label)},
                {"link", link},
                {"tags", tags},
                {"tone", toneOf(result)},
                {"status", result.isPartlyChecked() ? "partly checked" : name(result.status)},
                {"expectation", expectationOf(result)},
                {"open", result.isUnexpected()},
                {"lapsed", result.lapsed},
                {"problems", std::move(problems)},
                {"files", filesData(result)},
                {"skips", std::move(skips)}};
}

std::vector<const Result *> worstFirst(std::vector<const Result *> results) {
  std::ranges::sort(results, {}, [](const Result *each) {
    return std::tuple(!each->isUnexpected(), each->excuse.empty(), each->status == Status::Unsupported, each);
  });
  return results;
}

support::NamedFile pageOfCell(const std::string &writer, const std::string &reader, const Cell &cell) {
  Array failures, others;
  for (const Result *result : worstFirst(cell.results))
    (expectationOf(*result).empty() ? others : failures)
        .push_back(resultData(*result, fileNameOf(result->caseName), result->caseName, casePage(result->caseName)));
  return render(cellPage(writer, reader), "Written by " + writer + ", read by " + reader, "cell.html",
                Object{{"writer", word(writer)},
                       {"reader", word(reader)},
                       {"counts", countsData(cell)},
                       {"failures", std::move(failures)},
                       {"others", std::move(others)}});
}

support::NamedFile pageOfCase(const Overview &overview, const std::string &caseName, const Cell &all) {
  std::map<std::pair<std::string, std::string>, const Result *> byPair;
  Array failures;
  for (const Result *result : worstFirst(all.results)) {
    byPair[{result->writer, result->reader}] = result;
    if (!expectationOf(*result).empty())
      failures.push_back(
          resultData(*result, anchorInCase(*result), pairOf(*result), cellPage(result->writer, result->reader)));
  }
  const auto cellOf = [&](const std::string &writer, const std::string &reader) -> llvm::json::Value {
    const auto found = byPair.find({writer, reader});
    if (found == byPair.end())
      return nullptr;
    const Result &result = *found->second;
    Cell alone;
    alone.add(result);
    return Object{{"href", addressOf(result)},
                  {"brief", signOf(alone)},
                  {"tone", toneOf(result)},
                  {"text", name(result.status)},
                  {"note", result.isPartlyChecked() ? "partly" : expectationOf(result)}};
  };
  const auto facts = overview.results.cases.find(caseName);
  const CaseFacts known = facts == overview.results.cases.end() ? CaseFacts() : facts->second;
  return render(casePage(caseName), "Case " + caseName, "case.html",
                Object{{"group", jsonText(known.group)},
                       {"source", support::urlOf(known.file)},
                       {"counts", countsData(all)},
                       {"matrix", matrixData(overview, cellOf)},
                       {"anyFailure", !failures.empty()},
                       {"failures", std::move(failures)}});
}

support::NamedFile pageOfRecords(const Overview &overview) {
  std::vector<std::string> columns;
  for (const Party &party : overview.results.parties)
    if (llvm::is_contained(overview.writers, party.name) || llvm::is_contained(overview.readers, party.name))
      columns.push_back(party.name);
  Array rows;
  for (const auto &[kind, tallies] : overview.results.records) {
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
  return render(RecordsPage, "Kinds of record", "records.html",
                Object{{"columns", Array(llvm::map_range(columns, word))}, {"records", std::move(rows)}});
}

} // namespace

std::vector<support::NamedFile> siteFiles(const Overview &overview) {
  std::vector<support::NamedFile> files = {render(WordsPage, "Words", "words.html", {}), pageOfRecords(overview)};
  for (const auto &[pair, cell] : overview.cells)
    files.push_back(pageOfCell(pair.first, pair.second, cell));
  for (const auto &[caseName, all] : overview.cases)
    files.push_back(pageOfCase(overview, caseName, all));
  // The site is published without the campaign's folder.
  if (overview.campaign)
    for (const triage::StoredFinding &stored : overview.campaign->findings)
      for (const std::string &file : triage::filesFor(stored, triage::Audience::Public))
        files.push_back({std::string(FindingsFolder) + "/" + triage::nameOf(stored) + "/" + file,
                         support::require(support::readOwnFile(stored.folder + "/" + file))});
  files.push_back(frontPage(overview));
  return files;
}

} // namespace bitwring::conformance
