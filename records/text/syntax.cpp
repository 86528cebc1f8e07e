// Splits a line of the text form into terms, and spells numbers and strings.
#include "records/text/syntax.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace bitwring::records {
namespace text {
namespace {

/// A group may hold lists, and nothing goes deeper.
constexpr std::size_t MaxDepth = 2;
constexpr std::string_view HexDigits = "0123456789abcdef";

constexpr bool isSpace(char character) { return character == ' ' || character == '\t' || character == ','; }

constexpr std::array<bool, 256> EndsAtom = [] {
  std::array<bool, 256> ends{};
  for (const char character : std::string_view(" \t,;=\"[](){}<>"))
    ends[character] = true;
  return ends;
}();

class Parser {
public:
  Parser(std::string_view text, Line &out, Errors &sink) : rest(text), line(out), errors(sink) {}

  void run() {
    if (atEnd())
      return;
    if (take('}')) {
      line.is = Line::Is::Close;
      line.name = {rest.data() - 1, 1};
    } else {
      item();
    }
    if (!errors && !atEnd())
      errors.add(rest, "unexpected " + cited(rest.substr(0, 1)));
  }

private:
  void item() {
    line.is = Line::Is::Item;
    line.name = atom();
    if (line.name.ends_with(':')) {
      line.is = Line::Is::BasicBlock;
      line.label = line.name.substr(0, line.name.size() - 1);
      return checkLabel();
    }
    if (take('=')) {
      line.label = line.name;
      checkLabel();
      line.name = atom();
    }
    if (line.name.empty())
      return errors.add(rest, "expected the name of a record or block");
    terms(0);
    if (take('<')) {
      line.mark = atom();
      if (line.mark.empty() || !take('>'))
        errors.add(rest, "expected a number between '<' and '>'");
    }
    if (take('{'))
      line.is = Line::Is::Open;
  }

  void checkLabel() {
    if (!isLabel(line.label) || !std::ranges::all_of(line.label.substr(1), isLabelCharacter))
      errors.add(line.label,
                 cited(line.label) + " is not a label: one of $ % @ ! ^ #, then letters, digits or . _ - $ *");
  }

  void terms(std::size_t depth) {
    while (!errors && !atEnd() && (!EndsAtom[static_cast<unsigned char>(rest[0])] || opensTerm())) {
      Term term{.text = atom()};
      if (!term.text.empty() && take('=')) {
        term.key = term.text;
        term.text = atom();
      }
      if (!term.text.empty())
        line.terms.push_back(term);
      else if (!opensTerm())
        errors.add(rest, "expected a value for " + cited(term.key));
      else if (rest[0] == '"')
        string(term);
      else
        brackets(term, depth);
    }
  }

  bool opensTerm() const { return rest.starts_with('"') || rest.starts_with('[') || rest.starts_with('('); }

  void string(Term term) {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"')
      end += rest[end] == '\\' ? 2 : 1;
    if (end >= rest.size())
      return errors.add(rest, "the string does not end on its line");
    term.is = Term::Is::String;
    term.text = rest.substr(0, end + 1);
    rest.remove_prefix(end + 1);
    if (rest.starts_with('@'))
      term.at = atom().substr(1);
    line.terms.push_back(term);
  }

  void brackets(Term term, std::size_t depth) {
    if (depth == MaxDepth)
      return errors.add(rest, "brackets nest too deeply");
    term.is = rest[0] == '[' ? Term::Is::List : Term::Is::Group;
    term.text = rest.substr(0, 1);
    rest.remove_prefix(1);
    const std::size_t position = line.terms.size();
    line.terms.push_back(term);
    terms(depth + 1);
    line.terms[position].inner = line.terms.size() - position - 1;
    if (const char close = term.is == Term::Is::List ? ']' : ')'; !take(close))
      errors.add(rest, std::string("expected '") + close + "'");
  }

  /// Passes over white space.
  bool atEnd() {
    while (!rest.empty() && isSpace(rest[0]))
      rest.remove_prefix(1);
    return rest.empty() || rest[0] == ';';
  }

  bool take(char character) {
    if (atEnd() || rest[0] != character)
      return false;
    rest.remove_prefix(1);
    return true;
  }

  std::string_view atom() {
    atEnd();
    std::size_t length = 0;
    while (length < rest.size() && !EndsAtom[static_cast<unsigned char>(rest[length])])
      ++length;
    rest.remove_prefix(length);
    return {rest.data() - length, length};
  }

  std::string_view rest;
  Line &line;
  Errors &errors;
};

} // namespace

void Errors::add(std::string_view at, std::string what) {
  if (where)
    return;
  where = at.data();
  message = std::move(what);
}

TextError Errors::locate(std::string_view text) const {
  const std::string_view before = text.substr(0, where - text.data());
  TextError error{.line = 1, .column = 1, .message = message};
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] == '\n' || (before[i] == '\r' && !text.substr(i).starts_with("\r\n")))
      error = {error.line + 1, 1, std::move(error.message)};
    else if ((before[i] & 0xC0) != 0x80)
      ++error.column;
  }
  return error;
}

std::uint64_t Errors::number(std::string_view digits, std::uint64_t max) {
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  std::uint64_t value = 0;
  const char *end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (stop != end || error == std::errc::invalid_argument)
    add(digits, "expected a number, and found " + cited(digits));
  else if (error != std::errc() || value > max)
    add(digits, cited(digits) + " is more than " + numberText(max));
  return where ? 0 : value;
}

std::uint64_t Errors::number(const Term &term, std::uint64_t max) { return number(term.text, max); }

std::string Errors::string(const Term &term) {
  if (term.is != Term::Is::String) {
    add(term.text, "expected a string in double quotes, and found " + cited(term.text));
    return {};
  }
  std::string bytes;
  for (std::string_view rest = term.text.substr(1, term.text.size() - 2); !rest.empty();) {
    const std::size_t plain = std::min(rest.find('\\'), rest.size());
    bytes += rest.substr(0, plain);
    rest.remove_prefix(plain);
    if (rest.empty())
      break;
    unsigned value = 0;
    if (const std::size_t which = std::string_view("\\\"nt").find(rest[1]); which != std::string_view::npos) {
      bytes += "\\\"\n\t"[which];
      rest.remove_prefix(2);
    } else if (rest[1] == 'x' && rest.size() >= 4 &&
               std::from_chars(&rest[2], &rest[2] + 2, value, 16).ptr == &rest[2] + 2) {
      bytes += static_cast<char>(value);
      rest.remove_prefix(4);
    } else {
      add(rest, R"(unknown escape: the escapes are \\, \", \n, \t and \x with two hexadecimal digits)");
      return {};
    }
  }
  return bytes;
}

std::string_view takeLine(std::string_view &rest) {
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

void parse(std::string_view text, Line &line, Errors &errors) {
  line.is = Line::Is::Blank;
  line.label = line.name = line.mark = {};
  line.terms.clear();
  Parser(text, line, errors).run();
}

std::string quote(std::string_view bytes) {
  std::string text = "\"";
  for (const char character : bytes) {
    const auto byte = static_cast<unsigned char>(character);
    if (const std::size_t which = std::string_view("\\\"\n\t").find(character); which != std::string_view::npos)
      text.append({'\\', "\\\"nt"[which]});
    else if (byte < ' ' || byte > '~')
      text.append({'\\', 'x', HexDigits[byte >> 4], HexDigits[byte & 15]});
    else
      text += character;
  }
  return text += '"';
}

std::string cited(std::string_view text) {
  constexpr std::size_t MaxLength = 60;
  std::string result = quote(text.substr(0, MaxLength));
  result.front() = result.back() = '\'';
  return text.size() > MaxLength ? result + "..." : result;
}

std::string hexText(std::uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr);
}

std::string numberText(std::uint64_t value) { return value > UINT32_MAX ? hexText(value) : std::to_string(value); }

bool isLabel(std::string_view atom) {
  return atom.size() > 1 && std::string_view("$%@!^#").find(atom[0]) != std::string_view::npos;
}

bool isLabelCharacter(char character) {
  const char lower = static_cast<char>(character | 0x20);
  return (lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9') || character == '.' ||
         character == '_' || character == '-' || character == '$' || character == '*';
}

char sigilOf(Space space) {
  switch (space) {
  case Space::Type:
    return '$';
  case Space::Value:
    return '%';
  case Space::Metadata:
    return '!';
  case Space::Block:
    return '^';
  default:
    return '#';
  }
}

} // namespace text

std::string TextError::text() const {
  return std::to_string(line) + ":" + std::to_string(column) + ": error: " + message;
}

bool isTextForm(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    std::string_view line = text::takeLine(rest);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.empty() && line[0] != ';')
      return line.starts_with(text::Declaration);
  }
  return false;
}

} // namespace bitwring::records
