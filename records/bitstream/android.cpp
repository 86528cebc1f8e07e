// Reads Android's wrapper: fixed words, then tagged fields, of which the last of each tag counts.
#include "records/bitstream/android.h"

#include "records/bitstream/bits.h"

namespace bitwring::records {

std::optional<AndroidFields> androidFields(const std::optional<Wrapper> &wrapper) {
  constexpr std::size_t ApiByte = 20, FirstFieldByte = 28, CompilerVersionTag = 0x4001, OptimisationTag = 0x4002;
  if (!wrapper || wrapper->header.size() < ApiByte + 4)
    return std::nullopt;
  BitReader reader(wrapper->header);
  reader.seek(8 * ApiByte);
  AndroidFields fields{.apiLevel = static_cast<std::uint32_t>(reader.fixed(32))};
  for (reader.seek(8 * FirstFieldByte); reader.left() >= 32;) {
    const std::uint64_t tag = reader.fixed(16), bytes = reader.fixed(16);
    const std::uint64_t end = reader.position() + (bytes + 3) / 4 * 32;
    if (bytes == 4 && (tag == CompilerVersionTag || tag == OptimisationTag))
      (tag == CompilerVersionTag ? fields.compilerVersion : fields.optimisationLevel) = reader.fixed(32);
    reader.seek(end);
  }
  return fields;
}

} // namespace bitwring::records
