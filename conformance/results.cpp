// Results to and from JSON, and the merging of shards.
#include "conformance/results.h"

#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace bitwring::conformance {

namespace json = llvm::json;
using support::jsonText;

std::optional<Status> statusNamed(std::string_view text) {
  const auto *found = std::ranges::find(StatusNames, text);
  return found == StatusNames.end() ? std::nullopt : std::optional(static_cast<Status>(found - StatusNames.begin()));
}

void Result::add(Problem problem) {
  status = std::max(status, problem.status);
  problems.push_back(std::move(problem));
}

void Result::gatherExcuses() {
  llvm::SetVector<llvm::StringRef> reasons;
  for (const Problem &problem : problems)
    reasons.insert(problem.excuse);
  if (!reasons.empty() && !reasons.contains(""))
    excuse = llvm::join(reasons, "; ");
}

void Result::giveUp(std::string check, std::string why) {
  *this = {caseName, writer, reader, Status::Unsupported};
  skip(std::move(check), std::move(why));
}

void Results::sort() {
  std::map<std::string_view, std::size_t> place;
  for (const Party &party : parties)
    place.emplace(party.name, place.size());
  std::ranges::sort(results, {}, [&](const Result &each) {
    return std::tuple<std::string_view, std::size_t, std::size_t>(each.caseName, place[each.writer],
                                                                  place[each.reader]);
  });
}

std::size_t Results::failures() const { return std::ranges::count_if(results, isFailure, &Result::status); }

std::size_t Results::unexpectedFailures() const { return std::ranges::count_if(results, &Result::isUnexpectedFailure); }

std::size_t Results::passes() const {
  return std::ranges::count(results, Status::Pass, &Result::status) - partlyChecked();
}

std::size_t Results::partlyChecked() const { return std::ranges::count_if(results, &Result::isPartlyChecked); }

// LLVM's JSON mapper finds these by their arguments' namespace.

static bool fromJSON(const json::Value &value, Status &status, json::Path path) {
  const std::optional<Status> named = statusNamed(value.getAsString().value_or(""));
  if (!named)
    path.report("expected a status");
  status = named.value_or(Status::Pass);
  return named.has_value();
}

static json::Value toJSON(const Problem &problem) {
  json::Object object{{"check", problem.check},
                      {"status", name(problem.status)},
                      {"detail", jsonText(problem.detail)},
                      {"command", jsonText(problem.command)},
                      {"signatures", problem.signatures}};
  if (!problem.excuse.empty())
    object["reason"] = jsonText(problem.excuse);
  if (!problem.cause.empty())
    object["cause"] = jsonText(problem.cause);
  return object;
}

static bool fromJSON(const json::Value &value, Problem &problem, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("check", problem.check) && object.map("status", problem.status) &&
         object.map("detail", problem.detail) && object.map("command", problem.command) &&
         object.mapOptional("signatures", problem.signatures) && object.mapOptional("reason", problem.excuse) &&
         object.mapOptional("cause", problem.cause);
}

static json::Value toJSON(const KeptFile &file) { return json::Object{{"path", file.path}, {"holds", file.holds}}; }

static bool fromJSON(const json::Value &value, KeptFile &file, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("path", file.path) && object.map("holds", file.holds);
}

static json::Value toJSON(const CaseFacts &facts) { return json::Object{{"group", facts.group}, {"file", facts.file}}; }

static bool fromJSON(const json::Value &value, CaseFacts &facts, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("group", facts.group) && object.map("file", facts.file);
}

static json::Value toJSON(const Party &party) {
  return json::Object{
      {"name", party.name}, {"version", jsonText(party.version)}, {"writes", party.writes}, {"reads", party.reads}};
}

static bool fromJSON(const json::Value &value, Party &party, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", party.name) && object.map("version", party.version) &&
         object.map("writes", party.writes) && object.map("reads", party.reads);
}

static json::Value toJSON(const Tally &tally) {
  return json::Object{{"written", tally.written}, {"read", tally.read}, {"failed", tally.failed}};
}

static bool fromJSON(const json::Value &value, Tally &tally, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("written", tally.written) && object.map("read", tally.read) &&
         object.map("failed", tally.failed);
}

json::Value toJSON(const Result &result) {
  json::Object object{
      {"case", result.caseName}, {"writer", result.writer}, {"reader", result.reader}, {"status", name(result.status)}};
  triage::addSkipped(object, result.skipped);
  if (result.lapsed)
    object["regression"] = true;
  if (isFailure(result.status) || result.lapsed) {
    object["problems"] = result.problems;
    object["files"] = result.files;
    object["expected"] = !result.excuse.empty();
    if (!result.excuse.empty())
      object["reason"] = jsonText(result.excuse);
  }
  return object;
}

bool fromJSON(const json::Value &value, Result &result, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("case", result.caseName) && object.map("writer", result.writer) &&
         object.map("reader", result.reader) && object.map("status", result.status) &&
         object.mapOptional("problems", result.problems) && object.mapOptional("reason", result.excuse) &&
         object.mapOptional("skip_reasons", result.skipped) && object.mapOptional("regression", result.lapsed) &&
         object.mapOptional("files", result.files) && isFailure(result.status) == !result.problems.empty();
}

std::string resultsJson(const Results &results) {
  json::Object records;
  for (const auto &[kind, tallies] : results.records)
    records[kind] = objectOf(tallies);
  json::Object object{{"format", support::JsonFormat},
                      {"implementations", results.parties},
                      {"cases", objectOf(results.cases)},
                      {"results", results.results},
                      {"records", std::move(records)}};
  if (!results.shard.empty())
    object["shard"] = results.shard;
  if (!results.couldNotRun.empty())
    object["could_not_run"] = json::Array(results.couldNotRun);
  if (!results.refused.empty())
    object["refused"] = objectOf(results.refused);
  return llvm::formatv("{0:1}\n", json::Value(std::move(object)));
}

static llvm::Expected<Results> readResults(const std::string &path) {
  llvm::Expected<json::Object> file = support::readJsonFile(path);
  if (!file)
    return file.takeError();
  const json::Value value = std::move(*file);
  json::Path::Root root;
  json::ObjectMapper object(value, root);
  Results read;
  std::vector<std::string> couldNotRun;
  if (!object.mapOptional("shard", read.shard) || !object.map("implementations", read.parties) ||
      !object.map("results", read.results) || !object.map("records", read.records) ||
      !object.mapOptional("cases", read.cases) || !object.mapOptional("could_not_run", couldNotRun) ||
      !object.mapOptional("refused", read.refused))
    return llvm::createStringError(path + ": " + llvm::toString(root.getError()));
  read.couldNotRun.insert(couldNotRun.begin(), couldNotRun.end());
  // An earlier release gave a reason only to a whole result.
  for (Result &result : read.results)
    for (Problem &problem : result.problems)
      if (problem.excuse.empty())
        problem.excuse = result.excuse;
  return read;
}

llvm::Expected<Results> mergeShards(const std::vector<std::string> &folders) {
  Results whole;
  std::set<std::string> wanted;
  for (std::size_t number = 1; number <= folders.size(); ++number)
    wanted.insert(llvm::formatv("{0}/{1}", number, folders.size()));
  for (const std::string &folder : folders) {
    llvm::Expected<Results> part = readResults(folder + "/results.json");
    if (!part)
      return part.takeError();
    if (wanted.erase(part->shard) == 0)
      return llvm::createStringError(folder + " holds " + (part->shard.empty() ? "no shard" : "shard " + part->shard) +
                                     ": name each shard of one run exactly once");
    if (&folder != &folders.front() &&
        !std::ranges::equal(whole.parties, part->parties, {}, &Party::name, &Party::name))
      return llvm::createStringError(folder + " and " + folders.front() + " tested different implementations");
    whole.couldNotRun.merge(part->couldNotRun);
    whole.cases.merge(part->cases);
    whole.refused.merge(part->refused);
    whole.parties = std::move(part->parties);
    std::ranges::move(part->results, std::back_inserter(whole.results));
    for (const auto &[kind, tallies] : part->records)
      for (const auto &[party, tally] : tallies) {
        Tally &sum = whole.records[kind][party];
        sum = {sum.written + tally.written, sum.read + tally.read, sum.failed + tally.failed};
      }
  }
  whole.sort();
  return whole;
}

} // namespace bitwring::conformance
