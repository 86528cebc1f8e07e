// A module in LLVM's assembly language as a list of tokens: what the mutators of the assembly family edit.
#pragma once

#include "records/random.h"

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::mutators {

struct Token {
  enum class Is : std::uint8_t {
    Word, ///< A keyword, a type, or with its colon a label or the name of a field.
    Number,
    String,
    Name,       ///< With its sigil: %local, @global, $comdat or #group.
    NodeNumber, ///< !7
    NodeName,   ///< !dbg or !DIFile
    Mark,       ///< One character of punctuation, or the end of a line.
  };

  Is is = Is::Mark;
  std::string text;
  bool spaced = false;

  bool operator==(std::string_view other) const { return text == other; }
};

/// Drops comments and empty lines, and ends the last line. Takes any bytes.
std::vector<Token> tokenise(std::string_view text);

/// From `begin` up to but without `end`.
struct TokenRange {
  std::size_t begin = 0, end = 0;
};

class Assembly {
public:
  Assembly(std::vector<Token> initial, records::Random &generator) : tokens(std::move(initial)), random(generator) {}

  std::vector<Token> tokens;
  records::Random &random;
  /// Where a splice takes its tokens from; the module itself when null.
  const std::vector<Token> *donor = nullptr;

  static constexpr std::size_t Nowhere = ~std::size_t{0};

  /// The end of a line for a position outside the module.
  const Token &at(std::size_t position) const;
  /// The position of a random token that suits, or Nowhere.
  template <typename Predicate> std::size_t pick(Predicate &&suits, TokenRange within = {0, Nowhere}) {
    std::size_t chosen = Nowhere, seen = 0;
    for (std::size_t i = within.begin; i < within.end && i < tokens.size(); ++i)
      if (suits(i) && random.oneIn(++seen))
        chosen = i;
    return chosen;
  }

  /// Without its end-of-line mark.
  TokenRange lineOf(std::size_t position) const;
  /// The lines of the definition that holds the position, its head and closing brace included. Empty outside one.
  TokenRange functionOf(std::size_t position) const;
  /// From the position to the next comma, closing bracket or end of line at the same depth.
  TokenRange elementAt(std::size_t position) const;

  std::string text(TokenRange range = {0, Nowhere}) const;
  void replace(TokenRange range, std::string_view newText);
  void insert(std::size_t position, std::string_view newText) { replace({position, position}, newText); }
};

} // namespace bitwring::mutators
