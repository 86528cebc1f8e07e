// SHA-1 as FIPS 180-4 defines it.
#include "records/bitstream/sha1.h"

#include <bit>
#include <string>

namespace bitwring::records {
namespace {

constexpr std::size_t BlockBytes = 64;

void compress(std::array<std::uint32_t, 5> &state, std::string_view block) {
  std::array<std::uint32_t, 80> schedule{};
  for (std::size_t i = 0; i < BlockBytes; ++i)
    schedule[i / 4] = schedule[i / 4] << 8 | static_cast<unsigned char>(block[i]);
  for (std::size_t t = 16; t < schedule.size(); ++t)
    schedule[t] = std::rotl(schedule[t - 3] ^ schedule[t - 8] ^ schedule[t - 14] ^ schedule[t - 16], 1);

  auto [a, b, c, d, e] = state;
  for (std::size_t t = 0; t < schedule.size(); ++t) {
    const std::uint32_t mixed = t < 20   ? ((b & c) | (~b & d)) + 0x5A827999
                                : t < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                                : t < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC
                                         : (b ^ c ^ d) + 0xCA62C1D6;
    const std::uint32_t next = std::rotl(a, 5) + mixed + e + schedule[t];
    e = d;
    d = c;
    c = std::rotl(b, 30);
    b = a;
    a = next;
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d, state[4] + e};
}

} // namespace

std::array<std::uint32_t, 5> sha1(std::string_view message) {
  std::array<std::uint32_t, 5> state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  const std::size_t whole = message.size() / BlockBytes * BlockBytes;
  std::string tail = std::string(message.substr(whole)) + '\x80';
  tail.resize((tail.size() + 8 + BlockBytes - 1) / BlockBytes * BlockBytes - 8);
  for (int shift = 56; shift >= 0; shift -= 8)
    tail += static_cast<char>(std::uint64_t{message.size()} * 8 >> shift);
  for (const std::string_view part : {message.substr(0, whole), std::string_view(tail)})
    for (std::size_t at = 0; at < part.size(); at += BlockBytes)
      compress(state, part.substr(at, BlockBytes));
  return state;
}

} // namespace bitwring::records
