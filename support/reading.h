// Reads files, and remembers which.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/ErrorOr.h"

#include <cstdint>
#include <string>

namespace bitwring::support {

inline constexpr std::uint64_t MaxFileSize = std::uint64_t{4} << 30;

/// `<stdin>` for `-`.
std::string displayName(const std::string &path);

llvm::ErrorOr<std::string> contentsOf(const std::string &path);

/// The contents of a file that the user gave, or of standard input for `-`. The error starts with the path.
llvm::Expected<std::string> readFile(const std::string &path);
/// The same for a file that this process may go on to replace.
llvm::Expected<std::string> readOwnFile(const std::string &path);

/// Makes `wasRead` true of the file.
void noteRead(const std::string &path);
/// Whether the file, under any name, has been given to `readFile` or `noteRead`.
bool wasRead(const std::string &path);

} // namespace bitwring::support
