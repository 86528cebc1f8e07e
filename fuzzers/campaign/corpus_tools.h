// Measures what a corpus reaches, and picks the part of it that reaches as much. Each input runs in a child process.
#pragma once

#include "fuzzers/targets/targets.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

struct CorpusEntry {
  /// Not escaped.
  std::string name;
  std::string bytes;
  const Target *target;
  /// It lay in a folder named after its target, as in a campaign's corpus.
  bool filed = false;
};

/// Smallest first. A file in a folder named after a target is an input of that target; so is every file if `only` is
/// given. Otherwise bitcode, in any container, goes to `roundtrip` and text to `assembly`.
llvm::Expected<std::vector<CorpusEntry>> loadCorpus(const std::vector<std::string> &paths, const Target *only);
std::vector<CorpusEntry> builtInCorpus();

struct Survey {
  /// The entries that reach a counter or a signature that no earlier one of their target does.
  std::vector<const CorpusEntry *> essential;
  /// "NAME: HOW" for those that ended their process, and so count for nothing.
  std::vector<std::string> deaths;
  std::uint64_t edges = 0, features = 0;
};

/// Runs every check on every entry. In a build with source coverage, raw profiles go into `profiles` if it is given.
Survey survey(const std::vector<CorpusEntry> &entries, unsigned jobs, const std::string &profiles = {});

struct RecordCoverage {
  /// "BLOCK/RECORD".
  std::string name;
  /// The release under test reads it but no longer writes it.
  bool obsolete = false;
  std::uint64_t modules = 0;
  /// Fields count once they are anything but zero, null or empty; flags and enumerators count one by one.
  std::uint64_t aspects = 0;
  /// Such as "align", "flags.volatile" and "ordering=seq_cst".
  std::vector<std::string> missing;
};

/// One for each record that the release under test can read, by the bitcode among `entries`.
std::vector<RecordCoverage> coverRecords(const std::vector<CorpusEntry> &entries);

struct FileCoverage {
  struct Ratio {
    std::int64_t covered = 0, total = 0;
  };
  std::string name;
  Ratio lines, branches;
};

/// Whether this program is linked against LLVM as compiled for llvm-cov.
bool hasSourceCoverage();
/// Adds the raw profiles in a folder to `profile`, which may exist, and asks llvm-cov about LLVM's source files. Also
/// writes their annotated text into `html` if it is given.
llvm::Expected<std::vector<FileCoverage>> coverSource(const std::string &profiles, const std::string &profile,
                                                      const std::string &html);

} // namespace bitwring::fuzzers
