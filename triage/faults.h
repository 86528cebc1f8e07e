// Tells which findings are one fault. It changes how they are shown, and never whether one is new or fails a run.
#pragma once

#include "triage/finding_folder.h"

namespace bitwring::triage {

/// The findings of one fault. The first speaks for it.
using Fault = std::vector<const StoredFinding *>;

/// Known findings are one fault if one reproducer lists them. New ones are if they name one field, or one place of
/// death, whichever check met it, or if `StoredFinding::related` ties them. The order of `findings` is kept.
std::vector<Fault> groupByFault(const std::vector<const StoredFinding *> &findings);

/// The finding of `other`, another implementation's examination of the same input, that is the same fault; or null.
/// `crash` and `parties` are those of `finding`, and may be null.
const oracle::Finding *counterpartOf(const oracle::Finding &finding, const Crash *crash, const oracle::Parties *parties,
                                     const Examination &other);

/// The checks in which another implementation could show what this one did. All of them for a stage that is no check.
std::vector<std::string> checksAlike(std::string_view check);

/// The signatures of all but the first.
std::vector<std::string> otherSignatures(const Fault &fault);

/// The signatures that fail a run, one for each fault.
std::vector<std::string> failingSignatures(const std::vector<StoredFinding> &findings, FailOn failOn);

} // namespace bitwring::triage
