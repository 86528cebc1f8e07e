// Parses data layouts and inline assembly constraints, only as far as telling whether LLVM would.
#include "records/lint/strings.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>

namespace bitwring::records {
namespace {

using Parts = std::span<const std::string_view>;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::optional<std::uint32_t> decimal(std::string_view text) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// One specification of a data layout. Keeps the first thing wrong with it.
class Specification {
public:
  Specification(std::string_view text, Release reader)
      : parts(split(text, ':')), release(reader), strict(reader >= Release{20}) {}

  std::string_view fault() {
    if (std::ranges::any_of(parts, &std::string_view::empty))
      return "has an empty part";
    if (parts[0] == "ni")
      nonIntegral();
    else {
      const char letter = parts[0].front();
      parts[0].remove_prefix(1);
      parse(letter);
    }
    return why;
  }

private:
  void parse(char letter) {
    switch (letter) {
    case 's':
      return;
    case 'e':
    case 'E':
      return require(!strict || (parts.size() == 1 && parts[0].empty()), "has more than its letter");
    case 'p':
      return pointer();
    case 'a':
    case 'f':
    case 'i':
    case 'v':
      return primitive(letter);
    case 'n':
      for (const std::string_view part : parts)
        size(part);
      return;
    case 'F':
      require(parts[0].starts_with('i') || parts[0].starts_with('n'), "needs 'i' or 'n' after its letter");
      parts[0].remove_prefix(!parts[0].empty());
      [[fallthrough]];
    case 'S':
      count(1, 1);
      alignment(parts[0], !strict);
      return;
    case 'A':
    case 'G':
    case 'P':
      count(1, 1);
      space(parts[0]);
      return;
    case 'm':
      return require(parts.size() == 2 && parts[0].empty() && parts[1].size() == 1 &&
                         parts[1].find_first_of("aelmowx") == 0,
                     "names no mangling mode");
    default:
      return require(false, "begins with an unknown letter");
    }
  }

  void nonIntegral() {
    count(2, parts.size());
    for (const std::string_view part : Parts(parts).subspan(1))
      require(space(part) != 0, "makes address space 0 non-integral");
  }

  void pointer() {
    if (const std::size_t name = parts[0].find('(');
        release >= Release{22} && name != std::string_view::npos && parts[0].ends_with(')'))
      parts[0] = parts[0].substr(0, name);
    const std::size_t flags = release >= Release{22} ? std::min(parts[0].find_first_not_of("eu"), parts[0].size()) : 0;
    const std::uint32_t number = flags == parts[0].size() ? 0 : space(parts[0].substr(flags));
    require(flags == 0 || number != 0, "gives address space 0 a flag");
    if (!count(3, 5))
      return;
    const std::uint32_t bits = size(parts[1]);
    alignments(2, false, false);
    require(parts.size() < 5 || size(parts[4]) <= bits || release < Release{18}, "has an index wider than its pointer");
  }

  void primitive(char letter) {
    if (!count(2, 3))
      return;
    const bool sizeless = parts[0].empty() || decimal(parts[0]) == 0;
    require(letter != 'a' || sizeless, "gives aggregates a size");
    const std::uint32_t bits = sizeless && (letter == 'a' || !strict) ? 0 : size(parts[0]);
    const std::uint32_t abi = alignments(1, letter == 'a', !strict);
    require(letter != 'i' || bits != 8 || abi == 8 || release < Release{16}, MisalignedByte);
  }

  std::uint32_t alignments(std::size_t first, bool zeroAbi, bool zeroPreferred) {
    const std::uint32_t abi = alignment(parts[first], zeroAbi);
    require(first + 1 == parts.size() || alignment(parts[first + 1], zeroPreferred) >= abi,
            "prefers an alignment below the one it requires");
    return abi;
  }

  std::uint32_t alignment(std::string_view text, bool mayBeZero) {
    const std::uint32_t bits = number(text);
    if (bits == 0 && mayBeZero)
      return 8;
    require(bits >= 8 && std::has_single_bit(bits), "has an alignment that is not a power of two bytes");
    require(bits < (strict ? 1U << 16 : 1U << 19), "has too large an alignment");
    return bits;
  }

  std::uint32_t size(std::string_view text) {
    const std::uint32_t bits = number(text);
    require(bits != 0 && bits < 1U << 24, "has a size that is zero or past 24 bits");
    return bits;
  }

  std::uint32_t space(std::string_view text) {
    const std::uint32_t value = number(text);
    require(value < 1U << 24, "has an address space past 24 bits");
    return value;
  }

  std::uint32_t number(std::string_view text) {
    const std::optional<std::uint32_t> value = decimal(text);
    require(value.has_value(), "lacks a number where one belongs");
    return value.value_or(0);
  }

  bool count(std::size_t least, std::size_t most) {
    require(parts.size() >= least, "has too few parts");
    require(!strict || parts.size() <= most, "has too many parts");
    return parts.size() >= least;
  }

  void require(bool holds, std::string_view otherwise) {
    if (!holds && why.empty())
      why = otherwise;
  }

  std::vector<std::string_view> parts;
  Release release;
  /// LLVM 20 began to refuse components that earlier releases ignored, and zero sizes and alignments.
  bool strict;
  std::string_view why;
};

bool consume(std::string_view &text, char prefix) {
  const bool present = text.starts_with(prefix);
  text.remove_prefix(present);
  return present;
}

/// Checks what follows a constraint's prefixes. `roles` has the first character of this one and those before it.
std::string_view faultInCodes(std::string_view codes, std::span<const char> roles) {
  if (codes.empty() || codes.find_first_of("#*&%") == 0)
    return "a constraint has no code after its prefixes";
  while (!codes.empty()) {
    std::size_t length = 1;
    if (codes[0] == '{') {
      length = std::min(codes.find('}'), codes.size()) + 1;
    } else if (codes[0] == '^') {
      length = 3;
    } else if (codes[0] == '@') {
      const std::uint32_t letters = decimal(codes.substr(1, 1)).value_or(0);
      if (letters == 0)
        return "'@' is not followed by a length";
      length = 2 + letters;
    } else if (const std::size_t digits = codes.find_first_not_of("0123456789"); digits != 0) {
      length = std::min(digits, codes.size());
      const std::uint32_t tied = decimal(codes.substr(0, length)).value_or(~0U);
      if (tied >= roles.size() || roles[tied] != '=' || roles.back() != ' ')
        return "a number does not tie an input to an earlier output";
    }
    if (length > codes.size())
      return "a constraint code is cut short";
    codes.remove_prefix(length);
  }
  return {};
}

} // namespace

LayoutFault checkDataLayout(std::string_view layout, Release reader) {
  if (!layout.empty())
    for (const std::string_view text : split(layout, '-'))
      if (const std::string_view why = Specification(text, reader).fault(); !why.empty())
        return {text, why};
  return {};
}

Constraints parseConstraints(std::string_view text) {
  Constraints result;
  if (text.empty())
    return result;
  std::vector<char> roles;
  bool pastOutputs = false, pastInputs = false;
  for (std::string_view constraint : split(text, ',')) {
    const char role = constraint.find_first_of("=~!") == 0 ? constraint[0] : ' ';
    constraint.remove_prefix(role != ' ');
    roles.push_back(role);
    if (role == '~' && !constraint.starts_with('{'))
      return {.fault = "a clobber is not in braces"};
    if ((role == '=' && pastOutputs) || (role != '~' && pastInputs))
      return {.fault = "they are not in the order of outputs, inputs and clobbers"};
    const bool indirect = consume(constraint, '*'), commutative = consume(constraint, '%');
    if (role == '=' && consume(constraint, '&') && !commutative)
      consume(constraint, '%');
    if (const std::string_view fault = faultInCodes(constraint, roles); !fault.empty())
      return {.fault = fault};
    pastOutputs |= role != '=';
    pastInputs |= role == '~';
    result.labels += role == '!';
    result.results += role == '=' && !indirect;
    if (role == ' ' || (role == '=' && indirect))
      result.indirect.push_back(indirect);
  }
  return result;
}

} // namespace bitwring::records
