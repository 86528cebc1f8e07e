// The shell commands that show a problem, and the one step that is the report's own: running a program.
#pragma once

#include "conformance/lineup.h"
#include "support/trouble.h"

namespace bitwring::conformance {

/// What an LLVM does for `request`, as a filter for a shell in the report's folder.
std::string lineOf(const Entrant &llvm, std::string_view input, const oracle::Request &request);
/// The same for a configured command, reading the file at `path`.
std::string commandLine(const Entrant &owner, std::string_view input, const oracle::Request &request,
                        const std::string &path);

/// Runs the module's `main` with `lli`, in `scratch`. It may not be offered.
oracle::Answer execute(const Entrant &llvm, std::string_view module, const std::string &scratch,
                       const Words &runtime = {});
std::string executionLine(const Entrant &llvm, const Words &runtime);

/// What a step that did not succeed amounts to. The detail is free of addresses, so it is the same each time.
Problem failureOf(std::string check, const oracle::Answer &answer, std::string command);

/// The first line of that detail that the program itself wrote.
std::string firstWordsOf(const oracle::Answer &answer);

/// "WHO: what", fit to be published.
std::string troubleOf(const std::string &who, const support::CouldNotRun &trouble);

} // namespace bitwring::conformance
