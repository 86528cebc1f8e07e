// The inputs that our own engine mutates: for each counter, the smallest that reaches it.
#pragma once

#include "fuzzers/engines/scoreboard.h"
#include "records/random.h"

#include <memory>

namespace bitwring::fuzzers {

class Parents {
public:
  /// Places among `AllCounters`.
  using Gains = std::vector<std::uint32_t>;

  /// `current` is the release under test, if it has one.
  explicit Parents(std::optional<records::Release> current) : release(current) {}

  /// Adds the counters that have been hit and that no parent of about this size or less holds. The first of
  /// `counters` has the place `first`.
  void addGains(std::span<const std::uint8_t> counters, std::size_t first, std::size_t size, Gains &gains) const;
  /// The same of all the counters as they stand.
  Gains gainsOf(std::size_t size) const;
  /// An input with findings passes them on to its mutants, which then cost much and show nothing new. So it holds a
  /// counter only until any other reaches that.
  void offer(const std::string &input, const Gains &gains, bool hasFindings);

  /// Empty while there is none.
  std::string_view pick(records::Random &random) const;

private:
  struct Parent {
    std::string bytes;
    bool hasFindings, isCurrent;
  };
  static constexpr std::uint8_t Vacant = 0xFF;

  std::optional<records::Release> release;
  std::vector<std::shared_ptr<const Parent>> all, holders{AllCounters};
  /// Of each counter's holder, on a logarithmic scale.
  std::vector<std::uint8_t> sizes = std::vector<std::uint8_t>(AllCounters, Vacant);
  std::size_t joined = 0;
};

} // namespace bitwring::fuzzers
