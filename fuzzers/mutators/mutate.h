// Makes new bitcode from old, by editing its records. It knows no engine and no LLVM.
//
//   Mutagen mutagen;
//   if (std::optional<Mutant> mutant = mutagen.mutate(bytes, {.seed = 7}))
//     run(mutant->bytes);
//
// The same input, options and seed give the same mutant on every machine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::mutators {

class Aim;

enum class Family : std::uint8_t {
  Valid,    ///< Means to leave a module that the verifier accepts.
  Breaking, ///< Breaks one rule of the format on purpose.
  /// Edits a module in LLVM's assembly language. A module that was read from bitcode holds only what the reader can
  /// make, so only this family reaches what the format cannot express and the writer loses.
  Assembly,
};

struct Mutator {
  /// As in "set-field".
  std::string_view name;
  Family family;
  unsigned weight;
  std::string_view summary;
};

/// In the order of mutators.def. A mutator's place here indexes weights and counts.
std::span<const Mutator> mutators();
std::optional<std::size_t> findMutator(std::string_view name);

/// One for each of mutators(), with zero for the other families. The weights of several families may be added.
std::vector<unsigned> defaultWeights(Family family);

struct MutateOptions {
  std::uint64_t seed = 0;
  /// One for each of mutators(). Empty for the valid family's defaults.
  std::span<const unsigned> weights = {};
  std::size_t maxSize = ~std::size_t{0};
  /// Up to this many edits are stacked, fewer more often. At most one of them is of the breaking family.
  unsigned maxEdits = 4;
  /// Each mutant has one of these records, and most edits of the graph touch one. May be null.
  const Aim *aim = nullptr;
};

struct Mutant {
  std::string bytes;
  /// The places in mutators() of those that changed it, in order.
  std::vector<std::uint8_t> applied;
};

/// Keeps the last input decoded, so mutating one input many times in a row is cheapest. For one thread.
class Mutagen {
public:
  Mutagen();
  ~Mutagen();

  /// Nothing if no mutator with a weight applies, or no result fits. The valid family needs an input that links, and
  /// most of the breaking family one that decodes. An empty input stands for an empty module.
  /// The assembly family takes text, and no other does.
  std::optional<Mutant> mutate(std::string_view input, const MutateOptions &options);
  /// Grafts a function, a global or a subgraph of metadata from `donor` into `input`; or between texts, some lines.
  std::optional<Mutant> crossover(std::string_view input, std::string_view donor, const MutateOptions &options);
  /// The input without some of its records, and valid if it was: one step of trimming. Nothing if that is no shorter.
  std::optional<std::string> shrink(std::string_view input, std::uint64_t seed);
  /// The `Row::index` of each record that the mutators would find in the input, less what nothing uses.
  std::vector<std::uint16_t> rowsIn(std::string_view input);

private:
  struct Cache;
  std::unique_ptr<Cache> cache;
};

} // namespace bitwring::mutators
