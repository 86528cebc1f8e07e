// What a fuzz program needs to know of libFuzzer's command line, which is given here without the program's name.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace bitwring::fuzzers {

/// Whether -minimize_crash started this process to find a smaller crasher.
bool isMinimisingStep(std::span<const std::string_view> arguments);

/// The -max_len to add to a command that fuzzes and sets none. libFuzzer would choose one that fits its corpus, but not
/// the seeds that are compiled in. Nothing for any other command, where the flag would cut inputs short.
std::optional<std::size_t> missingMaxLength(std::span<const std::string_view> arguments);

} // namespace bitwring::fuzzers
