// Works out what the records that point into the stream should say.
#pragma once

#include "records/bitstream/stream.h"

#include <functional>

namespace bitwring::records {

/// The offset, index and hash records of `stream` whose operands are not right, given the bit of `file` at which each
/// entry begins.
std::vector<Misstatement> findMisstatedOffsets(const Stream &stream, std::string_view file,
                                               const std::function<std::uint64_t(std::size_t)> &bitOf);

/// Whether the record is one that findMisstatedOffsets looks at.
bool pointsIntoStream(std::uint32_t block, std::uint32_t code);

} // namespace bitwring::records
