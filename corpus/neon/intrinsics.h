// The intrinsics that arm_neon.h declares, and C functions that call them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::corpus {

struct Parameter {
  /// Empty for an immediate, whose value must be a constant.
  std::string type;
  std::int64_t least = 0, most = 0;

  bool isImmediate() const { return type.empty(); }
};

struct Intrinsic {
  std::string name, result;
  std::vector<Parameter> parameters;
  /// The target features that the header names for it. It names none for a macro.
  std::vector<std::string> features;
};

/// From the output of `clang -E -dD -P`, by name. The ranges of immediates are not known yet.
std::vector<Intrinsic> parseIntrinsics(std::string_view preprocessed);

/// One line of C: a function that passes its parameters on, and `immediates` in the places of those. It opens with the
/// macro FEATURES, for its target attribute.
std::string callerOf(const Intrinsic &intrinsic, std::string_view suffix, const std::vector<std::int64_t> &immediates);

/// A caller, and where it has immediates, one for each end of their ranges.
std::string callersOf(const Intrinsic &intrinsic);

/// A few that between them have every type, every feature, and each number of parameters and of immediates.
std::vector<Intrinsic> coveringSubset(const std::vector<Intrinsic> &all);

} // namespace bitwring::corpus
