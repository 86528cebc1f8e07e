// Chooses between a seed, another worker's find and a mutant, and makes the mutants.
#include "fuzzers/engines/custom_mutator.h"

#include "corpus/corpus.h"
#include "corpus/probes.h"
#include "fuzzers/engines/mutate_operations.h"
#include "oracle/tracking/machine.h"
#include "oracle/tracking/program.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

namespace bitwring::fuzzers {
namespace {

/// A small module goes round faster, and an edit to it more often meets the one rare record that got it into the
/// corpus. So the chance of an input falls with the square of its size, and for large ones only with their cost.
bool isAffordable(std::size_t size, InputKind kind, records::Random &random) {
  const std::size_t cheap = kind == InputKind::ValidModule ? 400 : 1200;
  return random.below(size) < cheap && (random.below(size) < cheap || random.oneIn(4));
}

std::string contentsOf(const std::string &path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

std::optional<std::string> takeFile(std::deque<std::string> &paths) {
  if (paths.empty())
    return std::nullopt;
  std::string contents = contentsOf(paths.front());
  paths.pop_front();
  return contents;
}

unsigned sum(std::span<const unsigned> weights) { return std::reduce(weights.begin(), weights.end()); }

} // namespace

std::vector<EmbeddedFile> builtInSeeds(InputKind kind) {
  std::vector<EmbeddedFile> seeds;
  // The old ones last, as a patch more often harms what LLVM writes today.
  for (const bool isOld : {false, true})
    for (const EmbeddedFile &seed : kind == InputKind::Assembly ? corpus::seedSources() : corpus::seeds())
      if (seed.name.ends_with(extensionOf(kind)) && corpus::isOld(seed) == isOld)
        seeds.push_back(seed);
  return seeds;
}

std::vector<unsigned> startingWeights(InputKind kind) {
  // In parts of this, so that rounding loses no light mutator.
  constexpr std::uint64_t Whole = 100000;
  std::vector<unsigned> weights(MaxMutators);
  const auto add = [&](mutators::Family family, unsigned percent) {
    const std::vector<unsigned> defaults = mutators::defaultWeights(family);
    for (std::size_t mutator = 0; mutator < defaults.size(); ++mutator)
      weights[mutator] += defaults[mutator] * Whole * percent / 100 / std::max(sum(defaults), 1U);
  };
  add(kind == InputKind::Assembly ? mutators::Family::Assembly : mutators::Family::Valid,
      kind == InputKind::AnyBitcode ? 20 : 100);
  if (kind == InputKind::AnyBitcode) {
    add(mutators::Family::Breaking, 55);
    weights[ByteMutator] = Whole / 4;
  }
  return weights;
}

CustomMutator::CustomMutator(InputKind inputKind, std::optional<Membership> membership, ByteMutation byteMutation)
    : kind(inputKind), member(membership), mutateBytes(std::move(byteMutation)), weights(startingWeights(kind)),
      seeds(builtInSeeds(kind)) {
  if (extensionOf(kind) == ".bc")
    probes = corpus::upgradedBy(corpus::seedsRelease());
  if (!member)
    return;
  arrivalsHeard = member->board->arrivalCount;
  namespace fs = std::filesystem;
  const fs::path corpus = member->board->path(Scoreboard::Corpus);
  std::error_code error;
  for (fs::recursive_directory_iterator entry(corpus, error), end; !error && entry != end; entry.increment(error)) {
    const fs::path folder = entry->path().parent_path();
    const std::optional<std::size_t> owner = targetIndex(folder.filename().native());
    const bool suits = entry->path().extension() == extensionOf(kind) || (owner && TargetInputs[*owner] == kind);
    if (std::error_code ignored; entry->is_regular_file(ignored) && suits && (!owner || takes(TargetInputs[*owner])))
      (folder == member->board->path(Scoreboard::Seeds) ? seedFiles : corpusFiles).push_back(entry->path());
  }
  givenSeeds.assign(seedFiles.begin(), seedFiles.end());
  takeAim();
}

void CustomMutator::takeAim() {
  if (!member || member->board->aimedRows.none() || extensionOf(kind) != ".bc")
    return;
  std::vector<std::string> given(givenSeeds.size());
  std::ranges::transform(givenSeeds, given.begin(), contentsOf);
  std::vector<std::string_view> all(given.begin(), given.end());
  for (const EmbeddedFile &seed : seeds)
    all.push_back(seed.contents);
  aim = mutators::Aim(member->board->aimedRows, all);
  probes.clear();
  if (!aim->examples().empty())
    seeds.clear();
  for (const std::string &example : aim->examples())
    seeds.push_back({"example", example});
}

void CustomMutator::useSeeds(std::vector<EmbeddedFile> others, std::optional<records::Release> reader) {
  seeds = std::move(others);
  probes = corpus::upgradedBy(reader.value_or(records::OldestRelease));
  takeAim();
}

std::string CustomMutator::draw(Source from) {
  if (from == Given)
    return givenSeeds.empty() ? "" : contentsOf(random.pick(givenSeeds));
  if (from == Changed)
    return reachers.empty() ? "" : random.pick(std::next(reachers.begin(), random.below(reachers.size()))->second);
  if (from == Tour)
    return kind == InputKind::AnyBitcode && !aim ? drawFromTour() : "";
  return random.oneIn(2) ? drawOldFile() : "";
}

std::string CustomMutator::drawFromTour() {
  if (tour.empty())
    for (const EmbeddedFile &seed : seeds) {
      const mutators::RowSet rows = mutators::rowsOf(records::decode(seed.contents).stream);
      for (std::size_t row = 0; row < rows.size(); ++row)
        if (rows[row])
          tour[row].push_back(seed.contents);
    }
  if (tour.empty())
    return "";
  const auto &[row, examples] = *std::next(tour.begin(), random.below(tour.size()));
  stop = mutators::Aim(mutators::RowSet().set(row), {});
  return std::string(random.pick(examples));
}

std::string CustomMutator::drawOldFile() {
  if (!probes.empty() && random.oneIn(3))
    return corpus::probeOf(*random.pick(probes));
  std::vector<EmbeddedFile> old;
  std::ranges::copy_if(seeds, std::back_inserter(old), corpus::isOld);
  return old.empty() || extensionOf(kind) != ".bc" ? "" : std::string(random.pick(old).contents);
}

bool CustomMutator::takes(InputKind theirs) const {
  return theirs == kind || (theirs == InputKind::ValidModule && kind == InputKind::AnyBitcode);
}

std::optional<std::string> CustomMutator::nextSeed() {
  if (builtInSeedsGiven < seeds.size())
    return std::string(seeds[builtInSeedsGiven++].contents);
  return takeFile(seedFiles);
}

std::optional<std::string> CustomMutator::nextOfCorpus() {
  if (!member)
    return std::nullopt;
  const Scoreboard &board = *member->board;
  for (; arrivalsHeard < board.arrivalCount; ++arrivalsHeard) {
    const Scoreboard::Arrival arrival = board.arrivals[arrivalsHeard % std::size(board.arrivals)];
    if (arrival.slot != member->index && takes(TargetInputs[arrival.target]))
      corpusFiles.push_back(board.path(arrival));
  }
  return takeFile(corpusFiles);
}

std::optional<mutators::Mutant> CustomMutator::mutate(std::string_view input, std::string_view donor,
                                                      std::size_t maxSize) {
  const std::uint64_t seed = random.next();
  if (!random.oneIn(3) || source == Tour)
    donor = {};
  if (kind == InputKind::Operations)
    return mutators::Mutant{mutateOperations(input, donor, seed).substr(0, maxSize)};

  const std::span<unsigned> ofRecords = std::span(weights).first(mutators::mutators().size());
  if (member) {
    const auto &published = member->board->weights[member->slot().target];
    std::copy_n(published, ofRecords.size(), ofRecords.begin());
    weights[ByteMutator] = published[ByteMutator];
  }
  const bool bytes = mutateBytes && weights[ByteMutator] != 0;
  if (!bytes || random.below(sum(ofRecords) + weights[ByteMutator]) >= weights[ByteMutator]) {
    const mutators::MutateOptions options = {.seed = seed,
                                             .weights = ofRecords,
                                             .maxSize = maxSize,
                                             .aim = aim                      ? &*aim
                                                    : source == Tour && stop ? &*stop
                                                                             : nullptr};
    if (auto mutant = donor.empty() ? std::nullopt : mutagen.crossover(input, donor, options))
      return mutant;
    if (auto mutant = mutagen.mutate(input, options); mutant || !bytes)
      return mutant;
  }
  return mutators::Mutant{mutateBytes(input, maxSize), {ByteMutator}};
}

std::string CustomMutator::hand(std::string input, Handover::Origin origin, std::span<const std::uint8_t> applied) {
  Handover &next = handover() = {hashBytes(input), origin};
  for (const std::uint8_t mutator : applied)
    if (next.appliedCount < next.applied.size() && std::ranges::count(next.mutators(), mutator) == 0)
      next.applied[next.appliedCount++] = mutator;
  last = input;
  return input;
}

void CustomMutator::chooseParent(std::string_view offered) {
  // The user's seeds are what the user cares about, however large, so they get a fifth of the work.
  // Old files get a tenth, since most of what they reach is reached at once and so keeps few of them in the corpus.
  // What reaches a changed line gets half. So does the tour, as each record has its own ways to be refused, and a
  // corpus of refused files hides them behind an earlier refusal.
  constexpr std::array<std::uint64_t, SourceCount> Shares = {5, 2, 10, 2};
  constexpr std::uint64_t FixedCost = 400;
  std::string drawn;
  for (const Source due : {Given, Changed, Old, Tour})
    if (drawn.empty() && (source != due || due == Changed || due == Tour) && workOn[due] * Shares[due] < work)
      if (drawn = draw(due); !drawn.empty())
        source = due;
  if (!drawn.empty()) {
    parent = std::move(drawn);
  } else if (parent.empty() ||
             (offered == last ? handover().accepted && random.oneIn(4) : isAffordable(offered.size(), kind, random))) {
    // libFuzzer offers its last mutant again, even a dead one. Its parent is sound, and already decoded.
    std::tie(parent, source) = std::pair(offered, Engine);
  }
  work += FixedCost + parent.size();
  workOn[source] += FixedCost + parent.size();
}

std::string CustomMutator::next(std::string_view input, std::string_view donor, std::size_t maxSize,
                                std::uint64_t seed) {
  random = records::Random(seed);
  if (const std::optional<std::uint32_t> line = std::exchange(handover().changedLine, std::nullopt))
    favour(last, *line);
  const auto usable = [&](const std::string &bytes) {
    return !bytes.empty() && bytes.size() <= maxSize &&
           !(member && member->board->isSettled(hashBytes(bytes, member->slot().target)));
  };
  while (std::optional<std::string> bytes = nextSeed())
    if (usable(*bytes))
      return hand(std::move(*bytes), Handover::Origin::Seed);
  // Mutation goes on while a large corpus loads.
  if (random.oneIn(2))
    if (std::optional<std::string> bytes = nextOfCorpus(); bytes && usable(*bytes))
      return hand(std::move(*bytes), Handover::Origin::Corpus);

  // Only a probe as it stands is held to what its intrinsic computed.
  constexpr unsigned ProbeShare = 150;
  if (probesGiven < probes.size() && random.oneIn(ProbeShare))
    if (std::string bytes = corpus::probeOf(*probes[probesGiven++]); usable(bytes))
      return hand(std::move(bytes), Handover::Origin::Corpus);

  chooseParent(input);
  std::optional<mutators::Mutant> mutant = mutate(parent, donor, maxSize);
  if (!mutant) {
    parent = random.pick(seeds).contents;
    mutant = mutate(parent, {}, maxSize);
  }
  if (!mutant || mutant->bytes.size() > maxSize)
    return {};
  return hand(std::move(mutant->bytes), Handover::Origin::Mutant, mutant->applied);
}

std::optional<std::string> CustomMutator::shrink(std::string_view input, std::uint64_t seed) {
  if (kind != InputKind::Operations)
    return mutagen.shrink(input, seed);
  if (input.size() < oracle::tracking::OperationsMagic.size() + oracle::tracking::OperationSize)
    return std::nullopt;
  const std::size_t operations =
      (input.size() - oracle::tracking::OperationsMagic.size()) / oracle::tracking::OperationSize;
  return std::string(input).erase(oracle::tracking::OperationsMagic.size() +
                                      seed % operations * oracle::tracking::OperationSize,
                                  oracle::tracking::OperationSize);
}

} // namespace bitwring::fuzzers
