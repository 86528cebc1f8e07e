// Finds what there is to replay under some paths, and which fuzz targets each input may belong to.
#pragma once

#include "triage/finding_folder.h"

#include <optional>
#include <string>
#include <vector>

namespace bitwring::cli {

struct Crasher {
  /// One way of running it.
  struct Reading {
    std::string target, input;
    /// Nothing says that the input was made to do harm, whatever the target.
    bool innocent = false;
  };

  std::string name;
  /// The likeliest first. None when `problem` says why.
  std::vector<Reading> readings;
  std::string problem;
  /// The problem is with the path, and not with what is in the file.
  bool unreadable = false;
  /// It came from a fuzzer or a folder of findings, so it once failed.
  bool onceFailed = false;
  /// It lies in a campaign's folder, so it is the campaign's own and not the user's.
  bool ofCampaign = false;
  /// What its folder says that it gives: any one of these.
  std::vector<std::string> expected;
  /// Set for a reproducer's input.
  std::string reproducerFolder;
  /// Set for a finding folder.
  std::optional<triage::StoredFinding> stored;
  /// Who runs it. The caller sets it, and may leave it null.
  const oracle::Parties *parties = nullptr;

  std::string complaint() const { return name.empty() ? problem : name + ": " + problem; }
};

/// `target` is used for every input unless it is empty. The files that hold none are added to `passedOver`.
std::vector<Crasher> findCrashers(const std::vector<std::string> &paths, const std::string &target,
                                  std::size_t &passedOver);
/// The only one at the path, which has a reading.
llvm::Expected<Crasher> findOneCrasher(const std::string &path, const std::string &target);

/// One finding of one input, as it was just seen.
struct Culprit {
  triage::StoredFinding stored;
  triage::Examination examination;
  /// What the path held, if it was a finding folder.
  std::optional<triage::StoredFinding> saved;
};
/// With no `signature`, takes the one that the input's folder names, else its first new finding, else its first.
llvm::Expected<Culprit> findCulprit(const Crasher &crasher, const std::string &signature,
                                    triage::ExamineOptions options);

/// "check" and the fuzz targets.
std::vector<std::string> targetNames();
/// The whole oracle for a name that is no fuzz target's.
triage::Procedure targetNamed(const std::string &name, const oracle::Parties *parties);
triage::Procedure targetOf(const Crasher &crasher, const Crasher::Reading &reading);

} // namespace bitwring::cli
