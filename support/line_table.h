// Which instructions of a program come from which lines of source.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace bitwring::support {

using LineVisitor = std::function<void(const std::string &file, unsigned line, std::uint64_t address)>;

/// Visits the first instruction of each stretch of code that a line under `folder` gave, directly or by a call that was
/// inlined. `folder` is canonical, `file` is relative to it, and the address is the one in the program's file.
void forEachLineOfCode(const std::string &program, const std::string &folder, const LineVisitor &visit);

} // namespace bitwring::support
