// Unpacks and cuts runs of words.
#include "records/graph/integers.h"

#include "records/bitstream/bits.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace bitwring::records {

Words cutTo(Words words, std::uint64_t width) {
  if (words.size() > width / 64) {
    words.resize(width / 64 + 1);
    words.back() &= (std::uint64_t{1} << width % 64) - 1;
  }
  while (!words.empty() && words.back() == 0)
    words.pop_back();
  return words;
}

Words wideInteger(std::span<const Operand> words, std::uint64_t width) {
  Words plain;
  for (const Operand &word : words)
    plain.push_back(unpackSigned(word.number()));
  return cutTo(std::move(plain), width);
}

std::string inHexadecimal(const Words &words) {
  std::string text = words.empty() ? "0x0" : "0x";
  for (std::size_t i = std::min<std::size_t>(words.size(), 4); i-- > 0;) {
    char digits[17];
    std::snprintf(digits, sizeof digits, "%0*" PRIX64, text == "0x" ? 1 : 16, words[i]);
    text += digits;
  }
  return text;
}

std::optional<std::pair<Words, Words>> boundsOf(std::span<const Operand> range) {
  if (range.size() < 3)
    return std::nullopt;
  const std::uint64_t width = range[0].number();
  const std::span<const Operand> words = range.subspan(width > 64 ? 2 : 1);
  const std::size_t lower = width > 64 ? std::min<std::size_t>(range[1].number() & 0xFFFFFFFF, words.size()) : 1;
  return std::pair(wideInteger(words.first(lower), width), wideInteger(words.subspan(lower), width));
}

bool sameRange(std::span<const Operand> a, std::span<const Operand> b) {
  if (!boundsOf(a) || !boundsOf(b))
    return a.empty() && b.empty();
  return a[0].number() == b[0].number() && boundsOf(a) == boundsOf(b);
}

} // namespace bitwring::records
