// Confirms candidates and reduces findings, within a share of the campaign's time.
#include "fuzzers/campaign/clerks.h"

#include "inputs/inputs.h"
#include "triage/bug_report.h"
#include "triage/files.h"

#include <algorithm>
#include <cerrno>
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

triage::Target isolated(const Target &target) {
  return {std::string(target.name), [&target](std::string_view input, const oracle::Options &options) {
            return target.run(input, {.oracle = options});
          }};
}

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

bool isUrgent(const triage::StoredFinding &stored) {
  return !stored.finding.known && (stored.valid || stored.wellFormed);
}

/// Stops the campaign if the error is one of writing.
void noteFailure(Scoreboard &board, llvm::Error error) {
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase &info) {
    if (const std::error_code code = info.convertToErrorCode(); code && code != llvm::inconvertibleErrorCode())
      board.writeError = code.value();
  });
}

} // namespace

Clerks::Clerks(const Settings &chosen, Folder &into) : settings(chosen), folder(into) {
  collect();
  for (const auto &[path, stored] : byFolder)
    folder.board().sighting(hashBytes(stored.finding.signature)).settled = true;
}

void Clerks::load(const std::string &findingFolder) {
  std::optional<triage::StoredFinding> stored = llvm::expectedToOptional(triage::loadFinding(findingFolder));
  if (!stored)
    return;
  const oracle::Reproducer *listed = settings.known.find(stored->finding.signature);
  stored->finding.known = listed && (listed->wellFormed || !stored->wellFormed);
  byFolder[findingFolder] = std::move(*stored);
}

void Clerks::collect() {
  std::erase_if(chores, [&](Chore &chore) {
    if (!chore.process->hasEnded())
      return false;
    (chore.urgent ? urgentTime : otherTime) += Clock::now() - chore.started;
    if (byFolder.contains(chore.subject))
      load(chore.subject);
    return true;
  });
  if (confirming && confirming->hasEnded())
    confirming.reset();
  const std::vector<std::string> paths = triage::listFolder(folder.board().path("/findings"));
  std::erase_if(byFolder, [&](const auto &entry) { return !std::ranges::binary_search(paths, entry.first); });
  for (const std::string &path : paths)
    if (!byFolder.contains(path))
      load(path);
}

void Clerks::confirm(const std::string &file) const {
  Scoreboard &board = folder.board();
  const Candidate candidate = *candidateOf(file);
  const Target &target = targets()[candidate.target];
  const std::optional<std::string> input = llvm::expectedToOptional(inputs::readFile(file));
  std::error_code ignored;
  if (!input || board.isSettled(candidate.key)) {
    fs::remove_all(file, ignored);
    return;
  }

  triage::ExamineOptions how = {.target = isolated(target), .known = &settings.known, .limits = Limits};
  // What hangs one check often hangs them all, each for the whole time limit.
  if (isHang(file))
    how.only.emplace_back(oracle::checkNames()[candidate.check < oracle::checkNames().size() ? candidate.check : 0]);
  triage::Examination seen = triage::examine(*input, how);
  if (isHang(file))
    std::erase_if(seen.report.findings,
                  [&](const oracle::Finding &finding) { return !seen.findCrash(finding.signature); });
  const bool ofParser = target.input == InputKind::Assembly && !seen.valid;
  for (const oracle::Finding &finding : llvm::ArrayRef(seen.report.findings).take_front(ofParser ? 0 : SIZE_MAX)) {
    triage::StoredFinding stored = triage::describeFinding(seen, finding, std::string(target.name), *input);
    llvm::Expected<bool> isFirst = triage::saveFinding(board.path("/findings"), stored);
    if (!isFirst)
      return noteFailure(board, isFirst.takeError());
    board.sighting(hashBytes(finding.signature)).settled = true;
    if (const auto slot = std::ranges::find(folder.slots(), candidate.target, &Slot::target);
        *isFirst && slot != folder.slots().end())
      for (const std::uint8_t mutator : candidate.mutators)
        ++slot->mutators[mutator].findings;
  }
  if (candidate.rank != Candidate::Rank::Divergence && !seen.crashes.empty())
    board.sighting(candidate.key).settled = true;
  if (seen.report.findings.empty() && candidate.rank != Candidate::Rank::Seed) {
    ++board.unconfirmed;
    const std::string name =
        std::string(target.name) + "-" + std::to_string(candidate.key).append(extensionOf(target.input));
    noteFailure(board, triage::writeFile(board.path("/unconfirmed/") + name, *input));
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
    noteFailure(folder.board(), triage::refineFinding(copy, isolated(*findTarget(stored.target)), how));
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
  for (const auto &[path, stored] : byFolder)
    all.push_back(&stored);
  std::ranges::sort(all, [](const auto *a, const auto *b) { return triage::ranksBefore(*a, *b); });
  return all;
}

std::size_t Clerks::backlog() const { return pending(folder.board()).size(); }

} // namespace bitwring::fuzzers
