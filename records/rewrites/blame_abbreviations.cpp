// The steps from any abbreviations to none.
#include "records/rewrites/blame_abbreviations.h"

#include "records/bitstream/stream.h"
#include "records/rewrites/blocks.h"

#include <algorithm>
#include <map>

namespace bitwring::records {
namespace {

/// Defines at the top of each block what it inherited, under the same ids.
void inlineBlockInfo(Stream &stream) {
  std::map<std::uint64_t, std::vector<Entry>> inherited;
  std::vector<Entry> entries;
  std::uint64_t described = 0;
  bool inBlockInfo = false;
  for (const Entry &entry : stream.entries) {
    if (entry.type == Entry::Type::EnterBlock || entry.type == Entry::Type::EndBlock)
      inBlockInfo = entry.type == Entry::Type::EnterBlock && BlockId(entry.code) == BlockId::BlockInfo;
    if (inBlockInfo && entry.type == Entry::Type::Record && entry.code == codeOf(Kind::SetBlockId))
      described = stream.operands(entry)[0];
    (inBlockInfo && entry.type == Entry::Type::DefineAbbrev ? inherited[described] : entries).push_back(entry);
    if (entry.type == Entry::Type::EnterBlock)
      entries.insert(entries.end(), inherited[entry.code].begin(), inherited[entry.code].end());
  }
  stream.entries = std::move(entries);
}

struct Step {
  std::string_view feature;
  Encoding encoding;
  bool inArray = false;
};

constexpr Step Steps[] = {{"literal", Encoding::Literal},
                          {"fixed", Encoding::Fixed},
                          {"char6", Encoding::Char6},
                          {"blob", Encoding::Blob},
                          {"fixed-array", Encoding::Fixed, true},
                          {"char6-array", Encoding::Char6, true},
                          {"vbr-array", Encoding::Vbr, true},
                          {"vbr", Encoding::Vbr}};

/// What a plain variable width can stand in for becomes that. Otherwise the abbreviation comes to fit no record, and
/// encoding does without it, which a blob that a reader asks for cannot.
void take(const Step &step, Abbrev &abbrev, BlockId block) {
  constexpr AbbrevOp Plain = {Encoding::Vbr, 6}, NoCode = {Encoding::Literal, 0xFFFF};
  const bool needsBlob = abbrev.back().encoding == Encoding::Blob && !takesBlobAsOperands(block);
  for (std::size_t i = 0; i < abbrev.size(); ++i) {
    if (abbrev[i].encoding != step.encoding || (i > 0 && abbrev[i - 1].encoding == Encoding::Array) != step.inArray)
      continue;
    if (step.encoding != Encoding::Vbr && step.encoding != Encoding::Blob)
      abbrev[i] = Plain;
    else if (!needsBlob)
      abbrev = {NoCode};
  }
}

} // namespace

std::string_view blameAbbreviations(std::string_view bitcode, const std::function<bool(const std::string &)> &fails) {
  Stream stream = decode(bitcode).stream;
  inlineBlockInfo(stream);
  if (!fails(encode(stream)))
    return "block-info";
  for (const Step &step : Steps) {
    std::vector<BlockId> open;
    for (Entry &entry : stream.entries) {
      if (entry.type == Entry::Type::EnterBlock) {
        open.push_back(BlockId(entry.code));
      } else if (entry.type == Entry::Type::EndBlock) {
        open.pop_back();
      } else if (entry.type == Entry::Type::DefineAbbrev) {
        Abbrev abbrev = stream.abbrev(entry);
        take(step, abbrev, open.back());
        entry = stream.defineAbbrev(abbrev);
      }
    }
    if (!fails(encode(stream)))
      return step.feature;
  }
  return "id-width";
}

} // namespace bitwring::records
