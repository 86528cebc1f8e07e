// Draws mutators by weight, stacks their edits on a copy of the decoded input, and encodes the result.
#include "fuzzers/mutators/mutate.h"

#include "fuzzers/mutators/support/assembly.h"
#include "fuzzers/mutators/support/damage.h"
#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/modules.h"
#include "records/edits/remove.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"

#include <variant>

namespace bitwring::mutators {
namespace {

constexpr Mutator Mutators[] = {
#define BITWRING_MUTATOR(function, Subject, name, family, weight, summary) {name, Family::family, weight, summary},
#include "fuzzers/mutators/mutators.def"
#undef BITWRING_MUTATOR
};

template <typename Subject> using Edit = bool (*)(Subject &);
constexpr std::variant<Edit<Mutation>, Edit<Damage>, Edit<Assembly>> Edits[] = {
#define BITWRING_MUTATOR(function, Subject, name, family, weight, summary) function,
#include "fuzzers/mutators/mutators.def"
#undef BITWRING_MUTATOR
};
constexpr std::size_t Count = std::size(Mutators);

/// How often a mutator is drawn for one edit, and a stack of edits for one mutant, before giving up.
constexpr int DrawsPerEdit = 24, DrawsPerAimedEdit = 96, StacksPerMutant = 4;

/// A module with no records, of the oldest release that the project builds against.
Graph emptyModule() {
  Graph graph;
  const NodeId identification = graph.add(Kind::IdentificationBlock, {}), module = graph.add(Kind::ModuleBlock, {});
  graph.append(graph.root(), identification);
  graph.append(identification, graph.add(Kind::Producer, {graph.addText(0, "LLVM19.0.0")}));
  graph.append(identification, graph.add(Kind::Epoch, {Operand::makeNumber(0, 0)}));
  graph.append(graph.root(), module);
  graph.append(module, graph.add(Kind::Version, {Operand::makeNumber(0, 2)}));
  return graph;
}

/// An input in the forms that the mutators edit, each made when first asked for.
class Forms {
public:
  void load(std::string_view input) {
    if (input != bytes)
      *this = Forms(input);
  }
  Forms() = default;

  const std::string &input() const { return bytes; }

  /// With nothing in it that an edit would be wasted on. Null unless the input links.
  const Graph *graph() {
    if (!linked) {
      linked = bytes.empty() ? Linked{emptyModule()} : link(bytes);
      Graph &lean = linked->graph;
      lean.layout = {};
      // A summary would go stale with the first edit.
      for (const Kind summary : {Kind::SummaryBlock, Kind::FullLtoSummaryBlock, Kind::GuidList})
        lean.remove(lean.child(lean.module(), summary));
      if (linked->ok()) {
        removeUnused(lean);
        Builder(lean).block(lean.module(), Kind::TypesBlock);
      }
    }
    return linked->ok() ? &linked->graph : nullptr;
  }
  /// What encoding `graph()` gives.
  const std::string &leanInput() { return leanBytes ? *leanBytes : leanBytes.emplace(encode(*graph()).value_or("")); }
  const Stream &stream() { return decoded ? *decoded : decoded.emplace(decode(bytes).stream); }
  const std::vector<Token> &tokens() { return split ? *split : split.emplace(tokenise(bytes)); }

private:
  explicit Forms(std::string_view input) : bytes(input) {}

  std::string bytes;
  std::optional<Linked> linked;
  std::optional<std::string> leanBytes;
  std::optional<Stream> decoded;
  std::optional<std::vector<Token>> split;
};

/// One attempt at a mutant.
class Stack {
public:
  Stack(Forms &input, Forms *other, std::span<const unsigned> chances, const Aim *at, Random &generator)
      : parent(input), donor(other), weights(chances), aim(at), random(generator) {}

  /// `first`, if given, is the mutator of the first edit.
  std::optional<Mutant> run(unsigned edits, std::optional<std::size_t> first) {
    for (bool broken = false; applied.size() < edits && !broken;) {
      // The rest change what is around the record, which a fault may need as well.
      mustTouch = aim && (applied.empty() || !random.oneIn(3));
      const int most = mustTouch ? DrawsPerAimedEdit : DrawsPerEdit;
      int draws = 0;
      for (; draws < most; ++draws) {
        const std::size_t chosen = applied.empty() && first ? *first : draw();
        if (chosen < Count && std::visit([&](auto edit) { return apply(edit); }, Edits[chosen])) {
          applied.push_back(chosen);
          broken = Mutators[chosen].family == Family::Breaking;
          break;
        }
      }
      if (draws == most)
        break;
    }
    std::optional<std::string> bytes = applied.empty() ? std::nullopt
                                       : assembly      ? assembly->text()
                                       : damage        ? encode(damage->stream)
                                                       : encode(*graph);
    // A mutator that ran twice may have undone itself.
    const bool isUndone =
        graph && applied.size() > 1 && applied.front() == applied.back() && bytes == parent.leanInput();
    if (!bytes || *bytes == parent.input() || isUndone)
      return std::nullopt;
    return Mutant{std::move(*bytes), std::move(applied)};
  }

private:
  /// Count if no mutator has a weight.
  std::size_t draw() {
    std::uint64_t total = 0;
    for (const unsigned weight : weights)
      total += weight;
    std::size_t chosen = 0;
    for (std::uint64_t left = random.below(total); chosen < weights.size() && left >= weights[chosen]; ++chosen)
      left -= weights[chosen];
    return chosen < weights.size() ? chosen : Count;
  }

  bool apply(Edit<Mutation> edit) {
    if (assembly || parent.graph() == nullptr)
      return false;
    if (!mutation)
      startFrom(*parent.graph());
    if (!aim)
      return applyToGraph(edit);
    Graph before = *graph;
    mutation->aim = mustTouch ? aim : nullptr;
    if (applyToGraph(edit) && aim->isIn(*graph) && (!mustTouch || aim->fingerprint(*graph) != aim->fingerprint(before)))
      return true;
    startFrom(std::move(before));
    return false;
  }

  void startFrom(Graph unedited) {
    mutation.emplace(graph.emplace(std::move(unedited)), random);
    mutation->donor = (donor ? *donor : parent).graph();
  }

  bool applyToGraph(Edit<Mutation> edit) {
    // One that gives up may have added constants or metadata on the way.
    const std::size_t nodes = graph->size();
    const bool changed = edit(*mutation);
    if (changed || graph->size() != nodes)
      mutation->forget();
    return changed;
  }

  bool apply(Edit<Damage> edit) {
    if (assembly || (aim && applied.empty() && (rowsOf(parent.stream()) & aim->wanted()).none()))
      return false;
    // The input as it stands keeps its abbreviations, offsets, summary and symbol table for the edit to break.
    Damage attempt{applied.empty() ? parent.stream() : toStream(*graph).stream, random, mustTouch ? aim : nullptr};
    if (attempt.stream.entries.empty() || !edit(attempt))
      return false;
    damage.emplace(std::move(attempt));
    return true;
  }

  bool apply(Edit<Assembly> edit) {
    if (startsLikeBitcode(parent.input()) || (!assembly && !applied.empty()))
      return false;
    if (!assembly)
      assembly.emplace(parent.tokens(), random).donor = donor ? &donor->tokens() : nullptr;
    return edit(*assembly);
  }

  Forms &parent, *donor;
  std::span<const unsigned> weights;
  const Aim *aim;
  Random &random;
  bool mustTouch = false;
  std::vector<std::uint8_t> applied;
  std::optional<Graph> graph;
  std::optional<Mutation> mutation;
  std::optional<Damage> damage;
  std::optional<Assembly> assembly;
};

std::optional<Mutant> stackEdits(Forms &input, Forms *donor, const MutateOptions &options,
                                 std::optional<std::size_t> first) {
  static const std::vector<unsigned> valid = defaultWeights(Family::Valid);
  Random random(options.seed);
  for (int tries = 0; tries < StacksPerMutant; ++tries) {
    unsigned edits = 1;
    while (edits < options.maxEdits && random.oneIn(2))
      ++edits;
    std::optional<Mutant> mutant =
        Stack(input, donor, options.weights.empty() ? valid : options.weights, options.aim, random).run(edits, first);
    if (mutant && mutant->bytes.size() <= options.maxSize)
      return mutant;
  }
  return std::nullopt;
}

bool isText(std::string_view input) { return !input.empty() && !startsLikeBitcode(input); }

} // namespace

std::span<const Mutator> mutators() { return Mutators; }

std::optional<std::size_t> findMutator(std::string_view name) {
  const auto *found = std::ranges::find(Mutators, name, &Mutator::name);
  return found == std::end(Mutators) ? std::nullopt : std::optional<std::size_t>(found - Mutators);
}

std::vector<unsigned> defaultWeights(Family family) {
  std::vector<unsigned> weights;
  for (const Mutator &mutator : Mutators)
    weights.push_back(mutator.family == family ? mutator.weight : 0);
  return weights;
}

struct Mutagen::Cache {
  Forms input, donor;
};

Mutagen::Mutagen() : cache(std::make_unique<Cache>()) {}
Mutagen::~Mutagen() = default;

std::optional<Mutant> Mutagen::mutate(std::string_view input, const MutateOptions &options) {
  cache->input.load(input);
  if (const Aim *aim = options.aim;
      aim && !aim->examples().empty() && cache->input.graph() && !aim->isIn(*cache->input.graph()))
    if (auto grafted = crossover(input, aim->examples()[scramble(options.seed) % aim->examples().size()], options))
      return grafted;
  return stackEdits(cache->input, nullptr, options, std::nullopt);
}

std::optional<Mutant> Mutagen::crossover(std::string_view input, std::string_view donor, const MutateOptions &options) {
  cache->input.load(input);
  cache->donor.load(donor);
  return stackEdits(cache->input, &cache->donor, options, findMutator(isText(input) ? "splice-tokens" : "graft"));
}

std::vector<std::uint16_t> Mutagen::rowsIn(std::string_view input) {
  cache->input.load(input);
  std::vector<std::uint16_t> found;
  if (const Graph *graph = cache->input.graph())
    graph->forEach([&](NodeId node) { found.push_back(graph->row(node).index); });
  return found;
}

std::optional<std::string> Mutagen::shrink(std::string_view input, std::uint64_t seed) {
  cache->input.load(input);
  Random random(seed);
  std::optional<std::string> shorter;
  if (isText(input)) {
    Assembly assembly(cache->input.tokens(), random);
    dropTokens(assembly);
    shorter = assembly.text();
  } else if (const Graph *parent = cache->input.graph()) {
    Graph graph = *parent;
    Mutation mutation(graph, random);
    removeRecord(mutation);
    removeUnused(graph);
    shorter = encode(graph);
  }
  return shorter && shorter->size() < input.size() ? shorter : std::nullopt;
}

} // namespace bitwring::mutators
