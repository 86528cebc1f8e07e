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

/// One address of a stack.
struct Frame {
  /// As `functionNames` has it.
  std::string function;
  /// "FILE:LINE" of each inlined call, innermost first, and last of the function itself. None without line tables, and
  /// only "FILE" for an instruction of several lines.
  std::vector<std::string> places;
};
std::vector<Frame> framesOf(std::span<const std::uintptr_t> addresses);

} // namespace bitwring::support
