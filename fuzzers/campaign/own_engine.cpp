// The loop of a worker, and the seeds that suit another implementation.
#include "fuzzers/campaign/own_engine.h"

#include "corpus/corpus.h"
#include "fuzzers/campaign/sieve.h"
#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/custom_mutator.h"
#include "fuzzers/engines/runner.h"
#include "oracle/module_assembly.h"
#include "oracle/refusal.h"
#include "records/graph/link.h"

#include "llvm/ADT/StringSet.h"

#include <malloc.h>
#include <sched.h>

namespace bitwring::fuzzers {
namespace {

/// To wake an idle core for each step would take a third of the time. So a worker keeps to one, and the implementation
/// follows it there. Now and then it is free for one input, for the system to find it a better core.
class Seat {
public:
  Seat() { sched_getaffinity(0, sizeof allowed, &allowed); }

  void beforeInput() {
    const Clock::time_point now = Clock::now();
    if (isTaken && now < until)
      return;
    cpu_set_t cores = isTaken ? allowed : cpu_set_t();
    if (!isTaken)
      CPU_SET(sched_getcpu(), &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    isTaken = !isTaken;
    until = now + std::chrono::milliseconds(50);
  }

private:
  cpu_set_t allowed = {};
  bool isTaken = false;
  Clock::time_point until;
};

/// Opaque pointers were an experiment before LLVM 15, whose bitcode no release promised to read.
bool isExperiment(const records::Graph &graph, records::Release writer) {
  return writer < records::Release{15} && graph.child(graph.child(graph.module(), records::Kind::TypesBlock),
                                                      records::Kind::TypePointer) != records::NodeId::None;
}

} // namespace

std::vector<support::NamedFile> seedsFor(const Settings &settings) {
  const oracle::Implementation *first = settings.parties.from ? settings.parties.from : settings.parties.subject;
  const std::optional<records::Release> release = first ? first->release : std::nullopt;
  const oracle::Implementation *writer = !release                            ? nullptr
                                         : first->has(oracle::offer::IsLlvm) ? first
                                                                             : settings.catalogue->newestUpTo(*release);
  std::vector<support::NamedFile> seeds;
  llvm::StringSet<> written;
  const auto write = [&](const EmbeddedFile &seed) {
    if (!writer || !oracle::moduleAssemblyHazard(seed.contents).empty())
      return false;
    oracle::Answer answer = writer->take(seed.contents, {.write = true});
    if (!answer.isValid() || isExperiment(records::link(answer.bitcode).graph, *writer->release))
      return false;
    seeds.push_back({std::string(seed.name), std::move(answer.bitcode)});
    return true;
  };
  const auto stemOf = [](const EmbeddedFile &seed) { return llvm::StringRef(seed.name).rsplit('.').first; };
  for (const EmbeddedFile &source : builtInSeeds(InputKind::Assembly))
    if (write(source))
      written.insert(stemOf(source));
  for (const EmbeddedFile &seed : corpus::seeds())
    if (!written.contains(stemOf(seed)) && oracle::whyNotOwed(seed.contents, release).empty() &&
        (corpus::isOld(seed) || !write(seed)))
      seeds.push_back({std::string(seed.name), std::string(seed.contents)});
  if (release && !writer && *release < *oracle::releaseOf(nullptr))
    llvm::errs() << "bitwring: warning: no installed LLVM is old enough to write seeds for " << first->name
                 << ", so it gets only " << seeds.size() << "; see scripts/install-llvms\n";
  return seeds;
}

void runOwnEngine(const Settings &settings, Membership member, const std::vector<support::NamedFile> &seeds,
                  std::size_t maxSize, std::uint64_t seed) {
  // Each input frees whole graphs, and the next asks for the same sizes again.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  const Target &target = targets()[member.slot().target];
  CustomMutator mutator(target.input, member);
  if (extensionOf(target.input) == ".bc" && !seeds.empty()) {
    std::vector<EmbeddedFile> views(seeds.size());
    std::ranges::transform(seeds, views.begin(),
                           [](const support::NamedFile &file) { return EmbeddedFile{file.name, file.contents}; });
    mutator.useSeeds(std::move(views),
                     settings.parties.from ? settings.parties.from->release : oracle::releaseOf(&settings.parties));
  }
  Runner runner(target, member, &settings.parties);
  Parents parents(settings.parties.from ? settings.parties.from->release : oracle::releaseOf(&settings.parties));
  Seat seat;
  records::Random random(seed);
  // As libFuzzer does, it offers each mutant again a few times, and the mutator mostly keeps to its parent.
  constexpr unsigned MutantsInARow = 5;
  const std::size_t batchSize = settings.isPlain() ? 128 : 1;
  for (std::string input;;) {
    std::vector<Trial> batch;
    while (batch.size() < batchSize) {
      const std::string_view offered = input.empty() || random.oneIn(MutantsInARow) ? parents.pick(random) : input;
      input = mutator.next(offered, random.oneIn(2) ? parents.pick(random) : "", maxSize, random.next());
      if (input.empty())
        continue;
      batch.push_back({input, mutator.handover()});
      // Nearly every mutant is valid, and may be mutated further before that is known.
      mutator.handover().accepted = true;
      // The mutator takes a seed that it has handed out for one that has been run.
      if (batch.back().handover.origin == Handover::Origin::Seed)
        break;
    }
    for (Trial &trial : settings.isPlain() ? sift(std::move(batch), runner, parents) : std::move(batch)) {
      if (!settings.isPlain())
        seat.beforeInput();
      clearCounters();
      if (runner.run(trial.input, trial.handover))
        parents.offer(trial.input, parents.gainsOf(trial.input.size()), trial.handover.hadFindings);
      if (trial.handover.changedLine)
        mutator.favour(trial.input, *trial.handover.changedLine);
      mutator.handover().accepted = trial.handover.accepted;
    }
  }
}

} // namespace bitwring::fuzzers
