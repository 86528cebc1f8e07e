// The two small languages that a module holds as text and LLVM's reader parses.
#pragma once

#include "records/schema/schema.h"

#include <cstddef>
#include <string_view>
#include <vector>

namespace bitwring::records {

struct LayoutFault {
  std::string_view specification;
  /// Empty if the data layout is sound.
  std::string_view why;
};

/// DXIL's layout does this, which the LangRef has forbidden since LLVM 16.
inline constexpr std::string_view MisalignedByte = "does not align i8 to a byte";

/// Releases have grown stricter, and have added to the language.
LayoutFault checkDataLayout(std::string_view layout, Release reader);

/// What the constraints of inline assembly ask of its type.
struct Constraints {
  /// Empty if they are sound.
  std::string_view fault;
  std::size_t results = 0, labels = 0;
  /// For each argument, whether it is a pointer to the real operand.
  std::vector<bool> indirect;
};
Constraints parseConstraints(std::string_view text);

} // namespace bitwring::records
