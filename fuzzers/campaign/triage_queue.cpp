// Confirms candidates and reduces findings, within a share of the campaign's time.
#include "fuzzers/campaign/triage_queue.h"

#include "support/files.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "triage/bug_report.h"

#include <algorithm>
#include <filesystem>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

/// Of all the cores' time, the most that reducing may take from fuzzing. To confirm what may be a new fault on
/// well-formed input never waits. The rest goes in batches, since a process takes longer to read its symbols than to
/// confirm a crash.
constexpr double UrgentShare = 0.25, OtherShare = 0.04, BatchShare = 0.05;
constexpr Seconds UrgentBudget{10}, OtherBudget{1};
/// Past the deadline, for new faults on valid modules.
constexpr Seconds Overtime{8};
constexpr support::Limits Limits = {.time = std::chrono::seconds(25)};

std::optional<Candidate> candidateOf(const std::string &file) {
  return Candidate::parse(fs::path(file).filename().native());
}

bool isHang(const std::string &file) { return candidateOf(file)->rank == Candidate::Rank::Timeout; }

/// By rank.
std::vector<std::string> pending(const Scoreboard &board) {
  std::vector<std::string> files = support::listFolder(board.path(Scoreboard::Pending));
  std::erase_if(files, [](const std::string &file) { return !candidateOf(file); });
  return files;
}

bool isUrgent(const triage::StoredFinding &stored) { return !stored.finding.known && stored.sound; }

/// What hangs one check often hangs them all, each for the whole time limit. So a hang is run with one.
triage::ExamineOptions howToRun(const Target &target, const Settings &settings,
                                std::optional<std::string_view> hangingCheck) {
  triage::ExamineOptions how = {
      .target = isolated(target, &settings.parties), .known = &settings.known, .limits = Limits};
  if (hangingCheck)
    how.only.emplace_back(llvm::is_contained(oracle::checkNames(), *hangingCheck) ? *hangingCheck
                                                                                  : oracle::checkNames()[0]);
  return how;
}

/// Less the findings of a check that ran without those before it, and the deaths of LLVM's parser.
triage::Examination keepWhatCounts(triage::Examination seen, const Target &target, bool isHang) {
  std::erase_if(seen.report.findings, [&](const oracle::Finding &finding) {
    return (isHang && !seen.findCrash(finding.signature)) || (target.input == InputKind::Assembly && !seen.valid);
  });
  return seen;
}

} // namespace

triage::Procedure isolated(const Target &target, const oracle::Parties *parties) {
  return {std::string(target.name),
          [&target](std::string_view input, const oracle::Options &options) {
            return target.run(input, {.oracle = options});
          },
          target.input == InputKind::AnyBitcode, parties};
}

TriageQueue::TriageQueue(const Settings &chosen, Folder &into) : settings(chosen), folder(into) {
  rerunEarlier();
  collect();
  for (const triage::StoredFinding *stored : findings())
    folder.board().sighting(hashBytes(stored->finding.signature)).settled = stored->finding.baseline.empty();
}

void TriageQueue::rerunEarlier() const {
  constexpr unsigned TriesOfAFlakyOne = 3;
  support::Progress progress;
  for (triage::StoredFinding &stored : support::require(triage::loadFindings(folder.board().path("/findings")))) {
    if (stored.build == triage::buildOf(&settings.parties))
      continue;
    support::stopIfInterrupted();
    progress.update("running the findings of another build again: " + stored.finding.signature);
    const Target *target = findTarget(stored.target);
    const bool isHang = stored.verdict == oracle::Verdict::Timeout;
    triage::ExamineOptions how =
        howToRun(target ? *target : *findTarget("roundtrip"), settings,
                 isHang ? std::optional<std::string_view>(stored.finding.check) : std::nullopt);
    triage::Examination seen;
    for (unsigned tries = isHang ? 1 : TriesOfAFlakyOne; tries > 0 && !seen.find(stored.finding.signature); --tries)
      seen = triage::examine(stored.input, how);
    stored.gone = !seen.find(stored.finding.signature);
    stored.build = triage::buildOf(&settings.parties);
    if (!stored.gone) {
      stored.setParties(&settings.parties);
      stored.finding.baseline = seen.find(stored.finding.signature)->baseline;
    }
    // The input may show another fault now, or the same under another name. If this is killed, it runs again.
    if (target)
      for (const oracle::Finding &finding : keepWhatCounts(seen, *target, isHang).report.findings)
        if (finding.signature != stored.finding.signature)
          save(seen, finding, *target, stored.input);
    if (triage::isFindingFolder(stored.folder) &&
        support::require(triage::loadFinding(stored.folder)).input == stored.input)
      support::require(triage::updateFinding(stored));
  }
}

bool TriageQueue::save(const triage::Examination &seen, const oracle::Finding &finding, const Target &target,
                       const std::string &input) const {
  triage::StoredFinding stored =
      triage::describeFinding(seen, finding, std::string(target.name), input, &settings.parties);
  triage::markKnown(stored, settings.known);
  return support::require(triage::saveFinding(folder.board().path("/findings"), stored));
}

bool TriageQueue::saveReencoding(const oracle::Finding &finding, const Target &target) const {
  if (finding.reencoded.empty() || !settings.parties.subject || settings.parties.from ||
      finding.effect <= oracle::Effect::Changed)
    return false;
  const triage::Examination seen = triage::examine(finding.reencoded, howToRun(target, settings, "accepts"));
  for (const oracle::Finding &direct : seen.report.findings)
    save(seen, direct, target, finding.reencoded);
  return !seen.report.findings.empty();
}

void TriageQueue::collect() {
  std::erase_if(tasks, [&](Task &task) {
    if (!task.process->hasEnded())
      return false;
    (task.urgent ? urgentTime : otherTime) += Clock::now() - task.started;
    support::require(task.process->takeTrouble());
    return true;
  });
  if (confirming && confirming->hasEnded()) {
    support::require(confirming->takeTrouble());
    confirming.reset();
    if (const std::optional<Clock::time_point> started = std::exchange(batchStarted, std::nullopt))
      nextBatch = *started +
                  std::chrono::duration_cast<Clock::duration>((Clock::now() - *started) / BatchShare / settings.jobs);
  }
  const std::vector<std::string> paths = support::listFolder(folder.board().path("/findings"));
  std::erase_if(byFolder, [&](const auto &entry) { return !std::ranges::binary_search(paths, entry.first); });
  for (const std::string &path : paths) {
    std::error_code missing;
    const fs::file_time_type changed = fs::last_write_time(path + "/finding.json", missing);
    if (missing || (byFolder.contains(path) && byFolder[path].changed == changed))
      continue;
    llvm::Expected<triage::StoredFinding> stored = triage::loadFinding(path);
    // A child may be moving it.
    if (!stored && (confirming || !tasks.empty())) {
      llvm::consumeError(stored.takeError());
      continue;
    }
    byFolder[path] = {support::require(std::move(stored)), changed};
    triage::markKnown(byFolder[path].stored, settings.known);
  }
}

void TriageQueue::confirm(const std::string &file) const {
  Scoreboard &board = folder.board();
  const Candidate candidate = *candidateOf(file);
  const Target &target = targets()[candidate.target];
  std::error_code ignored;
  // A seed's candidate is a link, and the user may have taken the seed away.
  if (!fs::is_regular_file(file, ignored) || board.isSettled(candidate.key)) {
    fs::remove_all(file, ignored);
    return;
  }

  const std::string input = support::require(support::readOwnFile(file));
  const std::string_view check =
      candidate.check < oracle::checkNames().size() ? oracle::checkNames()[candidate.check] : "";
  const triage::Examination seen = keepWhatCounts(
      triage::examine(input, howToRun(target, settings, isHang(file) ? std::optional(check) : std::nullopt)), target,
      isHang(file));
  for (const oracle::Finding &finding : seen.report.findings) {
    const bool isFirst = saveReencoding(finding, target) || save(seen, finding, target, input);
    // The baseline may have it on this input and not on the next.
    board.sighting(hashBytes(finding.signature)).settled = finding.baseline.empty();
    if (const auto slot = std::ranges::find(folder.slots(), candidate.target, &Slot::target);
        isFirst && slot != folder.slots().end())
      for (const std::uint8_t mutator : candidate.mutators)
        ++slot->mutators[mutator].findings;
  }
  if (candidate.rank != Candidate::Rank::Divergence && !seen.crashes.empty() && !settings.parties.baseline)
    board.sighting(candidate.key).settled = true;
  if (seen.report.findings.empty() && seen.crashes.empty() && candidate.rank != Candidate::Rank::Seed) {
    ++board.unconfirmed;
    const std::string name =
        std::string(target.name) + "-" + std::to_string(candidate.key).append(extensionOf(target.input));
    support::require(support::writeFile(board.path("/unconfirmed/") + name, input));
  }
  fs::remove(file, ignored);
}

void TriageQueue::startConfirming(bool all) {
  const auto next = [&] {
    const std::vector<std::string> files = pending(folder.board());
    const auto due = std::ranges::find_if(files, [&](const std::string &file) {
      return all ? !isHang(file) : candidateOf(file)->rank < Candidate::Rank::Crash;
    });
    return due != files.end() && folder.board().writeError == 0 ? *due : std::string();
  };
  if (confirming || next().empty())
    return;
  if (all)
    batchStarted = Clock::now();
  confirming.emplace([&] {
    for (std::string file, last; !(file = next()).empty() && file != last; last = file)
      confirm(file);
  });
}

bool TriageQueue::startHang() {
  for (const std::string &file : pending(folder.board()))
    if (isHang(file) && attempted.insert(file).second) {
      tasks.emplace_back(file).process.emplace([&] { confirm(file); });
      return true;
    }
  return false;
}

std::vector<const triage::StoredFinding *> TriageQueue::unreduced() const {
  std::vector<const triage::StoredFinding *> due = findings();
  std::erase_if(due, [&](const triage::StoredFinding *stored) {
    return !stored->reduced.empty() || attempted.contains(stored->folder) || !findTarget(stored->target);
  });
  std::ranges::sort(due, [](const auto *a, const auto *b) {
    return isUrgent(*a) != isUrgent(*b) ? isUrgent(*a) : triage::ranksBefore(*a, *b);
  });
  return due;
}

void TriageQueue::startReducing(const triage::StoredFinding &stored, Seconds budget) {
  attempted.insert(stored.folder);
  tasks.emplace_back(stored.folder, isUrgent(stored)).process.emplace([&] {
    triage::StoredFinding copy = stored;
    const triage::RefineOptions how = {std::chrono::duration_cast<std::chrono::milliseconds>(budget), 1, Limits,
                                       nullptr, &settings.known};
    support::require(
        triage::refineFinding(copy, isolated(*findTarget(stored.target), &settings.parties), *settings.catalogue, how));
  });
}

unsigned TriageQueue::work(Seconds elapsed) {
  collect();
  startConfirming(Clock::now() >= nextBatch);
  if (!confirming && tasks.size() < (settings.jobs + 3) / 4) {
    const std::vector<const triage::StoredFinding *> due = unreduced();
    const Seconds all = elapsed * settings.jobs;
    if (!due.empty() && isUrgent(*due[0])) {
      if (urgentTime < all * UrgentShare)
        startReducing(*due[0], UrgentBudget);
    } else if (otherTime < all * OtherShare) {
      // Known findings wait until the fuzzing is over.
      const auto unknown = std::ranges::find_if(due, [](const auto *stored) { return !stored->finding.known; });
      // To confirm a hang takes the whole time limit, which a short campaign cannot spare.
      if (!(otherTime + Limits.time < all * OtherShare * 4 && startHang()) && unknown != due.end())
        startReducing(**unknown, OtherBudget);
    }
  }
  return tasks.size() + confirming.has_value();
}

bool TriageQueue::finish(Clock::time_point deadline) {
  collect();
  startConfirming(true);
  const Seconds left = deadline - Clock::now();
  const std::vector<const triage::StoredFinding *> due = unreduced();
  const auto urgent = std::ranges::count_if(due, [](const auto *stored) { return isUrgent(*stored); });
  const Seconds fairShare = std::clamp<Seconds>(left * settings.jobs / (urgent + 1), OtherBudget, UrgentBudget);
  for (const triage::StoredFinding *stored : due) {
    const bool prized = stored->valid && !stored->finding.known;
    if (tasks.size() + confirming.has_value() < settings.jobs && left + (prized ? Overtime : Seconds()) > OtherBudget)
      startReducing(*stored, isUrgent(*stored) ? fairShare : OtherBudget);
  }
  if (due.empty() && tasks.size() < settings.jobs && left > Limits.time)
    startHang();
  const bool pressing = confirming || std::ranges::any_of(tasks, &Task::urgent);
  return left + (pressing ? Overtime : Seconds()) > Seconds() && (pressing || !tasks.empty());
}

void TriageQueue::stop() {
  confirming.reset();
  tasks.clear();
  byFolder.clear();
  collect();
}

std::vector<const triage::StoredFinding *> TriageQueue::findings() const {
  std::vector<const triage::StoredFinding *> all;
  all.reserve(byFolder.size());
  for (const auto &[path, loaded] : byFolder)
    if (!loaded.stored.gone)
      all.push_back(&loaded.stored);
  std::ranges::sort(all, [](const auto *a, const auto *b) { return triage::ranksBefore(*a, *b); });
  return all;
}

std::size_t TriageQueue::goneCount() const { return byFolder.size() - findings().size(); }

std::size_t TriageQueue::backlog() const { return pending(folder.board()).size(); }

} // namespace bitwring::fuzzers
