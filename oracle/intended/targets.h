// Small questions about triples and other texts of a module, which several rules ask.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace bitwring::oracle::intended {

inline constexpr std::string_view ArcMarker = "clang.arc.retainAutoreleasedReturnValueMarker";

inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

/// `starts` has spaces between them.
inline bool startsWithAny(std::string_view text, std::string_view starts) {
  return std::ranges::any_of(split(starts, ' '), [&](std::string_view start) { return text.starts_with(start); });
}

inline bool isArm(std::string_view triple) { return startsWithAny(triple, "arm thumb aarch64 xscale"); }

inline bool protectsBranches(std::string_view name) {
  return name.starts_with("sign-return-address") || name == "branch-target-enforcement" ||
         name == "branch-protection-pauth-lr" || name == "guarded-control-stack";
}

} // namespace bitwring::oracle::intended
