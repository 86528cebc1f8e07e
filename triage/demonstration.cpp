// Learns which installed releases have a fault, and finds a command of LLVM's own tools that shows it.
#include "triage/demonstration.h"

#include "inputs/inputs.h"
#include "oracle/known.h"
#include "oracle/known/recognise.h"
#include "oracle/module_assembly.h"
#include "records/lint/lint.h"
#include "support/files.h"
#include "triage/faults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

namespace bitwring::triage {
namespace {

namespace fs = std::filesystem;
using Result = ReleaseResult::Result;
using implementations::Entry;

/// For a fault that shows in some runs only.
constexpr unsigned Attempts = 8;

ReleaseResult tryRelease(const StoredFinding &stored, Procedure target, const oracle::Implementation &release,
                         bool hasTools) {
  const oracle::Parties *own = target.parties;
  oracle::Parties parties = own ? *own : oracle::Parties();
  parties.subject = &release;
  parties.baseline = nullptr;
  target.parties = &parties;
  // A target leaves out the checks that start programs.
  if (!target.harmful)
    target.run = oracle::examine;
  std::vector<std::string> checks = checksAlike(stored.finding.check);
  // Which of the two compares a file's records depends on its age beside the reader, and neither takes a newer one.
  const bool isOfRecords = stored.finding.check == "records" || stored.finding.check == "upgrade";
  if (isOfRecords)
    checks.emplace_back(stored.finding.check == "records" ? "upgrade" : "records");
  const Examination seen = examine(stored.smallestInput(), {target, checks.empty() ? checksAlike("module") : checks,
                                                            &oracle::KnownFindings::builtIn(), ToolLimits});
  ReleaseResult trial = {release.version, release.release->major};
  oracle::Finding finding = stored.finding;
  oracle::KnownFindings::builtIn().mark(finding, oracle::releaseOf(own).value_or(records::Release()).major,
                                        stored.wellFormed);
  const oracle::Verdict verdict = seen.report.verdict;
  const bool isUnfinished = verdict == oracle::Verdict::Skipped || verdict == oracle::Verdict::Timeout;
  if (const oracle::Finding *same = counterpartOf(finding, stored.crash ? &*stored.crash : nullptr, own, seen);
      same && (verdict == oracle::Verdict::Timeout) == (stored.verdict == oracle::Verdict::Timeout)) {
    trial.result = Result::Fails;
    // A report quotes a command that runs every check, and an earlier one may explain this finding away.
    if (!hasTools && examine(stored.smallestInput(), {.target = target, .limits = ToolLimits}).find(same->signature))
      trial.seenAs = same->signature;
    if (same->check == "records" || (same->check == "module" && !same->known))
      trial.signature = same->signature;
  } else if (!isUnfinished && !seen.valid && verdict != oracle::Verdict::Pass &&
             (stored.valid || release.release < oracle::releaseOf(own))) {
    // For input that is no valid module an error is the right result, but an older reader may stop well before the
    // fault.
    trial.result = Result::Refuses;
  } else if (isUnfinished || (isOfRecords && seen.report.skipReasons.contains("records") &&
                              seen.report.skipReasons.contains("upgrade"))) {
    trial.result = Result::Untried;
  }
  return trial;
}

/// No other LLVM is given assembly that could read a file, nor is one at fault for what two others disagree on.
bool mayTry(const StoredFinding &stored) {
  return extensionOf(stored.smallestInput()) != ".bin" &&
         oracle::moduleAssemblyHazard(stored.smallestInput()).empty() &&
         stored.finding.signature.find("-baseline/") == std::string::npos;
}

/// The installed releases that have tools, the oldest first.
std::vector<const Entry *> toolsOf(implementations::Catalogue &catalogue) {
  std::vector<const Entry *> all;
  for (const Entry &entry : catalogue.entries())
    if (entry.isInstalled && !entry.bin.empty())
      all.push_back(&entry);
  return all;
}

bool failed(const std::vector<ReleaseResult> &trials, const std::string &llvm) {
  return llvm::any_of(trials,
                      [&](const ReleaseResult &trial) { return trial.llvm == llvm && trial.result == Result::Fails; });
}

/// Who is to print a file of that release: the release itself or the next. If it has the fault, the oldest that can
/// comes first, since the checks of a release do not judge a newer file.
std::vector<const Entry *> printersOf(records::Release producer, const std::vector<ReleaseResult> &trials,
                                      const std::vector<const Entry *> &releases) {
  const auto own = llvm::find_if(releases, [&](const Entry *release) { return release->release >= producer; });
  std::vector<const Entry *> printers;
  if (own != releases.end() && failed(trials, (*own)->version))
    std::copy_if(releases.begin(), own, std::back_inserter(printers),
                 [&](const Entry *release) { return !failed(trials, release->version); });
  printers.insert(printers.end(), own, releases.end());
  return printers;
}

Demonstration begin(const StoredFinding &stored, const std::vector<ReleaseResult> &trials,
                    const std::vector<const Entry *> &releases) {
  Demonstration demonstration;
  const auto isErratic = [&](const oracle::Reproducer &each) {
    return each.erratic &&
           (each.name == stored.finding.reproducer || llvm::is_contained(each.signatures, stored.finding.signature));
  };
  demonstration.varies =
      stored.finding.check == "determinism" || llvm::any_of(oracle::KnownFindings::builtIn().reproducers(), isErratic);
  for (const ReleaseResult &trial : trials)
    if (!trial.library.empty())
      demonstration.withoutTools.push_back(trial);
  if (!inputs::isBitcode(stored.smallestInput()) || !(stored.valid || stored.wellFormed))
    return demonstration;
  const records::LintReport linted = records::lint(stored.smallestInput());
  const records::Release own = records::releaseOfProducer(linted.producer).value_or(linted.oldest);
  const implementations::Workbench bench(stored.smallestInput());
  for (const Entry *release : printersOf(own, trials, releases)) {
    const support::Outcome outcome = bench.run("llvm-dis < %s", *release, ToolLimits);
    if (outcome.succeeded()) {
      demonstration.printed = llvm::StringRef(outcome.out).split('\n').second.ltrim('\n');
      demonstration.printedBy = release->version;
    }
    if (outcome.succeeded() || outcome.ending == support::Ending::Timeout)
      break;
  }
  return demonstration;
}

void runEverywhere(Demonstration &demonstration, const StoredFinding &stored,
                   const std::vector<const Entry *> &releases) {
  demonstration.runs.clear();
  for (const Entry *release : releases) {
    support::stopIfInterrupted();
    const bool isShown = demonstration.shown && demonstration.shown->llvm == release->version;
    // Each such run takes the whole limit.
    if (!isShown && (stored.verdict == oracle::Verdict::Timeout || stored.verdict == oracle::Verdict::OutOfMemory) &&
        release != releases.back())
      continue;
    const ToolRun run =
        isShown ? *demonstration.shown
                : runSteps(demonstration.steps, stored.smallestInput(), *release, demonstration.varies ? Attempts : 1);
    // Undefined behaviour may pass by luck, and so may be the same in every run of ours and not in the next person's.
    const bool isLuck = run.passed() && demonstration.varies && stored.finding.check != "determinism";
    if (run.ending != support::Ending::NotOffered && !isLuck)
      demonstration.runs.push_back(run);
  }
}

/// A linker may put globals in another order, and names the module anew.
bool onlyMovesLines(llvm::StringRef diff) {
  std::multiset<llvm::StringRef> removed, added;
  for (const llvm::StringRef line : llvm::split(diff, '\n'))
    if (line.size() > 1 && (line[0] == '-' || line[0] == '+') && !line.contains("ModuleID") &&
        !line.contains("source_filename"))
      (line[0] == '-' ? removed : added).insert(line.drop_front());
  return removed == added;
}

bool shows(const ToolRun &run, const Recipe &recipe, const StoredFinding &stored) {
  // On a busy machine, any tool may run out of time.
  if (run.passed() || run.ending == support::Ending::NotOffered ||
      (run.ending == support::Ending::Timeout) != (stored.verdict == oracle::Verdict::Timeout))
    return false;
  const std::string &step = recipe.steps[run.step];
  if (stored.crash && (run.died || isJudge(step)))
    return run.died;
  return !recipe.needsDeath && run.step >= recipe.setUp && !(step.starts_with("diff") && onlyMovesLines(run.output));
}

void markAffected(Demonstration &demonstration, const StoredFinding &stored, const std::vector<ReleaseResult> &trials) {
  for (ToolRun &run : demonstration.runs)
    run.isAffected = failed(trials, run.llvm) || run.llvm == stored.llvmVersion;
}

/// Leaves `demonstration` as it was unless the recipe shows the fault in that release.
bool tryRecipe(Demonstration &demonstration, const Recipe &recipe, const StoredFinding &stored, const Entry &release,
               const std::vector<const Entry *> &releases) {
  const ToolRun run = runSteps(recipe.steps, stored.smallestInput(), release, demonstration.varies ? Attempts : 1);
  if (!shows(run, recipe, stored))
    return false;
  Demonstration tried = demonstration;
  tried.steps.assign(recipe.steps.begin(), recipe.steps.begin() + static_cast<std::ptrdiff_t>(run.step) + 1);
  tried.shown = run;
  // Printing serves only a comparison.
  if (!isJudge(tried.steps.back()) && std::erase_if(tried.steps, [&](const std::string &step) {
                                        return step.starts_with("opt -S") && step != recipe.steps[run.step];
                                      }) != 0)
    return tryRecipe(demonstration, {tried.steps, std::min(recipe.setUp, tried.steps.size() - 1)}, stored, release,
                     releases);
  runEverywhere(tried, stored, releases);
  if (recipe.needsControl && llvm::none_of(tried.runs, std::mem_fn(&ToolRun::passed)))
    return false;
  demonstration = std::move(tried);
  return true;
}

/// The installed tools have no assertions, so nothing tells which of a check's recipes meets it. All those stand that
/// the linked LLVM's own release runs to their end; for a death in the first read, any one will do.
void wordAssertion(Demonstration &demonstration, const StoredFinding &stored, implementations::Catalogue &catalogue) {
  for (const Entry *release : toolsOf(catalogue)) {
    if (release->release != oracle::releaseOf(nullptr))
      continue;
    for (Recipe &recipe : recipesFor(stored, catalogue.named(release->name), "")) {
      std::erase_if(recipe.steps, isJudge);
      const ToolRun run = runSteps(recipe.steps, stored.smallestInput(), *release);
      if (!run.passed() && (stored.valid || run.died || run.ending != support::Ending::Refused))
        continue;
      llvm::append_range(demonstration.steps, recipe.steps);
      demonstration.runs = {runSteps(demonstration.steps, stored.smallestInput(), *release)};
      if (!stored.valid)
        return;
    }
  }
}

std::optional<ReleaseResult> tryBuild(const fs::path &build, const StoredFinding &stored) {
  const fs::path program = build / "bin/bitwring";
  if (std::error_code ignored; !fs::exists(program, ignored))
    return std::nullopt;
  // It has limits of its own, and must live to say that they were met.
  const support::Outcome outcome =
      support::run({.command = {program, "replay", "--json", "--quick", "--runs=1", "--target", stored.target, "-"},
                    .input = stored.smallestInput(),
                    .limits = {.time = {}, .memoryMb = 0}});
  const std::optional<llvm::json::Value> value =
      llvm::expectedToOptional(llvm::json::parse(llvm::StringRef(outcome.out).split('\n').first));
  const llvm::json::Object *result = value ? value->getAsObject() : nullptr;
  if (!result || !result->getArray("findings"))
    throw support::CouldNotRun(program.string() + " gave no result (" + outcome.describe() + "): " + outcome.err);
  const llvm::StringRef version = result->getString("llvm").value_or(""),
                        verdict = result->getString("verdict").value_or("");
  ReleaseResult trial = {.llvm = (version + " (" + build.filename().string() + " build)").str()};
  version.split('.').first.getAsInteger(10, trial.major);
  if (stored.valid && (verdict == "rejected" || verdict == "invalid"))
    trial.result = Result::Refuses;
  for (const llvm::json::Value &each : *result->getArray("findings"))
    // What is an assertion in one build is a bad access in another, so any death in the same stage counts.
    if (const llvm::json::Object *finding = each.getAsObject())
      if (finding->getString("signature") == stored.finding.signature ||
          finding->getString("signature") == oracle::twinOf(stored.finding.signature) ||
          (stored.crash && finding->getString("stage") == stored.crash->stage)) {
        trial.result = Result::Fails;
        trial.signature = finding->getString("signature").value_or("");
      }
  return trial;
}

} // namespace

std::string_view name(ReleaseResult::Result result) {
  constexpr std::array<std::string_view, 4> Names = {"fails", "clean", "refuses", "untried"};
  return Names.at(static_cast<std::size_t>(result));
}

std::vector<ReleaseResult> tryReleases(const StoredFinding &stored, const Procedure &target,
                                       implementations::Catalogue &catalogue, Releases which) {
  if (!mayTry(stored))
    return {};
  const std::optional<records::Release> own = oracle::releaseOf(target.parties);
  const std::vector<const Entry *> tools = toolsOf(catalogue);
  std::vector<ReleaseResult> trials;
  bool isShown = oracle::subjectOf(target.parties) != nullptr;
  for (const Entry &entry : catalogue.entries()) {
    const bool isNewest = tools.empty() || entry.release >= tools.back()->release;
    if (!entry.isInstalled || (which == Releases::OwnAndNewest && entry.release != own && !isNewest) ||
        (which == Releases::WithoutTools && !entry.bin.empty()))
      continue;
    ReleaseResult &trial =
        trials.emplace_back(tryRelease(stored, target, catalogue.named(entry.name), !entry.bin.empty()));
    if (entry.bin.empty())
      trial.library = entry.name;
    // Only the release under test and newer ones: an older one that fails may have a fault of its own.
    isShown |= trial.result == Result::Fails && entry.release >= own;
  }
  return isShown ? trials : std::vector<ReleaseResult>();
}

Demonstration demonstrate(const StoredFinding &stored, const std::vector<ReleaseResult> &trials,
                          implementations::Catalogue &catalogue, Releases which) {
  if (!mayTry(stored) || !stored.from.empty())
    return {};
  const std::optional<records::Release> own = records::releaseOfProducer("LLVM" + stored.llvmVersion);
  std::vector<const Entry *> releases = toolsOf(catalogue);
  if (which != Releases::All && !releases.empty())
    std::erase_if(releases, [&, newest = releases.back()](const Entry *release) {
      return release->release != own && release != newest;
    });
  Demonstration demonstration = begin(stored, trials, releases);
  const bool isLinked = stored.implementation == oracle::nameOf(nullptr);
  for (const Entry *release : llvm::reverse(releases)) {
    // An older release may have a fault of its own. The linked LLVM's tools may die where its checks cannot reach.
    if ((release->release < own && release != releases.back()) ||
        !(failed(trials, release->version) || (isLinked && stored.crash && release->release == own)))
      continue;
    for (const Recipe &recipe : recipesFor(stored, catalogue.named(release->name), demonstration.printed))
      if (tryRecipe(demonstration, recipe, stored, *release, releases)) {
        markAffected(demonstration, stored, trials);
        return demonstration;
      }
  }
  if (isLinked && stored.isAssertion() && stored.finding.reencoded.empty())
    wordAssertion(demonstration, stored, catalogue);
  return demonstration;
}

Demonstration demonstrate(const StoredFinding &stored, const implementations::Script &steps,
                          const std::vector<ReleaseResult> &trials, implementations::Catalogue &catalogue) {
  if (!mayTry(stored))
    return {};
  const std::vector<const Entry *> releases = toolsOf(catalogue);
  Demonstration demonstration = begin(stored, trials, releases);
  demonstration.steps = steps;
  runEverywhere(demonstration, stored, releases);
  markAffected(demonstration, stored, trials);
  for (const ToolRun &run : demonstration.runs)
    if (!run.passed() && run.step + 1 == steps.size() && run.isAffected)
      demonstration.shown = run;
  if (!demonstration.shown) {
    demonstration.steps.clear();
    demonstration.runs.clear();
  }
  return demonstration;
}

std::vector<ReleaseResult> tryOtherBuilds(const StoredFinding &stored) {
  std::error_code ignored;
  const fs::path own = fs::canonical("/proc/self/exe", ignored).parent_path().parent_path();
  std::vector<ReleaseResult> trials;
  if (stored.implementation != oracle::nameOf(nullptr) || !stored.from.empty() || !stored.against.empty() ||
      !fs::exists(own.parent_path().parent_path() / "CMakePresets.json", ignored))
    return trials;
  for (const std::string &build : support::listFolder(own.parent_path().string()))
    if (build != own)
      if (std::optional<ReleaseResult> trial = tryBuild(build, stored))
        trials.push_back(std::move(*trial));
  return trials;
}

} // namespace bitwring::triage
