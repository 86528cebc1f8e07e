// Names the functions on a stack.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bitwring::support {

/// The functions of this program at `addresses`, qualified and without parameters or template arguments. Addresses in
/// shared libraries other than LLVM's are left out.
std::vector<std::string> functionNames(std::span<const std::uintptr_t> addresses);

} // namespace bitwring::support
