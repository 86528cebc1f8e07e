// Arranges results for the outputs, and reads a campaign's folder.
#include "conformance/outputs.h"
#include "support/terminal.h"
#include "triage/finding_folder.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

namespace bitwring::conformance {
namespace {

constexpr std::array<const char *, 5> ChangeNames = {"regression", "first failure", "no longer checked", "fixed",
                                                     "other change"};

bool wasKnownTo(const llvm::json::Object &summary, const triage::StoredFinding &stored) {
  const llvm::json::Array *listed = summary.getArray("findings");
  const std::string folder = "findings/" + llvm::sys::path::filename(stored.folder).str();
  return listed && llvm::any_of(*listed, [&](const llvm::json::Value &value) {
           const llvm::json::Object *finding = value.getAsObject();
           return finding && finding->getString("folder") == folder && finding->getBoolean("known") == true;
         });
}

/// The signatures of the last campaign that a run showed: none if no run had one, and nothing if it did not keep them.
std::optional<std::vector<std::string>> findingsBefore(const std::vector<PastRun> &history) {
  for (const PastRun &run : llvm::reverse(history))
    if (!run.figures.empty())
      return run.findings;
  return history.empty() ? std::nullopt : std::optional(std::vector<std::string>());
}

/// Compares its campaign with the last one, and adds it to `run`.
void followCampaign(Overview &overview, PastRun &run) {
  std::set<std::string> now;
  for (const triage::StoredFinding &stored : overview.campaign->findings)
    now.insert(stored.finding.signature);
  run.figures = overview.campaign->figures;
  run.findings.emplace(now.begin(), now.end());
  const std::optional<std::vector<std::string>> before = findingsBefore(overview.history);
  if (!before)
    return;
  std::ranges::set_difference(*before, now, std::back_inserter(overview.noLongerFound));
  const auto wasThere = [&](const triage::StoredFinding *stored) {
    return std::ranges::binary_search(*before, stored->finding.signature);
  };
  for (const triage::Fault &fault : overview.campaign->faults())
    if (!fault.front()->finding.known && llvm::none_of(fault, wasThere))
      overview.firstSeen.push_back(fault);
}

} // namespace

std::vector<triage::Fault> Campaign::faults() const {
  std::vector<const triage::StoredFinding *> all;
  llvm::append_range(all, llvm::make_pointer_range(findings));
  return triage::groupByFault(all);
}

void Cell::add(const Result &result) {
  results.push_back(&result);
  passed += result.status == Status::Pass;
  failed += isFailure(result.status);
  unexpected += result.isUnexpected();
}

llvm::Expected<Campaign> readCampaign(const std::string &folder, const oracle::KnownFindings *known,
                                      std::optional<triage::FailOn> failOn) {
  llvm::Expected<llvm::json::Object> summary = support::readJsonFile(folder + "/summary.json");
  if (!summary)
    return summary.takeError();
  llvm::Expected<std::vector<triage::StoredFinding>> findings = triage::loadFindings(folder + "/findings");
  if (!findings)
    return findings.takeError();
  Campaign campaign;
  for (const char *key : {"seconds", "executions", "valid"})
    if (const std::optional<double> figure = summary->getNumber(key))
      campaign.figures[key] = *figure;
  if (const llvm::json::Object *coverage = summary->getObject("coverage"))
    for (const char *key : {"edges", "features"})
      if (const double figure = coverage->getNumber(key).value_or(0); figure != 0)
        campaign.figures[std::string(key) + " covered"] = figure;
  std::erase_if(*findings, std::mem_fn(&triage::StoredFinding::gone));
  for (triage::StoredFinding &stored : *findings) {
    triage::markKnown(stored, known ? *known : oracle::KnownFindings::builtIn());
    stored.finding.known |= !known && wasKnownTo(*summary, stored);
  }
  std::ranges::sort(*findings, triage::ranksBefore);
  if (failOn)
    campaign.failing = triage::failingSignatures(*findings, *failOn);
  campaign.findings = std::move(*findings);
  campaign.figures["faults"] = campaign.faults().size();
  campaign.figures["findings"] = campaign.findings.size();
  return campaign;
}

Overview::Overview(const Results &all, std::vector<PastRun> earlier, std::optional<Campaign> ofTheNight)
    : results(all), history(std::move(earlier)), campaign(std::move(ofTheNight)),
      changes(changesSince(history, results)), departed(departedSince(history, results)), causes(causesOf(results)) {
  PastRun run = PastRun::of(results, history);
  if (campaign)
    followCampaign(*this, run);
  history.push_back(std::move(run));
  for (const Result &result : results.results) {
    cells[{result.writer, result.reader}].add(result);
    cases[result.caseName].add(result);
  }
  for (const Party &party : results.parties) {
    if (llvm::any_of(cells, [&](const auto &entry) { return entry.first.first == party.name; }))
      writers.push_back(party.name);
    if (llvm::any_of(cells, [&](const auto &entry) { return entry.first.second == party.name; }))
      readers.push_back(party.name);
  }
}

const Cell *Overview::cell(const std::string &writer, const std::string &reader) const {
  const auto found = cells.find({writer, reader});
  return found == cells.end() ? nullptr : &found->second;
}

std::string Overview::headline() const {
  if (history.size() < 2)
    return "This is the first run.";
  std::vector<std::string> parts;
  for (const auto &[index, kind] : llvm::enumerate(ChangeNames)) {
    const auto which = static_cast<Change::Kind>(index);
    const bool isNoun = which != Change::Kind::Fixed && which != Change::Kind::NoLongerChecked;
    if (const std::size_t count = std::ranges::count(changes, which, &Change::kind))
      parts.push_back(isNoun ? support::counted(count, kind) : std::to_string(count) + " " + kind);
  }
  return (parts.empty() ? "No result has changed" : llvm::join(parts, ", ")) + " since " +
         history[history.size() - 2].time + " UTC." +
         (firstSeen.empty() ? "" : " Fuzzing found " + support::counted(firstSeen.size(), "more fault") + ".") +
         (departed.empty() ? "" : " No longer tested: " + llvm::join(departed, ", ") + ".");
}

std::string Overview::verdict() const {
  std::vector<std::string> unexpected, refused;
  for (const Result &result : results.results)
    if (result.isUnexpected())
      unexpected.push_back(result.title() + " (" + name(result.status) + ")");
  llvm::append_range(refused, llvm::make_first_range(results.refused));
  return support::verdictLine({{"could not run", {results.couldNotRun.begin(), results.couldNotRun.end()}},
                               {"new findings", campaign ? campaign->failing : std::vector<std::string>()},
                               {"unexpected results", unexpected},
                               {"cases that no writer parses", refused}});
}

std::vector<std::string> Overview::skips() const {
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  for (const Result &result : results.results)
    if (result.status != Status::Unsupported)
      for (const auto &[check, why] : result.skipped)
        ++counts[check][why];
  std::vector<std::string> lines;
  for (const auto &[check, reasons] : counts) {
    const auto all = llvm::make_second_range(reasons);
    const auto commonest = std::ranges::max_element(reasons, {}, [](const auto &entry) { return entry.second; });
    lines.push_back(check + " in " + support::counted(std::reduce(all.begin(), all.end()), "result") +
                    (reasons.size() > 1 ? ", most often because " : ": ") + commonest->first);
  }
  return lines;
}

std::string name(Change::Kind kind) { return ChangeNames[static_cast<std::size_t>(kind)]; }

std::vector<ChangeGroup> groupChanges(const std::vector<Change> &changes) {
  std::map<std::tuple<Change::Kind, std::string, std::optional<Status>, Status>, ChangeGroup> byKey;
  for (const auto &[kind, before, result] : changes) {
    const std::string cause = mainCauseOf(*result);
    const ChangeGroup empty = {kind, before ? name(*before) : "not tested", name(result->status), cause};
    byKey.try_emplace({kind, cause.empty() ? result->reader : cause, before, result->status}, empty)
        .first->second.results.push_back(result);
  }
  std::vector<ChangeGroup> groups;
  llvm::append_range(groups, llvm::make_second_range(byKey));
  return groups;
}

std::string pairOf(const Result &result) { return result.writer + " → " + result.reader; }

Named casesOf(const std::vector<const Result *> &results) {
  Named named;
  for (const Result *result : results)
    named.insert({result->caseName, result});
  return named;
}

Named pairsOf(const std::vector<const Result *> &results) {
  Named named;
  for (const Result *result : results)
    named.insert({pairOf(*result), result});
  return named;
}

} // namespace bitwring::conformance
