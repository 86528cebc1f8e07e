// Writes records through made-up abbreviations: every encoding and width, defined in their block or in block info.
#include "records/bitstream/abbrevs.h"
#include "records/bitstream/offsets.h"
#include "records/rewrites/blocks.h"
#include "records/rewrites/rewrite.h"

#include <algorithm>
#include <bit>
#include <map>

namespace bitwring::records {
namespace {

constexpr std::size_t MaxOptionalAbbrevs = 12, SharedAbbrevs = 8, MaxScalars = 24;

bool isChar6(std::uint64_t value) {
  return value < 128 && Char6Alphabet.find(static_cast<char>(value)) != std::string_view::npos;
}

/// Tools that read only a summary or a string table pass over block info.
bool mayInherit(BlockId block) {
  return block == BlockId::Constants || block == BlockId::Function || block == BlockId::ValueSymbols ||
         block == BlockId::Metadata || block == BlockId::Types || block == BlockId::Attachments ||
         block == BlockId::UseLists;
}

/// Readers jump about in the other blocks, and would miss a definition that is not at the top.
bool mayDefineAnywhere(BlockId block) { return block != BlockId::Module && block != BlockId::Metadata; }

class Abbreviator {
public:
  Abbreviator(Stream &subject, Random &source) : stream(subject), random(source) {}

  void run() {
    const std::vector<Entry> entries = std::move(stream.entries);
    stream.entries.clear();
    chooseShared(entries);
    for (Entry entry : entries) {
      if (entry.type == Entry::Type::DefineAbbrev)
        continue;
      if (entry.type == Entry::Type::Record)
        abbreviate(entry);
      stream.entries.push_back(entry);
      if (entry.type == Entry::Type::EnterBlock)
        enter(static_cast<BlockId>(entry.code));
      else if (entry.type == Entry::Type::EndBlock)
        leave();
    }
  }

private:
  struct OpenBlock {
    BlockId id;
    std::size_t entry;
    std::vector<Abbrev> abbrevs;
    /// Go at the top of the block once it ends.
    std::vector<Entry> definitions = {};
  };

  void chooseShared(const std::vector<Entry> &entries) {
    std::vector<BlockId> blocks;
    for (const Entry &entry : entries) {
      if (entry.type == Entry::Type::EnterBlock)
        blocks.push_back(static_cast<BlockId>(entry.code));
      else if (entry.type == Entry::Type::EndBlock)
        blocks.pop_back();
      else if (entry.type == Entry::Type::Record && mayInherit(blocks.back()) &&
               random.below(entries.size()) < 2 * SharedAbbrevs)
        shared[blocks.back()].push_back(invent(entry, false));
    }
  }

  void enter(BlockId id) {
    const auto inherited = shared.find(id);
    open.push_back(
        {id, stream.entries.size() - 1, inherited == shared.end() ? std::vector<Abbrev>() : inherited->second});
    if (id != BlockId::Module)
      return;
    stream.entries.push_back(stream.enterBlock(static_cast<std::uint32_t>(BlockId::BlockInfo), random.between(2, 6)));
    for (const auto &[block, abbrevs] : shared) {
      const auto described = static_cast<std::uint64_t>(block);
      stream.entries.push_back(stream.record(codeOf(Kind::SetBlockId), {&described, 1}));
      for (const Abbrev &abbrev : abbrevs)
        stream.entries.push_back(stream.defineAbbrev(abbrev));
    }
    stream.entries.push_back(Stream::endBlock());
  }

  void leave() {
    const OpenBlock &block = open.back();
    const unsigned needed = std::bit_width(block.abbrevs.size() + Unabbreviated);
    stream.entries[block.entry].abbrev = random.between(needed, random.oneIn(8) ? MaxWidth : needed + 2);
    stream.entries.insert(stream.entries.begin() + block.entry + 1, block.definitions.begin(), block.definitions.end());
    open.pop_back();
  }

  void abbreviate(Entry &entry) {
    OpenBlock &block = open.back();
    entry.abbrev = Unabbreviated;
    // Its operands are yet to be worked out.
    if (pointsIntoStream(static_cast<std::uint32_t>(block.id), entry.code))
      return;
    // LLVM's importer reads these with a cursor that has not seen the block's own abbreviations.
    if (block.id == BlockId::Metadata && entry.code == codeOf(Kind::GlobalAttachment))
      return;
    for (std::size_t i = 0; i < block.abbrevs.size(); ++i) {
      const Abbrev &abbrev = block.abbrevs[i];
      if ((abbrev[0].encoding != Encoding::Literal || abbrev[0].value == entry.code) &&
          fits(abbrev, entry.code, stream.operands(entry), entry.hasBlob) && !random.oneIn(4)) {
        entry.abbrev = FirstAbbrevId + i;
        return;
      }
    }
    if (!entry.hasBlob && (block.abbrevs.size() >= MaxOptionalAbbrevs || random.oneIn(2)))
      return;
    const Abbrev &abbrev = block.abbrevs.emplace_back(invent(entry, takesBlobAsOperands(block.id)));
    (mayDefineAnywhere(block.id) ? stream.entries : block.definitions).push_back(stream.defineAbbrev(abbrev));
    entry.abbrev = Unabbreviated + block.abbrevs.size();
    if (abbrev.back().encoding == Encoding::Blob && !entry.hasBlob) {
      const auto operands = stream.operands(entry);
      const std::size_t scalars = abbrev.size() - 2;
      entry = stream.record(entry.code, operands.first(scalars), entry.abbrev,
                            std::string(operands.begin() + scalars, operands.end()));
    }
  }

  Abbrev invent(const Entry &entry, bool mayMakeBlob) {
    const auto operands = stream.operands(entry);
    const bool allScalars = entry.hasBlob || (operands.size() <= MaxScalars && random.oneIn(2));
    const std::size_t scalars =
        allScalars ? operands.size() : random.between(0, std::min<std::size_t>(operands.size(), 4));
    Abbrev abbrev = {random.oneIn(4) ? scalar(entry.code) : AbbrevOp{Encoding::Literal, entry.code}};
    for (const std::uint64_t operand : operands.first(scalars))
      abbrev.push_back(scalar(operand));
    const auto tail = operands.subspan(scalars);
    const std::uint64_t largest = tail.empty() ? 0 : std::ranges::max(tail);
    if (entry.hasBlob || (!allScalars && mayMakeBlob && largest <= UINT8_MAX && random.oneIn(4)))
      abbrev.push_back({Encoding::Blob});
    else if (!allScalars)
      abbrev.insert(abbrev.end(), {{Encoding::Array},
                                   std::ranges::all_of(tail, isChar6) && random.oneIn(2) ? AbbrevOp{Encoding::Char6}
                                                                                         : sized(largest, 1)});
    return abbrev;
  }

  AbbrevOp scalar(std::uint64_t value) {
    if (random.oneIn(6))
      return {Encoding::Literal, value};
    return isChar6(value) && random.oneIn(3) ? AbbrevOp{Encoding::Char6} : sized(value, 0);
  }

  /// Fixed or Vbr, able to hold the value.
  AbbrevOp sized(std::uint64_t value, unsigned narrowest) {
    const unsigned needed = std::max<unsigned>(std::bit_width(value), narrowest);
    if (needed <= MaxWidth && random.oneIn(2))
      return {Encoding::Fixed, random.oneIn(3) ? needed : random.between(needed, MaxWidth)};
    return {Encoding::Vbr, needed == 0 && random.oneIn(8) ? 0 : random.between(2, random.oneIn(2) ? 8 : MaxWidth)};
  }

  Stream &stream;
  Random &random;
  std::map<BlockId, std::vector<Abbrev>> shared;
  std::vector<OpenBlock> open;
};

} // namespace

void abbreviateAtRandom(Stream &stream, Random &random) { Abbreviator(stream, random).run(); }

} // namespace bitwring::records
