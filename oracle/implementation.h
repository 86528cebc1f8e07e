// Anything that reads or writes bitcode: the linked LLVM, a libLLVM, a folder of tools, or somebody's program.
//
//   const Answer answer = implementation.take(bytes, {.write = true});
//   if (answer.succeeded())
//     use(answer.bitcode);
#pragma once

#include "oracle/finding.h"
#include "records/schema/schema.h"
#include "support/process.h"

#include <functional>
#include <optional>
#include <span>

namespace bitwring::oracle {

class Codec;

/// What an implementation can do, as bits.
namespace offer {
enum : unsigned {
  Reads = 1U << 0,     ///< Takes bitcode.
  Rewrites = 1U << 1,  ///< Gives bitcode for bitcode.
  Assembles = 1U << 2, ///< Gives bitcode for LLVM assembly.
  Prints = 1U << 3,
  /// It is an LLVM: it verifies what it takes, and its writer makes LLVM's promises of order.
  IsLlvm = 1U << 4,
  Links = 1U << 5,
  Summarises = 1U << 6,
  ShufflesUses = 1U << 7,
  InMemory = 1U << 8,
  Splits = 1U << 9,
  OfEveryLlvm = Reads | Rewrites | Assembles | Prints | IsLlvm,
};
} // namespace offer

struct Request {
  enum class Step : std::uint8_t {
    Read,        ///< Bitcode or assembly, and verifies it.
    Link,        ///< Into an empty module.
    LinkLazily,  ///< The same, loading each body as the linker asks for it.
    Summarise,   ///< Writes the module with a ThinLTO summary.
    ReadSummary, ///< Prints such a file, the summary too.
    ShuffleUses, ///< Is refused if some order of the use-lists does not survive.
    Split,       ///< Writes the module as ThinLTO's split unit, which may be two.
    Import,      ///< Has ThinLTO import the functions of some bitcode into a module that calls them.
    Assemble,    ///< Takes a target's assembly, and prints it with its macros and conditions worked out.
  };
  Step step = Step::Read;
  bool write = false, print = false;
  /// Writes the order of use-lists too, where it can.
  bool keepUseLists = false;
  /// Lays the module out otherwise in memory than the last time.
  bool riddleHeap = false;
  /// What a command's `{input}` is called, if not `input.bc` or `input.ll`.
  std::string fileName = {};
  support::Limits limits = {};
  /// Where an LLVM's tools keep temporary files, if not in the system's folder.
  std::string scratch = {};
  /// For a link, bitcode that goes in before the input.
  std::string companion = {};
  /// For `Assemble`, the target and its features, such as "+m,+a".
  std::string triple = {}, features = {};
};

struct Answer {
  support::Ending ending = support::Ending::Worked;
  /// It was the verifier that refused.
  bool invalid = false;
  /// It worked, once the reader had stripped debug info that does not verify. `message` has the complaint.
  bool stripped = false;
  /// How far it came: "read", "verify", "write", "print" or "free".
  std::string stage = "read";
  /// The refusal in its own words, the cause of death, or what is not offered.
  std::string message;
  /// For a death, the cause as part of a signature, and LLVM's functions as far as they have names, innermost first.
  std::string symptom;
  std::vector<std::string> frames;
  /// How the process ended and all its last words, free of addresses and folders.
  std::string detail;
  std::string bitcode, text;
  /// The exit status or the signal.
  int code = 0;
  /// Processor time, where starting a process is no part of it.
  std::chrono::microseconds time = {};

  bool succeeded() const { return ending == support::Ending::Worked; }
  bool isValid() const { return succeeded() && !stripped; }
  bool refused() const { return ending == support::Ending::Refused; }
  bool offered() const { return ending != support::Ending::NotOffered; }
  bool died() const { return !succeeded() && !refused() && offered(); }
  /// For one that is not valid.
  Effect effect() const {
    if (died())
      return ending == support::Ending::Timeout ? Effect::Timeout : Effect::Crash;
    return invalid || stripped ? Effect::Invalid : Effect::Rejected;
  }
};

class Implementation {
public:
  enum class Kind : std::uint8_t { Linked, Library, Tools, Command };

  virtual ~Implementation() = default;

  /// Any thread or fork may call it. An LLVM that writes obeys the module's assembly, so first ask
  /// `moduleAssemblyHazard`. Throws `CouldNotRun`.
  virtual Answer take(std::string_view input, const Request &request) const = 0;
  /// This thread's next input gets a process that has had none before.
  virtual void startAfresh() const {}
  /// From now on each `take` marks in these the edges that it has run. Empty unless it was built with coverage.
  virtual std::span<std::uint8_t> traceEdges() const { return {}; }
  /// Changes when it does. Empty where nothing can show that.
  virtual std::string identity() const { return {}; }

  bool has(unsigned wanted) const { return (offers & wanted) == wanted; }

  std::string name, version;
  Kind kind = Kind::Command;
  /// The newest release whose bitcode it deals in, where that is known.
  std::optional<records::Release> release;
  unsigned offers = 0;
};

/// Who takes part in the examination of an input.
struct Parties {
  /// Under test. When null, the linked LLVM, in this process.
  const Implementation *subject = nullptr;
  /// Writes each input first, and vouches for it.
  const Implementation *from = nullptr;
  /// What it has too is not new.
  const Implementation *baseline = nullptr;
  /// An LLVM of this release, or else the nearest. May give null.
  std::function<const Implementation *(records::Release)> findWitness;
  /// Whether a stock release is known to have written these very bytes, and to verify them.
  std::function<bool(std::string_view)> isStock;
  /// Changes when one of the first three does. Empty while all are null.
  std::string identity;
};

// Of what is under test. `parties` may be null.
inline const Implementation *subjectOf(const Parties *parties) { return parties ? parties->subject : nullptr; }
std::string nameOf(const Parties *parties);
/// Of its LLVM, such as "22.1.8". Empty for a command that states no release.
std::string versionOf(const Parties *parties);
std::optional<records::Release> releaseOf(const Parties *parties);

/// The checks that apply to an implementation with these offers, in their order.
std::vector<std::string_view> checksFor(unsigned offers);

/// What the linked LLVM answers, in this process, which may die of it. `onStage` hears of each stage after "read".
Answer takeInProcess(const Codec &codec, std::string_view input, const Request &request,
                     const std::function<void(std::string_view)> &onStage = {});

} // namespace bitwring::oracle
