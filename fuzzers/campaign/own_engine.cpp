// Keeps the smallest input that reaches each counter, and mutates those.
#include "fuzzers/campaign/own_engine.h"

#include "corpus/corpus.h"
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

class Parents {
public:
  /// The counters hold what it has reached.
  void offer(const std::string &input) {
    std::shared_ptr<const std::string> kept;
    const auto claim = [&](std::size_t counter) {
      if (std::shared_ptr<const std::string> &holder = smallest[counter]; !holder || input.size() < holder->size())
        holder = kept ? kept : kept = all.emplace_back(std::make_shared<const std::string>(input));
    };
    forEachHit(edgeCounters(), [&](std::size_t edge) { claim(edge % EdgeCounters); });
    forEachHit(featureCounters(), [&](std::size_t feature) { claim(EdgeCounters + feature); });
    if (kept && ++joined % 64 == 0)
      std::erase_if(all, [](const auto &each) { return each.use_count() == 1; });
  }

  /// The later ones more often, as less has been tried on them.
  std::string_view pick(records::Random &random) const {
    return all.empty() ? std::string_view() : *all[std::max(random.below(all.size()), random.below(all.size()))];
  }

private:
  std::vector<std::shared_ptr<const std::string>> all, smallest{AllCounters};
  std::size_t joined = 0;
};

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
  Parents parents;
  Seat seat;
  records::Random random(seed);
  // As libFuzzer does, it offers each mutant again a few times, and the mutator mostly keeps to its parent.
  constexpr unsigned MutantsInARow = 5;
  for (std::string input;;) {
    const std::string_view offered = input.empty() || random.oneIn(MutantsInARow) ? parents.pick(random) : input;
    input = mutator.next(offered, random.oneIn(2) ? parents.pick(random) : "", maxSize, random.next());
    seat.beforeInput();
    clearCounters();
    if (!input.empty() && runner.run(input, mutator.handover()) &&
        (!runner.wasStale() || input.size() < mutator.parentSize()))
      parents.offer(input);
  }
}

} // namespace bitwring::fuzzers
