// Runs an implementation's programs, and says what their failures mean.
#pragma once

#include "conformance/implementations.h"

namespace bitwring::conformance {

/// One of an LLVM's tools, such as {"opt", "-S"}, from standard input to standard output. Any but `opt` and
/// `llvm-as` may be `NotOffered`.
support::Outcome runTool(const Implementation &llvm, Words words, std::string_view input, const std::string &scratch);
/// The same for a shell in the report's folder.
std::string toolLine(const Implementation &llvm, Words words);

/// A configured command. `input` reaches it as the file `{input}`, named `fileName`, or else on standard input. The
/// outcome's `out` is the file `{output}`, or else standard output. `folder` holds both files and is left without them.
support::Outcome runCommand(const Implementation &owner, const Words &command, std::string_view input,
                            const std::string &folder, const std::string &fileName);
/// The same for a shell, reading the file at `path`.
std::string commandLine(const Implementation &owner, const Words &command, const std::string &path);

/// `words` with `value` in place of each `placeholder`.
Words substituted(Words words, std::string_view placeholder, std::string_view value);

/// What a run that did not succeed amounts to. The detail is free of addresses, so it is the same each time.
Problem failureOf(std::string check, const support::Outcome &outcome, std::string command);
/// The first line of that detail that the program itself wrote.
std::string firstWordsOf(const support::Outcome &outcome);

/// "WHO: what", fit to be published.
std::string troubleOf(const std::string &who, const support::CouldNotRun &trouble);

} // namespace bitwring::conformance
