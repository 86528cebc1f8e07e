// The readers and writers that a report tests.
#pragma once

#include "conformance/results.h"
#include "implementations/entry.h"
#include "records/schema/schema.h"
#include "support/process.h"

#include <functional>

namespace bitwring::conformance {

using implementations::GivenWriter;
using implementations::Words;

/// An implementation, or a writer or reader of the report's own.
struct Entrant : implementations::Entry {
  enum class Role {
    Llvm,       ///< It both reads and writes.
    Commands,   ///< From a configuration file.
    Reencoding, ///< Our own rewrite of an LLVM's output.
    Author,     ///< Stands for whatever wrote the cases that are bitcode already.
    Lint,
  };
  Role role = Role::Commands;
  /// For the first two roles.
  std::shared_ptr<const oracle::Implementation> running;

  /// When not empty, why it cannot run programs on this machine.
  std::string cannotExecute;
  /// It has no results, and is there to parse what a reader with `prints` prints.
  bool isReferee = false;
  /// The report's folder, from which the commands of its problems name its files.
  std::string shownFrom;
  /// Gives nothing where the rewrite does not apply.
  std::function<std::optional<std::string>(std::string_view bitcode)> reencode;

  /// Changes when it does, so that cached results lapse. Empty where nothing can show that, and then none is cached.
  std::string identity;
  /// What kept it from reading or writing anything at all. Every result of that side is then this.
  std::optional<Problem> readOutage, writeOutage;

  bool isLlvm() const { return role == Role::Llvm; }
  bool reads() const { return !isReferee && (isLlvm() || role == Role::Lint || !read.empty()); }
  bool writes() const {
    return role == Role::Commands ? !write.empty() || !rewrite.empty() : role != Role::Lint && !isReferee;
  }
  /// Under its own limits.
  oracle::Answer take(std::string_view input, oracle::Request request, const std::string &scratch = {}) const {
    request.scratch = scratch;
    request.limits = limits;
    return running->take(input, request);
  }
};

struct Lineup {
  /// Everything that takes part, LLVM's releases first and oldest first, each tried once and given its identity.
  std::vector<Entrant> roster;
  /// The names of all that there are, chosen or not.
  std::set<std::string> names;
  /// For each that was chosen and is not in the roster, why.
  std::set<std::string> couldNotRun;
};

/// `use` holds patterns of names, or nothing for all but `linked`. What `prepare` commands make goes under
/// `out`/cache/work.
llvm::Expected<Lineup> assembleLineup(implementations::Configuration configuration, const Words &use,
                                      const std::string &out);

/// Our re-encodings, as writers.
std::vector<Entrant> reencodings();

/// Whether `text` is `pattern` or fits it as a shell's glob, braces included.
bool matches(std::string_view pattern, std::string_view text);

} // namespace bitwring::conformance
