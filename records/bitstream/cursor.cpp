// Reads a bitstream one entry at a time.
#include "records/bitstream/cursor.h"

namespace bitwring::records {
namespace {

using Why = Fault::Why;

enum : std::uint64_t { EndBlockId, EnterBlockId, DefineAbbrevId };

std::uint64_t readScalar(BitReader &reader, const AbbrevOp &op) {
  switch (op.encoding) {
  case Encoding::Fixed:
    return reader.fixed(op.value);
  case Encoding::Vbr:
    return op.value == 0 ? 0 : reader.vbr(op.value);
  case Encoding::Char6:
    return Char6Alphabet[reader.fixed(6)];
  default:
    return op.value;
  }
}

} // namespace

Unwrapped unwrap(std::string_view file, std::string_view part) {
  constexpr std::size_t OffsetWord = 8, ShortestHeader = 16;
  if (!part.starts_with(WrapperMagic))
    return {part};
  const std::uint64_t origin = 8 * static_cast<std::uint64_t>(part.data() - file.data());
  if (part.size() < ShortestHeader)
    return {part.substr(part.size()), Fault{origin, "the file ends inside the wrapper's header", Why::End}};
  BitReader header(part.substr(OffsetWord));
  const std::uint64_t offset = header.fixed(32), size = header.fixed(32);
  if (offset < ShortestHeader || offset > part.size())
    return {part.substr(part.size()), Fault{origin + 8 * OffsetWord,
                                            "the wrapper puts the bitcode at byte " + std::to_string(offset) +
                                                " of a file of " + std::to_string(part.size()),
                                            offset > part.size() ? Why::End : Why::Malformed}};
  Unwrapped result{part.substr(offset, size)};
  if (result.bitcode.size() < size)
    result.fault = Fault{origin + 8 * (OffsetWord + 4),
                         "the wrapper promises " + std::to_string(size) + " bytes of bitcode, and " +
                             std::to_string(result.bitcode.size()) + " follow",
                         Why::End};
  return result;
}

Fault notBitcode(std::string_view file, std::string_view part) {
  return {8 * static_cast<std::uint64_t>(part.data() - file.data()),
          file.empty() ? "the file is empty" : "the magic number of bitcode is missing"};
}

Cursor::Cursor(std::string_view file, std::string_view part)
    : reader(part), origin(8 * static_cast<std::uint64_t>(part.data() - file.data())), entryBit(origin),
      itemsLeft(limits::decodedItems(part.size())) {
  if (file.size() > limits::FileBytes)
    fail("the file is over the limit of " + std::to_string(limits::FileBytes >> 20) + " MiB", Why::Limit);
}

bool Cursor::fail(std::string message, Why why) {
  failure = Fault{
      entryBit, reader.overran() ? "the file ends inside block " + std::to_string(scopes.block()) : std::move(message),
      reader.overran() ? Why::End : why};
  return false;
}

bool Cursor::next(Entry &entry, std::vector<std::uint64_t> &operands) {
  if (failure) [[unlikely]]
    return false;
  entryBit = bit();
  entry = {.first = static_cast<std::uint32_t>(operands.size()), .bit = entryBit};
  bool read = true;
  if (scopes.depth() == 0) [[unlikely]] {
    read = readTopLevel(entry, operands);
  } else if (const std::uint64_t id = reader.fixed(scopes.width()); id >= Unabbreviated) {
    read = id == Unabbreviated ? readUnabbreviated(entry, operands) : readAbbreviated(entry, id, operands);
    scopes.noteRecord(entry.code, std::span(operands).subspan(entry.first));
  } else if (id == EndBlockId) {
    entry.type = Entry::Type::EndBlock;
    reader.align();
    if (!reader.overran())
      scopes.leave();
  } else {
    read = id == EnterBlockId ? readEnterBlock(entry, operands) : readDefinition(entry, operands);
  }
  if (!read)
    return false;
  entry.count = operands.size() - entry.first;
  if (reader.overran() || reader.endless) [[unlikely]]
    return fail("a number goes on past 64 bits");
  if (entry.count >= itemsLeft) [[unlikely]]
    return fail("the records decode to more than the limit for a file of this size (16 operands a byte)", Why::Limit);
  itemsLeft -= entry.count + 1;
  if (reader.irregular && !irregularBit) [[unlikely]]
    irregularBit = entryBit;
  return true;
}

bool Cursor::readTopLevel(Entry &entry, std::vector<std::uint64_t> &operands) {
  const std::string_view rest = reader.rest();
  if (rest.empty())
    return false;
  if (rest.starts_with(BitcodeMagic) && (reader.position() == 0 || rest.size() > IgnoredTail)) {
    entry.type = Entry::Type::Magic;
    reader.seek(reader.position() + 32);
    return true;
  }
  if ((rest[0] & 3) == EnterBlockId && rest.size() > IgnoredTail) {
    reader.fixed(2);
    return readEnterBlock(entry, operands);
  }
  // Zeros, as a linker puts between the sections that it joins, then perhaps a short tail.
  std::size_t size = std::min(rest.find_first_not_of('\0'), rest.size());
  if (rest.size() - size <= IgnoredTail)
    size = rest.size();
  else if (size = size / 4 * 4; size == 0)
    return fail("expected a block, and found " + std::to_string(rest.size()) + " bytes of something else");
  entry.type = Entry::Type::Padding;
  entry.hasBlob = true;
  lastBlob = rest.substr(0, size);
  reader.seek(reader.position() + 8 * size);
  return true;
}

bool Cursor::readEnterBlock(Entry &entry, std::vector<std::uint64_t> &operands) {
  const std::uint64_t id = reader.vbr(8), width = reader.vbr(4);
  reader.align();
  const std::uint64_t words = reader.fixed(32);
  if (reader.overran()) {
    failure = Fault{entryBit, "the file ends inside a block's header", Why::End};
    return false;
  }
  if (id > UINT32_MAX)
    return fail("block id " + std::to_string(id) + " does not fit in 32 bits");
  if (width == 0 || width > MaxWidth)
    return fail("block " + std::to_string(id) + " has abbreviation ids " + std::to_string(width) +
                " bits wide; 1 to 32 are possible");
  if (scopes.depth() == limits::Nesting)
    return fail("blocks nest deeper than the limit of " + std::to_string(limits::Nesting), Why::Limit);
  entry.type = Entry::Type::EnterBlock;
  entry.code = id;
  entry.abbrev = width;
  operands.push_back(words);
  blockEnd = reader.position() + 32 * words;
  scopes.enter(id, width);
  return true;
}

bool Cursor::skipBlock() {
  reader.seek(blockEnd);
  if (reader.overran())
    return fail({});
  scopes.leave();
  return true;
}

bool Cursor::readDefinition(Entry &entry, std::vector<std::uint64_t> &operands) {
  entry.type = Entry::Type::DefineAbbrev;
  const std::uint64_t count = reader.vbr(5);
  if (count == 0 || count > reader.left())
    return fail("an abbreviation has " + std::to_string(count) + " operands", count != 0 ? Why::End : Why::Malformed);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (reader.fixed(1) != 0) {
      operands.insert(operands.end(), {static_cast<std::uint64_t>(Encoding::Literal), reader.vbr(8)});
      continue;
    }
    const std::uint64_t code = reader.fixed(3);
    const auto encoding = static_cast<Encoding>(code);
    if (encoding == Encoding::Literal || encoding > Encoding::Blob)
      return fail("an abbreviation has an operand of unknown encoding " + std::to_string(code));
    const std::uint64_t width = encoding == Encoding::Fixed || encoding == Encoding::Vbr ? reader.vbr(5) : 0;
    if (width > MaxWidth)
      return fail("an abbreviation has an operand " + std::to_string(width) + " bits wide; 32 is the most");
    operands.insert(operands.end(), {code, width});
  }
  if (!scopes.define(abbrevFromOperands(std::span(operands).subspan(entry.first))))
    return fail("a block-info block defines an abbreviation before it names a block");
  return true;
}

bool Cursor::setCode(Entry &entry, std::uint64_t code) {
  entry.code = code;
  return code <= UINT32_MAX || fail("record code " + std::to_string(code) + " does not fit in 32 bits");
}

bool Cursor::readUnabbreviated(Entry &entry, std::vector<std::uint64_t> &operands) {
  return setCode(entry, reader.vbr(6)) && readArray({Encoding::Vbr, 6}, reader.vbr(6), operands);
}

bool Cursor::readAbbreviated(Entry &entry, std::uint64_t id, std::vector<std::uint64_t> &operands) {
  const AbbrevScopes::Defined *abbrev = scopes.find(id);
  if (!abbrev || !abbrev->whyUnusable.empty() || id > limits::AbbrevsInBlock) [[unlikely]]
    return fail("a record uses abbreviation " + std::to_string(id) + " of block " + std::to_string(scopes.block()) +
                    ", but " +
                    (!abbrev                       ? "it is not defined"
                     : id > limits::AbbrevsInBlock ? "the limit is " + std::to_string(limits::AbbrevsInBlock)
                                                   : std::string(abbrev->whyUnusable)),
                abbrev && id > limits::AbbrevsInBlock ? Why::Limit : Why::Malformed);
  entry.abbrev = id;
  if (!setCode(entry, readScalar(reader, abbrev->ops[0])))
    return false;
  for (const AbbrevOp &op : std::span(abbrev->ops).subspan(1)) {
    if (op.encoding == Encoding::Array)
      return readArray(abbrev->ops.back(), reader.vbr(6), operands);
    if (op.encoding != Encoding::Blob) {
      operands.push_back(readScalar(reader, op));
      continue;
    }
    const std::uint64_t size = reader.vbr(6);
    reader.align();
    if (size > reader.rest().size())
      return fail("a blob of " + std::to_string(size) + " bytes runs past the end of the file", Why::End);
    entry.hasBlob = true;
    lastBlob = reader.rest().substr(0, size);
    reader.seek(reader.position() + 8 * size);
    reader.align();
  }
  return true;
}

bool Cursor::readArray(const AbbrevOp &element, std::uint64_t length, std::vector<std::uint64_t> &operands) {
  if (length > reader.left()) [[unlikely]]
    return fail("a record of " + std::to_string(length) + " operands runs past the end of the file", Why::End);
  // Local copies stay in registers, where stores to the operands would otherwise have them reloaded.
  BitReader local = reader;
  const AbbrevOp op = element;
  operands.resize(operands.size() + length);
  const std::span<std::uint64_t> values = std::span(operands).last(length);
  // Every unabbreviated record has this width, and the loop is much faster for knowing it.
  if (op == AbbrevOp{Encoding::Vbr, 6})
    std::ranges::generate(values, [&] { return local.vbr(6); });
  else
    std::ranges::generate(values, [&] { return readScalar(local, op); });
  reader = local;
  return true;
}

} // namespace bitwring::records
