// Learns which installed releases have a fault, and finds a command of LLVM's own tools that shows it.
#include "triage/demonstration.h"

#include "implementations/script.h"
#include "oracle/known.h"
#include "oracle/module_assembly.h"
#include "support/files.h"
#include "support/paths.h"
#include "triage/faults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace bitwring::triage {
namespace {

namespace fs = std::filesystem;
using Result = ReleaseResult::Result;
using implementations::Script;

constexpr support::Limits ToolLimits = {.time = std::chrono::seconds(10)};
constexpr std::size_t MaxOutput = 2000;
/// A text comparison of a larger module trips over differences that LLVM intends.
constexpr std::size_t MaxComparedSize = 8192;

/// How a draft words a check. The steps up to `setUp` only show that the release can read the input. Modules go in by
/// standard input where text is compared, since the printer names the file.
struct Recipe {
  /// The checks whose findings it may show. One with none is for crashes in the first read.
  std::vector<std::string_view> checks;
  Script steps;
  std::size_t setUp = 1;
};

const std::vector<Recipe> &commonRecipes() {
  static const std::vector<std::string_view> Compared = {"module", "values", "forward-refs", "records"};
  static const std::vector<Recipe> All = {
      {{}, {"llvm-dis %s -o %t.ll"}, 0},
      {{}, {"opt -disable-output %s"}, 0},
      {{}, {"llvm-link %s -S -o %t.ll"}, 0},
      {{}, {"llvm-nm %s"}, 0},
      {{"write", "reread"}, {"llvm-as %s -o %t.bc", "opt -disable-output %t.bc"}},
      {{"write", "reread"}, {"opt %s -o %t.bc", "opt -disable-output %t.bc"}},
      {Compared,
       {"opt -S -o %t.before.ll < %s", "opt -o %t.bc < %s", "opt -S -o %t.after.ll < %t.bc",
        "diff -u %t.before.ll %t.after.ll"}},
      {{"accepts"}, {"opt -disable-output %s"}, 0},
      {{"use-lists"}, {"opt -disable-output %s", "verify-uselistorder %s"}},
      {{"lazy"},
       {"opt %s -o %t.bc", "llvm-link -S --disable-lazy-loading %t.bc -o %t.eager.ll",
        "llvm-link -S %t.bc -o %t.lazy.ll", "diff -u %t.eager.ll %t.lazy.ll"},
       2},
      {{"summary"}, {"opt -disable-output %s", "opt -module-summary %s -o %t.bc", "llvm-dis %t.bc -o %t.ll"}},
      {{"symbols"}, {"opt -disable-output %s", "opt %s -o %t.bc"}},
      // With --override the linker also takes what nothing refers to.
      {{"link"},
       {"opt %s -o %t.bc", "opt -S %t.bc -o %t.before.ll", "llvm-link -S /dev/null --override %t.bc -o %t.after.ll",
        "diff -u -I ModuleID -I source_filename %t.before.ll %t.after.ll"},
       2},
      {{"determinism"},
       {"opt %s -o %t.0.bc", "opt %s -o %t.1.bc", "opt %s -o %t.2.bc", "opt %s -o %t.3.bc", "opt %s -o %t.4.bc",
        "cmp %t.0.bc %t.1.bc", "cmp %t.0.bc %t.2.bc", "cmp %t.0.bc %t.3.bc", "cmp %t.0.bc %t.4.bc"}},
  };
  return All;
}

/// The common ones, and those that depend on the module.
std::vector<Recipe> recipesFor(const StoredFinding &stored, const oracle::Implementation &release) {
  const std::string bitcode = release.take(stored.smallestInput(), {.write = true}).bitcode;
  const std::string splitting = llvm::join(implementations::splitWords(bitcode), " ") + " %s -o %t.bc";
  std::vector<Recipe> all = commonRecipes();
  all.push_back(
      {{"split"},
       {"opt -disable-output %s", splitting, "llvm-modextract -b -n 0 %t.bc -o %t.0.bc", "opt -disable-output %t.0.bc",
        "llvm-modextract -b -n 1 %t.bc -o %t.1.bc", "opt -disable-output %t.1.bc"}});
  if (Script steps = implementations::importScript(bitcode); !steps.empty())
    all.push_back({{"lazy", "link", "free"}, std::move(steps), 2});
  static const llvm::Regex Lost("@([A-Za-z_][A-Za-z0-9_]*)( is defined in neither|, which is not among)");
  if (llvm::SmallVector<llvm::StringRef> parts; Lost.match(stored.finding.message, &parts))
    all.push_back({{"split", "symbols"},
                   {stored.finding.check == "split" ? splitting : "opt %s -o %t.bc",
                    "llvm-nm --defined-only %t.bc > %t.symbols", "grep ' _*" + parts[1].str() + "' %t.symbols"},
                   2});
  return all;
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

struct Attempt {
  /// How many steps ran, and what the last one printed as it failed.
  std::size_t steps = 0;
  std::string output;
};

class Experiment {
public:
  explicit Experiment(const StoredFinding &stored) : stored(stored), bench(stored.smallestInput()) {}

  bool suits(const Recipe &recipe) const {
    if (recipe.checks.empty())
      return stored.crash && !stored.valid;
    return llvm::is_contained(recipe.checks, stored.finding.check) &&
           (!recipe.steps.back().starts_with("diff -u") || stored.smallestInput().size() <= MaxComparedSize);
  }

  /// Nothing unless the steps show the fault.
  std::optional<Attempt> attempt(const Recipe &recipe, const implementations::Entry &release) const {
    for (const auto &[position, step] : llvm::enumerate(recipe.steps)) {
      const support::Outcome outcome = bench.run(step, release, ToolLimits);
      if (outcome.succeeded())
        continue;
      const bool died = outcome.died() || llvm::StringRef(outcome.err).contains("LLVM ERROR:");
      // On a busy machine, any tool may run out of time.
      if (outcome.ending == support::Ending::NotOffered ||
          (outcome.ending == support::Ending::Timeout && stored.verdict != oracle::Verdict::Timeout) ||
          (!died && recipe.checks.empty()) || (position < recipe.setUp && !(died && stored.crash)))
        return std::nullopt;
      const llvm::StringRef errors = llvm::StringRef(outcome.err).split("PLEASE submit").first;
      std::string output = (errors + outcome.out).str();
      if (step.starts_with("diff -u"))
        output = llvm::StringRef(output).split('\n').second.split('\n').second.str(); // The header has dates in it.
      output = support::withoutFolders(replaced(output.substr(0, MaxOutput), release.bin + "/", ""));
      // Which of the comparisons fails is chance.
      return Attempt{step.starts_with("cmp") ? recipe.steps.size() : position + 1,
                     died ? output + "(" + outcome.describe() + ")\n" : output};
    }
    return std::nullopt;
  }

private:
  const StoredFinding &stored;
  implementations::Workbench bench;
};

ReleaseResult tryRelease(const StoredFinding &stored, Procedure target, const oracle::Implementation &release) {
  const oracle::Parties *own = target.parties;
  oracle::Parties parties = own ? *own : oracle::Parties();
  parties.subject = &release;
  parties.baseline = nullptr;
  target.parties = &parties;
  // A target leaves out the checks that start programs.
  if (!target.harmful)
    target.run = oracle::examine;
  std::vector<std::string> checks = checksAlike(stored.finding.check);
  const Examination seen = examine(stored.smallestInput(), {target, checks.empty() ? checksAlike("module") : checks,
                                                            &oracle::KnownFindings::builtIn(), ToolLimits});
  ReleaseResult trial = {release.version, release.release->major};
  oracle::Finding finding = stored.finding;
  oracle::KnownFindings::builtIn().mark(finding, oracle::releaseOf(own).value_or(records::Release()).major,
                                        stored.wellFormed);
  const oracle::Verdict verdict = seen.report.verdict;
  if (const oracle::Finding *same = counterpartOf(finding, stored.crash ? &*stored.crash : nullptr, own, seen);
      same && (verdict == oracle::Verdict::Timeout) == (stored.verdict == oracle::Verdict::Timeout)) {
    trial.result = Result::Fails;
    if (same->check == "records" || (same->check == "module" && !same->known))
      trial.signature = same->signature;
  } else if (verdict == oracle::Verdict::Skipped || verdict == oracle::Verdict::Timeout) {
    trial.result = Result::Untried;
  } else if (!seen.valid && verdict != oracle::Verdict::Pass &&
             (stored.valid || release.release < oracle::releaseOf(own))) {
    // For input that is no valid module an error is the right result, but an older reader may stop well before the
    // fault.
    trial.result = Result::Refuses;
  }
  return trial;
}

void findCommand(Demonstration &demonstration, const StoredFinding &stored, const implementations::Entry &release,
                 const oracle::Implementation &running) {
  const Experiment experiment(stored);
  for (const Recipe &recipe : recipesFor(stored, running))
    if (const std::optional<Attempt> shown =
            experiment.suits(recipe) ? experiment.attempt(recipe, release) : std::nullopt) {
      demonstration.steps.assign(recipe.steps.begin(), recipe.steps.begin() + shown->steps);
      demonstration.llvm = release.version;
      demonstration.output = shown->output;
      return;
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

Demonstration demonstrate(const StoredFinding &stored, const Procedure &target, implementations::Catalogue &catalogue,
                          Releases which) {
  const oracle::Implementation *subject = oracle::subjectOf(target.parties);
  if (extensionOf(stored.smallestInput()) == ".bin" || !oracle::moduleAssemblyHazard(stored.smallestInput()).empty() ||
      stored.finding.signature.find("-baseline/") != std::string::npos)
    return {};
  const std::optional<records::Release> own = oracle::releaseOf(target.parties);
  Demonstration demonstration;
  bool shows = subject != nullptr;
  for (const implementations::Entry &entry : catalogue.entries()) {
    if (!entry.isInstalled || (which != Releases::All && entry.release != own && &entry != &catalogue.entries().back()))
      continue;
    demonstration.trials.push_back(tryRelease(stored, target, catalogue.named(entry.name)));
    // Only the release under test and newer ones: an older one that fails may have a fault of its own.
    if (demonstration.trials.back().result != Result::Fails || entry.release < own)
      continue;
    shows = true;
    if (demonstration.steps.empty() && !entry.bin.empty() && stored.from.empty())
      findCommand(demonstration, stored, entry, catalogue.named(entry.name));
  }
  return shows ? demonstration : Demonstration();
}

std::string shellCommands(const Demonstration &demonstration, std::string_view file) {
  std::string lines;
  for (const std::string &step : demonstration.steps)
    lines += implementations::shellStep(step, support::shellQuote(file)) + "\n";
  return lines;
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
