// bitwring report: tests every writer against every reader, and writes the site.
#include "conformance/report.h"
#include "cli/examining.h"
#include "cli/parties.h"
#include "oracle/llvm/targets.h"
#include "support/terminal.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct ReportFlags : conformance::ReportOptions {
  KnownFlags knownFlags;
  FailOnFlag failOnFlag;
};

Exit report(ReportFlags options) {
  if (options.out.empty() == options.exportFolder.empty())
    return fail("report needs either --out DIR or --export DIR");
  if (options.updateExpectations && options.expectations.empty())
    return fail("--update-expectations needs --expectations FILE");
  const bool choosesWork = !options.configurations.empty() || !options.cases.empty() || !options.only.empty() ||
                           !options.use.empty() || !options.shard.empty() || options.neon || options.intrinsics ||
                           !options.exportFolder.empty();
  if (options.merge == options.shards.empty())
    return fail(options.merge
                    ? "--merge needs the folders of the shards"
                    : "unexpected argument " + support::printableLine(options.shards.front()) + " (see --help)");
  if (options.merge && choosesWork)
    return fail("--merge runs nothing: give the options that choose cases and implementations to each shard");
  if (options.knownFlags.ignore || !options.knownFlags.folders.empty())
    options.known = support::require(options.knownFlags.load());
  if (!options.failOnFlag.choice.empty())
    options.failOn = options.failOnFlag.value();
  oracle::registerTargets();
  const conformance::ReportEnd end = support::require(conformance::makeReport(options));
  Status status;
  for (const std::string &trouble : end.couldNotRun)
    status.couldNotRun(trouble);
  status.addChecked(end.checked);
  status.addFaults(end.unexpected);
  status.addRefused(end.refused);
  print(end.summary);
  return status.exit();
}

} // namespace

Command reportCommand() {
  const auto options = std::make_shared<ReportFlags>();
  Command command = {"report",
                     "Test every writer against every reader, and write a conformance report",
                     {{"--out", &options->out, "The report's folder, which also keeps its cache and history", "DIR"},
                      PartyFlags::configOption(options->configurations),
                      {"--cases", &options->cases, "More cases, as .ll or bitcode", "DIR"},
                      {"--neon", &options->neon, "Add every NEON intrinsic, as written by each installed clang"},
                      {"--intrinsics", &options->intrinsics, "Add a probe of every retired intrinsic"},
                      {"--only", &options->only, "Only these cases, such as 'phi-*' or 'cases/*'", "PATTERN"},
                      {"--use", &options->use, "Only these implementations, such as 'llvm-{19,22}'", "PATTERN"},
                      {"--expectations", &options->expectations, "The failures that are expected", "FILE"},
                      {"--update-expectations", &options->updateExpectations, "Make that file agree with this run"},
                      {"--campaign", &options->campaign, "Show the faults and coverage of this campaign", "DIR"},
                      {"--shard", &options->shard, "Run only part I of N, counting from 1", "I/N"},
                      {"--merge", &options->merge, "Make the report from the folders of all its shards"},
                      {"SHARD", &options->shards, "With --merge, those folders"},
                      {"--export", &options->exportFolder, "Write the suite as plain files instead of a report", "DIR"},
                      {"-j,--jobs", &options->jobs, "Cases at a time (default: one for each core)", "N"}},
                     [options] { return report(*options); }};
  options->failOnFlag.addTo(command, "Which of the campaign's new findings give exit status 1 (default: none)");
  options->knownFlags.addTo(command);
  return command;
}

} // namespace bitwring::cli
