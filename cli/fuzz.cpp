// `bitwring fuzz`: runs a campaign, and says what it found and what to type next.
#include "cli/examining.h"
#include "cli/parties.h"
#include "cli/record_flag.h"
#include "cli/version.h"
#include "fuzzers/campaign/campaign.h"
#include "fuzzers/campaign/summary.h"
#include "fuzzers/engines/custom_mutator.h"
#include "support/terminal.h"
#include "triage/faults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <memory>
#include <random>

namespace bitwring::cli {
namespace {

using triage::StoredFinding;

constexpr unsigned MaxJobs = 1024;

struct Flags {
  std::string out, engine = "own", changed;
  std::vector<std::string> seeds, targets, mutators;
  std::optional<std::uint64_t> time, seed;
  unsigned jobs = 0;
  bool merge = false;
  RecordFlag records;
  KnownFlags known;
  FailOnFlag failOn;
  PartyFlags parties;
};

std::string pathIn(const Flags &flags, const std::filesystem::path &inside) {
  return support::printableLine(support::shellQuote((flags.out / inside).native()));
}

std::string folderOf(const Flags &flags, const StoredFinding &stored) {
  return pathIn(flags, "findings" / std::filesystem::path(stored.folder).filename());
}

void printGroup(const Flags &flags, const char *heading, const std::vector<const StoredFinding *> &findings,
                std::size_t mostNew) {
  const std::vector<triage::Fault> group = triage::groupByFault(findings);
  const auto fresh =
      std::ranges::count_if(group, [](const triage::Fault &fault) { return !fault.front()->finding.known; });
  print(support::coloured(support::Colour::Bold, heading) +
        llvm::formatv(": {0} new, {1} known\n", fresh, group.size() - fresh).str());
  constexpr std::size_t MostKnown = 3;
  std::size_t shown[2] = {};
  for (const triage::Fault &fault : group) {
    const StoredFinding *stored = fault.front();
    const bool known = stored->finding.known;
    if (shown[known] == (known ? std::min(MostKnown, mostNew) : mostNew))
      continue;
    ++shown[known];
    print("  " + (known ? "known  " : support::coloured(support::Colour::Red, "new") + "    ") +
          support::printableLine(stored->finding.signature) + "\n");
    if (!known && stored->valid)
      print(support::indented(llvm::StringRef(stored->finding.message).split('\n').first, 9) + "         " +
            folderOf(flags, *stored) + "\n");
    if (!known && fault.size() > 1)
      print(support::indented("also " + support::firstFew(triage::otherSignatures(fault), 2), 9));
  }
  if (const std::size_t hidden = group.size() - shown[0] - shown[1]; hidden != 0)
    print("  and " + std::to_string(hidden) + " more\n");
}

void printChanged(const llvm::json::Object &changed) {
  const llvm::json::Array &notRun = *changed.getArray("not_run");
  print(llvm::formatv("\nLines of code changed since {0}: {1} of {2} ran{3}\n",
                      support::printableLine(*changed.getString("revision")), *changed.getInteger("run"),
                      *changed.getInteger("lines"), notRun.empty() ? "" : ". Nothing ran:")
            .str());
  constexpr std::size_t Most = 40;
  for (const llvm::json::Value &line : llvm::ArrayRef(notRun.data(), std::min(notRun.size(), Most)))
    print("  " + support::printableLine(*line.getAsString()) + "\n");
  if (notRun.size() > Most)
    print("  and " + std::to_string(notRun.size() - Most) + " more, in summary.json\n");
  std::vector<std::string> files;
  for (const llvm::json::Value &file : *changed.getArray("not_measured"))
    files.push_back(support::printableLine(*file.getAsString()));
  if (!files.empty())
    print("Changed too, but not compiled into this build: " + support::firstFew(files, 5) + "\n");
}

void printClosing(const Flags &flags, const fuzzers::Result &result, const oracle::Parties &parties) {
  const auto figure = [](const llvm::json::Object &object, const char *key) {
    return fuzzers::withCommas(std::llround(object.getNumber(key).value_or(0)));
  };
  const llvm::json::Object &all = result.summary, &coverage = *all.getObject("coverage");
  const bool isLinked = *all.getString("implementation") == llvm::StringRef(implementations::LinkedName);
  print(llvm::formatv("{0}, {1} s{2}: {3} executions, {4} valid mutants checked, {5} distinct valid modules\n",
                      isLinked ? "LLVM " + all.getString("llvm")->str() : all.getString("implementation")->str(),
                      figure(all, "seconds"), all.getInteger("runs") > 1 ? " in " + figure(all, "runs") + " runs" : "",
                      figure(all, "executions"), figure(all, "valid_mutants"), figure(all, "distinct_valid"))
            .str());
  const std::string edges = figure(coverage, "edges") + " of " + figure(coverage, "edges_total") + " edges, ";
  print("Coverage: " + (coverage.getInteger("edges_total") > 0 ? edges : "") + figure(coverage, "features") +
        " record features\n\n");

  std::vector<const StoredFinding *> valid, wellFormed, illFormed;
  for (const StoredFinding &stored : result.findings)
    (stored.valid ? valid : stored.sound ? wellFormed : illFormed).push_back(&stored);
  printGroup(flags, "Faults on valid modules", valid, 10);
  if (!wellFormed.empty())
    printGroup(flags, "Crashes in reading or verifying well-formed input", wellFormed, 5);
  if (!illFormed.empty())
    printGroup(flags, "Crashes on ill-formed input or on input made to do harm, which LLVM gives little weight",
               illFormed, 3);
  std::vector<const oracle::Finding *> findings(valid.size());
  std::ranges::transform(valid, findings.begin(), [](const StoredFinding *stored) { return &stored->finding; });
  print(incompatibility(findings, &parties));
  std::vector<std::string> unknown;
  for (const llvm::json::Value &what : *all.getArray("unknown"))
    unknown.emplace_back(*what.getAsString());
  if (!unknown.empty())
    print(support::indented(outOfDate(unknown), 0));
  if (all.getInteger("gone") > 0)
    print("Kept, and not counted, as this build does not have them: " +
          support::counted(*all.getInteger("gone"), "earlier finding") + "\n");
  if (all.getInteger("pending") > 0)
    print("Not yet confirmed, and kept for the next run: " + support::counted(*all.getInteger("pending"), "input") +
          "\n");

  if (const llvm::json::Object *changed = all.getObject("last_run")->getObject("changed"))
    printChanged(*changed);

  print("\nNext:\n");
  const auto first =
      std::ranges::find_if(result.findings, [](const StoredFinding &stored) { return !stored.finding.known; });
  const std::string program = support::printableLine(support::shellQuote(program_invocation_name));
  std::string configured, named;
  for (const std::string &path : flags.parties.configurations)
    configured += " --config " + support::printableLine(support::shellQuote(path));
  for (const auto &[option, name] : {std::pair(" --use ", flags.parties.use),
                                     {" --from ", flags.parties.from},
                                     {" --against ", flags.parties.against}})
    named += name.empty() ? "" : option + name;
  named += flags.records.names.empty() ? "" : " --record " + llvm::join(flags.records.names, ",");
  named += flags.changed.empty() ? "" : " --changed " + support::printableLine(support::shellQuote(flags.changed));
  if (first != result.findings.end())
    print("  " + program + " replay" + configured + " " + folderOf(flags, *first) + "\n");
  print("  " + program + " fuzz" + configured + named + " --out " +
        support::printableLine(support::shellQuote(flags.out)) + " --time 600    # carries on from here\n");
  print("  xdg-open " + pathIn(flags, "index.html") + "\n");
}

/// Whether one of the chosen mutators works on this target's inputs.
bool canMutate(const fuzzers::Target &target, const std::vector<std::string> &chosen) {
  const std::vector<unsigned> weights = fuzzers::startingWeights(target.input);
  return chosen.empty() ||
         (target.input != fuzzers::InputKind::Operations && std::ranges::any_of(chosen, [&](const std::string &name) {
            return name == fuzzers::ByteMutatorName || weights[*mutators::findMutator(name)] != 0;
          }));
}

Exit fuzz(const Flags &flags) {
  if (flags.jobs > MaxJobs)
    return fail("--jobs: at most " + std::to_string(MaxJobs));
  const bool mutatesBytes = std::ranges::count(flags.mutators, fuzzers::ByteMutatorName) != 0;
  if (flags.engine == "afl" && mutatesBytes)
    return fail("--mutator bytes needs --engine libfuzzer");
  fuzzers::Settings settings = {.out = flags.out,
                                .seeds = flags.seeds,
                                .jobs = flags.jobs == 0 ? std::min(support::coreCount(), MaxJobs) : flags.jobs,
                                .mutators = flags.mutators,
                                .engine = flags.engine == "afl"                         ? fuzzers::Engine::Afl
                                          : flags.engine == "libfuzzer" || mutatesBytes ? fuzzers::Engine::LibFuzzer
                                                                                        : fuzzers::Engine::Own,
                                .seed = flags.seed.value_or(std::random_device()()),
                                .screenKnown = !flags.known.ignore};
  if (flags.merge && flags.seeds.empty())
    return fail("--merge needs the folders of the campaigns");
  if (flags.merge)
    settings.merged = std::exchange(settings.seeds, {});
  if (flags.time || flags.merge)
    settings.time = fuzzers::Seconds(flags.time.value_or(0));
  Cast cast(flags.parties, {.withTargets = false});
  settings.catalogue = &cast.catalogue;
  settings.parties = *cast.parties();
  // A release's own verifier says which mutants are valid: what another let through may well be invalid all the same.
  if (!settings.parties.subject || settings.parties.subject->has(oracle::offer::IsLlvm))
    settings.parties.findWitness = nullptr;
  if (!settings.isPlain() && (flags.engine == "afl" || mutatesBytes))
    return fail("--engine afl and --mutator bytes are for the linked LLVM alone, with no --use, --from or --against");
  if (const std::optional<mutators::Aim> aim = flags.records.aim(!settings.seeds.empty()))
    settings.records = aim->wanted();
  if (!flags.changed.empty() && settings.parties.subject)
    return fail("--changed is for the linked LLVM, with no --use");
  if (!flags.changed.empty() && settings.time == fuzzers::Seconds())
    return fail("--changed needs some --time to fuzz in");
  const std::optional<fuzzers::Patch> patch =
      flags.changed.empty() ? std::nullopt : std::optional(fuzzers::Patch(LlvmSource, flags.changed));
  settings.patch = patch ? &*patch : nullptr;
  for (const fuzzers::Target &target : fuzzers::targets()) {
    const bool isNamed = std::ranges::count(flags.targets, target.name) != 0;
    const std::string whyNot = settings.records.any() && fuzzers::extensionOf(target.input) != ".bc"
                                   ? "its inputs have no records for --record to aim at"
                                   : fuzzers::whyUnfit(target, settings.parties);
    if (isNamed && !whyNot.empty())
      return fail("--target " + std::string(target.name) + ": " + whyNot);
    // A baseline without assertions cannot say whether it has the crashes of damaged input too.
    const bool isUsual =
        whyNot.empty() && !(settings.parties.baseline && target.input == fuzzers::InputKind::AnyBitcode);
    if ((flags.targets.empty() ? isUsual : isNamed) && canMutate(target, flags.mutators))
      settings.targets.push_back(&target);
  }
  if (settings.targets.empty())
    return fail(flags.mutators.empty() ? oracle::nameOf(&settings.parties) + " takes neither bitcode nor LLVM assembly"
                                       : "no --mutator works on the inputs of any --target");
  if (llvm::Error error = flags.known.load().moveInto(settings.known))
    return failWith(std::move(error));

  llvm::Expected<fuzzers::Result> result = fuzzers::runCampaign(settings);
  if (!result)
    return failWith(result.takeError());
  printClosing(flags, *result, settings.parties);
  if (!result->failure.empty())
    return fail(result->failure + "\nThe campaign has stopped. The same command resumes it.");
  const std::vector<std::string> failing = triage::failingSignatures(result->findings, flags.failOn.value());
  Status status;
  status.addChecked(*result->summary.getInteger("executions") + *result->summary.getInteger("gone") +
                    result->findings.size() + result->seedsChecked);
  status.addFaults(failing.size());
  const Exit exit = status.exit();
  if (exit != Exit::CouldNotRun)
    print(support::verdictLine({{"new findings", failing}}) + "\n");
  return exit;
}

} // namespace

Command fuzzCommand() {
  const auto flags = std::make_shared<Flags>();
  std::vector<std::string> mutatorNames = {std::string(fuzzers::ByteMutatorName)};
  for (const mutators::Mutator &mutator : mutators::mutators())
    mutatorNames.emplace_back(mutator.name);
  Command command = {
      "fuzz",
      "Run a fuzzing campaign against a reader and writer, or resume one",
      {{"SEEDS", &flags->seeds,
        "Files and folders of bitcode, objects or .ll, added to the built-in seeds; or, with --merge, campaigns"},
       {"--out", &flags->out, "The campaign's folder", "DIR", true},
       {"--merge", &flags->merge, "Add those campaigns to --out, and fuzz only if --time says so"},
       {"--time", &flags->time, "How long to fuzz (default: until interrupted)", "SECONDS"},
       {"-j,--jobs", &flags->jobs, "How many cores to use (default: all)", "N"},
       {"--target",
        &flags->targets,
        "Fuzz only these targets",
        "NAME",
        false,
        {fuzzers::TargetNames.begin(), fuzzers::TargetNames.end()}},
       {"--engine",
        &flags->engine,
        "The fuzzing engine (default: own, which leaves all targets but roundtrip to libFuzzer)",
        "NAME",
        false,
        {"own", "libfuzzer", "afl"}},
       {"--mutator", &flags->mutators, "Use only these mutators; 'bytes' stands for libFuzzer's own", "NAME", false,
        mutatorNames},
       {"--changed", &flags->changed,
        "Aim at the lines of the LLVM tree that differ from this git revision, and list those that nothing ran", "REV"},
       {"--seed", &flags->seed, "Seeds the random choices (default: a new one each run)", "N"}},
      [flags] { return fuzz(*flags); }};
  flags->records.addTo(command);
  flags->failOn.addTo(command);
  flags->parties.addTo(command);
  flags->known.addTo(command);
  return command;
}

} // namespace bitwring::cli
