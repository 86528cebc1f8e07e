// Names the functions on a stack.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

/// A function's name from its symbol: qualified, and without parameters or template arguments.
std::string plainName(std::string_view symbol);

/// The functions of this program at `addresses`, named so. Addresses in shared libraries other than LLVM's are left
/// out.
std::vector<std::string> functionNames(std::span<const std::uintptr_t> addresses);

/// "FILE:LINE" of the first of `addresses`, inlined calls included, that lies in a `wanted` file. Empty if this
/// program's line tables have none.
std::string sourceLine(std::span<const std::uintptr_t> addresses, bool (*wanted)(std::string_view file));

} // namespace bitwring::support
