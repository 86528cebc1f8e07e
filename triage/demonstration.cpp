// Shows a finding with LLVM's own tools alone, and so learns which installed releases have the fault.
#include "triage/demonstration.h"

#include "inputs/inputs.h"
#include "oracle/codec.h"
#include "triage/convert.h"
#include "triage/files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <filesystem>

namespace bitwring::triage {
namespace {

namespace fs = std::filesystem;
using Result = Trial::Result;
using Steps = std::vector<std::string>;

constexpr Limits ToolLimits = {.time = std::chrono::seconds(10)};
constexpr std::size_t MaxOutput = 2000;
/// A text comparison of a larger module trips over differences that LLVM intends.
constexpr std::size_t MaxComparedSize = 8192;

/// The steps up to `setUp` only show that the release can read the input. Modules go in by standard input where text
/// is compared, since the printer names the file.
struct Recipe {
  /// The checks whose findings it may show. One with none is for crashes in the first read.
  std::vector<std::string_view> checks;
  Steps steps;
  std::size_t setUp = 1;
};

const std::vector<Recipe> &recipes() {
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
      {{"use-lists"}, {"opt -disable-output %s", "verify-uselistorder %s"}},
      {{"lazy"},
       {"opt %s -o %t.bc", "llvm-link -S --disable-lazy-loading %t.bc -o %t.eager.ll",
        "llvm-link -S %t.bc -o %t.lazy.ll", "diff -u %t.eager.ll %t.lazy.ll"},
       2},
      {{"summary"}, {"opt -disable-output %s", "opt -module-summary %s -o %t.bc", "llvm-dis %t.bc -o %t.ll"}},
      {{"determinism"},
       {"opt %s -o %t.0.bc", "opt %s -o %t.1.bc", "opt %s -o %t.2.bc", "opt %s -o %t.3.bc", "opt %s -o %t.4.bc",
        "diff -q --from-file %t.0.bc %t.1.bc %t.2.bc %t.3.bc %t.4.bc"}},
  };
  return All;
}

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

std::string substituted(llvm::StringRef step, llvm::StringRef file) {
  return replaced(replaced(step, "%t", "out"), "%s", file);
}

struct Attempt {
  Result result = Result::Clean;
  /// For `Fails`, how many steps ran and what the last one printed.
  std::size_t steps = 0;
  std::string output;
};

class Workbench {
public:
  Workbench(const StoredFinding &stored, const ScratchFolder &scratch)
      : stored(stored), scratch(scratch), file("input" + extensionOf(stored.smallestInput())),
        ready(!llvm::errorToBool(writeFile(scratch / file, stored.smallestInput()))) {}

  bool suits(const Recipe &recipe) const {
    if (!ready || file.ends_with(".bin"))
      return false;
    if (recipe.checks.empty())
      return stored.crash && !stored.valid;
    return llvm::is_contained(recipe.checks, stored.finding.check) && assemblyIsHarmless() &&
           (!recipe.steps.back().starts_with("diff -u") || stored.smallestInput().size() <= MaxComparedSize);
  }

  Attempt attempt(const Recipe &recipe, const InstalledLlvm &release) const {
    for (const auto &[position, step] : llvm::enumerate(recipe.steps)) {
      const Outcome outcome = runStep(step, release);
      if (outcome.succeeded())
        continue;
      if (outcome.ending == Outcome::Ending::NotStarted)
        return {Result::Refuses};
      const bool died =
          outcome.ending != Outcome::Ending::Exited || llvm::StringRef(outcome.err).contains("LLVM ERROR:");
      // For a crash on input that is no valid module, an error message is the right result.
      if (!died && recipe.checks.empty())
        return {Result::Clean};
      if (position < recipe.setUp && !(died && stored.crash))
        return {Result::Refuses};
      const llvm::StringRef errors = llvm::StringRef(outcome.err).split("PLEASE submit").first;
      std::string output = (errors + outcome.out).str();
      if (step.starts_with("diff -u"))
        output = llvm::StringRef(output).split('\n').second.split('\n').second.str(); // The header has dates in it.
      output = replaced(output.substr(0, MaxOutput), release.bin + "/", "");
      return {Result::Fails, position + 1, died ? output + "(" + outcome.describe() + ")\n" : output};
    }
    return {};
  }

private:
  /// The tools' writer would obey an `.include` in the module's assembly.
  bool assemblyIsHarmless() const {
    return withModule(stored.smallestInput(), [](const llvm::Module &module) {
             return module.getModuleInlineAsm().empty() || oracle::canParseAssembly(module) ? "yes" : "no";
           }) == "yes";
  }

  Outcome runStep(llvm::StringRef step, const InstalledLlvm &release) const {
    const std::string line = substituted(step, file);
    const auto [words, redirected] = llvm::StringRef(line).split(" < ");
    Job job = {.command = splitCommand(words), .directory = scratch.path(), .limits = ToolLimits};
    if (job.command[0] != "diff") {
      job.command[0] = fs::absolute(release.tool(job.command[0])).string();
      if (std::error_code ignored; !fs::exists(job.command[0], ignored))
        return {.ending = Outcome::Ending::NotStarted};
      // A dying tool would spend a second on a stack trace that nobody reads.
      job.command.insert(job.command.begin(), {"env", "LLVM_DISABLE_SYMBOLIZATION=1"});
    }
    if (!redirected.empty())
      job.input = llvm::expectedToOptional(inputs::readFile(scratch / redirected)).value_or("");
    return run(std::move(job));
  }

  const StoredFinding &stored;
  const ScratchFolder &scratch;
  std::string file;
  bool ready;
};

std::optional<Trial> tryBuild(const fs::path &build, const StoredFinding &stored) {
  const Outcome outcome = run({.command = {(build / "bin/bitwring").string(), "replay", "--json", "--quick", "--runs=1",
                                           "--target", stored.target, "-"},
                               .input = stored.smallestInput()});
  const std::optional<llvm::json::Value> value =
      llvm::expectedToOptional(llvm::json::parse(llvm::StringRef(outcome.out).split('\n').first));
  const llvm::json::Object *result = value ? value->getAsObject() : nullptr;
  if (!result || !result->getArray("findings"))
    return std::nullopt;
  const llvm::StringRef version = result->getString("llvm").value_or(""),
                        verdict = result->getString("verdict").value_or("");
  Trial trial = {.llvm = (version + " (" + build.filename().string() + " build)").str()};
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

std::string_view name(Trial::Result result) {
  if (result == Result::Fails)
    return "fails";
  return result == Result::Clean ? "clean" : "refuses";
}

Demonstration demonstrate(const StoredFinding &stored, std::span<const InstalledLlvm> releases) {
  const std::optional<ScratchFolder> scratch = llvm::expectedToOptional(ScratchFolder::create());
  if (!scratch)
    return {};
  const Workbench bench(stored, *scratch);
  // Only the release under test and newer ones: an older one that fails may have a fault of its own.
  for (const InstalledLlvm &first : releases)
    for (const Recipe &recipe : recipes()) {
      if (first.major < linkedLlvmMajor() || interrupted() || !bench.suits(recipe))
        continue;
      const Attempt shown = bench.attempt(recipe, first);
      if (shown.result != Result::Fails)
        continue;
      Demonstration demonstration = {Steps(recipe.steps.begin(), recipe.steps.begin() + shown.steps), first.version,
                                     shown.output};
      for (const InstalledLlvm &release : releases) {
        Result result = &release == &first ? Result::Fails : bench.attempt(recipe, release).result;
        // An older reader may stop at the first thing that it does not know, well before the fault.
        if (result == Result::Clean && recipe.checks.empty() && release.major < first.major)
          result = Result::Refuses;
        demonstration.trials.push_back({release.version, release.major, result});
      }
      return demonstration;
    }
  return {};
}

std::string shellCommands(const Demonstration &demonstration, std::string_view file) {
  std::string lines;
  for (const std::string &step : demonstration.steps)
    lines += substituted(step, shellQuote(file)) + "\n";
  return lines;
}

std::vector<Trial> tryOtherBuilds(const StoredFinding &stored) {
  std::error_code ignored;
  const fs::path own = fs::canonical("/proc/self/exe", ignored).parent_path().parent_path();
  std::vector<Trial> trials;
  if (!fs::exists(own.parent_path().parent_path() / "CMakePresets.json", ignored))
    return trials;
  for (const std::string &build : listFolder(own.parent_path().string()))
    if (build != own && !interrupted())
      if (std::optional<Trial> trial = tryBuild(build, stored))
        trials.push_back(std::move(*trial));
  return trials;
}

} // namespace bitwring::triage
