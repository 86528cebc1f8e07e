// What our own reader makes of an input, to set beside LLVM's verdict.
#pragma once

#include "oracle/implementation.h"

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

struct LintSummary {
  /// Lint's errors, each with its place. None for an input that is not bitcode.
  std::vector<std::string> errors;
  /// When not empty, says that the file is too new or too old for the LLVM under test, or only a summary.
  std::string note;
  /// What has befallen the file, where that shows.
  std::string damage;
};

/// `llvm` is the reader's version, or empty for one that states none.
LintSummary summariseLint(std::string_view input, const std::string &llvm = oracle::versionOf(nullptr));

/// The input leaves LLVM no excuse: it is `valid`, or else neither damaged nor too new or too old for the reader.
bool isWellFormed(std::string_view input, bool valid, const std::string &llvm = oracle::versionOf(nullptr));

} // namespace bitwring::triage
