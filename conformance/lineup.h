// The readers and writers that a report tests.
#pragma once

#include "conformance/results.h"
#include "records/schema/schema.h"
#include "support/process.h"

#include <functional>

namespace bitwring::conformance {

using Words = std::vector<std::string>;

struct Implementation {
  enum class Kind {
    Llvm,       ///< A `bin` folder, which both reads and writes.
    Commands,   ///< From a configuration file.
    Reencoding, ///< Our own rewrite of an LLVM's output.
    Author,     ///< Stands for whatever wrote the cases that are bitcode already.
    Lint,
  };

  Kind kind = Kind::Commands;
  std::string name, version;
  /// The newest release whose bitcode it deals in, where that is known.
  std::optional<records::Release> release;
  support::Limits limits = {.time = std::chrono::seconds(30)};

  std::string bin;
  /// When not empty, why its `lli` cannot run programs on this machine.
  std::string cannotExecute;
  /// It has no results, and is there to parse what a reader with `prints` prints.
  bool isReferee = false;
  /// The report's folder, from which the commands of its problems name its files.
  std::string shownFrom;

  Words read, write, rewrite, prepare, versionCommand;
  /// The extension of the cases that `write` takes, and a folder of more such cases.
  std::string takes = ".ll", cases;
  /// `read` prints the module as LLVM assembly.
  bool prints = false;
  std::optional<int> unsupportedExit;
  /// Left out, not failed, where its program is missing.
  bool optional = false;

  /// Gives nothing where the rewrite does not apply.
  std::function<std::optional<std::string>(std::string_view bitcode)> reencode;

  /// Changes when it does, so that cached results lapse. Empty where nothing can show that, and then none is cached.
  std::string identity;
  /// What kept it from reading or writing anything at all. Every result of that side is then this.
  std::optional<Problem> readOutage, writeOutage;

  bool isLlvm() const { return kind == Kind::Llvm; }
  bool reads() const { return !isReferee && (isLlvm() || kind == Kind::Lint || !read.empty()); }
  bool writes() const {
    return kind == Kind::Commands ? !write.empty() || !rewrite.empty() : kind != Kind::Lint && !isReferee;
  }
  std::string tool(std::string_view toolName) const { return bin + "/" + std::string(toolName); }
};

/// The writer of a user's bitcode cases.
inline constexpr std::string_view GivenWriter = "as-given";

struct Configuration {
  /// Whether the installed LLVM releases take part.
  bool discover = true;
  std::vector<Implementation> implementations;
};

/// Adds a TOML file's settings to `configuration`. An error starts with the path and the line.
llvm::Error addConfiguration(Configuration &configuration, const std::string &path);

struct Lineup {
  /// Everything that takes part, LLVM's releases first and oldest first, each tried once and given its identity.
  std::vector<Implementation> roster;
  /// The names of all that there are, chosen or not.
  std::set<std::string> names;
  /// For each that was chosen and is not in the roster, why.
  std::set<std::string> couldNotRun;
};

/// `use` holds patterns of names, or nothing for all. What `prepare` commands make goes under `out`/cache/work.
llvm::Expected<Lineup> assembleLineup(Configuration configuration, const Words &use, const std::string &out);

/// Our re-encodings, as writers.
std::vector<Implementation> reencodings();

/// Whether `text` is `pattern` or fits it as a shell's glob, braces included.
bool matches(std::string_view pattern, std::string_view text);

/// The size and time of change of a file, or nothing if it is missing.
std::string stamp(const std::string &path);

} // namespace bitwring::conformance
