// What the mutators of assembly share: values and patterns, spelt as text.
#pragma once

#include "fuzzers/mutators/support/assembly.h"
#include "fuzzers/mutators/support/choices.h"
#include "fuzzers/mutators/support/list.h"
#include "records/schema/schema.h"

#include <algorithm>
#include <span>

namespace bitwring::mutators {

using Is = Token::Is;
inline constexpr std::size_t Nowhere = Assembly::Nowhere;
bool isAmong(const Token &token, std::initializer_list<std::string_view> words);
/// One of the alternatives that bars divide.
std::string_view pickAlternative(records::Random &random, std::string_view list);
/// Escapes what a string or a metadata name cannot hold. The text may have escapes of its own.
std::string escaped(std::string_view text);
bool isScalarType(const Token &token);
std::string someToken(Assembly &module, char sigil, std::string_view otherwise, TokenRange within = {0, Nowhere});
struct TypedValue {
  std::string type, value;
  std::string text() const { return type + " " + value; }
};
/// A value of any kind that could be named at the position.
TypedValue chooseValue(Assembly &module, std::size_t position);
/// Fills in a pattern: `V a typed value, `T its type, `O the value alone, `N a number, `A an alignment, `S a string,
/// `K the key of an attribute, `G a global, `M a metadata node and `R a fresh local name.
std::string expand(Assembly &module, std::size_t position, std::string_view pattern);
bool startsInstruction(const Assembly &module, std::size_t i);

} // namespace bitwring::mutators
