// Reads a bitstream one entry at a time.
#pragma once

#include "records/bitstream/abbrevs.h"
#include "records/bitstream/bits.h"

namespace bitwring::records {

inline constexpr std::string_view BitcodeMagic = "BC\xC0\xDE", WrapperMagic = "\xDE\xC0\x17\x0B";

/// LLVM takes this much at the end of a file for an archiver's padding, whatever it holds.
inline constexpr std::size_t IgnoredTail = 8;

struct Unwrapped {
  /// The file itself if it has no wrapper. After a fault, as much of the bitcode as there is.
  std::string_view bitcode;
  std::optional<Fault> fault;
};
/// `part` lies in `file`, from whose start positions count.
Unwrapped unwrap(std::string_view file, std::string_view part);
/// `bitcode` is what unwrap found in `file`.
Wrapper wrapperAround(std::string_view file, std::string_view bitcode);
/// The fault of a `part` that lacks the magic number.
Fault notBitcode(std::string_view file, std::string_view part);

class Cursor {
public:
  /// Reads `part`, which lies in `file` and begins with the magic or a top-level block. Positions count from the start
  /// of `file`.
  Cursor(std::string_view file, std::string_view part);

  /// Reads an entry and appends its operands; a block's is its length in words. False at the end or at a fault.
  bool next(Entry &entry, std::vector<std::uint64_t> &operands);
  /// Passes over the block just entered, trusting its length.
  bool skipBlock();

  /// Of the last entry.
  std::string_view blob() const { return lastBlob; }
  std::uint64_t bit() const { return origin + reader.position(); }
  std::uint64_t bitsLeft() const { return reader.left(); }
  const std::optional<Fault> &fault() const { return failure; }
  std::optional<std::uint64_t> firstIrregularBit() const { return irregularBit; }

private:
  bool readTopLevel(Entry &entry, std::vector<std::uint64_t> &operands);
  bool readEnterBlock(Entry &entry, std::vector<std::uint64_t> &operands);
  bool readDefinition(Entry &entry, std::vector<std::uint64_t> &operands);
  bool readUnabbreviated(Entry &entry, std::vector<std::uint64_t> &operands);
  bool readAbbreviated(Entry &entry, std::uint64_t id, std::vector<std::uint64_t> &operands);
  bool readArray(const AbbrevOp &element, std::uint64_t length, std::vector<std::uint64_t> &operands);
  bool setCode(Entry &entry, std::uint64_t code);
  bool fail(std::string message, Fault::Why why = Fault::Why::Malformed);

  BitReader reader;
  std::uint64_t origin, entryBit = 0, blockEnd = 0;
  std::size_t itemsLeft;
  AbbrevScopes scopes;
  std::string_view lastBlob;
  std::optional<Fault> failure;
  std::optional<std::uint64_t> irregularBit;
};

} // namespace bitwring::records
