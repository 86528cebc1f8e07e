// What a check is given, and how it reports. A check is a file of checks/ and a line of checks.def:
//
//   void checkNames(RoundTrip &trip) {
//     if (trip.original().getSourceFileName() != trip.reread().getSourceFileName())
//       trip.report("Module/source-file-name", "the module: expected ..., got ...");
//   }
//
// Its form for other implementations stands in the same file, and is given an `Exchange`.
#pragma once

#include "oracle/codec.h"
#include "oracle/llvm/reader_options.h"
#include "oracle/trip.h"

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

/// The linked LLVM's trip: M, the module read from the input; B, its written bitcode; and M', the module read from B.
/// All checks share them, so none may change them: read a copy with `readInputAgain` or `read`.
class RoundTrip : public Trip {
public:
  /// Reads, verifies, writes and reads again. `input` and `options` outlive the round trip.
  RoundTrip(std::string_view input, const Options &options);

  /// M, which verified, with the changes that LLVM intends.
  const llvm::Module &original() const { return **first; }
  /// M'. Present for a check that needs it.
  const llvm::Module &reread() const { return **second; }
  /// For text that the reader upgrades: what it made of M as that was before those changes. It should be M. Else null.
  const llvm::Module *upgradedByReader() const { return isHeldToUpgrade ? &**firstReading : nullptr; }
  /// M against M'.
  const Comparison &comparison();

  bool has(Needs needs) const override;
  const records::Graph *writtenGraph() override;
  /// From now on a reproducer may recognise a finding by M's text, where a signature alone would be too wide.
  void recogniseByModule();
  /// Why there is no M', or why it does not verify.
  const std::string &rereadProblem() const { return problem; }

  const Codec &codec() const;
  Answer ask(std::string_view bytes, Request request) override;
  /// Reads bitcode eagerly into a fresh context, as M' was read.
  llvm::Expected<LoadedModule> read(std::string_view bitcode,
                                    ReaderOptions::Which how = ReaderOptions::AsWritten) const;
  /// Another M, in a fresh context.
  LoadedModule readInputAgain(ReaderOptions::Which how = ReaderOptions::AsWritten) const;

  std::string write(const llvm::Module &module, const WriteOptions &how = {}) const;

  /// What several checks need and should be worked out once: the `T` made by `T(*this)` when first asked for.
  template <typename T> T &shared() {
    static const char key = 0;
    std::shared_ptr<void> &slot = cache[&key];
    if (!slot)
      slot = std::make_shared<T>(*this);
    return *static_cast<T *>(slot.get());
  }

  using Trip::report;
  /// Reports each difference as "CHECK/`prefix`KIND/FIELD".
  void report(const Comparison &differing, const llvm::Twine &prefix = "");
  /// Compares two modules in memory and reports each difference as "CHECK/`prefix`KIND/FIELD". True if there is none.
  bool expectSame(const llvm::Module &expected, const llvm::Module &actual, const llvm::Twine &prefix = "");
  /// Makes the running check's findings about all that differs here.
  void blame(const Comparison &differing);

  void run(std::string_view name) override;
  Report finish() override;

private:
  llvm::Expected<LoadedModule> readInput(ReaderOptions::Which how) const;
  void writeOriginal();
  void readWritten();

  std::optional<LoadedModule> first, firstReading;
  bool isHeldToUpgrade = false;
  /// The records sufficed, so there is no M'.
  bool isSettled = false;
  std::optional<LoadedModule> second;
  std::string problem;
  std::map<const void *, std::shared_ptr<void>> cache;
};

/// The verifier's complaint, if it has one. Broken debug info counts.
std::optional<std::string> verifierComplaint(const llvm::Module &module);

#define BITWRING_CHECK(name, function, needs, offers, lack) BITWRING_IN_MEMORY(name, function, needs)
#define BITWRING_IN_MEMORY(name, function, needs) void function(RoundTrip &trip);
#include "oracle/checks.def"

} // namespace bitwring::oracle
