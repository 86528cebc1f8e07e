// Deaths are told apart, and the minimiser keeps the one that it was given.
#include "fuzzers/engines/minimiser.h"

#include <gmock/gmock.h>

#include <csignal>

namespace bitwring::fuzzers {
namespace {

using namespace std::chrono_literals;

[[gnu::noinline]] int recurse(const volatile int *depth) {
  const volatile int deeper = *depth + 1;
  return deeper == 0 ? 0 : recurse(&deeper) + deeper;
}

[[noreturn]] void abortAs(std::string_view name) {
  nameDeath(name);
  std::abort();
}

TEST(Death, IsTheSameOnlyForTheSamePlaceOrName) {
  const volatile int zero = 0;
  const std::vector<std::function<void()>> ways = {[] {},
                                                   [] { std::abort(); },
                                                   [] { std::abort(); },
                                                   [] { std::raise(SIGSEGV); },
                                                   [] { std::raise(SIGPROF); },
                                                   [&] { recurse(&zero); },
                                                   [] { abortAs("one"); },
                                                   [] { abortAs("another"); }};
  std::vector<Death> deaths;
  for (const std::function<void()> &way : ways) {
    const Death death = deathOf(way, 60s);
    EXPECT_THAT(deaths, testing::Not(testing::Contains(death))) << deaths.size();
    EXPECT_EQ(deathOf(way, 60s), death) << deaths.size();
    deaths.push_back(death);
  }
  EXPECT_EQ(deaths[0], Death());
  EXPECT_EQ(std::ranges::count_if(deaths, &Death::isHang), 1);
}

TEST(Minimiser, PassesOverSmallerInputsThatDieInAnotherWay) {
  Minimiser minimiser(InputKind::AnyBitcode, "..a.....b...", [](std::string_view input) {
    if (input.find('a') == std::string_view::npos)
      std::abort();
    if (input.find('b') != std::string_view::npos)
      std::abort();
  });
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    minimiser.improve(seed);
  EXPECT_EQ(minimiser.best(), "ab");
}

TEST(Minimiser, StartsAfreshEachTimeFromACrasherThatOnlyTheEngineCanSee) {
  const std::string crasher(2000, 'x');
  Minimiser minimiser(InputKind::AnyBitcode, crasher, [](std::string_view) {});
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    ASSERT_TRUE(minimiser.improve(seed) || minimiser.best() == crasher);
    EXPECT_GE(minimiser.best().size(), crasher.size() - 512);
  }
}

} // namespace
} // namespace bitwring::fuzzers
