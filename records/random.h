// Seeded random numbers that are the same with every compiler and standard library, whose distributions are not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace bitwring::records {

/// Spreads the bits of a number over the whole word: the finaliser of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

/// C++ leaves open the order in which a call's arguments are evaluated: draw at most once among them.
class Random {
public:
  explicit constexpr Random(std::uint64_t seed) : state(scramble(seed)) {}

  constexpr std::uint64_t next() { return scramble(state += 0x9E3779B97F4A7C15); }
  /// From 0 up to but without `bound`; 0 if that is 0.
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(next()) * bound >> 64);
  }
  /// Both ends included.
  constexpr std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return high - low == ~std::uint64_t{0} ? next() : low + below(high - low + 1);
  }
  constexpr bool oneIn(std::uint64_t times) { return below(times) == 0; }

  /// An element, or a value-initialised one if there is none.
  template <typename Range> constexpr auto pick(const Range &range) {
    using Element = std::remove_cvref_t<decltype(*std::begin(range))>;
    return std::empty(range) ? Element{} : std::begin(range)[below(std::size(range))];
  }
  template <typename Element> constexpr Element pick(std::initializer_list<Element> list) {
    return list.begin()[below(list.size())];
  }
  template <typename Range> constexpr void shuffle(Range &&range) {
    for (std::size_t left = std::size(range); left > 1; --left)
      std::swap(std::begin(range)[left - 1], std::begin(range)[below(left)]);
  }

private:
  std::uint64_t state;
};

} // namespace bitwring::records
