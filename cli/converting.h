// What dump, asm, diff, rewrite and upgrade have in common: loading a file whole, and writing a result.
#pragma once

#include "cli/status.h"

namespace bitwring::cli {

/// Bitcode or its text form as one input, however many modules it has, or the modules of any other container. What
/// cannot be loaded goes to `status`.
std::vector<inputs::Input> loadWhole(const std::string &path, Status &status);

/// Ends a command whose work is one file.
Exit writeResult(const std::string &output, std::string_view contents, Status status = Status());

} // namespace bitwring::cli
