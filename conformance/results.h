// What a report finds: one result for each case, writer and reader.
#pragma once

#include "oracle/finding.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::conformance {

/// From `Dropped` on they are failures, the mildest first.
enum class Status { Pass, Unsupported, Dropped, Changed, Rejected, Invalid, Crash, Timeout };
inline constexpr std::array<std::string_view, 8> StatusNames = {"pass",     "unsupported", "dropped", "changed",
                                                                "rejected", "invalid",     "crash",   "timeout"};

inline std::string name(Status status) { return std::string(StatusNames[static_cast<std::size_t>(status)]); }
std::optional<Status> statusNamed(std::string_view text);
constexpr bool isFailure(Status status) { return status >= Status::Dropped; }

constexpr Status statusOf(oracle::Effect effect) {
  return static_cast<Status>(static_cast<int>(Status::Dropped) + static_cast<int>(effect));
}

struct Problem {
  /// Which part of the judgement saw it, such as "read" or "lazy".
  std::string check;
  Status status = Status::Changed;
  std::string detail;
  /// Shows it, when bash runs it in the report's folder.
  std::string command;
  /// As `check` would give them, where it could.
  std::vector<std::string> signatures;
  /// Why it is expected. Empty if it is not.
  std::string excuse;
  /// What it shares with other expected problems: a reproducer's name, or the comment of an expectation. May be empty.
  std::string cause;
};

/// A file that is kept for a failure.
struct KeptFile {
  /// From the report's folder.
  std::string path;
  /// Such as "the case".
  std::string holds;
};

struct Result {
  std::string caseName, writer, reader;
  /// The worst of the problems'.
  Status status = Status::Pass;
  std::vector<Problem> problems;
  /// Why a failure is expected. Empty for one that is not.
  std::string excuse;
  /// The checks that applied and were left out, in whole or in part, each with the reason.
  std::map<std::string, std::string> skipped;
  /// It is `Unsupported`, and passed in the last run that tested it.
  bool lapsed = false;
  std::vector<KeptFile> files;

  void add(Problem problem);
  /// Gives it the excuses of its problems, if each has one.
  void gatherExcuses();
  void skip(std::string check, std::string why) { skipped.emplace(std::move(check), std::move(why)); }
  /// Makes it `Unsupported`, whatever it was.
  void giveUp(std::string check, std::string why);
  bool isUnexpected() const { return (isFailure(status) || lapsed) && excuse.empty(); }
  bool isUnexpectedFailure() const { return isFailure(status) && excuse.empty(); }
  bool isPartlyChecked() const { return status == Status::Pass && !skipped.empty(); }
  /// "CASE: WRITER -> READER".
  std::string title() const { return caseName + ": " + writer + " -> " + reader; }
};

/// An implementation, as results describe it.
struct Party {
  std::string name, version;
  bool writes = false, reads = false;
};

/// How one implementation fared with files that hold one kind of record.
struct Tally {
  std::uint64_t written = 0, read = 0, failed = 0;
};

/// A case, as results describe it.
struct CaseFacts {
  std::string group;
  /// From the report's folder. Empty where it is not published.
  std::string file;
};

struct Results {
  /// "2/4", or empty for a whole run.
  std::string shard;
  std::vector<Party> parties;
  /// By name. A shard of an earlier release has none.
  std::map<std::string, CaseFacts> cases;
  /// By case, and then in the order of the parties.
  std::vector<Result> results;
  /// By kind of record, then by implementation.
  std::map<std::string, std::map<std::string, Tally>> records;
  /// Why some results are missing.
  std::set<std::string> couldNotRun;
  /// The user's cases that every writer refuses, each with one's reason.
  std::map<std::string, std::string> refused;

  void sort();
  std::size_t failures() const;
  std::size_t unexpectedFailures() const;
  /// The results that pass with no check skipped, and those that pass with some.
  std::size_t passes() const;
  std::size_t partlyChecked() const;
};

llvm::json::Value toJSON(const Result &result);
bool fromJSON(const llvm::json::Value &value, Result &result, llvm::json::Path path);

/// LLVM's own conversion from a map does not compile.
template <typename T> llvm::json::Object objectOf(const std::map<std::string, T> &map) {
  llvm::json::Object object;
  for (const auto &[key, value] : map)
    object[key] = value;
  return object;
}

/// The text of results.json.
std::string resultsJson(const Results &results);
/// The results of one whole run, from the folders of all its shards.
llvm::Expected<Results> mergeShards(const std::vector<std::string> &folders);

} // namespace bitwring::conformance
