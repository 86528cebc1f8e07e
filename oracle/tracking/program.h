// The form of the `tracking` target's inputs. It needs no LLVM, so that a mutator can include it.
#pragma once

#include <cstddef>
#include <string_view>

namespace bitwring::oracle::tracking {

/// Our mutator starts each program with this, so that a stray artifact can be told from a damaged module. The target
/// skips these bytes unread.
inline constexpr std::string_view OperationsMagic = "BWop";

/// A program is `OperationsMagic`, then operations of this size: a code and its arguments. Any bytes are a program.
inline constexpr std::size_t OperationSize = 6;
/// Those past this many are ignored.
inline constexpr std::size_t MaxOperations = 100;

} // namespace bitwring::oracle::tracking
