// The ways of making an input smaller. A pass lists edits, and the reducer tries ever shorter runs of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

/// The edits that a pass sees in one input.
struct Edits {
  std::size_t count = 0;
  /// The input with the edits from `begin` up to `end`, or nothing if they cannot be made.
  std::function<std::optional<std::string>(std::size_t begin, std::size_t end)> apply;
};

struct Pass {
  std::string_view name;
  /// `input` outlives the result.
  std::function<Edits(const std::string &input)> plan;
};

/// Passes that share a view of the input.
struct Level {
  /// The input taken into that view and out again with no edit. If that loses the fault, the level is of no use.
  std::function<std::optional<std::string>(const std::string &input)> rewrite;
  std::vector<Pass> passes;
};

/// `tidy` also removes, after each edit, whatever nothing refers to.
Level graphLevel(bool tidy);
Level treeLevel();
Level byteLevel();
/// Assembly as LLVM parses it, and as plain text.
Level moduleLevel();
Level textLevel();

} // namespace bitwring::triage
