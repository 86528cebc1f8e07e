// Where an input keeps its names and strings.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

struct StringForm {
  using Change = std::function<std::string(std::string_view text)>;

  /// The input with each of its strings changed. LLVM's own names, the triple and the data layout are not among them.
  std::string (*edit)(const std::string &input, const Change &change) = nullptr;
  /// It only guesses where the strings are, so a change must keep their lengths.
  bool keepsLengths = false;
  /// A guess may run into what is no string, so words are then taken in pieces.
  std::size_t longestWord = std::string::npos;
};

/// The most exact first. Any but the last may lose a fault that lies in the input's encoding.
std::vector<StringForm> stringFormsOf(std::string_view input);

/// Letters of any script, digits and the underscore.
bool isInWord(char c);

} // namespace bitwring::triage
