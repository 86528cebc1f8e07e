// Turns a saved finding into what a bug report needs.
#include "triage/bug_report.h"

#include "inputs/inputs.h"
#include "oracle/known.h"
#include "oracle/module_assembly.h"
#include "records/text/text.h"
#include "support/files.h"
#include "triage/convert.h"
#include "triage/reduce/anonymise.h"
#include "triage/reduce/reducer.h"
#include "triage/report/draft.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <set>

namespace bitwring::triage {
namespace {

/// On top of the reduction's budget. A reduced input needs a few tests.
constexpr std::chrono::seconds AnonymisingBudget{20};

/// With less, as at the end of a campaign, asking every release could cost the draft.
constexpr std::chrono::seconds AmpleBudget{8};

/// The oldest installed release before `limit` that verifies the input, or null.
const oracle::Implementation *oldestReader(const std::string &input, records::Release limit,
                                           implementations::Catalogue &catalogue) {
  for (const implementations::Entry &entry : catalogue.entries())
    if (entry.isInstalled && entry.release < limit && catalogue.named(entry.name).take(input, {}).isValid())
      return &catalogue.named(entry.name);
  return nullptr;
}

using Shrink = std::function<std::string(std::string input, const Predicate &predicate)>;

/// A release that cannot read the reduction cannot tell when the fault came. So where `best` has lost one that reads
/// the original, or what the printer makes of `best`, that is reduced again while the release still reads it.
void keepOlderReaders(std::string &best, Predicate &shows, const std::string &original, records::Release own,
                      implementations::Catalogue &catalogue, const Shrink &shrink) {
  // Beyond this, a short input is worth more than an old release's word.
  const std::size_t most = 3 * best.size() + 512;
  const Predicate alone = shows;
  const oracle::Implementation *reader = oldestReader(best, own, catalogue);
  for (const std::string &start : {inputs::isBitcode(best) ? best : toAssembly(best).value_or(best), original}) {
    const oracle::Implementation *older =
        start == best ? nullptr : oldestReader(start, reader ? *reader->release : own, catalogue);
    if (!older || !holds(alone, start))
      continue;
    if (std::string kept = shrink(start, andIsReadBy(alone, *older));
        kept.size() <= most && inputs::isBitcode(kept) == inputs::isBitcode(best)) {
      best = std::move(kept);
      reader = older;
    }
  }
  if (reader)
    shows = andIsReadBy(alone, *reader);
}

/// A fault that shifts operands has a symptom for each thing that they may then hit, but few smallest inputs. So this
/// reduces on, holding to any new finding at all. An input that is minimal for one fault seldom holds a second.
std::vector<std::string> relatedSignatures(const std::string &reduced, const Examination &seen, ExamineOptions how,
                                           unsigned jobs) {
  constexpr std::chrono::seconds Budget(2);
  how.limits.time = std::chrono::seconds(1);
  const auto isNew = [](const oracle::Finding &finding) { return !finding.known; };
  const Predicate showsAny = [&](support::Pool &pool, const std::string &candidate,
                                 const std::function<void(bool)> &done) {
    examine(pool, candidate, how, [=, valid = seen.valid](const Examination &found) {
      done(found.sound && (found.valid || !valid) && llvm::any_of(found.report.findings, isNew));
    });
  };
  std::set<std::string> signatures;
  for (const Examination &each : {seen, examine(reduce(reduced, showsAny, {.jobs = jobs, .budget = Budget}), how)}) {
    for (const oracle::Finding &finding : llvm::make_filter_range(each.report.findings, isNew))
      signatures.insert(finding.signature);
    for (const auto &[signature, cause] : each.report.consequences)
      if (const oracle::Finding *finding = each.find(cause); finding && isNew(*finding))
        signatures.insert(signature);
  }
  return {signatures.begin(), signatures.end()};
}

} // namespace

void reduceFinding(StoredFinding &stored, const Procedure &target, const RefineOptions &options) {
  const auto deadline = std::chrono::steady_clock::now() + options.budget;
  const std::string signature = stored.finding.signature;
  const ExamineOptions how = {.target = target, .known = options.known, .limits = options.limits};
  // Each test of a hang takes the whole time limit.
  if (stored.verdict == oracle::Verdict::Timeout && options.limits.time * 3 > options.budget)
    return;
  Examination original = examine(stored.smallestInput(), how);
  // A reduction may have been edited, or made with another LLVM.
  const bool startsOver = !original.find(signature) && !stored.reduced.empty();
  if (startsOver)
    original = examine(stored.input, how);
  if (!original.find(signature))
    return;
  Predicate shows = showsSignature(signature, original, how);
  const Shrink shrink = [&](std::string input, const Predicate &predicate) {
    const auto left =
        std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return reduce(std::move(input), predicate,
                  {.jobs = options.jobs, .budget = left, .onProgress = options.onProgress});
  };
  std::string best = shrink(startsOver ? stored.input : stored.smallestInput(), shows);
  // A reader that takes no text needs the bytes.
  const oracle::Implementation *subject = oracle::subjectOf(target.parties);
  if (inputs::isBitcode(best) && original.valid && (!subject || subject->has(oracle::offer::Assembles)))
    if (std::optional<std::string> text = asAssembly(best, shows))
      best = shrink(std::move(*text), shows);
  if (const std::optional<records::Release> own = oracle::releaseOf(target.parties);
      own && original.valid && options.catalogue && oracle::moduleAssemblyHazard(stored.input).empty())
    keepOlderReaders(best, shows, stored.input, *own, *options.catalogue, shrink);
  support::stopIfInterrupted();
  const std::optional<std::string> nameless = anonymise(best, shows, AnonymisingBudget);
  stored.reduced = nameless.value_or(best);

  const Examination last = examine(stored.reduced, how);
  const oracle::Finding *finding = last.find(signature);
  stored.anonymous = nameless && finding;
  if (finding) {
    stored.finding.message = finding->message;
    stored.finding.reencoded = finding->reencoded;
  }
  if (const Crash *crash = last.findCrash(signature))
    stored.crash = *crash;
  if (finding && !finding->known && last.sound)
    stored.related = relatedSignatures(stored.reduced, last, how, options.jobs);
}

llvm::Error writeBugReport(const StoredFinding &stored, const Demonstration &demonstration,
                           const oracle::KnownFindings *known) {
  llvm::Expected<StoredFinding> present = loadFinding(stored.folder);
  if (!present)
    return present.takeError();
  if (present->input != stored.input || (!present->reduced.empty() && present->reduced != stored.reduced))
    return llvm::Error::success();
  const auto write = [&](const std::string &name, const std::string &contents) {
    const std::string path = stored.folder + "/" + name;
    return llvm::sys::fs::exists(path) ? llvm::Error::success() : support::writeFile(path, contents);
  };
  if (present->reduced != stored.reduced) {
    if (llvm::Error error = write(fileOf(stored), stored.reduced))
      return error;
    if (!stored.finding.reencoded.empty())
      if (llvm::Error error = support::writeFile(stored.folder + "/reencoded.bc", stored.finding.reencoded))
        return error;
    if (llvm::Error error = updateFinding(stored))
      return error;
  }
  if (inputs::isBitcode(stored.reduced))
    if (llvm::Error error =
            write("reduced" + std::string(records::TextFormExtension), records::dump(stored.reduced).text))
      return error;
  const support::NamedFile test = litTest(stored, demonstration);
  if (llvm::Error error = write(test.name, test.contents))
    return error;
  Account account;
  for (const oracle::Reproducer &each : (known ? *known : oracle::KnownFindings::builtIn()).reproducers())
    if (each.name == stored.finding.reproducer)
      account.upstream = each.upstream;
  return write("report.md", markdownReport(stored, demonstration, account));
}

llvm::Error refineFinding(StoredFinding &stored, const Procedure &target, implementations::Catalogue &catalogue,
                          RefineOptions options) {
  const Releases which = options.budget < AmpleBudget ? Releases::OwnAndNewest : Releases::All;
  options.catalogue = which == Releases::All ? &catalogue : nullptr;
  reduceFinding(stored, target, options);
  const std::vector<ReleaseResult> trials = tryReleases(stored, target, catalogue, Releases::OwnAndNewest);
  return writeBugReport(stored, demonstrate(stored, trials, catalogue, which), options.known);
}

std::string textFormOf(const StoredFinding &stored, const Procedure &target) {
  if (!inputs::isBitcode(stored.smallestInput()))
    return {};
  for (const bool brief : {true, false}) {
    std::string text = records::dump(stored.smallestInput(), {.brief = brief}).text;
    if (examine(records::assemble(text).bytes, {.target = target}).find(stored.finding.signature))
      return text;
  }
  return {};
}

} // namespace bitwring::triage
