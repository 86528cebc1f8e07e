// Bytes to a stream.
#include "records/bitstream/cursor.h"
#include "records/bitstream/offsets.h"
#include "records/schema/kind.h"

namespace bitwring::records {

Wrapper wrapperAround(std::string_view file, std::string_view bitcode) {
  const std::size_t start = bitcode.data() - file.data();
  const std::string_view trailer = file.substr(start + bitcode.size());
  const bool padded = file.size() % Wrapper::PaddedTo == 0 && trailer.size() < Wrapper::PaddedTo &&
                      trailer.find_first_not_of('\0') == std::string_view::npos &&
                      (!trailer.empty() || start == Wrapper::darwin(0).header.size());
  return {std::string(file.substr(0, start)), padded ? std::string() : std::string(trailer), padded};
}

Decoded decode(std::string_view file) {
  Decoded result;
  Stream &stream = result.stream;
  const auto [bitcode, wrapperFault] = unwrap(file, file);
  result.fault = wrapperFault;
  if (!bitcode.starts_with(BitcodeMagic)) {
    if (!result.fault)
      result.fault = notBitcode(file, bitcode);
    return result;
  }
  if (bitcode.data() != file.data())
    stream.wrapper = wrapperAround(file, bitcode);

  Cursor cursor(file, bitcode);
  if (!cursor.fault()) {
    // Above what real files need, so that the vectors never move. Pages that stay untouched cost nothing.
    stream.reserve(bitcode.size() / 4, bitcode.size() / 2 * 3);
  }
  constexpr auto ModuleId = static_cast<std::uint32_t>(BlockId::Module);
  std::vector<std::size_t> open;
  for (Entry entry; cursor.next(entry, stream.pool);) {
    if (entry.hasBlob) {
      stream.pool.push_back(stream.blobs.size());
      stream.blobs.emplace_back(cursor.blob());
    }
    stream.entries.push_back(entry);
    if (entry.type == Entry::Type::EnterBlock) {
      open.push_back(stream.entries.size() - 1);
    } else if (entry.type == Entry::Type::Record) {
      // Encoding computes offsets only for a module's own records and tables. Anywhere else they stand as they are.
      const std::uint32_t block = stream.entries[open.back()].code;
      const bool computed = stream.entries[open.front()].code == ModuleId && open.size() == (block == ModuleId ? 1 : 2);
      stream.entries.back().pinned = !computed && pointsIntoStream(block, entry.code);
    } else if (entry.type == Entry::Type::EndBlock) {
      const std::size_t enter = open.back();
      open.pop_back();
      const std::uint64_t words = (cursor.bit() - stream.entries[enter + 1].bit) / 32;
      if (words != stream.operands(stream.entries[enter])[0])
        result.misstatements.push_back({Misstatement::What::BlockLength, enter, {words}});
    }
  }
  if (cursor.fault())
    result.fault = cursor.fault();
  result.firstIrregularBit = cursor.firstIrregularBit();

  for (Misstatement &wrong : findMisstatedOffsets(stream, file, [&](std::size_t i) { return stream.entries[i].bit; }))
    result.misstatements.push_back(std::move(wrong));
  for (const Misstatement &wrong : result.misstatements)
    stream.entries[wrong.entry].pinned = true;
  return result;
}

} // namespace bitwring::records
