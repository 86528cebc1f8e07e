// Cuts an input as a graph, as a tree of records and as bytes.
#include "fuzzers/engines/minimiser.h"

#include "records/bitstream/modules.h"

namespace bitwring::fuzzers {

using namespace std::chrono_literals;

/// What OSS-Fuzz gives an input.
constexpr std::chrono::seconds LongPatience = 25s;

Minimiser::Minimiser(InputKind kind, std::string_view input, Run runInput)
    : customMutator(kind, std::nullopt), run(std::move(runInput)), crasher(input), smallest(input) {
  // A quick death need not wait long for the candidates that hang.
  wanted = deathOn(crasher, 1s);
  isQuick = !wanted.isHang();
  if (!isQuick)
    wanted = deathOn(crasher, LongPatience);
}

Death Minimiser::deathOn(std::string_view input, std::chrono::seconds patience) const {
  return deathOf([&] { run(input); }, patience);
}

std::string Minimiser::candidate(records::Random &random) {
  std::optional<std::string> cut;
  if (random.oneIn(2)) {
    cut = customMutator.shrink(smallest, random.next());
  } else if (records::startsLikeBitcode(smallest) && !random.oneIn(4)) {
    // Unlike the graph, the tree of records keeps whatever is wrong with the rest of the file.
    std::vector<unsigned> weights(mutators::mutators().size());
    weights[mutators::findMutator("drop-entry").value()] = 1;
    if (auto mutant = mutagen.mutate(smallest, {.seed = random.next(), .weights = weights, .maxEdits = 1}))
      cut = std::move(mutant->bytes);
  }
  if (cut && cut->size() < smallest.size())
    return *cut;
  // Bitcode and recipes come in words of four bytes.
  const std::size_t from = random.below(smallest.size());
  return std::string(smallest).erase(from, random.oneIn(4) ? 1 : std::size_t{4} << random.below(8));
}

bool Minimiser::tryOne(records::Random &random) {
  std::string next = candidate(random);
  if (next.empty() || deathOn(next, isQuick ? 2s : LongPatience) != wanted)
    return false;
  smallest = std::move(next);
  return true;
}

bool Minimiser::improve(std::uint64_t seed) {
  // libFuzzer starts two processes for each gain that it is given, and each writes a stack trace.
  constexpr int FurtherTries = 200;
  records::Random random(seed);
  // Only libFuzzer can see a leak. It is offered each candidate that lives, and would have ended if the last had one.
  const bool dies = wanted != Death();
  if (!dies)
    smallest = crasher;
  if (!tryOne(random))
    return false;
  for (int tries = 0; dies && isQuick && tries < FurtherTries; ++tries)
    tryOne(random);
  return true;
}

} // namespace bitwring::fuzzers
