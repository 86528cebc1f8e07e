// Keeps a report's history, and compares a run with it.
#include "conformance/history.h"

#include "support/files.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <ctime>
#include <set>

namespace bitwring::conformance {
namespace {

namespace json = llvm::json;

char markOf(Status status) { return static_cast<char>('0' + static_cast<int>(status)); }

std::string cellOf(const Result &result) { return result.writer + " " + result.reader; }

std::vector<std::string> filesOf(const std::string &out) {
  std::vector<std::string> files = support::listFolder(out + "/history");
  std::erase_if(files, [](llvm::StringRef file) { return !file.ends_with(".json"); });
  return files;
}

/// The last run that tested it, or null.
const PastRun *lastRunOf(const std::vector<PastRun> &history, const Result &result) {
  const auto run =
      std::find_if(history.rbegin(), history.rend(), [&](const PastRun &each) { return each.statusOf(result); });
  return run == history.rend() ? nullptr : &*run;
}

/// It failed in `last`, and nothing says that it would not now.
bool dodgesFailure(const PastRun *last, const Result &result) {
  if (!last || !isFailure(*last->statusOf(result)) || isFailure(result.status))
    return false;
  const auto failed = last->failedChecks.find(result.title());
  if (result.status == Status::Unsupported || failed == last->failedChecks.end())
    return !result.skipped.empty();
  return llvm::any_of(failed->second, [&](const std::string &check) { return result.skipped.contains(check); });
}

Change::Kind kindOf(const PastRun *last, const Result &result) {
  const Status before = last ? *last->statusOf(result) : Status::Unsupported;
  if (before == Status::Unsupported && isFailure(result.status))
    return Change::Kind::FirstFailure;
  if (result.status > before)
    return Change::Kind::Regression;
  if (dodgesFailure(last, result))
    return Change::Kind::NoLongerChecked;
  return result.status == Status::Pass && isFailure(before) ? Change::Kind::Fixed : Change::Kind::Other;
}

} // namespace

PastRun PastRun::of(const Results &results, const std::vector<PastRun> &earlier) {
  PastRun run;
  const std::time_t now = std::time(nullptr);
  char text[32];
  run.time.assign(text, std::strftime(text, sizeof text, "%F %T", std::gmtime(&now)));
  for (const Result &result : results.results) {
    if (run.cases.empty() || run.cases.back() != result.caseName)
      run.cases.push_back(result.caseName);
    std::string &marks = run.cells[cellOf(result)];
    marks.resize(run.cases.size(), ' ');
    if (result.status != Status::Pass || result.skipped.empty() || !dodgesFailure(lastRunOf(earlier, result), result))
      marks.back() = markOf(result.status);
    for (const Problem &problem : result.problems)
      run.failedChecks[result.title()].push_back(problem.check);
  }
  return run;
}

std::optional<Status> PastRun::statusOf(const Result &result) const {
  const auto cell = cells.find(cellOf(result));
  const auto found = std::ranges::lower_bound(cases, result.caseName);
  const std::size_t index = found - cases.begin();
  if (cell == cells.end() || found == cases.end() || *found != result.caseName || index >= cell->second.size())
    return std::nullopt;
  const char mark = cell->second[index];
  return mark < markOf(Status::Pass) || mark > markOf(Status::Timeout) ? std::nullopt
                                                                       : std::optional(static_cast<Status>(mark - '0'));
}

std::size_t PastRun::count(Status from, Status to) const {
  std::size_t total = 0;
  for (const auto &cell : cells)
    total += llvm::count_if(cell.second, [&](char mark) { return mark >= markOf(from) && mark <= markOf(to); });
  return total;
}

llvm::Expected<std::vector<PastRun>> readHistory(const std::string &out) {
  std::vector<PastRun> history;
  for (const std::string &path : filesOf(out)) {
    llvm::Expected<json::Object> file = support::readJsonFile(path);
    if (!file)
      return llvm::createStringError(llvm::toString(file.takeError()) + "; remove the file to go on without that run");
    const json::Value value = std::move(*file);
    json::Path::Root root;
    json::ObjectMapper object(value, root);
    PastRun &run = history.emplace_back();
    if (!object.map("time", run.time) || !object.map("cases", run.cases) || !object.map("cells", run.cells) ||
        !object.mapOptional("figures", run.figures) || !object.mapOptional("failed_checks", run.failedChecks) ||
        !object.map("findings", run.findings))
      return llvm::createStringError(path + ": " + llvm::toString(root.getError()));
  }
  return history;
}

llvm::Error addToHistory(const std::string &out, const PastRun &run) {
  // Numbers keep the order even when the clock does not.
  unsigned last = 0;
  for (const std::string &file : filesOf(out))
    if (unsigned number = 0; !llvm::sys::path::stem(file).getAsInteger(10, number))
      last = std::max(last, number);
  const json::Value file = json::Object{{"format", support::JsonFormat},
                                        {"time", run.time},
                                        {"cases", run.cases},
                                        {"cells", objectOf(run.cells)},
                                        {"failed_checks", objectOf(run.failedChecks)},
                                        {"figures", objectOf(run.figures)},
                                        {"findings", run.findings}};
  return support::writeFile(llvm::formatv("{0}/history/{1,0+6}.json", out, last + 1),
                            llvm::formatv("{0}\n", file).str());
}

void markLapses(const std::vector<PastRun> &history, Results &results) {
  for (Result &result : results.results)
    if (const PastRun *last = result.status == Status::Unsupported ? lastRunOf(history, result) : nullptr)
      result.lapsed |= last->statusOf(result) == Status::Pass;
}

std::vector<Change> changesSince(const std::vector<PastRun> &history, const Results &results) {
  std::vector<Change> changes;
  if (history.empty())
    return changes;
  for (const Result &result : results.results) {
    const PastRun *last = lastRunOf(history, result);
    const std::optional<Status> before = last ? last->statusOf(result) : std::nullopt;
    if (before ? *before != result.status : isFailure(result.status))
      changes.push_back({kindOf(last, result), before, &result});
  }
  std::ranges::sort(changes, {}, [](const Change &change) { return std::pair(change.kind, change.result); });
  return changes;
}

std::vector<std::string> departedSince(const std::vector<PastRun> &history, const Results &results) {
  std::set<std::string> names;
  if (!history.empty())
    for (const auto &cell : history.back().cells) {
      const auto [writer, reader] = llvm::StringRef(cell.first).split(' ');
      names.insert({writer.str(), reader.str()});
    }
  for (const Party &party : results.parties)
    names.erase(party.name);
  return {names.begin(), names.end()};
}

} // namespace bitwring::conformance
