// Works out what the records that point into the stream should say.
#include "records/bitstream/offsets.h"

#include "records/bitstream/sha1.h"
#include "records/schema/kind.h"

#include <algorithm>

namespace bitwring::records {
namespace {

using What = Misstatement::What;
using Positions = std::function<std::uint64_t(std::size_t)>;
using Operands = std::vector<std::uint64_t>;

constexpr std::uint32_t idOf(BlockId block) { return static_cast<std::uint32_t>(block); }

Kind kindOf(std::uint32_t block, std::uint32_t code) {
  return block < 0xF0 && code < 0xF0 ? makeKind(static_cast<BlockId>(block), code) : Kind::UnknownRecord;
}

/// Where a global's record has its partition's name, which the hash covers.
std::size_t partitionOperand(Kind kind) {
  switch (kind) {
  case Kind::GlobalVariable:
    return 16;
  case Kind::Function:
    return 19;
  case Kind::Alias:
    return 11;
  default:
    return 8;
  }
}

/// Looks at one module.
class Survey {
public:
  Survey(const Stream &subject, std::string_view bytes, const Positions &positions, std::uint64_t firstBit,
         std::vector<Misstatement> &out)
      : stream(subject), entries(subject.entries), file(bytes), bitOf(positions), origin(firstBit), wrong(out) {}

  /// Returns the index of the module's last entry.
  std::size_t run(std::size_t enter) {
    std::size_t i = enter + 1;
    for (; i < entries.size() && entries[i].type != Entry::Type::EndBlock; ++i) {
      if (entries[i].type == Entry::Type::Record)
        noteRecord(i);
      else if (entries[i].type == Entry::Type::EnterBlock)
        i = noteBlock(i);
    }
    if (i >= entries.size())
      return i;
    for (const std::size_t entry : symbolOffsets)
      expect(What::SymbolTableOffset, entry, symbols ? wordOffset(*symbols) : Operands());
    for (const std::size_t entry : functionEntries)
      expectFunctionOffset(entry);
    if (hash)
      expect(What::Hash, *hash, computeHash(enter, i));
    return i;
  }

private:
  /// In a module's own records, a reader takes a blob's bytes for more operands.
  Operands operandsWithBlob(std::size_t i) const {
    Operands all(stream.operands(entries[i]).begin(), stream.operands(entries[i]).end());
    for (const char byte : stream.blob(entries[i]))
      all.push_back(static_cast<unsigned char>(byte));
    return all;
  }

  void noteRecord(std::size_t i) {
    const auto operands = operandsWithBlob(i);
    switch (kindOf(idOf(BlockId::Module), entries[i].code)) {
    case Kind::Version:
      hasStringTable = !operands.empty() && operands[0] >= 2;
      break;
    case Kind::SymbolTableOffset:
      symbolOffsets.push_back(i);
      break;
    case Kind::Hash:
      if (hash)
        expect(What::Hash, *hash, {});
      hash = i;
      break;
    case Kind::Function:
      if (const std::size_t declaration = hasStringTable ? 4 : 2;
          declaration < operands.size() && operands[declaration] == 0)
        definitions.push_back(values);
      [[fallthrough]];
    case Kind::GlobalVariable:
    case Kind::IFunc:
      ++values;
      [[fallthrough]];
    case Kind::Comdat:
      named.push_back(i);
      break;
    case Kind::Alias:
    case Kind::AliasOld:
      aliases.push_back(values++);
      named.push_back(i);
      break;
    default:
      break;
    }
  }

  std::size_t noteBlock(std::size_t enter) {
    const std::size_t end = stream.endOfBlock(enter);
    const std::uint32_t block = entries[enter].code;
    if (block == idOf(BlockId::Function)) {
      bodies.push_back(enter);
    } else if (block == idOf(BlockId::Metadata) && end < entries.size()) {
      noteIndex(enter, end);
    } else if (block == idOf(BlockId::ValueSymbols)) {
      symbols = enter;
      for (std::size_t i = enter + 1; i < end; i = after(i))
        if (isRecord(i, Kind::FunctionEntry))
          functionEntries.push_back(i);
    } else if (block == idOf(BlockId::Constants)) {
      for (std::size_t i = enter + 1; i < end; i = after(i))
        values += entries[i].type == Entry::Type::Record && !isRecord(i, Kind::SetType) ? 1 : 0;
    }
    return end;
  }

  /// The index lists each record between its offset record and itself, by its distance from the one before. An
  /// abbreviation defined on the way counts as part of the record after it.
  void noteIndex(std::size_t enter, std::size_t end) {
    std::optional<std::size_t> offsetRecord;
    Operands distances;
    std::uint64_t previous = 0, start = 0;
    for (std::size_t i = enter + 1; i < end; i = after(i)) {
      if (entries[i].type != Entry::Type::Record)
        continue;
      if (isRecord(i, Kind::MdIndexOffset)) {
        if (offsetRecord)
          expect(What::IndexOffset, *offsetRecord, {});
        offsetRecord = i;
        distances.clear();
        previous = bitOf(i + 1);
      } else if (isRecord(i, Kind::MdIndex) && offsetRecord) {
        const std::uint64_t distance = start - bitOf(*offsetRecord + 1);
        expect(What::IndexOffset, *offsetRecord, {distance & UINT32_MAX, distance >> 32});
        if (!std::ranges::equal(distances, stream.operands(entries[i])))
          wrong.push_back({What::Index, i, distances});
        offsetRecord.reset();
      } else if (isRecord(i, Kind::MdIndex)) {
        expect(What::Index, i, {});
      } else if (offsetRecord) {
        distances.push_back(start - previous);
        previous = start;
      }
      start = bitOf(i + 1);
    }
    if (offsetRecord)
      expect(What::IndexOffset, *offsetRecord, {});
  }

  void expectFunctionOffset(std::size_t entry) {
    const auto stated = stream.operands(entries[entry]);
    // LLVM 3.8 to 4 gave an alias the offset of its function, which no reader uses.
    if (!stated.empty() && std::ranges::binary_search(aliases, stated[0]))
      return;
    Operands expected;
    if (stated.size() >= 2) {
      const auto definition = std::ranges::lower_bound(definitions, stated[0]);
      const std::size_t body = definition - definitions.begin();
      if (definition != definitions.end() && *definition == stated[0] && body < bodies.size())
        expected = wordOffset(bodies[body]);
    }
    if (!expected.empty()) {
      expected.insert(expected.begin(), stated[0]);
      expected.insert(expected.end(), stated.begin() + 2, stated.end());
    }
    expect(What::FunctionOffset, entry, std::move(expected));
  }

  /// In words, from one word before the module's first block. Empty if the block does not begin on a word.
  Operands wordOffset(std::size_t enter) const {
    const std::uint64_t bits = bitOf(enter) - origin;
    return bits % 32 == 0 ? Operands{bits / 32 + 1} : Operands();
  }

  /// SHA-1 of the names that the module put in the string table, and of its whole words before the hash record.
  Operands computeHash(std::size_t enter, std::size_t end) const {
    const std::string_view strings = stringTableAfter(end);
    std::string hashed;
    for (const std::size_t entry : named) {
      const auto operands = operandsWithBlob(entry);
      for (const std::size_t at :
           {std::size_t{0}, partitionOperand(kindOf(idOf(BlockId::Module), entries[entry].code))})
        if (hasStringTable && at + 1 < operands.size() && operands[at] <= strings.size() &&
            hashed.size() <= 2 * file.size())
          hashed += strings.substr(operands[at], operands[at + 1]);
    }
    const std::uint64_t first = bitOf(enter + 1);
    hashed += file.substr(first / 8, (bitOf(*hash) - first) / 32 * 4);
    const auto digest = sha1(hashed);
    return {digest.begin(), digest.end()};
  }

  std::string_view stringTableAfter(std::size_t end) const {
    std::uint32_t block = 0;
    for (std::size_t i = end; i < entries.size(); ++i) {
      if (entries[i].type == Entry::Type::EnterBlock)
        block = entries[i].code;
      else if (entries[i].hasBlob && kindOf(block, entries[i].code) == Kind::StringTable)
        return stream.blob(entries[i]);
    }
    return {};
  }

  /// The next entry of the same block.
  std::size_t after(std::size_t i) const {
    return (entries[i].type == Entry::Type::EnterBlock ? stream.endOfBlock(i) : i) + 1;
  }

  bool isRecord(std::size_t i, Kind kind) const {
    return entries[i].type == Entry::Type::Record && entries[i].code == codeOf(kind);
  }

  void expect(What what, std::size_t entry, Operands expected) {
    if (expected.empty() || !std::ranges::equal(expected, stream.operands(entries[entry])))
      wrong.push_back({what, entry, std::move(expected)});
  }

  const Stream &stream;
  const std::vector<Entry> &entries;
  std::string_view file;
  const Positions &bitOf;
  std::uint64_t origin;
  std::vector<Misstatement> &wrong;

  bool hasStringTable = false;
  std::uint64_t values = 0;
  /// The value ids of the functions that have bodies, and of the aliases.
  std::vector<std::uint64_t> definitions, aliases;
  // Indexes of entries.
  std::vector<std::size_t> bodies, named, symbolOffsets, functionEntries;
  std::optional<std::size_t> symbols, hash;
};

} // namespace

bool pointsIntoStream(std::uint32_t block, std::uint32_t code) {
  const Kind kind = kindOf(block, code);
  return kind == Kind::SymbolTableOffset || kind == Kind::FunctionEntry || kind == Kind::MdIndexOffset ||
         kind == Kind::MdIndex || kind == Kind::Hash;
}

std::vector<Misstatement> findMisstatedOffsets(const Stream &stream, std::string_view file, const Positions &bitOf) {
  std::vector<Misstatement> wrong;
  std::optional<std::uint64_t> identification;
  for (std::size_t i = 0; i < stream.entries.size(); ++i) {
    const Entry &entry = stream.entries[i];
    if (entry.type != Entry::Type::EnterBlock)
      continue;
    const std::uint64_t bit = bitOf(i);
    i = entry.code == idOf(BlockId::Module) ? Survey(stream, file, bitOf, identification.value_or(bit), wrong).run(i)
                                            : stream.endOfBlock(i);
    identification = entry.code == idOf(BlockId::Identification) ? std::optional(bit) : std::nullopt;
  }
  return wrong;
}

} // namespace bitwring::records
