// Fuzzes our mutators, which an engine may hand any bytes. An input is mutated, crossed with itself and shrunk.
#include "fuzzers/mutators/features.h"
#include "fuzzers/mutators/mutate.h"
#include "records/graph/link.h"
#include "records/random.h"

#include <algorithm>
#include <functional>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t maxSize);

using namespace bitwring;
using mutators::Family;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  records::Random random(std::hash<std::string_view>()(bytes));
  static std::vector<std::uint8_t> features(mutators::FeatureCounters);
  mutators::markFeatures(records::link(bytes).graph, features);

  mutators::Mutagen mutagen;
  // Equal weights, since a rare mutator is as likely to be wrong as a common one.
  const std::vector<unsigned> weights(mutators::mutators().size(), 1);
  for (int round = 0; round < 8; ++round)
    mutagen.mutate(bytes, {.seed = random.next(), .weights = weights});
  mutagen.crossover(bytes, bytes, {.seed = random.next(), .weights = weights});
  mutagen.shrink(bytes, random.next());
  return 0;
}

/// Nearly every change to the bytes stops in the decoder, so most inputs are damaged by the mutators themselves.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
  static const std::vector<unsigned> weights = mutators::defaultWeights(Family::Breaking);
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  const std::optional<mutators::Mutant> mutant =
      seed % 4 == 0 ? std::nullopt
                    : mutators::Mutagen().mutate(bytes, {.seed = seed, .weights = weights, .maxSize = maxSize});
  if (!mutant)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::ranges::copy(mutant->bytes, data);
  return mutant->bytes.size();
}
