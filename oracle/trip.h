// One input's way through an implementation, and the findings of the checks on it.
#pragma once

#include "oracle/implementation.h"
#include "oracle/intended/exemptions.h"
#include "oracle/oracle.h"
#include "records/graph/link.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Twine.h"

namespace bitwring::oracle {

/// What a check cannot run without. When it is missing, the check is listed as skipped.
enum class Needs { Nothing, Bitcode, Reread, VerifiedReread };

/// What may make a symptom a mere consequence. Checks depend on one another through this and `buildOn` alone: a symptom
/// is left out, and listed among the report's consequences, if an earlier check has a finding that it names.
struct Cause {
  enum class Kind : std::uint8_t {
    /// Any finding about the same object.
    SameObject,
    /// Also any difference between M and M', which `reread` and `module` report.
    ModulesDiffer,
    /// Also any finding at all, since B does not show what was read.
    WriterAtFault,
  };
  Kind kind = Kind::SameObject;
  /// The value, metadata, type or debug record at fault, of M or M', and the operand's if there is one.
  const void *subject = nullptr, *operand = nullptr;
};

/// What `RoundTrip`, for the linked LLVM, and `Exchange`, for any other implementation, have in common.
class Trip {
public:
  Trip(const Trip &) = delete;
  Trip &operator=(const Trip &) = delete;
  virtual ~Trip() = default;

  std::string_view input() const { return inputBytes; }
  bool inputIsText() const { return isText; }
  /// Empty for text.
  const records::Linked &inputRecords();
  /// Lint finds no error in them.
  bool inputIsWellFormed();
  /// B, the bitcode that was written for it. Empty if none was.
  std::string_view bitcode() const { return written; }
  /// B's records. Null, and the running check is skipped, if no check can go by them.
  virtual const records::Graph *writtenGraph() = 0;
  /// Why no writer may be given the input. Empty if any may.
  const std::string &hazard();

  const Options &options() const { return settings; }
  const Parties &parties() const;
  intended::Exemptions &exemptions() { return table; }
  bool wants(std::string_view check) const;
  virtual bool has(Needs needs) const = 0;

  /// What the implementation under test makes of other bytes.
  virtual Answer ask(std::string_view bytes, Request request) = 0;
  /// The same of another, under the options' limits.
  Answer ask(const Implementation &other, std::string_view bytes, Request request) const;

  /// Records a finding with the signature "CHECK/`symptom`", unless there is one already or it is a consequence.
  void report(const llvm::Twine &symptom, const llvm::Twine &message, const Cause &cause = {});
  /// The same, for a message that costs something to make. False if it is a consequence.
  bool reportLazily(const llvm::Twine &symptom, llvm::function_ref<std::string()> message, const Cause &cause = {},
                    std::optional<Effect> effect = {});
  /// The same for a finding on a re-encoding of B, which it keeps.
  void reportOn(std::string reencoded, const llvm::Twine &symptom, const llvm::Twine &message,
                std::optional<Effect> effect = {});
  /// Reports a refusal as "CHECK/rejected/WORDS" or "CHECK/invalid/WORDS", and a death as a crash. `lead` opens the
  /// message.
  virtual void reportFailure(const Answer &answer, const llvm::Twine &lead, const llvm::Twine &place = "");
  /// The running check has reported this symptom, so a message for it need not be made again.
  bool hasReported(const llvm::Twine &symptom) const;
  /// From now on a finding that a reproducer recognises, in the module that this prints, takes that one's name.
  void recogniseBy(std::function<std::string()> print) { printModule = std::move(print); }
  /// Makes whatever the running check reports a consequence, if that earlier check has a finding.
  void buildOn(std::string_view check) { foundations[running] = check; }
  /// Lists the running check as skipped, in whole or in part. A check with nothing to look at passes instead.
  void skip(std::string_view why) { outcome.skip(running, why); }
  /// Says why a refusal is no finding.
  void note(std::string why) { outcome.note = std::move(why); }
  /// Says that a table which came with the input is unusable, where the one that is written for it is not.
  void noteDamage(std::string what) { outcome.damage = std::move(what); }
  /// Tells a watching process what comes next. A part of a check is the stage "CHECK/PART".
  void enter(std::string_view stage) const;

  /// Runs the check with this name, if it has what it needs.
  virtual void run(std::string_view name) = 0;
  const Report &result() const { return outcome; }
  /// The result, with what the schema lacks and the exemptions that were needed.
  virtual Report finish() = 0;

protected:
  Trip(std::string_view input, const Options &options, records::Release release);

  /// Where a reproducer recognises it, its signature becomes `head` and that one's name. False if it is there already.
  bool add(Finding finding, std::string_view head);
  /// The release by which known faults are looked up, or zero.
  unsigned majorUnderTest() const { return releaseOf(settings.parties).value_or(records::Release()).major; }

  std::string_view inputBytes;
  const Options &settings;
  bool isText;
  intended::Exemptions table;
  std::string written;
  std::string_view running;
  /// The first finding about each object, by its place in the report.
  llvm::DenseMap<const void *, std::size_t> blamed;
  Report outcome;

private:
  const Finding *explanation(const Cause &cause) const;

  std::map<std::string_view, std::string_view> foundations;
  std::optional<records::Linked> linkedInput;
  std::optional<bool> isWellFormed;
  std::optional<std::string> whyNoWriter, printed;
  std::function<std::string()> printModule;
};

/// Which check holds the input's records to B's.
struct Age {
  enum Is : std::uint8_t {
    Own,   ///< `records`: the release under test wrote it.
    Older, ///< `upgrade`: an older release did, or a writer that is no LLVM.
    Other, ///< Neither: it is text, or newer.
  };
  Is is = Other;
  /// Empty if that check can.
  std::string whyNotComparable;

  bool isComparableBy(Is check) const { return is == check && whyNotComparable.empty(); }
};
Age ageOf(Trip &trip);

/// Whether no known fault ends LLVM at this step, which another check has taken before. If one does, the running check
/// is skipped.
bool survives(Trip &trip, std::string_view step, const records::Graph &module);

/// The stage that tells a watching process that the input is valid.
inline constexpr std::string_view ValidStage = "write";
/// The stage in which the summary that came with the input is read.
inline constexpr std::string_view CarriedSummaryStage = "summary/carried";

} // namespace bitwring::oracle
