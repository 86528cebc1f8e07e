// What dump, asm, diff, rewrite and upgrade have in common: loading a file whole, and writing a result.
#pragma once

#include "cli/status.h"
#include "records/bitstream/stream.h"

namespace bitwring::cli {

/// Bitcode or its text form as one input, however many modules it has, or the modules of any other container. What
/// cannot be loaded goes to `status`.
std::vector<inputs::Input> loadWhole(const std::string &path, Status &status,
                                     inputs::Accept accept = inputs::Accept::Bitcode);

/// Ends a command whose work is one file.
Exit writeResult(const std::string &output, std::string_view contents, Status status = Status());

/// What has befallen a file that does not decode, where that shows, and where the decoder stopped.
std::string brokenAt(std::string_view file, const records::Fault &fault);

} // namespace bitwring::cli
