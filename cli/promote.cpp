// bitwring promote: makes a reproducer of a finding, so that it is known from then on.
#include "cli/crashers.h"
#include "cli/examining.h"
#include "cli/parties.h"
#include "oracle/llvm/targets.h"
#include "records/text/text.h"
#include "support/terminal.h"
#include "triage/bug_report.h"
#include "triage/reduce/reducer.h"
#include "triage/report/of_reproducer.h"
#include "triage/reproducers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <memory>
#include <set>

namespace bitwring::cli {
namespace {

struct PromoteFlags {
  std::string path, into = "reproducers", signature, target;
  oracle::Reproducer stated;
  bool intended = false, indexOnly = false, reportOnly = false;
  LimitFlags limits;
  PartyFlags parties;
};

/// A release fails if any build of it does: some faults need assertions to show.
void addReleases(oracle::Reproducer &reproducer, const triage::StoredFinding &stored, const triage::Procedure &target,
                 Cast &cast) {
  std::vector<triage::ReleaseResult> trials = triage::tryReleases(stored, target, cast.catalogue);
  llvm::append_range(trials, triage::tryOtherBuilds(stored));
  std::set<unsigned> fails, clean;
  if (const std::optional<records::Release> own = oracle::releaseOf(target.parties))
    fails.insert(own->major);
  // Nor does a build without them show that an assertion has gone.
  const bool asserts = stored.crash && stored.crash->cause.starts_with("Assertion");
  for (const triage::ReleaseResult &trial : trials)
    if (trial.result == triage::ReleaseResult::Result::Fails ||
        (trial.result == triage::ReleaseResult::Result::Clean && !asserts))
      (trial.result == triage::ReleaseResult::Result::Fails ? fails : clean).insert(trial.major);
  reproducer.failsIn.assign(fails.begin(), fails.end());
  std::ranges::set_difference(clean, fails, std::back_inserter(reproducer.cleanIn));
  for (const triage::ReleaseResult &trial : trials)
    if (!trial.signature.empty() && !llvm::is_contained(reproducer.signatures, trial.signature))
      reproducer.signatures.push_back(trial.signature);
}

oracle::Reproducer describe(const PromoteFlags &flags, const triage::StoredFinding &stored,
                            const triage::Procedure &target, bool fromCampaign) {
  oracle::Reproducer reproducer = flags.stated;
  reproducer.signatures = {stored.finding.signature};
  reproducer.status = flags.intended ? oracle::Reproducer::Status::Intended : oracle::Reproducer::Status::Fault;
  if (reproducer.name.empty())
    reproducer.name = triage::readableName(stored.finding.signature);
  if (reproducer.summary.empty())
    reproducer.summary = stored.finding.message.substr(0, stored.finding.message.find('\n'));
  if (reproducer.foundBy.empty() && fromCampaign)
    reproducer.foundBy = "bitwring";
  if (stored.crash && !stored.crash->frames.empty() && reproducer.function.empty())
    reproducer.function = stored.crash->frames.front();
  const triage::Examination checked =
      triage::examine(stored.smallestInput(), {.target = {.parties = target.parties},
                                               .known = &oracle::KnownFindings::builtIn(),
                                               .limits = flags.limits.limits()});
  reproducer.wellFormed = triage::isWellFormed(stored.input, stored.valid, stored.llvmVersion);
  if (reproducer.reach.empty() && !reproducer.wellFormed)
    reproducer.reach = oracle::Reaches.back();
  if (!checked.find(stored.finding.signature))
    reproducer.target = stored.target;
  return reproducer;
}

Exit promoteFinding(const PromoteFlags &flags) {
  if (!flags.stated.name.empty() && !llvm::Regex("^[A-Za-z0-9][-A-Za-z0-9._]*$").match(flags.stated.name))
    return fail("--name takes letters, digits, hyphens, dots and underscores");
  oracle::registerTargets();
  oracle::KnownFindings known = oracle::KnownFindings::builtIn();
  support::catchInterrupts();
  oracle::KnownFindings present;
  if (llvm::sys::fs::exists(flags.into))
    support::require(triage::addKnownFolder(present, flags.into));
  for (const oracle::Reproducer &reproducer : present.reproducers())
    known.add(reproducer);
  Cast cast(flags.parties);
  Crasher crasher = support::require(findOneCrasher(flags.path, flags.target));
  crasher.parties = cast.partiesOf(crasher.stored);
  llvm::Expected<Culprit> culprit =
      findCulprit(crasher, flags.signature, {.known = &known, .limits = flags.limits.limits()});
  if (!culprit)
    return failWith(culprit.takeError());
  triage::StoredFinding &stored = culprit->stored;
  if (const oracle::Reproducer *twin =
          present.find(stored.finding.signature, oracle::releaseOf(crasher.parties).value_or(records::Release()).major,
                       triage::isWellFormed(stored.input, stored.valid, stored.llvmVersion)))
    return failAt(flags.path,
                  stored.finding.signature + " is already in " + std::filesystem::proximate(twin->folder).string());

  const triage::Procedure target = targetNamed(stored.target, crasher.parties);
  if (culprit->saved && culprit->saved->finding.signature == stored.finding.signature)
    stored.reduced = culprit->saved->reduced;
  support::Progress progress;
  triage::reduceFinding(stored, target,
                        {std::chrono::seconds(60), flags.limits.jobs, flags.limits.limits(),
                         [&](const std::string &status) { progress.update(status); }, &known, &cast.catalogue});
  progress.clear();

  support::NamedFile input = {"input" + triage::extensionOf(stored.smallestInput()), stored.smallestInput()};
  if (std::string text = triage::textFormOf(stored, target); !text.empty())
    input = {"input" + std::string(records::TextFormExtension), std::move(text)};
  oracle::Reproducer reproducer = describe(flags, stored, target, culprit->saved.has_value());
  addReleases(reproducer, stored, target, cast);
  support::stopIfInterrupted();
  const std::string folder = support::require(triage::addReproducer(flags.into, reproducer, input));
  print(support::printableLine(folder + ": " + stored.finding.signature + ", " +
                               triage::describeSize(stored.smallestInput())) +
        "\n");
  return Exit::Clean;
}

Exit renewReport(const PromoteFlags &flags) {
  if (flags.indexOnly || !triage::isReproducerFolder(flags.path))
    return fail("--report takes a reproducer's folder");
  oracle::registerTargets();
  support::catchInterrupts();
  Cast cast(flags.parties);
  const auto procedureOf = [&](const std::string &target, const std::string &implementation) {
    return targetNamed(target, cast.partiesOf(triage::StoredFinding{.implementation = implementation}));
  };
  if (llvm::Error error = triage::writeReproducerReport(flags.path, procedureOf, cast.catalogue, flags.limits.limits()))
    return failWith(std::move(error));
  return Exit::Clean;
}

Exit promote(const PromoteFlags &flags) {
  if (flags.reportOnly)
    return renewReport(flags);
  if (flags.indexOnly != flags.path.empty())
    return fail("give a FINDING to promote, or --index");
  if (!flags.indexOnly)
    if (const Exit exit = promoteFinding(flags); exit != Exit::Clean)
      return exit;
  if (llvm::Error error = triage::writeIndex(flags.into))
    return failWith(std::move(error));
  return Exit::Clean;
}

} // namespace

Command promoteCommand() {
  const auto flags = std::make_shared<PromoteFlags>();
  Command command = {
      .name = "promote",
      .summary = "Reduce a finding and add it to a folder of known ones",
      .options = {{"FINDING", &flags->path, "A finding's folder, or any input that gives a finding"},
                  {"--into", &flags->into, "The folder of known findings (default: reproducers)", "DIR"},
                  {"--name", &flags->stated.name, "The reproducer's name (default: from the signature)", "NAME"},
                  {"--summary", &flags->stated.summary, "What goes wrong, in one line", "TEXT"},
                  {"--function", &flags->stated.function, "The function of LLVM that is at fault", "NAME"},
                  {"--upstream", &flags->stated.upstream, "The address of its report", "URL"},
                  {"--found-by",
                   &flags->stated.foundBy,
                   "Who found it (default: bitwring, for a finding's folder)",
                   "WHO",
                   false,
                   {"bitwring", "other"}},
                  {"--reach",
                   &flags->stated.reach,
                   "What it takes to meet the fault",
                   "WHO",
                   false,
                   {oracle::Reaches.begin(), oracle::Reaches.end()}},
                  {"--duplicate-of", &flags->stated.duplicateOf, "The reproducer that has the same cause", "NAME"},
                  {"--intended", &flags->intended, "LLVM means to behave so"},
                  {"--signature", &flags->signature, "Which of the input's findings (default: the first new one)", "S"},
                  {"--target", &flags->target, "The target that the input is for (default: try each)", "NAME", false,
                   targetNames()},
                  {"--index", &flags->indexOnly, "Only write the folder's README.md afresh"},
                  {"--report", &flags->reportOnly, "FINDING is a reproducer: only write its report.md afresh"}},
      .run = [flags] { return promote(*flags); }};
  flags->parties.addTo(command);
  flags->limits.addTo(command);
  return command;
}

} // namespace bitwring::cli
