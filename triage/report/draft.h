// Words a finding for LLVM's maintainers: as a lit test, and as an issue in Markdown.
#pragma once

#include "triage/demonstration.h"

namespace bitwring::triage {

/// What is known of a fault beyond what was just seen. The sentences are Markdown, and any may be empty.
struct Account {
  /// The address of a report.
  std::string upstream;
  /// The rest is for a reproducer's own input. Each takes the place of what a draft would say.
  std::string title, finder, expected, trigger, record, source, related, program;
};

/// "reduced.ll", or "input.bc" for what has not been reduced.
std::string fileOf(const StoredFinding &stored);

/// `test.ll` or `test.test`, which fails while the fault is there.
support::NamedFile litTest(const StoredFinding &stored, const Demonstration &demonstration);

std::string markdownReport(const StoredFinding &stored, const Demonstration &demonstration, const Account &account);

/// The releases that the runs say the fault came and went in, as sentences. Empty unless one shows it.
std::string historyOf(const Demonstration &demonstration);

} // namespace bitwring::triage
