// What a check is given, and how it reports. A check is a file of checks/ and a line of checks.def:
//
//   void checkNames(RoundTrip &trip) {
//     if (trip.original().getSourceFileName() != trip.reread().getSourceFileName())
//       trip.report("Module/source-file-name", "the module: expected ..., got ...");
//   }
#pragma once

#include "oracle/codec.h"
#include "oracle/intended/exemptions.h"
#include "oracle/llvm/reader_options.h"
#include "oracle/oracle.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Twine.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace bitwring::oracle {

struct Comparison;

/// A module in a context of its own, which keeps LLVM's diagnostics off stderr.
class LoadedModule {
public:
  LoadedModule();
  LoadedModule(LoadedModule &&) noexcept;
  LoadedModule &operator=(LoadedModule &&) noexcept;
  ~LoadedModule();

  llvm::LLVMContext &context() const { return *ownContext; }
  /// Takes a module of `context()`.
  void adopt(std::unique_ptr<llvm::Module> module);
  llvm::Module &operator*() const { return *ownModule; }
  llvm::Module *operator->() const { return ownModule.get(); }

private:
  std::unique_ptr<llvm::LLVMContext> ownContext;
  std::unique_ptr<llvm::Module> ownModule;
};

/// Reads bitcode or assembly with the linked LLVM, and neither verifies nor changes it.
llvm::Expected<LoadedModule> loadModule(std::string_view input);

/// What a check cannot run without. When it is missing, the check is listed as skipped.
enum class Needs { Bitcode, Reread, VerifiedReread };

/// What may make a symptom a mere consequence. Checks depend on one another through this alone: a symptom is left
/// out, and listed among the report's consequences, if an earlier check has a finding that it names.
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

/// M, the module read from the input; B, its written bitcode; and M', the module read from B. All checks share them, so
/// none may change them: read a copy with `readInputAgain` or `read`.
class RoundTrip {
public:
  /// Reads, verifies, writes and reads again. `input` and `options` outlive the round trip.
  RoundTrip(std::string_view input, const Options &options);

  std::string_view input() const { return inputBytes; }
  bool inputIsText() const { return isText; }
  /// M, which verified, with the changes that LLVM intends.
  const llvm::Module &original() const { return **first; }
  /// B.
  std::string_view bitcode() const { return written; }
  /// M'. Present for a check that needs it.
  const llvm::Module &reread() const { return **second; }
  /// For text that the reader upgrades: what it made of M as that was before those changes. It should be M. Else null.
  const llvm::Module *upgradedByReader() const { return isHeldToUpgrade ? &**firstReading : nullptr; }
  /// M against M'.
  const Comparison &comparison();
  bool has(Needs needs) const;
  /// Why there is no M', or why it does not verify.
  const std::string &rereadProblem() const { return problem; }

  const Options &options() const { return settings; }
  const Codec &codec() const;
  /// Reads bitcode eagerly into a fresh context, as M' was read.
  llvm::Expected<LoadedModule> read(std::string_view bitcode,
                                    ReaderOptions::Which how = ReaderOptions::AsWritten) const;
  /// Another M, in a fresh context.
  LoadedModule readInputAgain(ReaderOptions::Which how = ReaderOptions::AsWritten) const;
  intended::Exemptions &exemptions() { return table; }
  std::string write(const llvm::Module &module, const WriteOptions &how = {}) const;

  /// What several checks need and should be worked out once: the `T` made by `T(*this)` when first asked for.
  template <typename T> T &shared() {
    static const char key = 0;
    std::shared_ptr<void> &slot = cache[&key];
    if (!slot)
      slot = std::make_shared<T>(*this);
    return *static_cast<T *>(slot.get());
  }

  /// Records a finding with the signature "CHECK/`symptom`", unless there is one already or it is a consequence.
  void report(const llvm::Twine &symptom, const llvm::Twine &message, const Cause &cause = {});
  /// The same, for a message that costs something to make. False if it is a consequence.
  bool reportLazily(const llvm::Twine &symptom, llvm::function_ref<std::string()> message, const Cause &cause = {});
  /// The same for a finding on a re-encoding of B, which it keeps.
  void reportOn(std::string reencoded, const llvm::Twine &symptom, const llvm::Twine &message);
  /// Reports each difference as "CHECK/`prefix`KIND/FIELD".
  void report(const Comparison &differing, const llvm::Twine &prefix = "");
  /// Compares two modules in memory and reports each difference as "CHECK/`prefix`KIND/FIELD". True if there is none.
  bool expectSame(const llvm::Module &expected, const llvm::Module &actual, const llvm::Twine &prefix = "");
  /// Makes the running check's findings about all that differs here.
  void blame(const Comparison &differing);
  /// The running check has reported this symptom, so a message for it need not be made again.
  bool hasReported(const llvm::Twine &symptom) const;
  /// Tells a watching process what comes next. A part of a check is the stage "CHECK/PART".
  void enter(std::string_view stage) const;
  /// Lists the running check as skipped, in whole or in part. A check with nothing to look at passes instead.
  void skip(std::string_view why) { outcome.skip(running, why); }

  /// Runs the check with this name, if the input was a valid module.
  void run(std::string_view name);
  const Report &result() const { return outcome; }
  /// The result, with what the schema lacks and the exemptions that were needed.
  Report finish();

private:
  llvm::Expected<LoadedModule> readInput(ReaderOptions::Which how) const;
  void writeAndRead();
  const Finding *explanation(const Cause &cause) const;

  std::string_view inputBytes;
  const Options &settings;
  bool isText = false;
  intended::Exemptions table;
  std::optional<LoadedModule> first, firstReading;
  bool isHeldToUpgrade = false;
  std::string written;
  std::optional<LoadedModule> second;
  std::string problem;
  std::map<const void *, std::shared_ptr<void>> cache;
  std::string_view running;
  /// The first finding about each object, by its place in the report.
  llvm::DenseMap<const void *, std::size_t> blamed;
  Report outcome;
};

/// LLVM's error message as part of a signature: its first line in lower-case words, less names, numbers and the
/// producer. "Invalid record (Producer: 'LLVM19' ...)" gives "invalid-record".
std::string symptomOf(std::string_view llvmMessage);

/// The verifier's complaint, if it has one. Broken debug info counts.
std::optional<std::string> verifierComplaint(const llvm::Module &module);

#define BITWRING_CHECK(name, function, needs) void function(RoundTrip &trip);
#include "oracle/checks.def"

} // namespace bitwring::oracle
