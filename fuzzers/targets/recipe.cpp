// Reads arbitrary bytes as a seed and a series of record mutations.
#include "corpus/corpus.h"
#include "fuzzers/mutators/mutate.h"
#include "fuzzers/targets/targets.h"

#include <algorithm>

namespace bitwring::fuzzers {

std::string cookRecipe(std::string_view recipe) {
  constexpr std::size_t MaxSteps = 12, MaxSize = 64 << 10;
  const auto take = [&](std::size_t size) {
    std::uint64_t number = 0;
    for (const char byte : recipe.substr(0, size))
      number = number << 8 | static_cast<unsigned char>(byte);
    recipe.remove_prefix(std::min(size, recipe.size()));
    return number;
  };
  std::string module(corpus::seeds()[take(2) % corpus::seeds().size()].contents);
  mutators::Mutagen mutagen;
  for (std::size_t step = 0; step < MaxSteps && !recipe.empty(); ++step)
    if (auto mutant = mutagen.mutate(module, {.seed = take(4), .maxSize = MaxSize, .maxEdits = 1}))
      module = std::move(mutant->bytes);
  return module;
}

} // namespace bitwring::fuzzers
