// The stages of the sieve. A mutant that fails one, or dies in it, is left for the runner.
#include "fuzzers/campaign/sieve.h"

#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/tripwires.h"
#include "oracle/first_reading.h"
#include "oracle/llvm/compat.h"

#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <ctime>

namespace bitwring::fuzzers {
namespace {

/// Whether a slower one is fit to be a parent is for the runner to say.
constexpr std::clock_t Quick = CLOCKS_PER_SEC / 50;

struct Grain {
  Trial trial;
  bool isPassing = true;
  records::Linked linked = {};
  Parents::Gains gains = {};
  std::string written = {};
  std::vector<std::string> exemptions = {};
};

class Sieve {
public:
  Sieve(Runner &running, Parents &kept) : runner(running), parents(kept) {}

  bool screen(Grain &grain) const {
    if (grain.trial.handover.origin != Handover::Origin::Mutant || runner.depthOf(grain.trial.input) != Depth::Records)
      return false;
    grain.linked = records::link(grain.trial.input);
    if (!whyScreened(grain.trial.input, grain.linked, runner.targetOptions()).empty() ||
        !runner.targetOptions().pairings->covers(grain.linked.graph))
      return false;
    std::ranges::fill(featureCounters(), 0);
    mutators::markFeatures(grain.linked.graph, featureCounters());
    return isOld(grain, featureCounters(), EdgeCounters);
  }

  bool rewrite(Grain &grain) const {
    std::ranges::fill(edgeCounters(), 0);
    const std::clock_t start = std::clock();
    oracle::Answer answer =
        oracle::takeInProcess(codec, grain.trial.input, {.write = true}, runner.targetOptions().oracle.onStage);
    grain.written = std::move(answer.bitcode);
    return answer.isValid() && std::clock() - start < Quick && isOld(grain, edgeCounters(), 0);
  }

  bool compare(Grain &grain) const {
    oracle::intended::Exemptions exemptions(oracle::compat::LinkedRelease);
    const bool isWhole = oracle::recordsComeBack(std::move(grain.linked.graph), grain.written, exemptions);
    grain.exemptions = exemptions.used();
    return isWhole;
  }

private:
  /// Whatever is new to the campaign is held by no parent, and so is among the gains.
  bool isOld(Grain &grain, std::span<const std::uint8_t> counters, std::size_t first) const {
    parents.addGains(counters, first, grain.trial.input.size(), grain.gains);
    return std::ranges::all_of(grain.gains, [&](std::uint32_t counter) { return runner.hasSeen(counter); });
  }

  Runner &runner;
  Parents &parents;
  const oracle::Codec codec;
};

} // namespace

std::vector<Trial> sift(std::vector<Trial> batch, Runner &runner, Parents &parents) {
  std::vector<Grain> grains;
  grains.reserve(batch.size());
  for (Trial &trial : batch)
    grains.push_back({std::move(trial)});
  const Sieve sieve(runner, parents);
  for (const auto stage : {&Sieve::screen, &Sieve::rewrite, &Sieve::compare})
    for (Grain &grain : grains) {
      if (!grain.isPassing)
        continue;
      const bool passes =
          runner.rehearse(grain.trial.input, grain.trial.handover, [&] { return (sieve.*stage)(grain); });
      grain.isPassing = !tripwires::takeBack() && passes;
    }

  batch.clear();
  for (Grain &grain : grains) {
    if (!grain.isPassing) {
      batch.push_back(std::move(grain.trial));
      continue;
    }
    runner.countPass(grain.trial.handover,
                     {.exemptions = std::move(grain.exemptions), .writtenHash = llvm::xxh3_64bits(grain.written)});
    parents.offer(grain.trial.input, grain.gains, /*hasFindings=*/false);
  }
  return batch;
}

} // namespace bitwring::fuzzers
