// Takes one module through LLVM's reader and writer and runs the checks on it, in this process.
//
//   oracle::Report report = oracle::examine(bytes);
//
// LLVM may crash or hang on the input: triage/ runs this where that costs only one verdict.
#pragma once

#include "oracle/finding.h"

#include <cstddef>
#include <functional>
#include <span>

namespace bitwring::records {
class Graph;
struct Linked;
} // namespace bitwring::records

namespace bitwring::oracle {

class Codec;
class KnownFindings;
struct Parties;

/// The names of all checks, in the order in which they run. The first `CoreCheckCount` are the cheap ones, which
/// compare modules in memory.
std::span<const std::string_view> checkNames();
inline constexpr std::size_t CoreCheckCount = 5;

struct Options {
  /// The checks to run; all of them when empty.
  std::vector<std::string> only;
  /// Marks findings as known. When null, every finding is new.
  const KnownFindings *known = nullptr;
  /// Called before each stage ("read", "verify", "write", "reread", then each check's name), so that a watching
  /// process can tell where LLVM died.
  std::function<void(std::string_view stage)> onStage;
  /// Called with each finding as it is made, so that a later crash does not lose it.
  std::function<void(const Finding &)> onFinding;
  /// Called before the reader is given a re-encoding, with how it was made and its bytes, which explain a death that
  /// follows.
  std::function<void(std::string_view recipe, std::string_view bitcode)> onReencoding;
  /// Asked before each check, with the records that were written. A check that it refuses counts as skipped.
  std::function<bool(std::string_view check, const records::Graph &written)> mayRun;
  /// The reader and writer under test. When null, those of the linked LLVM.
  const Codec *codec = nullptr;
  /// How many re-encodings of B the `encodings` check tries.
  unsigned encodings = 1;
  /// Another implementation to test in place of the linked LLVM, and those to hold it to. May be null.
  const Parties *parties = nullptr;
  /// For each step that they take. Zero means no limit.
  std::chrono::milliseconds stepTime = std::chrono::seconds(60);
  std::uint64_t stepMemoryMb = 2560;
  /// The input's records, from a caller that has linked them already and found them well-formed. May be null.
  const records::Linked *wellFormedInput = nullptr;
  /// The input is somebody's file, so the summary and the symbol table that came with it are read too.
  bool readsCarriedTables = false;
  /// Called with the first bitcode that is written.
  std::function<void(std::string_view bitcode)> onWritten;
  /// If the linked LLVM writes back all that the input's records say, it passes with no second reading, and only
  /// `accepts` runs. Otherwise the checks say what is wrong.
  bool recordsSuffice = false;
};

/// `input` is one module, as bitcode or as LLVM assembly. The same input and options give the same report.
Report examine(std::string_view input, const Options &options = {});

} // namespace bitwring::oracle
