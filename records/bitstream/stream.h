// A bitcode file as its tree of blocks and records, with nothing interpreted.
//
//   Decoded decoded = decode(bytes);
//   for (const Entry &entry : decoded.stream.entries)
//     if (entry.type == Entry::Type::Record)
//       use(entry.code, decoded.stream.operands(entry));
//   std::string same = encode(decoded.stream);
//
// The tree is stored flat, in file order: a block is the entries from its EnterBlock to the matching EndBlock. Entries
// may be erased, reordered and copied freely within one stream.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::records {

/// Past these, decoding stops with a fault. Real files nest three deep and hold about one operand a byte.
namespace limits {
inline constexpr std::size_t FileBytes = std::size_t{1} << 30;
inline constexpr std::size_t Nesting = 64;
inline constexpr std::size_t AbbrevsInBlock = 60000;
/// Entries and operands together, as an abbreviation of literals expands a few bits without bound.
constexpr std::size_t decodedItems(std::size_t fileBytes) {
  return fileBytes >= FileBytes / 8 ? 2 * FileBytes : (std::size_t{1} << 20) + 16 * fileBytes;
}
} // namespace limits

/// Numbered as in the file, but for Literal, which has a bit of its own there.
enum class Encoding : std::uint8_t { Literal, Fixed, Vbr, Array, Char6, Blob };

struct AbbrevOp {
  Encoding encoding;
  /// The literal, or the width.
  std::uint64_t value = 0;

  bool operator==(const AbbrevOp &) const = default;
};
using Abbrev = std::vector<AbbrevOp>;

inline constexpr std::uint16_t Unabbreviated = 3;
inline constexpr std::uint16_t FirstAbbrevId = 4;

struct Entry {
  enum class Type : std::uint8_t {
    Magic, ///< "BC" C0 DE: once, or again for each file that was concatenated.
    EnterBlock,
    EndBlock,
    DefineAbbrev,
    Record,
    Padding, ///< Bytes between or after the top-level blocks, held as a blob.
  };

  Type type = Type::Record;
  bool hasBlob : 1 = false;
  /// Encoding writes this block's length (its one operand), or this record's offsets or hash, as they stand, where it
  /// would compute them. Decoding pins those that are not what encoding would compute.
  bool pinned : 1 = false;
  /// For a record, the id of its abbreviation. For a block, the width of the abbreviation ids in it.
  std::uint16_t abbrev = Unabbreviated;
  /// The record's code or the block's id.
  std::uint32_t code = 0;
  /// Where the stream keeps the operands.
  std::uint32_t first = 0, count = 0;
  /// Where the entry began in the decoded file, counting the wrapper.
  std::uint64_t bit = 0;
};

/// The header that Darwin and Android put before the bitcode. Encoding sets its offset and size words.
struct Wrapper {
  /// Every byte before the bitcode: 20 for Darwin, 24 or 44 for Android.
  std::string header;
  /// Every byte after it.
  std::string trailer;
  /// Zeros follow up to a multiple of 16 bytes, as Darwin wants.
  bool padded = false;
  static constexpr std::size_t PaddedTo = 16;

  static Wrapper darwin(std::uint32_t cpuType);
  static Wrapper android(std::uint32_t apiLevel, std::uint32_t compilerVersion, std::uint32_t optimisationLevel);
};

/// Adding an entry or setting operands invalidates the spans handed out, but they may be passed to those calls.
class Stream {
public:
  std::optional<Wrapper> wrapper;
  std::vector<Entry> entries;

  std::span<std::uint64_t> operands(const Entry &entry) { return {pool.data() + entry.first, entry.count}; }
  std::span<const std::uint64_t> operands(const Entry &entry) const { return {pool.data() + entry.first, entry.count}; }
  std::string_view blob(const Entry &entry) const;
  Abbrev abbrev(const Entry &definition) const;
  /// The index of the EndBlock that closes `entries[enter]`, or the number of entries if none does.
  std::size_t endOfBlock(std::size_t enter) const;

  // These make an entry, for the caller to place in `entries`.
  static Entry magic() { return {.type = Entry::Type::Magic}; }
  static Entry endBlock() { return {.type = Entry::Type::EndBlock}; }
  Entry enterBlock(std::uint32_t id, std::uint16_t abbrevWidth, std::uint64_t words = 0);
  Entry record(std::uint32_t code, std::span<const std::uint64_t> values, std::uint16_t abbrevId = Unabbreviated,
               std::optional<std::string_view> bytes = {});
  Entry defineAbbrev(std::span<const AbbrevOp> ops);
  Entry padding(std::string_view bytes);

  /// Gives the entry operands of its own, and keeps its blob.
  void setOperands(Entry &entry, std::span<const std::uint64_t> values);
  void reserve(std::size_t entryCount, std::size_t operandCount) {
    entries.reserve(entryCount);
    pool.reserve(operandCount);
  }

private:
  friend struct Decoded decode(std::string_view file);

  /// A blob's index follows its entry's operands.
  std::vector<std::uint64_t> pool;
  std::vector<std::string> blobs;
};

struct Fault {
  enum class Why : std::uint8_t {
    Malformed,
    End,      ///< The file ended where more was needed.
    NoModule, ///< A stream that follows another holds none.
    Limit,    ///< Of ours: LLVM may well read the file.
  };
  std::uint64_t bit = 0;
  std::string message;
  Why why = Why::Malformed;
};

/// A length, offset or hash that is not what the file's contents make it.
struct Misstatement {
  enum class What : std::uint8_t { BlockLength, SymbolTableOffset, FunctionOffset, IndexOffset, Index, Hash } what;
  std::size_t entry = 0;
  /// The operands that would be right. Empty if none would, as when what they point to is missing.
  std::vector<std::uint64_t> expected;
};

struct Decoded {
  /// After a fault, all that came before it, with the open blocks left open.
  Stream stream;
  std::optional<Fault> fault;
  /// A thin-link file has another module's hash, so a Hash here need be no damage.
  std::vector<Misstatement> misstatements;
  /// The first number written with needless chunks, or alignment with bits set. Encoding writes the plain form.
  std::optional<std::uint64_t> firstIrregularBit;
};

Decoded decode(std::string_view file);

/// Computes each length, offset and hash that is not pinned. A record that no longer fits its abbreviation is written
/// without one, its blob as operands. Blocks left open are closed.
std::string encode(const Stream &stream);

/// Whether the abbreviation can express the record.
bool fits(std::span<const AbbrevOp> abbrev, std::uint64_t code, std::span<const std::uint64_t> operands, bool hasBlob);

} // namespace bitwring::records
