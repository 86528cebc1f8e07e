// Numbers and strings that are likely to show a fault: boundaries first, then anything.
#pragma once

#include "records/random.h"

#include <string>
#include <string_view>

namespace bitwring::mutators {

/// From 0 to `max`. Most are small, next to a power of two, or the maximum.
std::uint64_t chooseNumber(records::Random &random, std::uint64_t max = ~std::uint64_t{0});

/// A short name. Its bytes are those of the 6-bit, the 7-bit or the 8-bit encoding, and never zero.
std::string chooseName(records::Random &random);

/// The text with an odd byte in it, or cut short, emptied or stretched. It may come back unchanged.
std::string varyText(records::Random &random, std::string_view text, bool zeroAllowed);

} // namespace bitwring::mutators
