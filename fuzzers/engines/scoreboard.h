// The memory that a campaign shares with its workers. What is counted here outlives the worker that counted it.
#pragma once

#include "fuzzers/mutators/aim.h"
#include "fuzzers/mutators/features.h"
#include "fuzzers/targets/targets.h"
#include "oracle/intended/exemptions.h"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::fuzzers {

inline constexpr std::array TargetNames = std::to_array<std::string_view>({
#define BITWRING_TARGET(name, input, share, function) name,
#include "fuzzers/targets/targets.def"
});

inline constexpr std::array TargetInputs = std::to_array<InputKind>({
#define BITWRING_TARGET(name, input, share, function) InputKind::input,
#include "fuzzers/targets/targets.def"
});
/// The place in both lists, for code that cannot link the targets themselves.
std::optional<std::size_t> targetIndex(std::string_view name);
/// Of the files that hold such inputs.
std::string_view extensionOf(InputKind kind);

inline constexpr std::size_t MaxInputSize = 1 << 20, MaxChecks = 32, MaxMutators = 256;
/// Where the engine's own byte mutations are counted among the mutators.
inline constexpr std::uint8_t ByteMutator = MaxMutators - 1;
/// LLVM's coverage counters, folded if there are more, come before the record features.
inline constexpr std::size_t EdgeCounters = 1 << 17, AllCounters = EdgeCounters + mutators::FeatureCounters;

using Count = std::atomic<std::uint64_t>;

/// Never zero.
std::uint64_t hashBytes(std::string_view bytes, std::uint64_t salt = 0);

/// What the custom mutator, which under AFL++ is in another process, tells the runner about the next input.
struct Handover {
  enum class Origin : std::uint8_t {
    Engine, ///< The custom mutator did not make it.
    Seed,
    Corpus,
    Mutant,
  };
  std::uint64_t hash = 0;
  Origin origin = Origin::Engine;
  std::uint8_t appliedCount = 0;
  std::array<std::uint8_t, 8> applied{};
  // The runner's answers.
  /// The input is fit to be mutated further.
  bool accepted = false;
  bool hadFindings = false;
  /// The rarest changed line that it was seen to reach.
  std::optional<std::uint32_t> changedLine = {};

  std::span<const std::uint8_t> mutators() const { return std::span(applied).first(appliedCount); }
};

/// One worker's part. It is kept when the worker's process is replaced.
struct Slot {
  /// A place in TargetNames.
  std::uint32_t target;
  /// This worker has yet to take the seeds through every check.
  std::atomic<bool> checksSeeds;
  Handover handover;

  Count executions, valid, validMutants, screened, crashes, steps;
  struct {
    Count tried, valid, newCoverage, findings;
  } mutators[MaxMutators];
  struct {
    Count runs, findings;
  } checks[MaxChecks];
  /// For each exemption, the inputs on which it excused something.
  Count exempted[oracle::intended::MaxExemptions];
  /// What LLVM wrote that the schema lacks, each on a line, as far as there is room.
  char unknown[2048];

  /// Of the processor's clock: all, and those spent on inputs that were slow by then.
  Count ticks, slowTicks;

  /// `input` is being run, so a death is its doing.
  std::atomic<bool> running;
  /// What the process knew as it died: a hash of the stack, or zero.
  std::atomic<std::uint64_t> lastStack;
  std::atomic<bool> timedOut, passedVerifier;
  std::atomic<std::uint32_t> lastCheck;
  Handover inputHandover;
  std::uint32_t inputSize;
  char input[MaxInputSize];
};

/// What a resumed campaign starts from.
struct Memory {
  /// For each target and counter, all ones if an input of the corpus reaches it.
  std::uint8_t seen[TargetNames.size()][AllCounters];
  /// A HyperLogLog sketch of the valid modules, as written. Its standard error is 0.4%.
  std::uint8_t sketch[1 << 16];

  void noteModule(std::uint64_t hash);
  std::uint64_t distinctModules() const;
  /// How many of these counters any target has reached.
  std::uint64_t reached(std::size_t first, std::size_t end) const;
};

/// The lines of LLVM that `--changed` aims at, by number.
struct ChangedLines {
  static constexpr std::size_t MaxLines = 1 << 15;

  /// An instruction of a line, in the program that runs a target.
  struct Place {
    std::uint64_t address;
    std::uint32_t line, target;
  } places[1 << 19];
  std::size_t placeCount;
  std::atomic<bool> hasRun[MaxLines];
  /// How many inputs have been seen to reach each.
  std::atomic<std::uint32_t> inputs[MaxLines];
};

/// An input that may show a fault, waiting in the campaign's folder to be run in isolation.
struct Candidate {
  /// The order in which they are taken.
  enum class Rank : std::uint8_t { Divergence, ValidCrash, WellFormedCrash, Seed, Crash, Timeout, Known };
  Rank rank = Rank::Divergence;
  std::uint32_t target = 0;
  /// The hash of the signature, or of the stack.
  std::uint64_t key = 0;
  /// The place in oracle::checkNames() of the last check to start.
  std::uint32_t check = 0;
  std::vector<std::uint8_t> mutators;

  std::string fileName() const;
  static std::optional<Candidate> parse(std::string_view fileName);
};

struct Scoreboard {
  /// Holds "DESCRIPTOR:SLOT" in a worker's environment.
  static constexpr const char *Variable = "BITWRING_CAMPAIGN";
  /// In the campaign's folder.
  static constexpr std::string_view Corpus = "/corpus", Seeds = "/corpus/seeds", Pending = "/state/pending",
                                    Scratch = "/state/scratch";

  /// Guards against a worker from another build.
  std::uint64_t layout;
  char folder[4096];
  bool useKnown;
  /// The errno of the first file that a worker could not write.
  std::atomic<int> writeError;
  Count unconfirmed;
  std::atomic<unsigned> weights[TargetNames.size()][MaxMutators];
  Memory memory;
  /// None unless `--record` names some.
  mutators::RowSet aimedRows;
  ChangedLines changed;

  /// The latest inputs to join the corpus, by which workers hear of each other's.
  struct Arrival {
    std::uint64_t name : 48, target : 4, slot : 12;
  };
  std::atomic<Arrival> arrivals[1 << 16];
  Count arrivalCount;

  struct Sighting {
    Count key;
    std::atomic<std::uint32_t> count;
    /// Nothing more is to be learnt from inputs with this key.
    std::atomic<bool> settled;
  } sightings[1 << 16];

  static std::size_t sizeFor(std::size_t slots) { return sizeof(Scoreboard) + slots * sizeof(Slot); }
  static std::uint64_t expectedLayout() { return sizeFor(1); }
  Slot &slot(std::size_t index) { return reinterpret_cast<Slot *>(this + 1)[index]; }
  std::string path(std::string_view inside) const { return folder + std::string(inside); }
  std::string path(Arrival arrival) const;

  Sighting &sighting(std::uint64_t key);
  bool isSettled(std::uint64_t key) { return find(key).settled; }

  void addToCorpus(std::size_t slot, std::string_view input);
  /// Queues the input of a slot on the first sighting of `key`, and ever more rarely until the key is settled.
  void propose(const Slot &from, Candidate::Rank rank, std::uint64_t key);
  /// Counts and proposes the input that a slot's process died of, if it died of one.
  void salvage(Slot &from);

private:
  Sighting &find(std::uint64_t key);
  bool write(const std::string &to, std::string_view contents);
};

/// A worker's place in a campaign.
struct Membership {
  Scoreboard *board;
  std::size_t index;

  Slot &slot() const { return board->slot(index); }
  /// Nothing unless `bitwring fuzz` started this process.
  static std::optional<Membership> fromEnvironment();
};

} // namespace bitwring::fuzzers
