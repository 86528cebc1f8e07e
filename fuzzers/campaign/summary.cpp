// Adds up the scoreboard. docs/fuzzing.md describes the keys.
#include "fuzzers/campaign/summary.h"

#include "fuzzers/engines/counters.h"
#include "fuzzers/mutators/mutate.h"
#include "support/terminal.h"
#include "triage/faults.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <filesystem>
#include <set>

namespace bitwring::fuzzers {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

template <typename Get> std::int64_t total(std::span<const Slot> slots, Get get) {
  std::int64_t sum = 0;
  for (const Slot &slot : slots)
    sum += std::invoke(get, slot);
  return sum;
}

double hundredths(double number) { return std::round(number * 100) / 100; }

/// Adds to each number in `into` the one that `more` has in the same place.
void addUp(Object &into, const Object &more) {
  for (auto &[key, value] : into) {
    const Value *other = more.get(key);
    if (!other)
      continue;
    if (value.getAsObject() && other->getAsObject())
      addUp(*value.getAsObject(), *other->getAsObject());
    else if (value.getAsInteger() && other->getAsInteger())
      value = *value.getAsInteger() + *other->getAsInteger();
    else if (value.getAsNumber() && other->getAsNumber())
      value = hundredths(*value.getAsNumber() + *other->getAsNumber());
  }
}

Object mutatorCounts(std::span<const Slot> slots) {
  Object all;
  const auto add = [&](std::string_view name, std::size_t index) {
    all[std::string(name)] =
        Object{{"tried", total(slots, [=](const Slot &slot) { return +slot.mutators[index].tried; })},
               {"valid", total(slots, [=](const Slot &slot) { return +slot.mutators[index].valid; })},
               {"new_coverage", total(slots, [=](const Slot &slot) { return +slot.mutators[index].newCoverage; })},
               {"findings", total(slots, [=](const Slot &slot) { return +slot.mutators[index].findings; })}};
  };
  for (std::size_t index = 0; index < mutators::mutators().size(); ++index)
    add(mutators::mutators()[index].name, index);
  add(ByteMutatorName, ByteMutator);
  return all;
}

Object checkCounts(std::span<const Slot> slots) {
  Object all;
  const std::span<const std::string_view> names = oracle::checkNames();
  for (std::size_t index = 0; index <= names.size(); ++index)
    all[std::string(index < names.size() ? names[index] : "tracking")] =
        Object{{"runs", total(slots, [=](const Slot &slot) { return +slot.checks[index].runs; })},
               {"findings", total(slots, [=](const Slot &slot) { return +slot.checks[index].findings; })}};
  return all;
}

Object exemptionCounts(std::span<const Slot> slots) {
  Object all;
  for (const auto &[index, exemption] : llvm::enumerate(oracle::intended::exemptions()))
    all[std::string(exemption.name)] =
        Object{{"hits", total(slots, [&](const Slot &slot) { return +slot.exempted[index]; })}};
  return all;
}

Array unknownIn(std::span<const Slot> slots) {
  std::set<std::string> all;
  for (const Slot &slot : slots)
    for (const llvm::StringRef what : llvm::split(slot.unknown, '\n'))
      if (!what.empty())
        all.insert(what.str());
  return Array(all);
}

Object executionCounts(std::span<const Slot> slots) {
  return Object{{"executions", total(slots, &Slot::executions)},
                {"valid", total(slots, &Slot::valid)},
                {"valid_mutants", total(slots, &Slot::validMutants)},
                {"screened", total(slots, &Slot::screened)},
                {"crashes", total(slots, &Slot::crashes)},
                {"steps", total(slots, &Slot::steps)}};
}

Object findingJson(const triage::StoredFinding &stored, const std::string &fault) {
  Object object = triage::jsonOf(stored.finding, nullptr);
  object["message"] = support::jsonText(stored.publicMessage());
  object["fault"] = support::jsonText(fault);
  object["sound"] = stored.sound;
  object["folder"] = support::jsonText("findings/" + std::filesystem::path(stored.folder).filename().native());
  object["verdict"] = support::jsonText(oracle::name(stored.verdict));
  object["target"] = support::jsonText(stored.target);
  object["valid"] = stored.valid;
  object["well_formed"] = stored.wellFormed;
  object["reduced"] = !stored.reduced.empty();
  return object;
}

std::string clockTime(Seconds time) {
  const auto seconds = static_cast<std::uint64_t>(std::max(time.count(), 0.0));
  if (seconds < 3600)
    return llvm::formatv("{0}:{1,0+2}", seconds / 60, seconds % 60);
  return llvm::formatv("{0}:{1,0+2}:{2,0+2}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

} // namespace

std::string withCommas(std::uint64_t number) { return llvm::formatv("{0:N}", number); }

Summariser::Summariser(const Settings &chosen, const Folder &of, const Workers &fuzzing, const TriageQueue &triaging)
    : settings(chosen), folder(of), workers(fuzzing), triageQueue(triaging) {
  // The workers have yet to start, so this gives each count its place.
  earlierCounts = counts({});
  earlierCounts["runs"] = 0;
  for (const auto &[id, run] : folder.earlierRuns())
    addUp(earlierCounts, run);
  if (const Array *earlier = folder.earlier().getArray("history"))
    for (const Value &point : *earlier)
      if (point.getAsObject())
        history.push_back(point);
}

Object Summariser::counts(Seconds elapsed) const {
  Object all = executionCounts(folder.slots()), byTarget;
  for (std::size_t target = 0; target < TargetNames.size(); ++target) {
    Object ofTarget = executionCounts({});
    ofTarget["seconds"] = 0;
    for (std::size_t slot = 0; slot < folder.slots().size(); ++slot)
      if (folder.slots()[slot].target == target) {
        addUp(ofTarget, executionCounts(folder.slots().subspan(slot, 1)));
        addUp(ofTarget, Object{{"seconds", hundredths(workers.timeOf(slot).count())}});
      }
    byTarget[std::string(TargetNames[target])] = std::move(ofTarget);
  }
  all["seconds"] = hundredths(elapsed.count());
  all["runs"] = settings.onlyMerges() ? 0 : 1;
  all["restarts"] = workers.restarts();
  all["unconfirmed"] = folder.board().unconfirmed.load();
  all["targets"] = std::move(byTarget);
  all["mutators"] = mutatorCounts(folder.slots());
  all["checks"] = checkCounts(folder.slots());
  all["exemptions"] = exemptionCounts(folder.slots());
  return all;
}

Object Summariser::summary(Seconds elapsed) {
  Object all = counts(elapsed), lastRun = executionCounts(folder.slots());
  addUp(all, earlierCounts);
  lastRun["seconds"] = hundredths(elapsed.count());
  lastRun["engine"] = settings.engine == Engine::Afl                               ? "afl"
                      : settings.isPlain() && settings.engine == Engine::LibFuzzer ? "libfuzzer"
                                                                                   : "own";
  lastRun["jobs"] = settings.jobs;
  lastRun["seed"] = settings.seed;
  std::set<std::string> aimedAt;
  for (const records::Row &row : records::rows())
    if (settings.records[row.index])
      aimedAt.emplace(row.name);
  if (!aimedAt.empty())
    lastRun["records"] = Array(aimedAt);
  if (settings.patch)
    lastRun["changed"] = settings.patch->coverage(folder.board().changed);
  all["last_run"] = std::move(lastRun);

  const Memory &memory = folder.board().memory;
  const std::uint64_t edges = memory.reached(0, EdgeCounters), features = memory.reached(EdgeCounters, AllCounters);
  all["format"] = support::JsonFormat;
  all["llvm"] = support::jsonText(oracle::versionOf(&settings.parties));
  all["implementation"] = oracle::nameOf(&settings.parties);
  all["distinct_valid"] = std::min<std::int64_t>(memory.distinctModules(), *all.getInteger("valid"));
  all["coverage"] = Object{{"edges", edges}, {"edges_total", edgeCounters().size()}, {"features", features}};
  all["gone"] = triageQueue.goneCount();
  all["pending"] = triageQueue.backlog();
  Array findings;
  const std::vector<triage::Fault> faults = triage::groupByFault(triageQueue.findings());
  for (const triage::Fault &fault : faults)
    for (const triage::StoredFinding *stored : fault)
      findings.push_back(findingJson(*stored, fault.front()->finding.signature));
  all["unknown"] = unknownIn(folder.slots());
  all["findings"] = std::move(findings);

  // Points come ever further apart, so that a campaign of any length keeps a few hundred. There is one too for each
  // fault on sound input, and for the end of the seeds.
  const double seconds = *all.getNumber("seconds");
  Object point{
      {"seconds", seconds},
      {"valid", all["valid"]},
      {"edges", edges},
      {"features", features},
      {"sound_faults", llvm::count_if(faults, [](const triage::Fault &fault) { return fault.front()->sound; })}};
  if (settings.time != Seconds() &&
      llvm::any_of(folder.slots(), [](const Slot &slot) { return slot.checksSeeds.load(); }))
    point["seeding"] = true;
  const Object *previous = history.empty() ? nullptr : history.back().getAsObject();
  if (!previous || seconds > previous->getNumber("seconds").value_or(0) * 1.025 ||
      previous->getInteger("sound_faults") != point.getInteger("sound_faults") ||
      previous->getBoolean("seeding") != point.getBoolean("seeding"))
    history.push_back(std::move(point));
  all["history"] = Array(history);
  return all;
}

std::string Summariser::status(Seconds elapsed) const {
  const std::int64_t executions = total(folder.slots(), &Slot::executions);
  const Memory &memory = folder.board().memory;
  const std::vector<const triage::StoredFinding *> findings = triageQueue.findings();
  const auto fresh = std::ranges::count_if(findings, [](const auto *stored) { return !stored->finding.known; });
  return llvm::formatv(
      "{0}, {1} executions, {2}% valid, coverage {3}, {4} ({5} new)",
      settings.time ? clockTime(*settings.time - elapsed) + " left" : clockTime(elapsed), withCommas(executions),
      100 * total(folder.slots(), &Slot::valid) / std::max<std::int64_t>(executions, 1),
      withCommas(edgeCounters().empty() ? memory.reached(EdgeCounters, AllCounters) : memory.reached(0, EdgeCounters)),
      support::counted(findings.size(), "finding"), fresh);
}

} // namespace bitwring::fuzzers
