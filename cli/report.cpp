// bitwring report: tests every writer against every reader, and writes the site.
#include "conformance/report.h"
#include "cli/command.h"
#include "triage/terminal.h"

#include <memory>

namespace bitwring::cli {
namespace {

Exit report(const conformance::ReportOptions &options) {
  if (options.out.empty() == options.exportFolder.empty())
    return fail("report needs either --out DIR or --export DIR");
  if (options.updateExpectations && options.expectations.empty())
    return fail("--update-expectations needs --expectations FILE");
  const bool choosesWork = !options.configurations.empty() || !options.cases.empty() || !options.only.empty() ||
                           !options.use.empty() || !options.shard.empty() || options.neon ||
                           !options.exportFolder.empty();
  if (options.merge == options.shards.empty())
    return fail(options.merge
                    ? "--merge needs the folders of the shards"
                    : "unexpected argument " + triage::printableLine(options.shards.front()) + " (see --help)");
  if (options.merge && choosesWork)
    return fail("--merge runs nothing: give the options that choose cases and implementations to each shard");
  llvm::Expected<bool> isClean = conformance::makeReport(options);
  if (!isClean)
    return fail(triage::printable(llvm::toString(isClean.takeError())));
  return *isClean ? Exit::Clean : Exit::Finding;
}

} // namespace

Command reportCommand() {
  const auto options = std::make_shared<conformance::ReportOptions>();
  return {"report",
          "Test every writer against every reader, and write a conformance report",
          {{"--out", &options->out, "The report's folder, which also keeps its cache and history", "DIR"},
           {"--config", &options->configurations, "A TOML file that adds implementations", "FILE"},
           {"--cases", &options->cases, "More cases, as .ll or bitcode", "DIR"},
           {"--neon", &options->neon, "Add every NEON intrinsic, as written by each installed clang"},
           {"--only", &options->only, "Only these cases, such as 'phi-*' or 'cases/*'", "PATTERN"},
           {"--use", &options->use, "Only these implementations, such as 'llvm-{19,22}'", "PATTERN"},
           {"--expectations", &options->expectations, "The failures that are not new", "FILE"},
           {"--update-expectations", &options->updateExpectations, "Make that file agree with this run"},
           {"--campaign", &options->campaign, "Show the findings and coverage of this campaign", "DIR"},
           {"--shard", &options->shard, "Run only part I of N, counting from 1", "I/N"},
           {"--merge", &options->merge, "Make the report from the folders of all its shards"},
           {"SHARD", &options->shards, "With --merge, those folders"},
           {"--export", &options->exportFolder, "Write the suite as plain files instead of a report", "DIR"},
           {"-j,--jobs", &options->jobs, "Cases at a time (default: one for each core)", "N"}},
          [options] { return report(*options); }};
}

} // namespace bitwring::cli
