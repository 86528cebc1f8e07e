// Arranges results for the outputs, and reads a campaign's folder.
#include "conformance/outputs.h"
#include "support/terminal.h"
#include "triage/faults.h"
#include "triage/finding_folder.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <numeric>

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

} // namespace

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
  campaign.figures["findings"] = findings->size();
  for (triage::StoredFinding &stored : *findings) {
    triage::markKnown(stored, known ? *known : oracle::KnownFindings::builtIn());
    stored.finding.known |= !known && wasKnownTo(*summary, stored);
  }
  std::ranges::sort(*findings, triage::ranksBefore);
  if (failOn)
    campaign.failing = triage::failingSignatures(*findings, *failOn);
  for (const triage::StoredFinding &stored : *findings) {
    llvm::json::Object finding = triage::jsonOf(stored.finding, nullptr);
    finding["message"] = support::jsonText(stored.publicMessage());
    finding["input"] = stored.valid ? "valid module" : stored.wellFormed ? "well-formed input" : "ill-formed input";
    finding["target"] = support::jsonText(stored.target);
    campaign.findings.push_back(std::move(finding));
  }
  return campaign;
}

Overview::Overview(const Results &all, std::vector<PastRun> earlier, std::optional<Campaign> ofTheNight)
    : results(all), history(std::move(earlier)), campaign(std::move(ofTheNight)),
      changes(changesSince(history, results)), departed(departedSince(history, results)) {
  history.push_back(PastRun::of(results, history));
  if (campaign)
    history.back().figures = campaign->figures;
  for (const Result &result : results.results) {
    Cell &each = cells[{result.writer, result.reader}];
    each.results.push_back(&result);
    each.passed += result.status == Status::Pass;
    each.failed += isFailure(result.status);
    each.fresh += result.isNewFailure();
    each.unexpected += result.isUnexpected();
    each.worst = std::max(each.worst, result.status);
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

std::vector<ChangeGroup> groupChanges(const std::vector<Change> &changes) {
  std::map<std::tuple<Change::Kind, std::string, std::string, std::optional<Status>, Status>, ChangeGroup> byKey;
  for (const auto &[kind, before, result] : changes) {
    const ChangeGroup empty = {ChangeNames[static_cast<std::size_t>(kind)], before ? name(*before) : "not tested",
                               name(result->status), result->writer, result->reader};
    byKey.try_emplace({kind, result->writer, result->reader, before, result->status}, empty)
        .first->second.cases.push_back(result->caseName);
  }
  std::vector<ChangeGroup> groups;
  llvm::append_range(groups, llvm::make_second_range(byKey));
  return groups;
}

} // namespace bitwring::conformance
