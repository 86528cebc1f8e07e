// Fixed-width and variable-width numbers in a little-endian string of bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace bitwring::records {

static_assert(std::endian::native == std::endian::little);

/// The file's form of a signed number: the sign in the lowest bit.
constexpr std::uint64_t packSigned(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value >= 0 ? bits << 1 : (0 - bits) << 1 | 1;
}
constexpr std::int64_t unpackSigned(std::uint64_t packed) {
  if (packed == 1)
    return INT64_MIN;
  const auto magnitude = static_cast<std::int64_t>(packed >> 1);
  return (packed & 1) != 0 ? -magnitude : magnitude;
}

/// Reads zeros past the end, so that callers check `overran` once a record and not once a number.
class BitReader {
public:
  explicit BitReader(std::string_view bytes) : data(bytes) {}

  /// `width` is at most 32.
  std::uint64_t fixed(unsigned width) {
    const std::uint64_t value = peek() & ((std::uint64_t{1} << width) - 1);
    cursor += width;
    return value;
  }

  /// `width` is from 1, which holds only zero, to 32.
  [[gnu::always_inline]] std::uint64_t vbr(unsigned width) {
    const std::uint64_t more = std::uint64_t{1} << (width - 1);
    std::uint64_t chunk = fixed(width);
    if ((chunk & more) == 0)
      return chunk;
    std::uint64_t value = chunk ^ more;
    for (unsigned shift = width - 1; shift < 64; shift += width - 1) {
      chunk = fixed(width);
      value |= (chunk & (more - 1)) << shift;
      if ((chunk & more) == 0) {
        irregular |= chunk == 0 || (chunk >> (64 - shift)) != 0;
        return value;
      }
    }
    endless = true;
    return value;
  }

  void align() { irregular |= fixed((0 - cursor) % 32) != 0; }
  void seek(std::uint64_t bit) { cursor = bit; }
  std::uint64_t position() const { return cursor; }
  std::uint64_t left() const { return overran() ? 0 : data.size() * 8 - cursor; }
  bool overran() const { return cursor > data.size() * 8; }
  /// From a position on a byte boundary.
  std::string_view rest() const { return data.substr(std::min<std::size_t>(cursor / 8, data.size())); }

  /// Set once a number or an alignment was not in the form that BitWriter gives it.
  bool irregular = false;
  /// Set once a number went on past 64 bits.
  bool endless = false;

private:
  std::uint64_t peek() const {
    const std::size_t byte = cursor / 8;
    std::uint64_t word = 0;
    if (byte + 8 <= data.size()) [[likely]]
      std::memcpy(&word, data.data() + byte, 8);
    else if (byte < data.size())
      std::memcpy(&word, data.data() + byte, data.size() - byte);
    return word >> (cursor % 8);
  }

  std::string_view data;
  std::uint64_t cursor = 0;
};

class BitWriter {
public:
  /// `value` fits in `width`, which is at most 32.
  void fixed(std::uint64_t value, unsigned width) {
    pending |= value << pendingBits;
    pendingBits += width;
    if (pendingBits >= 32) {
      std::memcpy(grow(4), &pending, 4);
      pending >>= 32;
      pendingBits -= 32;
    }
  }

  void vbr(std::uint64_t value, unsigned width) {
    const std::uint64_t more = std::uint64_t{1} << (width - 1);
    for (; value >= more; value >>= width - 1)
      fixed((value & (more - 1)) | more, width);
    fixed(value, width);
  }

  void align() { fixed(0, (32 - pendingBits) % 32); }
  /// At an aligned position.
  void bytes(std::string_view more) { more.copy(grow(more.size()), more.size()); }
  void patchWord(std::size_t byte, std::uint32_t value) { std::memcpy(buffer.data() + byte, &value, 4); }
  std::uint64_t position() const { return used * 8 + pendingBits; }

  /// Ends the writing.
  std::string take() {
    align();
    buffer.resize(used);
    return std::move(buffer);
  }

private:
  char *grow(std::size_t size) {
    if (used + size > buffer.size()) [[unlikely]]
      buffer.resize(2 * used + size + 2048);
    used += size;
    return buffer.data() + used - size;
  }

  std::string buffer;
  std::size_t used = 0;
  std::uint64_t pending = 0;
  unsigned pendingBits = 0;
};

} // namespace bitwring::records
