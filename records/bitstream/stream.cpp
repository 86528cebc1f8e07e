// The storage behind a stream's entries.
#include "records/bitstream/stream.h"

#include "records/bitstream/bits.h"
#include "records/bitstream/cursor.h"
#include "records/pool.h"

namespace bitwring::records {
namespace {

std::string wrapperHeader(std::initializer_list<std::uint32_t> wordsAfterSize) {
  BitWriter out;
  out.bytes(WrapperMagic);
  // The version, then the offset and the size, which encoding sets.
  for (int i = 0; i < 3; ++i)
    out.fixed(0, 32);
  for (const std::uint32_t word : wordsAfterSize)
    out.fixed(word, 32);
  return out.take();
}

} // namespace

Wrapper Wrapper::darwin(std::uint32_t cpuType) { return {.header = wrapperHeader({cpuType}), .padded = true}; }

Wrapper Wrapper::android(std::uint32_t apiLevel, std::uint32_t compilerVersion, std::uint32_t optimisationLevel) {
  constexpr std::uint32_t CompilerVersionField = 0x00044001, OptimisationField = 0x00044002;
  return {.header = wrapperHeader(
              {0, apiLevel, 0, CompilerVersionField, compilerVersion, OptimisationField, optimisationLevel})};
}

std::string_view Stream::blob(const Entry &entry) const {
  return entry.hasBlob ? std::string_view(blobs[pool[entry.first + entry.count]]) : std::string_view();
}

Abbrev Stream::abbrev(const Entry &definition) const { return abbrevFromOperands(operands(definition)); }

std::size_t Stream::endOfBlock(std::size_t enter) const {
  std::size_t depth = 0;
  for (std::size_t i = enter; i < entries.size(); ++i) {
    if (entries[i].type == Entry::Type::EnterBlock)
      ++depth;
    else if (entries[i].type == Entry::Type::EndBlock && --depth == 0)
      return i;
  }
  return entries.size();
}

Entry Stream::enterBlock(std::uint32_t id, std::uint16_t abbrevWidth, std::uint64_t words) {
  Entry entry{.type = Entry::Type::EnterBlock, .abbrev = abbrevWidth, .code = id};
  setOperands(entry, {&words, 1});
  return entry;
}

Entry Stream::record(std::uint32_t code, std::span<const std::uint64_t> values, std::uint16_t abbrevId,
                     std::optional<std::string_view> bytes) {
  Entry entry{.abbrev = abbrevId, .code = code};
  setOperands(entry, values);
  if (bytes) {
    entry.hasBlob = true;
    pool.push_back(blobs.size());
    blobs.push_back(std::string(*bytes));
  }
  return entry;
}

Entry Stream::defineAbbrev(std::span<const AbbrevOp> ops) {
  Entry entry{.type = Entry::Type::DefineAbbrev,
              .first = static_cast<std::uint32_t>(pool.size()),
              .count = static_cast<std::uint32_t>(2 * ops.size())};
  for (const AbbrevOp &op : ops)
    pool.insert(pool.end(), {static_cast<std::uint64_t>(op.encoding), op.value});
  return entry;
}

Entry Stream::padding(std::string_view bytes) {
  Entry entry = record(0, {}, Unabbreviated, bytes);
  entry.type = Entry::Type::Padding;
  return entry;
}

void Stream::setOperands(Entry &entry, std::span<const std::uint64_t> values) {
  const std::size_t first = pool.size(), blobSlot = entry.first + entry.count;
  appendMaybeOwn(pool, values);
  if (entry.hasBlob)
    pool.push_back(pool[blobSlot]);
  entry.first = first;
  entry.count = values.size();
}

} // namespace bitwring::records
