// bitwring reduce: shrinks an input while it keeps a signature or a refusal, or passes the user's test.
#include "cli/crashers.h"
#include "cli/examining.h"
#include "cli/parties.h"
#include "inputs/inputs.h"
#include "oracle/llvm/targets.h"
#include "records/text/text.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/convert.h"
#include "triage/reduce/reducer.h"

#include "llvm/Support/FileSystem.h"

#include <cstdio>
#include <memory>

namespace bitwring::cli {
namespace {

struct ReduceFlags {
  std::string path, out, signature, test, target;
  unsigned seconds = 0;
  LimitFlags limits;
  KnownFlags known;
  PartyFlags parties;
};

void say(const std::string &line) { std::fprintf(stderr, "%s\n", support::printableLine(line).c_str()); }

class Reduction {
public:
  Reduction(const ReduceFlags &flags, triage::Predicate predicate) : flags(flags), predicate(std::move(predicate)) {}

  Exit run(const std::string &input) {
    support::catchInterrupts();
    // Before any time is spent, this shows whether the result can be written.
    save(input);
    if (!failure.empty())
      return fail(support::printableLine(failure));
    std::string best = shrink(input);
    if (!support::interrupted())
      best = inFormAskedFor(std::move(best));
    progress.clear();
    if (llvm::Error error = write(best))
      return failWith(std::move(error));
    const std::string summary = flags.out + ": " + triage::describeSize(best) + ", from " +
                                triage::describeSize(input) +
                                (support::interrupted() ? " (interrupted: the best so far)" : "");
    if (flags.out == "-")
      say(summary);
    else
      print(support::printableLine(summary) + "\n");
    return Exit::Clean;
  }

private:
  std::string shrink(const std::string &input) {
    triage::ReduceOptions options = {.jobs = flags.limits.jobs,
                                     .onImprovement = [this](const std::string &best) { save(best); },
                                     .onProgress = [this](const std::string &status) { progress.update(status); }};
    if (flags.seconds != 0)
      options.budget = std::chrono::duration_cast<std::chrono::milliseconds>(
          started + std::chrono::seconds(flags.seconds) - Clock::now());
    return triage::reduce(input, predicate, options);
  }

  /// A file that still shows the fault matters more than one that matches its name.
  std::string inFormAskedFor(std::string best) {
    const bool isBitcode = inputs::isBitcode(best);
    if (flags.out.ends_with(".ll") && isBitcode) {
      // The user's own test may take nothing but bitcode.
      const triage::Predicate viaBitcode = [&](support::Pool &pool, const std::string &text, const auto &done) {
        predicate(pool, triage::toBitcode(text).value_or(""), done);
      };
      if (std::optional<std::string> text = triage::asAssembly(best, predicate))
        return shrink(*text);
      if (std::optional<std::string> text = triage::asAssembly(best, viaBitcode))
        return *text;
      progress.clear();
      say("note: LLVM assembly does not show the fault, so " + flags.out + " holds bitcode");
    } else if ((flags.out.ends_with(".bc") || wantsTextForm()) && !isBitcode && inputs::looksLikeAssembly(best)) {
      if (const std::optional<std::string> bitcode = triage::toBitcode(best);
          bitcode && triage::holds(predicate, *bitcode))
        return shrink(*bitcode);
      progress.clear();
      say("note: the fault does not survive into bitcode, so " + flags.out + " holds LLVM assembly");
    } else if (wantsTextForm() && isBitcode && records::dump(best).fault) {
      progress.clear();
      say("note: the file does not decode to its end, so " + flags.out + " holds bitcode");
    }
    return best;
  }

  bool wantsTextForm() const { return flags.out.ends_with(records::TextFormExtension); }

  llvm::Error write(const std::string &best) const {
    if (!wantsTextForm() || !inputs::isBitcode(best))
      return support::writeFile(flags.out, best);
    const records::Dumped dumped = records::dump(best);
    return support::writeFile(flags.out, dumped.fault ? best : dumped.text);
  }

  /// Keeps the file at the best result so far, for a process that is killed outright.
  void save(const std::string &best) {
    if (bool isDevice = false; flags.out == "-" || (!llvm::sys::fs::is_other(flags.out, isDevice) && isDevice))
      return;
    failure = llvm::toString(write(best));
  }

  using Clock = std::chrono::steady_clock;
  const ReduceFlags &flags;
  triage::Predicate predicate;
  support::Progress progress{std::chrono::seconds(2)};
  Clock::time_point started = Clock::now();
  std::string failure;
};

Exit reduceByTest(const ReduceFlags &flags) {
  inputs::Input input = inputs::loadOne(flags.path, inputs::Accept::BitcodeAndAssembly);
  if (input.kind == inputs::Kind::Unreadable || input.bytes.empty())
    return refuse(input);
  std::vector<std::string> command = support::splitCommand(flags.test);
  if (llvm::sys::fs::is_regular_file(flags.test) && flags.test.find('/') != std::string::npos)
    command = {flags.test};
  if (command.empty() || llvm::any_of(command, [](llvm::StringRef word) {
        return llvm::is_contained({"|", "||", "&&", ";", "<", ">", "2>&1"}, word);
      }))
    return fail("--test takes one command, and no shell reads it: for a pipeline, write sh -c '... \"$0\" ...'");
  support::catchInterrupts();
  const support::ScratchFolder scratch;

  support::Outcome first;
  support::Pool pool(1);
  pool.stopWhen(support::interrupted);
  triage::runTest(pool, command, scratch, flags.limits.limits(), input.bytes,
                  [&](support::Outcome outcome) { first = std::move(outcome); });
  pool.drain();
  support::stopIfInterrupted();
  if (!first.succeeded())
    return failAt(input.name,
                  "the test must exit with 0 on an input that shows the fault, but on this one: " + first.describe());
  return Reduction(flags, triage::passesCommand(command, scratch, flags.limits.limits())).run(input.bytes);
}

/// Nothing unless LLVM rejects the input or finds it invalid.
std::optional<Exit> reduceRefused(const ReduceFlags &flags, const std::string &input,
                                  const triage::ExamineOptions &options) {
  const triage::Examination refused = triage::examine(input, options);
  const oracle::Report &report = refused.report;
  if (report.verdict != oracle::Verdict::Rejected && report.verdict != oracle::Verdict::Invalid)
    return std::nullopt;
  say("keeping " + std::string(oracle::name(report.verdict)) + ": " +
      report.reason.substr(0, report.reason.find('\n')));
  return Reduction(flags, triage::keepsRefusal(input, refused, options)).run(input);
}

Exit reduce(const ReduceFlags &flags) {
  if (!flags.signature.empty() && !flags.test.empty())
    return fail("give --signature or --test, not both");
  const PartyFlags &named = flags.parties;
  if (!flags.test.empty() && !(named.use + named.from + named.against).empty())
    return fail("--test runs no implementation: leave out --use, --from and --against");
  oracle::registerTargets();
  if (!flags.test.empty())
    return reduceByTest(flags);

  llvm::Expected<oracle::KnownFindings> known = flags.known.load();
  if (!known)
    return failWith(known.takeError());
  triage::ExamineOptions options = {.known = &*known, .limits = flags.limits.limits()};
  Cast cast(flags.parties);
  Crasher crasher = support::require(findOneCrasher(flags.path, flags.target));
  options.target.parties = crasher.parties = cast.partiesOf(crasher.stored);
  llvm::Expected<Culprit> culprit = findCulprit(crasher, flags.signature, options);
  if (!culprit) {
    const std::string noFinding = toString(culprit.takeError());
    // A crasher that is merely refused today has been fixed.
    const bool mayBeRefused = flags.signature.empty() && !crasher.onceFailed;
    const std::optional<Exit> reduced =
        mayBeRefused ? reduceRefused(flags, crasher.readings.front().input, options) : std::nullopt;
    return reduced ? *reduced : fail(noFinding);
  }
  const triage::StoredFinding &stored = culprit->stored;
  say("keeping " + stored.finding.signature);
  options.target = targetNamed(stored.target, crasher.parties);
  return Reduction(flags, triage::showsSignature(stored.finding.signature, culprit->examination, options))
      .run(stored.input);
}

} // namespace

Command reduceCommand() {
  const auto flags = std::make_shared<ReduceFlags>();
  Command command = {
      .name = "reduce",
      .summary = "Shrink an input while it still shows its fault, or is refused in the same way",
      .options = {{"FILE", &flags->path, "Bitcode, .ll, a fuzzer's artifact or a finding's folder", "", true},
                  {"-o,--output", &flags->out, "Where to write the result: .bc, .ll or .bct", "OUT", true},
                  {"--signature", &flags->signature, "The finding to keep (default: the first new one)", "S"},
                  {"--test", &flags->test, "Keep what this command exits with 0 on; the file replaces {} or comes last",
                   "COMMAND"},
                  {"--target", &flags->target, "The target that the input is for (default: try each)", "NAME", false,
                   targetNames()},
                  {"--time", &flags->seconds, "Stop after this long, with the best result so far", "SECONDS"}},
      .run = [flags] { return reduce(*flags); }};
  flags->parties.addTo(command);
  flags->known.addTo(command);
  flags->limits.addTo(command);
  return command;
}

} // namespace bitwring::cli
