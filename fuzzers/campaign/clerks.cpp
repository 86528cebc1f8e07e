// Confirms candidates and reduces findings, within a share of the campaign's time.
#include "fuzzers/campaign/clerks.h"

#include "inputs/inputs.h"
#include "triage/bug_report.h"
#include "triage/files.h"
#include "triage/installed_llvm.h"
#include "triage/terminal.h"

#include <algorithm>
#include <filesystem>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

/// Of all the cores' time, the most that reducing may take from fuzzing. Confirming is quick, and never waits.
constexpr double UrgentShare = 0.25, OtherShare = 0.04;
constexpr Seconds UrgentBudget{10}, OtherBudget{1};
/// Past the deadline, for new faults on valid modules.
constexpr Seconds Overtime{8};
constexpr triage::Limits Limits = {.time = std::chrono::seconds(25)};

std::optional<Candidate> candidateOf(const std::string &file) {
  return Candidate::parse(fs::path(file).filename().native());
}

bool isHang(const std::string &file) { return candidateOf(file)->rank == Candidate::Rank::Timeout; }

/// By rank.
std::vector<std::string> pending(const Scoreboard &board) {
  std::vector<std::string> files = triage::listFolder(board.path(Scoreboard::Pending));
  std::erase_if(files, [](const std::string &file) { return !candidateOf(file); });
  return files;
}

bool isUrgent(const triage::StoredFinding &stored) { return !stored.finding.known && stored.sound; }

/// What hangs one check often hangs them all, each for the whole time limit. So a hang is run with one.
triage::ExamineOptions howToRun(const Target &target, std::optional<std::string_view> hangingCheck) {
  triage::ExamineOptions how = {.target = isolated(target), .limits = Limits};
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

triage::Target isolated(const Target &target) {
  return {std::string(target.name),
          [&target](std::string_view input, const oracle::Options &options) {
            return target.run(input, {.oracle = options});
          },
          target.input == InputKind::AnyBitcode};
}

Clerks::Clerks(const Settings &chosen, Folder &into) : settings(chosen), folder(into) {
  rerunEarlier();
  collect();
  for (const triage::StoredFinding *stored : findings())
    folder.board().sighting(hashBytes(stored->finding.signature)).settled = true;
}

void Clerks::rerunEarlier() const {
  constexpr unsigned TriesOfAFlakyOne = 3;
  triage::Progress progress;
  for (triage::StoredFinding &stored : triage::require(triage::loadFindings(folder.board().path("/findings")))) {
    if (stored.build == triage::thisBuild())
      continue;
    triage::stopIfInterrupted();
    progress.update("running the findings of another build again: " + stored.finding.signature);
    const Target *target = findTarget(stored.target);
    const bool isHang = stored.verdict == oracle::Verdict::Timeout;
    triage::ExamineOptions how =
        howToRun(target ? *target : *findTarget("roundtrip"),
                 isHang ? std::optional<std::string_view>(stored.finding.check) : std::nullopt);
    triage::Examination seen;
    for (unsigned tries = isHang ? 1 : TriesOfAFlakyOne; tries > 0 && !seen.find(stored.finding.signature); --tries)
      seen = triage::examine(stored.input, how);
    stored.gone = !seen.find(stored.finding.signature);
    stored.build = triage::thisBuild();
    if (!stored.gone)
      stored.llvmVersion = triage::linkedLlvmVersion();
    // The input may show another fault now, or the same under another name. If this is killed, it runs again.
    if (target)
      for (const oracle::Finding &finding : keepWhatCounts(seen, *target, isHang).report.findings)
        if (finding.signature != stored.finding.signature)
          save(seen, finding, *target, stored.input);
    if (triage::isFindingFolder(stored.folder) &&
        triage::require(triage::loadFinding(stored.folder)).input == stored.input)
      triage::require(triage::updateFinding(stored));
  }
}

bool Clerks::save(const triage::Examination &seen, const oracle::Finding &finding, const Target &target,
                  const std::string &input) const {
  triage::StoredFinding stored = triage::describeFinding(seen, finding, std::string(target.name), input);
  triage::markKnown(stored, settings.known);
  return triage::require(triage::saveFinding(folder.board().path("/findings"), stored));
}

void Clerks::collect() {
  std::erase_if(chores, [&](Chore &chore) {
    if (!chore.process->hasEnded())
      return false;
    (chore.urgent ? urgentTime : otherTime) += Clock::now() - chore.started;
    triage::require(chore.process->takeTrouble());
    return true;
  });
  if (confirming && confirming->hasEnded()) {
    triage::require(confirming->takeTrouble());
    confirming.reset();
  }
  const std::vector<std::string> paths = triage::listFolder(folder.board().path("/findings"));
  std::erase_if(byFolder, [&](const auto &entry) { return !std::ranges::binary_search(paths, entry.first); });
  for (const std::string &path : paths) {
    std::error_code missing;
    const fs::file_time_type changed = fs::last_write_time(path + "/finding.json", missing);
    if (missing || (byFolder.contains(path) && byFolder[path].changed == changed))
      continue;
    llvm::Expected<triage::StoredFinding> stored = triage::loadFinding(path);
    // A child may be moving it.
    if (!stored && (confirming || !chores.empty())) {
      llvm::consumeError(stored.takeError());
      continue;
    }
    byFolder[path] = {triage::require(std::move(stored)), changed};
    triage::markKnown(byFolder[path].stored, settings.known);
  }
}

void Clerks::confirm(const std::string &file) const {
  Scoreboard &board = folder.board();
  const Candidate candidate = *candidateOf(file);
  const Target &target = targets()[candidate.target];
  std::error_code ignored;
  // A seed's candidate is a link, and the user may have taken the seed away.
  if (!fs::is_regular_file(file, ignored) || board.isSettled(candidate.key)) {
    fs::remove_all(file, ignored);
    return;
  }

  const std::string input = triage::require(inputs::readOwnFile(file));
  const std::string_view check =
      candidate.check < oracle::checkNames().size() ? oracle::checkNames()[candidate.check] : "";
  const triage::Examination seen =
      keepWhatCounts(triage::examine(input, howToRun(target, isHang(file) ? std::optional(check) : std::nullopt)),
                     target, isHang(file));
  for (const oracle::Finding &finding : seen.report.findings) {
    const bool isFirst = save(seen, finding, target, input);
    board.sighting(hashBytes(finding.signature)).settled = true;
    if (const auto slot = std::ranges::find(folder.slots(), candidate.target, &Slot::target);
        isFirst && slot != folder.slots().end())
      for (const std::uint8_t mutator : candidate.mutators)
        ++slot->mutators[mutator].findings;
  }
  if (candidate.rank != Candidate::Rank::Divergence && !seen.crashes.empty())
    board.sighting(candidate.key).settled = true;
  if (seen.report.findings.empty() && seen.crashes.empty() && candidate.rank != Candidate::Rank::Seed) {
    ++board.unconfirmed;
    const std::string name =
        std::string(target.name) + "-" + std::to_string(candidate.key).append(extensionOf(target.input));
    triage::require(triage::writeFile(board.path("/unconfirmed/") + name, input));
  }
  fs::remove(file, ignored);
}

void Clerks::startConfirming() {
  const auto next = [&] {
    const std::vector<std::string> files = pending(folder.board());
    const bool any = !files.empty() && !isHang(files[0]) && folder.board().writeError == 0;
    return any ? files[0] : std::string();
  };
  if (confirming || next().empty())
    return;
  confirming.emplace([&] {
    for (std::string file, last; !(file = next()).empty() && file != last; last = file)
      confirm(file);
  });
}

bool Clerks::startHang() {
  for (const std::string &file : pending(folder.board()))
    if (isHang(file) && attempted.insert(file).second) {
      chores.emplace_back(file).process.emplace([&] { confirm(file); });
      return true;
    }
  return false;
}

std::vector<const triage::StoredFinding *> Clerks::unreduced() const {
  std::vector<const triage::StoredFinding *> due = findings();
  std::erase_if(due, [&](const triage::StoredFinding *stored) {
    return !stored->reduced.empty() || attempted.contains(stored->folder) || !findTarget(stored->target);
  });
  std::ranges::sort(due, [](const auto *a, const auto *b) {
    return isUrgent(*a) != isUrgent(*b) ? isUrgent(*a) : triage::ranksBefore(*a, *b);
  });
  return due;
}

void Clerks::startReducing(const triage::StoredFinding &stored, Seconds budget) {
  attempted.insert(stored.folder);
  chores.emplace_back(stored.folder, isUrgent(stored)).process.emplace([&] {
    triage::StoredFinding copy = stored;
    const triage::RefineOptions how = {std::chrono::duration_cast<std::chrono::milliseconds>(budget), 1, Limits};
    triage::require(triage::refineFinding(copy, isolated(*findTarget(stored.target)), how));
  });
}

unsigned Clerks::work(Seconds elapsed) {
  collect();
  startConfirming();
  if (!confirming && chores.size() < (settings.jobs + 3) / 4) {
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
  return chores.size() + confirming.has_value();
}

bool Clerks::finish(Clock::time_point deadline) {
  collect();
  startConfirming();
  const Seconds left = deadline - Clock::now();
  const std::vector<const triage::StoredFinding *> due = unreduced();
  const auto urgent = std::ranges::count_if(due, [](const auto *stored) { return isUrgent(*stored); });
  const Seconds fairShare = std::clamp<Seconds>(left * settings.jobs / (urgent + 1), OtherBudget, UrgentBudget);
  for (const triage::StoredFinding *stored : due) {
    const bool prized = stored->valid && !stored->finding.known;
    if (chores.size() + confirming.has_value() < settings.jobs && left + (prized ? Overtime : Seconds()) > OtherBudget)
      startReducing(*stored, isUrgent(*stored) ? fairShare : OtherBudget);
  }
  if (due.empty() && chores.size() < settings.jobs && left > Limits.time)
    startHang();
  const bool pressing = confirming || std::ranges::any_of(chores, &Chore::urgent);
  return left + (pressing ? Overtime : Seconds()) > Seconds() && (pressing || !chores.empty());
}

void Clerks::stop() {
  confirming.reset();
  chores.clear();
  byFolder.clear();
  collect();
}

std::vector<const triage::StoredFinding *> Clerks::findings() const {
  std::vector<const triage::StoredFinding *> all;
  all.reserve(byFolder.size());
  for (const auto &[path, loaded] : byFolder)
    if (!loaded.stored.gone)
      all.push_back(&loaded.stored);
  std::ranges::sort(all, [](const auto *a, const auto *b) { return triage::ranksBefore(*a, *b); });
  return all;
}

std::size_t Clerks::goneCount() const { return byFolder.size() - findings().size(); }

std::size_t Clerks::backlog() const { return pending(folder.board()).size(); }

} // namespace bitwring::fuzzers
