// The fuzz targets as plain functions from bytes to a report. The engines wrap them and `replay` runs them in
// isolation.
//
//   oracle::Report report = fuzzers::findTarget("read")->run(bytes, {});
#pragma once

#include "fuzzers/mutators/features.h"
#include "oracle/oracle.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace bitwring::fuzzers {

/// How closely an input is examined.
enum class Depth : std::uint8_t {
  Records, ///< One reading and one writing. Only if the records then differ, `Memory`.
  Memory,  ///< The cheap checks, on a second reading.
  Most,    ///< Every check but `link`, which costs as much as the others together.
  Every,
};

/// The defaults suit a replay: nothing is screened out and every check runs.
struct TargetOptions {
  /// Known findings and progress callbacks. The target chooses the checks unless `oracle.only` does.
  oracle::Options oracle;
  /// Gives `Rejected`, without running LLVM, for a module that lint finds ill-formed. Only `ValidModule`
  /// targets have a screen.
  bool screenIllFormed = false;
  /// Likewise for a module with the shape of a crash that `oracle.known` lists. Where only a late check would die of
  /// it, that check is skipped instead.
  bool screenKnownCrashes = false;
  /// The least: an input's hash may draw more.
  Depth depth = Depth::Every;
  /// When not empty, the counters in which to mark the input's record features.
  std::span<std::uint8_t> features;
  /// If given, a valid input adds its own, and gets at least `Depth::Memory` if any is new.
  mutators::Pairings *pairings = nullptr;
};

enum class InputKind {
  ValidModule, ///< Bitcode, of interest only while it verifies.
  AnyBitcode,  ///< Bitcode, however broken.
  Operations,  ///< A program for the tracking model. Reduce it as bytes, and do not lint it.
  Assembly,    ///< `.ll` text, of interest only while it verifies.
};

struct Target {
  /// Also the name of its libFuzzer program.
  std::string_view name;
  InputKind input;
  /// Its part, in hundredths, of a campaign over all targets.
  unsigned share;
  /// Runs LLVM in this process, which may die of it. The same input and options give the same report.
  oracle::Report (*run)(std::string_view input, const TargetOptions &options);
};

#define BITWRING_TARGET(name, input, share, function) oracle::Report function(std::string_view, const TargetOptions &);
#include "fuzzers/targets/targets.def"

/// In the order of targets.def.
std::span<const Target> targets();

/// Why the implementation under test cannot take this target. Empty if it can.
std::string whyUnfit(const Target &target, const oracle::Parties &parties);

/// Why the screens of `options` keep some bitcode from LLVM. Empty if they do not.
std::string whyScreened(std::string_view input, const records::Linked &linked, const TargetOptions &options);

/// How closely the target examines this input.
Depth depthOf(const Target &target, std::string_view input, const TargetOptions &options);

/// Null when no target has that name.
const Target *findTarget(std::string_view name);

/// Engines with no custom mutator still mutate records: to the programs of `ValidModule` targets, an input that is not
/// bitcode is a recipe, which names a built-in seed and a series of mutations. Returns the module that it stands for.
std::string cookRecipe(std::string_view recipe);

} // namespace bitwring::fuzzers
