// Real links: each installed clang compiles a program for LTO, and each release as new or newer links it and runs it.
#pragma once

#include "conformance/cases.h"

namespace bitwring::conformance {

/// One for each program, kind of LTO and clang. They have no contents yet.
void addLinkCases(std::vector<Case> &cases);

/// Makes its objects, and of the first one's module the case's contents. Throws `CouldNotRun`.
void compileProgram(Case &linked);

/// Adds a problem of the check "program" unless the program links and gives its exit code.
void checkProgram(const Case &linked, const Entrant &reader, Result &result);

/// The program's files, by the paths that the commands of its problems expect, from the report's folder.
std::vector<support::NamedFile> sourcesOf(const Build &build);

} // namespace bitwring::conformance
