// The custom mutator that both engines call. It has no LLVM in it, so that afl-fuzz can load it.
#pragma once

#include "fuzzers/engines/scoreboard.h"
#include "fuzzers/mutators/mutate.h"
#include "fuzzers/targets/targets.h"
#include "records/intrinsics/retired.h"
#include "records/random.h"
#include "support/embedded_file.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::fuzzers {

/// The limit on an input's size where the user sets none. Every built-in seed has room to grow within it.
inline constexpr std::size_t DefaultMaxSize = 16 << 10;

/// None for `Operations`.
std::vector<EmbeddedFile> builtInSeeds(InputKind kind);

/// For each of MaxMutators, how often a target with this kind of input uses it when nothing has been counted.
std::vector<unsigned> startingWeights(InputKind kind);

/// Besides mutants it hands the engine the built-in seeds and, in a campaign, the corpus. So a target needs no files,
/// and an engine never writes into the campaign's folders.
class CustomMutator {
public:
  /// The engine's own mutation, where it offers one.
  using ByteMutation = std::function<std::string(std::string_view input, std::size_t maxSize)>;

  CustomMutator(InputKind kind, std::optional<Membership> member, ByteMutation mutateBytes = {});

  /// In place of the built-in ones. Their bytes outlive it. Probes are then those that `reader` upgrades, if it is
  /// known.
  void useSeeds(std::vector<EmbeddedFile> others, std::optional<records::Release> reader);

  /// The next input to run: no longer than `maxSize`, and empty if none could be made. `donor` may be empty.
  std::string next(std::string_view input, std::string_view donor, std::size_t maxSize, std::uint64_t seed);
  /// One step of trimming.
  std::optional<std::string> shrink(std::string_view input, std::uint64_t seed);

  /// The input reaches this changed line. `next` finds that out for itself of the last one.
  void favour(std::string input, std::uint32_t line) { reachers[line].push_back(std::move(input)); }

  Handover &handover() { return member ? member->slot().handover : ownHandover; }
  /// Of the input that the last mutant was made from.
  std::size_t parentSize() const { return parent.size(); }

private:
  /// Where parents come from, beside the engine.
  enum Source : std::uint8_t { Given, Changed, Old, Tour, SourceCount, Engine = SourceCount };

  /// Under `--record`, keeps of the seeds only the examples.
  void takeAim();
  /// Keeps the last parent, or takes the input that the engine offers, or one from a source that is due.
  void chooseParent(std::string_view offered);
  /// Empty if it has none.
  std::string draw(Source from);
  /// A probe, or a seed that an older release wrote. Empty if there is none.
  std::string drawOldFile();
  /// A seed, with `stop` aimed at one of its records. Each row of the schema is as likely as any other.
  std::string drawFromTour();
  std::optional<std::string> nextSeed();
  std::optional<std::string> nextOfCorpus();
  std::optional<mutators::Mutant> mutate(std::string_view input, std::string_view donor, std::size_t maxSize);
  bool takes(InputKind theirs) const;
  std::string hand(std::string input, Handover::Origin origin, std::span<const std::uint8_t> applied = {});

  InputKind kind;
  std::optional<Membership> member;
  ByteMutation mutateBytes;
  Handover ownHandover;
  mutators::Mutagen mutagen;
  records::Random random{0};
  std::vector<unsigned> weights;
  std::optional<mutators::Aim> aim, stop;
  /// For each row that the seeds have, those that have it.
  std::map<std::size_t, std::vector<std::string_view>> tour;
  std::string parent, last;
  std::vector<std::string> givenSeeds;
  /// For some of the changed lines, inputs that reach it.
  std::map<std::uint32_t, std::vector<std::string>> reachers;
  Source source = Engine;
  /// In bytes of the inputs mutated.
  std::uint64_t work = 0;
  std::array<std::uint64_t, SourceCount + 1> workOn{};

  std::vector<EmbeddedFile> seeds;
  std::vector<const records::RetiredIntrinsic *> probes;
  std::size_t builtInSeedsGiven = 0, probesGiven = 0;
  std::deque<std::string> seedFiles, corpusFiles;
  std::uint64_t arrivalsHeard = 0;
};

} // namespace bitwring::fuzzers
