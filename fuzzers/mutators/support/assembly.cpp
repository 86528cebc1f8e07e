// Splits LLVM's assembly into tokens, and finds its lines, functions and list elements.
#include "fuzzers/mutators/support/assembly.h"

#include <algorithm>

namespace bitwring::mutators {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordByte(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         std::string_view("-$._\\+").find(c) != std::string_view::npos;
}

std::size_t endOfWord(std::string_view text, std::size_t from) {
  while (from < text.size() && isWordByte(text[from]))
    ++from;
  return from;
}

std::size_t endOfString(std::string_view text, std::size_t quote) {
  return std::min(text.find('"', quote + 1), text.size() - 1) + 1;
}

/// The class and length of the token that the text starts with.
std::pair<Token::Is, std::size_t> scan(std::string_view text) {
  const char first = text[0], second = text.size() > 1 ? text[1] : '\n';
  if (first == '"')
    return {Token::Is::String, endOfString(text, 0)};
  if (std::string_view("%@$#").find(first) != std::string_view::npos)
    return {Token::Is::Name, second == '"' ? endOfString(text, 1) : endOfWord(text, 1)};
  if (first == '!' && isWordByte(second))
    return {isDigit(second) ? Token::Is::NodeNumber : Token::Is::NodeName, endOfWord(text, 1)};
  if (!isWordByte(first))
    return {Token::Is::Mark, 1};
  const std::size_t length = endOfWord(text, 0);
  if (text.substr(length).starts_with(':'))
    return {Token::Is::Word, length + 1};
  return {isDigit(first) || (first == '-' && isDigit(second)) ? Token::Is::Number : Token::Is::Word, length};
}

std::vector<Token> split(std::string_view text, bool spaced) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    if (text[0] == ';') {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (text[0] == ' ' || text[0] == '\t' || text[0] == '\r') {
      text.remove_prefix(1);
      spaced = true;
    } else {
      const auto [is, length] = scan(text);
      if (text[0] != '\n' || tokens.empty() || tokens.back() != "\n")
        tokens.push_back({is, std::string(text.substr(0, length)), spaced && text[0] != '\n'});
      text.remove_prefix(length);
      spaced = false;
    }
  }
  return tokens;
}

} // namespace

std::vector<Token> tokenise(std::string_view text) {
  std::vector<Token> tokens = split(text, false);
  if (tokens.empty() || tokens.back() != "\n")
    tokens.push_back({.text = "\n"});
  if (tokens.front() == "\n")
    tokens.erase(tokens.begin());
  return tokens;
}

const Token &Assembly::at(std::size_t position) const {
  static const Token endOfLine{.text = "\n"};
  return position < tokens.size() ? tokens[position] : endOfLine;
}

TokenRange Assembly::lineOf(std::size_t position) const {
  TokenRange line{position, position};
  while (at(line.begin - 1) != "\n")
    --line.begin;
  while (at(line.end) != "\n")
    ++line.end;
  return line;
}

TokenRange Assembly::functionOf(std::size_t position) const {
  const auto closes = [&](std::size_t i) { return at(i) == "}" && at(i - 1) == "\n"; };
  TokenRange function{position, position};
  for (; at(function.begin) != "define"; --function.begin)
    if (function.begin >= tokens.size() || (function.begin != position && closes(function.begin)))
      return {};
  while (function.end < tokens.size() && !closes(function.end++)) {
  }
  return function;
}

TokenRange Assembly::elementAt(std::size_t position) const {
  const auto isOneOf = [&](std::size_t i, std::string_view marks) {
    return at(i).is == Token::Is::Mark && marks.find(at(i).text) != std::string_view::npos;
  };
  std::size_t end = position;
  for (std::size_t depth = 0; at(end) != "\n" && (depth > 0 || !isOneOf(end, ",)]}>")); ++end)
    depth += isOneOf(end, "([{<") - isOneOf(end, ")]}>");
  return {position, end};
}

std::string Assembly::text(TokenRange range) const {
  std::string joined;
  for (std::size_t i = range.begin; i < range.end && i < tokens.size(); ++i) {
    if (tokens[i].spaced && i > range.begin)
      joined += ' ';
    joined += tokens[i].text;
  }
  return joined;
}

void Assembly::replace(TokenRange range, std::string_view newText) {
  // What follows "!" or "c" must touch it, and two words must not.
  const bool spaced = range.begin == range.end ? !newText.starts_with(',') : at(range.begin).spaced;
  const std::vector<Token> fresh = split(newText, spaced);
  if (range.end < tokens.size() && tokens[range.end].is != Token::Is::Mark && at(range.end - 1) != "\n")
    tokens[range.end].spaced = true;
  tokens.insert(tokens.erase(tokens.begin() + range.begin, tokens.begin() + range.end), fresh.begin(), fresh.end());
}

} // namespace bitwring::mutators
