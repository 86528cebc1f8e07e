// Reads files, and remembers which. Private to this folder.
#pragma once

#include "llvm/Support/ErrorOr.h"

#include <string>

namespace bitwring::inputs {

/// `<stdin>` for `-`.
std::string displayName(const std::string &path);

llvm::ErrorOr<std::string> contentsOf(const std::string &path);

/// Makes `wasRead` true of the file.
void noteRead(const std::string &path);

} // namespace bitwring::inputs
