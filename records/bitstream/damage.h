// Names what has befallen a file as a whole, where a decoder could only say at which bit it gave up.
#pragma once

#include "records/bitstream/stream.h"

namespace bitwring::records {

/// That the file was cut short, zeroed from some byte on, or had its line ends converted. A guess from the look of its
/// bytes, so ask only about a file that is wrong in some way.
std::optional<Fault> findMishap(std::string_view file);

/// Why LLVM refuses the file before it reads any module, though every block in it may be sound. Files that were
/// concatenated are a container, and have none.
std::optional<Fault> findFramingFault(std::string_view file);

/// The first hash that is not that of its module. Zeros stand for no hash, and a writer that is no known release of
/// LLVM may hash otherwise. Not for a thin-link file.
std::optional<Fault> findWrongHash(std::string_view file, const Decoded &decoded);

} // namespace bitwring::records
