// The lines of the text form, split into their parts with nothing interpreted.
#pragma once

#include "records/schema/schema.h"
#include "records/text/text.h"

namespace bitwring::records::text {

inline constexpr std::string_view Declaration = "bitwring-text", Version = "1";

/// `key=value`, or a value alone. The terms within a list or group follow it in Line::terms.
struct Term {
  enum class Is : std::uint8_t { Atom, String, List, Group };

  Is is = Is::Atom;
  std::string_view key;
  /// The atom, the string with its quotes, or the opening bracket. Its place in the text locates errors.
  std::string_view text;
  /// What follows a string's `@`.
  std::string_view at;
  /// How many terms it holds, at any depth.
  std::uint32_t inner = 0;

  const Term *after() const { return this + 1 + inner; }
};

/// Neighbouring terms, to iterate over without those that they hold.
struct Terms {
  struct Iterator {
    const Term *term;
    const Term &operator*() const { return *term; }
    void operator++() { term = term->after(); }
    bool operator==(const Iterator &) const = default;
  };

  const Term *first, *last;

  static Terms within(const Term &outer) { return {&outer + 1, outer.after()}; }
  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
};

/// `LABEL = NAME TERM... <MARK> {`, where only the name is needed.
struct Line {
  enum class Is : std::uint8_t { Blank, Item, Open, Close, BasicBlock };

  Is is = Is::Blank;
  std::string_view label, name, mark;
  std::vector<Term> terms;

  Terms top() const { return {terms.data(), terms.data() + terms.size()}; }
};

/// Keeps the first error, so that callers may go on and look once a line.
struct Errors {
  /// Into the text being read.
  const char *where = nullptr;
  std::string message;

  explicit operator bool() const { return where != nullptr; }
  void add(std::string_view at, std::string what);
  TextError locate(std::string_view text) const;

  // These give zero or an empty string after an error.
  std::uint64_t number(std::string_view digits, std::uint64_t max = ~std::uint64_t{0});
  std::uint64_t number(const Term &term, std::uint64_t max = ~std::uint64_t{0});
  std::string string(const Term &term);
};

/// Takes the next line off `rest`, and gives it without its end.
std::string_view takeLine(std::string_view &rest);
void parse(std::string_view text, Line &line, Errors &errors);

/// In double quotes, as printable ASCII.
std::string quote(std::string_view bytes);
/// A piece of the text, for a message: in single quotes, printable and short.
std::string cited(std::string_view text);
/// Decimal, or hexadecimal if it takes more than 32 bits.
std::string numberText(std::uint64_t value);
std::string hexText(std::uint64_t value);

bool isLabel(std::string_view atom);
bool isLabelCharacter(char character);
/// The sign that opens a label. A global's may also be `@`, and an instruction goes by its value's label if it has one.
char sigilOf(Space space);

} // namespace bitwring::records::text
