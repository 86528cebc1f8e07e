// An implementation as a configuration file or discovery describes it, before anything of it has run.
#pragma once

#include "oracle/implementation.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace bitwring::implementations {

using Words = std::vector<std::string>;

inline constexpr std::string_view LinkedName = "linked";
/// The names that a report keeps for its own writers and readers.
inline constexpr std::string_view GivenWriter = "as-given", LintReader = "lint", ReencodingPrefix = "reencoded-";

/// docs/implementations.md has the keys that these stand for.
struct Entry {
  using Kind = oracle::Implementation::Kind;
  Kind kind = Kind::Command;
  std::string name, version;
  std::optional<records::Release> release;
  support::Limits limits = {.time = std::chrono::seconds(30)};
  bool optional = false;

  std::string bin, library;
  /// It was found and not configured, so it uses whichever library its tools do.
  bool isInstalled = false;

  Words read, write, rewrite, prepare, versionCommand, runtimeCommand;
  /// The shared libraries that `runtimeCommand` names, once it has run.
  Words runtime;
  std::string takes = ".ll", cases;
  bool prints = false;
  std::optional<int> unsupportedExit;

  std::string tool(std::string_view toolName) const { return bin + "/" + std::string(toolName); }
  /// Whether its first program, or its library, is there. An optional one's `version` may say that it is not.
  bool isPresent() const;
};

struct Configuration {
  /// Whether the installed LLVM releases take part.
  bool discover = true;
  std::vector<Entry> entries;
};

/// The settings of these TOML files. An error starts with the path and the line.
llvm::Expected<Configuration> readConfiguration(const Words &paths);

/// The installed releases, oldest first, less those that one of `configured` replaces.
std::vector<Entry> installedEntries(const std::vector<Entry> &configured);
Entry linkedEntry();

struct OpenOptions {
  /// `{work}` is the entry's name in this folder.
  std::string workFolder;
  /// Without its targets, an LLVM's library leaves module-level assembly unparsed, as a fuzz target does.
  bool withTargets = true;
  /// False leaves out `prepare`, for a caller that will give it nothing.
  bool prepares = true;
};

/// Starts its worker or runs its `prepare`, and fills in what `entry` left open. Call it before forking or starting a
/// thread. Throws `CouldNotRun`.
std::unique_ptr<oracle::Implementation> open(Entry &entry, const OpenOptions &options);

/// A program and its arguments that do the same from standard input to standard output, but for `{input}` and
/// `{output}`. `request` does not both write and print. Empty where there is none.
Words commandFor(const Entry &entry, std::string_view input, const oracle::Request &request);

/// `words` with `value` in place of each `placeholder`.
Words substituted(Words words, std::string_view placeholder, std::string_view value);
bool mentions(const Words &words, std::string_view placeholder);

/// The size and time of change of a file, or nothing if it is missing.
std::string stamp(const std::string &path);

} // namespace bitwring::implementations
