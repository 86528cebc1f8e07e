// The two small languages that a module holds as text and LLVM's reader parses.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace bitwring::records {

struct LayoutFault {
  std::string_view specification;
  /// Empty if the data layout is sound.
  std::string_view why;
};

/// LLVM 20 began to refuse components that earlier releases ignored, and zero sizes and alignments.
enum class LayoutGrammar { Before20, Since20 };
LayoutFault checkDataLayout(std::string_view layout, LayoutGrammar grammar);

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
