// Finds smaller inputs that die as a crasher does, for libFuzzer's -minimize_crash.
//
// libFuzzer takes the first mutant that dies for the same crash, and a damaged module has neighbours that die in many
// other ways. So each candidate is first tried in a child process. `bitwring reduce` gets further.
#pragma once

#include "fuzzers/engines/custom_mutator.h"
#include "fuzzers/engines/death.h"

namespace bitwring::fuzzers {

class Minimiser {
public:
  using Run = std::function<void(std::string_view input)>;

  /// `run` is called only in child processes.
  Minimiser(InputKind kind, std::string_view crasher, Run run);

  /// Tries one candidate, and more if that is kept. Returns whether `best` is new.
  bool improve(std::uint64_t seed);
  const std::string &best() const { return smallest; }

private:
  Death deathOn(std::string_view input, std::chrono::seconds patience) const;
  std::string candidate(records::Random &random);
  bool tryOne(records::Random &random);

  CustomMutator customMutator;
  mutators::Mutagen mutagen;
  Run run;
  std::string crasher, smallest;
  Death wanted;
  bool isQuick = false;
};

} // namespace bitwring::fuzzers
