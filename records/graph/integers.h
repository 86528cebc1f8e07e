// Integers of any width, as records spell them.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// The low word first, and no zero word at the end, so that equal numbers are equal vectors.
using Words = std::vector<std::uint64_t>;

Words cutTo(Words words, std::uint64_t width);
/// The integer that a run of signed words makes, cut to `width` bits.
Words wideInteger(std::span<const Operand> words, std::uint64_t width);
/// "0x" and no more than the low 256 bits.
std::string inHexadecimal(const Words &words);

/// The lower and upper bound of operands in Coding::Range. Nothing if there are too few.
std::optional<std::pair<Words, Words>> boundsOf(std::span<const Operand> range);
bool sameRange(std::span<const Operand> a, std::span<const Operand> b);

} // namespace bitwring::records
