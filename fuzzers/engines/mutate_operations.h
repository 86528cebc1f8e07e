// The mutator of the `tracking` target.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bitwring::fuzzers {

/// Inserts, removes, repeats or alters a few operations, or takes some from `donor`.
std::string mutateOperations(std::string_view program, std::string_view donor, std::uint64_t seed);

} // namespace bitwring::fuzzers
