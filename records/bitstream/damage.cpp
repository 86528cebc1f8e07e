// Goes by the lengths that a file's outermost blocks state.
#include "records/bitstream/damage.h"

#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"
#include "records/schema/schema.h"

#include <algorithm>

namespace bitwring::records {
namespace {

constexpr std::size_t Word = 4, BlockHeader = 8, NotFound = std::string_view::npos;

struct Outer {
  BlockId id;
  /// In bytes of the bitcode. It may end past that.
  std::uint64_t start, end;
};

/// The blocks that follow one another from `start`.
std::vector<Outer> outerBlocks(std::string_view bitcode, std::uint64_t start = Word) {
  std::vector<Outer> blocks;
  while (start + BlockHeader <= bitcode.size()) {
    BitReader header(bitcode.substr(start));
    if (header.fixed(2) != 1)
      break;
    const std::uint64_t id = header.fixed(8);
    const std::uint64_t width = header.fixed(4), padding = header.fixed(18), words = header.fixed(32);
    if (width == 0 || padding != 0 || words == 0)
      break;
    blocks.push_back({static_cast<BlockId>(id), start, start + BlockHeader + Word * words});
    start = blocks.back().end;
  }
  return blocks;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != NotFound; at += part.size())
    ++count;
  return count;
}

bool decodes(std::string_view file) {
  const Decoded decoded = decode(file);
  return !decoded.fault &&
         std::ranges::count(decoded.misstatements, Misstatement::What::BlockLength, &Misstatement::what) == 0;
}

/// Whether the block after the module begins early, by no more than the line ends that could have lost a byte.
bool hasShrunk(std::string_view bitcode, std::size_t lineEnds) {
  const std::vector<Outer> blocks = outerBlocks(bitcode);
  const auto module = std::ranges::find(blocks, BlockId::Module, &Outer::id);
  for (std::size_t lost = 1; module != blocks.end() && lost <= lineEnds && lost < module->end; ++lost)
    if (module->end - lost + BlockHeader <= bitcode.size()) {
      const std::vector<Outer> next = outerBlocks(bitcode.substr(module->end - lost, BlockHeader), 0);
      if (!next.empty() && (next[0].id == BlockId::StringTable || next[0].id == BlockId::SymbolTable))
        return true;
    }
  return false;
}

/// Such as "LF to CR LF". Empty if nothing shows a conversion.
std::string_view conversionOf(std::string_view file, std::string_view bitcode) {
  // So many of one, with none of the other, are no accident. A small module often has a few LF and no CR.
  constexpr std::size_t Several = 3, ManyReturns = 8, ManyFeeds = 20;
  const std::size_t feeds = occurrences(file, "\n"), returns = occurrences(file, "\r"),
                    pairs = occurrences(file, "\r\n");
  if (pairs != 0 && pairs == feeds) {
    std::string undone;
    for (std::size_t i = 0; i < file.size(); ++i)
      if (!file.substr(i).starts_with("\r\n"))
        undone += file[i];
    if (pairs >= Several || decodes(undone))
      return "LF to CR LF";
  }
  if (pairs == 0 && hasShrunk(bitcode, feeds))
    return "CR LF to LF";
  for (const auto &[from, to, count, what] :
       {std::tuple('\n', '\r', feeds, "LF to CR"), {'\r', '\n', returns, "CR to LF"}})
    if (count == 0 && feeds + returns != 0) {
      std::string undone(file);
      std::ranges::replace(undone, to, from);
      if (returns >= ManyReturns || feeds >= ManyFeeds || decodes(undone))
        return what;
    }
  return {};
}

/// From version 2, a module has the names of its globals in a block that follows it.
bool wantsStringTable(const Stream &stream) {
  std::uint32_t depth = 0;
  bool isVersion2 = false, wants = false;
  for (const Entry &entry : stream.entries)
    if (entry.type == Entry::Type::EnterBlock) {
      wants &= depth++ != 0 || BlockId(entry.code) != BlockId::StringTable;
    } else if (entry.type == Entry::Type::EndBlock) {
      --depth;
    } else if (entry.type == Entry::Type::Record && depth == 1 && entry.count != 0) {
      const std::span<const std::uint64_t> operands = stream.operands(entry);
      isVersion2 |= entry.code == codeOf(Kind::Version) && operands.size() == 1 && operands[0] == 2;
      wants |= isVersion2 && (entry.code == codeOf(Kind::Function) || entry.code == codeOf(Kind::GlobalVariable)) &&
               operands.size() > 1 && operands[1] != 0;
    }
  return wants;
}

} // namespace

std::optional<Fault> findMishap(std::string_view file) {
  // A sound file ends with the padding of its last record and the ends of a few blocks.
  constexpr std::size_t NaturalZeros = 16;
  const auto [bitcode, wrapperFault] = unwrap(file, file);
  const std::size_t origin = bitcode.data() - file.data();
  const Decoded decoded = decode(file);
  const std::vector<Outer> blocks = outerBlocks(bitcode);
  const bool isBroken = decoded.fault || std::ranges::count(decoded.misstatements, Misstatement::What::BlockLength,
                                                            &Misstatement::what) != 0;

  // Where the file must end at the earliest.
  std::uint64_t end = origin + (blocks.empty() ? Word : blocks.back().end);
  const bool lacksModule = blocks.empty() || blocks.back().id == BlockId::Identification;
  const bool lacksOnlyStrings = !lacksModule && end == file.size();
  if (lacksModule || wantsStringTable(decoded.stream))
    end += BlockHeader + Word;
  if (wrapperFault && file.size() >= 4 * Word) {
    BitReader header(file.substr(2 * Word));
    const std::uint64_t offset = header.fixed(32);
    end = offset + header.fixed(32);
  }

  const std::size_t zeros = file.find_last_not_of('\0') + 1;
  const bool endsInStrings = !blocks.empty() && blocks.back().id == BlockId::StringTable;
  // Of a block whose header is zeroed, only the first bytes show.
  const std::uint64_t stated = origin + (blocks.empty() ? Word : blocks.back().end);
  const bool isMoreOwed = end > stated || (zeros > stated && !wrapperFault && origin == 0);
  if (isMoreOwed ? zeros <= stated + BlockHeader && zeros + NaturalZeros <= file.size()
                 : zeros + (endsInStrings ? 2 * Word : NaturalZeros) <= std::min<std::uint64_t>(end, file.size()))
    return Fault{8 * zeros,
                 "damaged: all from byte " + std::to_string(zeros) + " is zero, of " + std::to_string(file.size())};
  // A length that is merely wrong leaves the decoder in step, and it then stops before the end or not at all.
  const bool ranOut = decoded.fault ? decoded.fault->why == Fault::Why::End : !isBroken;
  if (const std::string_view how = isBroken ? conversionOf(file, bitcode) : "";
      !how.empty() && !(ranOut && how.ends_with("to LF")))
    return Fault{0, "damaged: its line ends were converted from " + std::string(how) + ", so copy it again as binary"};
  if (end > file.size() && ranOut)
    return Fault{8 * file.size(),
                 "truncated: it has " + std::to_string(file.size()) + " bytes, and at least " +
                     std::to_string(end - file.size()) + " more are missing" +
                     (lacksOnlyStrings ? ", unless its writer left out the string table" : ""),
                 Fault::Why::End};
  return std::nullopt;
}

std::optional<Fault> findFramingFault(std::string_view file) {
  const ModuleList list = findModules(file);
  if (list.fault || !list.oneStream)
    return list.fault && list.fault->why == Fault::Why::NoModule ? list.fault : std::nullopt;
  if (file.size() % Word != 0)
    return Fault{8 * (file.size() - file.size() % Word),
                 "LLVM refuses the file, since its " + std::to_string(file.size()) + " bytes are no multiple of 4"};
  const std::string_view bitcode = unwrap(file, file).bitcode;
  Cursor cursor(file, bitcode);
  std::vector<std::uint64_t> operands;
  bool wantsModule = false;
  for (Entry entry; cursor.next(entry, operands); operands.clear()) {
    const bool isBlock = entry.type == Entry::Type::EnterBlock;
    if (wantsModule && (!isBlock || BlockId(entry.code) != BlockId::Module))
      return Fault{entry.bit, "LLVM refuses the file, since no module directly follows the identification block"};
    if (entry.type == Entry::Type::Padding && cursor.blob().size() + cursor.bitsLeft() / 8 > IgnoredTail)
      return Fault{entry.bit, "LLVM refuses the file, since it has " + std::to_string(cursor.blob().size()) +
                                  " bytes of padding here, and may only end with 8"};
    wantsModule = isBlock && BlockId(entry.code) == BlockId::Identification;
    if (isBlock)
      cursor.skipBlock();
  }
  return std::nullopt;
}

std::optional<Fault> findWrongHash(std::string_view file, const Decoded &decoded) {
  for (const Misstatement &wrong : decoded.misstatements)
    if (const Entry &entry = decoded.stream.entries[wrong.entry];
        wrong.what == Misstatement::What::Hash &&
        std::ranges::any_of(decoded.stream.operands(entry), [](std::uint64_t word) { return word != 0; }))
      return releaseOfProducer(producerOf(file)).value_or(NoEnd) > NewestRelease
                 ? std::nullopt
                 : std::optional(Fault{entry.bit, "damaged: the module's own hash does not match, so it has changed "
                                                  "since it was written"});
  return std::nullopt;
}

} // namespace bitwring::records
