// The campaign's main loop.
#include "fuzzers/campaign/campaign.h"

#include "fuzzers/campaign/import.h"
#include "fuzzers/campaign/summary.h"
#include "fuzzers/engines/counters.h"
#include "inputs/inputs.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/faults.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <thread>

namespace bitwring::fuzzers {
namespace {

constexpr std::chrono::milliseconds Tick{50};
constexpr Seconds SaveInterval{2}, StatusInterval{0.25};

/// Returns how many seeds it has queued for triage, which runs them whatever the workers do.
llvm::Expected<std::size_t> addSeeds(const Settings &settings, const Scoreboard &board) {
  llvm::Expected<Imported> imported = importModules(settings.seeds, board.path(Scoreboard::Seeds),
                                                    {.jobs = settings.jobs, .withText = true, .withDamaged = true});
  if (!imported)
    return imported.takeError();
  constexpr std::size_t MaxWarnings = 5;
  for (const std::string &line : llvm::ArrayRef(imported->passedOver).take_front(MaxWarnings))
    llvm::errs() << "bitwring: warning: not used as a seed: " << support::printableLine(line) << '\n';
  if (imported->passedOver.size() > MaxWarnings)
    llvm::errs() << "bitwring: warning: nor are " << imported->passedOver.size() - MaxWarnings << " more\n";
  if (!settings.seeds.empty() && imported->modules == 0 && !support::interrupted())
    return llvm::createStringError("none of the seeds is a module that can be used");

  std::size_t queued = 0;
  const auto queue = [&](const std::vector<std::string> &paths, std::string_view target) {
    for (const std::string &path : paths) {
      const Candidate candidate = {Candidate::Rank::Seed, static_cast<std::uint32_t>(*targetIndex(target)),
                                   hashBytes(path)};
      std::error_code error;
      std::filesystem::create_symlink("../../corpus/seeds" / std::filesystem::path(path).filename(),
                                      board.path(Scoreboard::Pending) + "/" + candidate.fileName(), error);
      queued += !error;
    }
  };
  const bool hasNoWorkers = settings.time == Seconds();
  // A fault that shows only on the way from text to bitcode is gone from the bitcode that the other targets get.
  if (hasNoWorkers || std::ranges::count(settings.targets, InputKind::Assembly, &Target::input) == 0)
    queue(imported->texts, "assembly");
  if (hasNoWorkers)
    queue(imported->bitcodes, "roundtrip");
  return queued;
}

class Campaign {
public:
  Campaign(const Settings &chosen, Folder &into) : settings(chosen), folder(into) {
    for (const triage::StoredFinding *stored : triageQueue.findings())
      announced.insert(stored->finding.signature);
  }

  Result run() {
    std::string failure;
    try {
      support::require(fuzz());
      support::require(finishTriage());
    } catch (const support::CouldNotRun &trouble) {
      failure = trouble.what();
    }
    return conclude(std::move(failure));
  }

private:
  llvm::Error fuzz() {
    const Clock::time_point start = Clock::now();
    // Most faults of a patch show on a seed, within the first second.
    for (Seconds nextSave{}, nextStatus{}; settings.time != Seconds();
         std::this_thread::sleep_for(elapsed < Seconds(1) ? Tick / 10 : Tick)) {
      elapsed = Clock::now() - start;
      if (support::interrupted() || (settings.time && elapsed >= *settings.time))
        return llvm::Error::success();
      if (llvm::Error error = writeFailure())
        return error;
      if (llvm::Error error = workers.schedule(settings.jobs - std::min(triageQueue.work(elapsed), settings.jobs)))
        return error;
      if (elapsed >= nextSave) {
        // Often while the curve is steep, and more rarely once a kill would lose little.
        nextSave = elapsed + std::clamp<Seconds>(elapsed / 10, SaveInterval / 4, SaveInterval * 5);
        workers.reweigh();
        if (llvm::Error error = save())
          return error;
        // Or each process that confirms a finding would hash this program anew.
        support::thisBuild();
      }
      if (elapsed >= nextStatus) {
        nextStatus = elapsed + StatusInterval;
        announce();
        progress.update(summariser.status(elapsed));
      }
    }
    return llvm::Error::success();
  }

  /// What is left over stays in the folder, for the next run.
  llvm::Error finishTriage() {
    workers.stop();
    const Seconds grace = std::clamp<Seconds>(elapsed / 8, Seconds(2), Seconds(60));
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(grace);
    while (!support::interrupted() && folder.board().writeError == 0 && triageQueue.finish(deadline)) {
      progress.update("confirming and reducing the last findings");
      std::this_thread::sleep_for(Tick / 5);
    }
    return writeFailure();
  }

  Result conclude(std::string failure) {
    workers.stop();
    triageQueue.stop();
    support::reapOrphans();
    progress.clear();
    const std::string unsaved = toString(save());
    Result result = {.summary = summariser.summary(elapsed), .failure = failure.empty() ? unsaved : std::move(failure)};
    for (const triage::StoredFinding *stored : triageQueue.findings())
      result.findings.push_back(*stored);
    return result;
  }

  llvm::Error save() {
    const llvm::json::Object summary = summariser.summary(elapsed);
    return folder.save(settings.onlyMerges() ? llvm::json::Object() : summariser.counts(elapsed), summary,
                       summariser.page(summary));
  }

  llvm::Error writeFailure() const {
    if (const int code = folder.board().writeError)
      return llvm::createStringError("cannot write in " + settings.out + ": " + std::strerror(code));
    return llvm::Error::success();
  }

  void announce() {
    for (const triage::Fault &fault : triage::groupByFault(triageQueue.findings())) {
      const triage::StoredFinding &first = *fault.front();
      if (!first.valid || first.finding.known)
        continue;
      const auto isUnheard = [&](const triage::StoredFinding *stored) {
        return announced.insert(stored->finding.signature).second;
      };
      if (std::ranges::count_if(fault, isUnheard) == std::ssize(fault)) {
        progress.clear();
        llvm::errs() << "new fault on a valid module: " << support::printableLine(first.finding.signature) << '\n';
      }
    }
  }

  const Settings &settings;
  Folder &folder;
  Workers workers{settings, folder};
  TriageQueue triageQueue{settings, folder};
  Summariser summariser{settings, folder, workers, triageQueue};
  support::Progress progress;
  std::set<std::string> announced;
  Seconds elapsed{};
};

} // namespace

llvm::Expected<Result> runCampaign(const Settings &settings) {
  if (llvm::Error error = findPrograms(settings))
    return error;
  for (const std::string &path : settings.seeds)
    if (std::error_code error; path != "-" && !exists(std::filesystem::status(path, error)))
      return llvm::createStringError(path + ": " + error.message());
  for (const std::string &other : settings.merged)
    if (llvm::Error error = Folder::summaryOf(other).takeError())
      return error;
  support::catchInterrupts();
  const oracle::Implementation *subject = settings.parties.subject;
  if (subject)
    countEdgesIn(subject->traceEdges());
  llvm::Expected<std::unique_ptr<Folder>> folder =
      Folder::open(settings.out, Workers::count(settings),
                   subject ? subject->name + " " + subject->version : "LLVM " + oracle::versionOf(nullptr));
  if (!folder)
    return folder.takeError();
  (*folder)->board().useKnown = settings.screenKnown;
  (*folder)->board().aimedRows = settings.records;
  if (settings.patch)
    for (const Target *target : settings.targets)
      settings.patch->publish((*folder)->board().changed, *targetIndex(target->name), programOf(*target, settings));
  for (const std::string &other : settings.merged)
    (*folder)->merge(other);
  llvm::Expected<std::size_t> seeds = addSeeds(settings, (*folder)->board());
  if (!seeds)
    return seeds.takeError();

  Result result = Campaign(settings, **folder).run();
  result.seedsChecked = *seeds;
  return result;
}

} // namespace bitwring::fuzzers
