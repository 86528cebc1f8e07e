// What dump, asm, diff and upgrade have in common: loading a file whole, and writing a result.
#pragma once

#include "cli/command.h"
#include "inputs/inputs.h"

namespace bitwring::cli {

/// Prints "NAME: error: PROBLEM" on standard error and returns Exit::Rejected.
Exit reject(std::string_view name, std::string_view problem);

/// Bitcode or its text form as one input, however many modules it has, or the modules of any other container. What
/// cannot be loaded is reported, and worsens `status`.
std::vector<inputs::Input> loadWhole(const std::string &path, Exit &status);

/// Refuses to replace the input.
Exit writeResult(const std::string &input, const std::string &output, std::string_view contents);

} // namespace bitwring::cli
