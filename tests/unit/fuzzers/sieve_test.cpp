// The parts of our own engine: its parents, and the sieve.
#include "fuzzers/campaign/folder.h"
#include "fuzzers/campaign/sieve.h"
#include "fuzzers/engines/counters.h"
#include "oracle/check.h"
#include "support/files.h"

#include <gmock/gmock.h>

namespace bitwring::fuzzers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Parents::Gains gainsAt(const Parents &parents, std::size_t size, std::initializer_list<std::size_t> hits) {
  std::vector<std::uint8_t> counters(2000);
  for (const std::size_t hit : hits)
    counters[hit] = 1;
  Parents::Gains gains;
  parents.addGains(counters, 0, size, gains);
  return gains;
}

TEST(Parents, ACounterGoesToTheInputThatIsClearlySmallest) {
  Parents parents(std::nullopt);
  const std::string large(1000, 'x');
  parents.offer(large, gainsAt(parents, large.size(), {3, 1999}), false);
  EXPECT_THAT(gainsAt(parents, 999, {3, 1999}), IsEmpty());
  EXPECT_THAT(gainsAt(parents, 2000, {3, 4}), ElementsAre(4));
  EXPECT_THAT(gainsAt(parents, 800, {3, 1999}), ElementsAre(3, 1999));
}

TEST(Parents, AnInputWithFindingsYieldsToAnyOther) {
  Parents parents(std::nullopt);
  parents.offer("tiny", {3}, /*hasFindings=*/true);
  records::Random random(1);
  EXPECT_EQ(parents.pick(random), "tiny");
  EXPECT_THAT(gainsAt(parents, MaxInputSize, {3}), ElementsAre(3));
}

std::string bitcodeOf(const std::string &text) {
  return oracle::Codec().write(*llvm::cantFail(oracle::loadModule(text)), {});
}

/// Runs the input that `make` gives for a number in the forties, and sifts two from the fifties. Exits with how many
/// are left for the runner, since a worker takes over its process.
[[noreturn]] void siftAfterTwin(const std::string &path, const std::function<std::string(unsigned)> &make,
                                Handover::Origin origin) {
  const std::unique_ptr<Folder> folder = llvm::cantFail(Folder::open(path, 1, "LLVM"));
  Runner runner(*findTarget("roundtrip"), Membership{&folder->board(), 0});
  Parents parents(std::nullopt);
  std::vector<Trial> batch;
  for (unsigned number = 40; batch.size() < 3; number += batch.size() == 1 && number < 50 ? 10 : 1)
    if (const std::string input = make(number); runner.depthOf(input) == Depth::Records)
      batch.push_back({input, {hashBytes(input), origin}});
  clearCounters();
  // A seed is kept however long it takes.
  batch[0].handover.origin = Handover::Origin::Seed;
  runner.run(batch[0].input, batch[0].handover);
  const std::uint64_t before = folder->board().slot(0).validMutants;
  const std::size_t left = sift({batch[1], batch[2]}, runner, parents).size();
  std::_Exit(folder->board().slot(0).validMutants - before + left == 2 ? static_cast<int>(left) : 99);
}

TEST(Sieve, KeepsFromTheRunnerOnlyMutantsThatComeBackAndReachNothingNew) {
  using enum Handover::Origin;
  using testing::ExitedWithCode;
  const auto number = [](unsigned value) { return bitcodeOf("@g = global i32 " + std::to_string(value)); };
  const auto lossy = [](unsigned value) {
    return bitcodeOf("!n = !{!0}\n!0 = distinct !DISubrange(count: " + std::to_string(value) + ")");
  };
  const auto novel = [&](unsigned value) {
    return value < 50 ? number(value) : bitcodeOf("@g = global float " + std::to_string(value) + ".0");
  };
  const auto cut = [&](unsigned value) { return number(value).substr(0, 100 + 4 * value); };
  const auto expectLeft = [](const std::function<std::string(unsigned)> &make, Handover::Origin origin, int left) {
    const support::ScratchFolder scratch;
    EXPECT_EXIT(siftAfterTwin(scratch.path(), make, origin), ExitedWithCode(left), "");
  };
  expectLeft(number, Mutant, 0);
  expectLeft(number, Corpus, 2);
  expectLeft(lossy, Mutant, 2);
  expectLeft(novel, Mutant, 2);
  expectLeft(cut, Mutant, 2);
}

} // namespace
} // namespace bitwring::fuzzers
