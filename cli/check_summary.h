// The end of `check` on several modules, fit to be pasted into a ticket.
#pragma once

#include "inputs/inputs.h"
#include "oracle/implementation.h"

#include <map>

namespace bitwring::cli {

class CheckSummary {
public:
  void add(const inputs::Input &input, const oracle::Report &report);

  std::size_t modules() const { return whole.modules; }
  /// "3 modules: 2 pass, 1 divergence".
  std::string tally() const { return whole.text(); }
  /// The tally, the reader, the producers, a line for each archive, and one for each cause, the worst first.
  std::string text(const oracle::Parties *parties) const;
  /// One for each signature.
  std::vector<const oracle::Finding *> findings() const;

private:
  struct Tally {
    std::size_t modules = 0;
    std::map<oracle::Verdict, std::size_t> verdicts;

    std::string text() const;
  };
  /// A reproducer with all its signatures, or else one signature.
  struct Cause {
    std::map<std::string, oracle::Finding> findings;
    std::string firstInput;
    std::size_t modules = 0;
    oracle::Effect effect = oracle::Effect::Dropped;

    const oracle::Finding &first() const { return findings.begin()->second; }
  };

  Tally whole;
  std::map<std::string, Tally> archives;
  std::map<std::string, std::size_t> producers;
  std::map<std::pair<bool, std::string>, Cause> causes;
};

} // namespace bitwring::cli
