// The boundary numbers and odd bytes that every family of mutators draws from.
#include "fuzzers/mutators/support/choices.h"

#include <bit>

namespace bitwring::mutators {
namespace {

/// Each is at the edge of an encoding, or means something to a C string, the printer, a mangler or UTF-8.
char oddByte(records::Random &random, bool zeroAllowed) {
  if (zeroAllowed && random.oneIn(4))
    return 0;
  if (random.oneIn(4))
    return static_cast<char>(random.between(1, 255));
  return random.pick(std::string_view("\x01\n \"$-.0\\_\x7F\x80\xC3\xFF"));
}

} // namespace

std::uint64_t chooseNumber(records::Random &random, std::uint64_t max) {
  const unsigned width = std::bit_width(max);
  std::uint64_t value = 0;
  switch (random.below(8)) {
  case 0:
    value = random.below(3);
    break;
  case 1:
    value = random.below(70);
    break;
  case 2:
    value = max - random.below(2);
    break;
  case 3:
  case 4:
    value = std::uint64_t{1} << random.pick({7, 8, 15, 16, 31, 32, 32, 63});
    value += random.below(3) - 1;
    break;
  case 5:
  case 6:
    value = std::uint64_t{1} << random.below(width);
    value -= random.oneIn(3);
    break;
  default:
    value = random.between(0, max);
  }
  return value <= max ? value : random.between(0, max);
}

std::string chooseName(records::Random &random) {
  std::string name;
  for (std::uint64_t left = random.between(2, 5); left > 0; --left)
    name += static_cast<char>(random.between('a', 'z'));
  if (random.oneIn(3)) {
    const std::size_t position = random.below(name.size() + 1);
    name.insert(position, 1, oddByte(random, false));
  }
  return name;
}

std::string varyText(records::Random &random, std::string_view text, bool zeroAllowed) {
  std::string varied(text);
  const std::size_t position = random.oneIn(2) ? random.below(text.size() + 1) : random.below(2) * text.size();
  switch (random.below(10)) {
  case 0:
    return {};
  case 1:
    return varied.substr(0, position);
  case 2:
    return chooseName(random);
  case 3:
    varied.resize(random.pick({31, 32, 63, 64, 65, 255, 256, 257, 1025}), 'x');
    return varied;
  case 4:
    return varied.replace(position, 1, 1, oddByte(random, zeroAllowed));
  default:
    return varied.insert(position, 1, oddByte(random, zeroAllowed));
  }
}

} // namespace bitwring::mutators
