// Each kind of mishap is named wherever it strikes, and never of a file that is sound.
#include "corpus/corpus.h"
#include "records/bitstream/damage.h"
#include "records/bitstream/modules.h"
#include "records/random.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace bitwring::records {
namespace {

using testing::HasSubstr;

std::string mishapOf(std::string_view file) { return findMishap(file).value_or(Fault()).message; }

TEST(Damage, ASoundFileHasNone) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    EXPECT_EQ(mishapOf(seed.contents), "") << seed.name;
    EXPECT_FALSE(findFramingFault(seed.contents)) << seed.name;
    EXPECT_FALSE(findWrongHash(seed.contents, decode(seed.contents))) << seed.name;
  }
}

TEST(Damage, ACutIsNamedAndNeverOverstated) {
  Random random(1);
  for (const EmbeddedFile &seed : corpus::seeds()) {
    // The last bytes may be padding.
    const std::size_t size = 4 + random.below(seed.contents.size() - 20);
    const std::string said = mishapOf(seed.contents.substr(0, size));
    ASSERT_THAT(said, HasSubstr("truncated")) << seed.name << " at " << size;
    EXPECT_LE(std::stoul(said.substr(said.find("least ") + 6)), seed.contents.size() - size) << seed.name;
  }
}

TEST(Damage, TheStartOfASecondFileIsNamedUnlessLlvmTakesItForPadding) {
  const std::string whole(corpus::seeds().front().contents);
  const std::size_t identified = findModules(whole).modules.front().blocks.find("\x21\x0C") + 4;
  for (std::size_t size = 1; size <= identified; ++size) {
    const std::string file = whole + whole.substr(0, size);
    EXPECT_EQ(findFramingFault(file) || findModules(file).fault, size != 4 && size != 8) << size;
  }
  EXPECT_THAT(findFramingFault(whole + whole.substr(0, identified)).value_or(Fault()).message,
              HasSubstr("another file begins here"));
  EXPECT_FALSE(findFramingFault(whole + whole));
}

TEST(Damage, ZerosAreNamedWithTheirStart) {
  Random random(2);
  for (const EmbeddedFile &seed : corpus::seeds()) {
    std::string bytes(seed.contents.substr(0, 24 + random.below(seed.contents.size() - 60)));
    const std::size_t start = bytes.find_last_not_of('\0') + 1;
    bytes.resize(seed.contents.size());
    EXPECT_THAT(mishapOf(bytes), HasSubstr("all from byte " + std::to_string(start) + " is zero")) << seed.name;
  }
}

TEST(Damage, ConvertedLineEndsAreNamed) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    std::string bytes;
    for (const char byte : seed.contents)
      bytes += byte == '\n' ? "\r\n" : std::string(1, byte);
    // Within the last block, or only in a name, the file may still decode.
    if (const Decoded decoded = decode(bytes); decoded.fault || !decoded.misstatements.empty())
      EXPECT_THAT(mishapOf(bytes), HasSubstr("from LF to CR LF")) << seed.name;
  }
}

TEST(Damage, LostCarriageReturnsAreNamed) {
  const auto seed = std::ranges::find(corpus::seeds(), "programs/sum-loop.bc", &EmbeddedFile::name);
  ASSERT_NE(seed, corpus::seeds().end());
  std::string bytes(seed->contents);
  bytes.replace(bytes.size() / 2, 2, "\n");
  EXPECT_THAT(mishapOf(bytes), HasSubstr("from CR LF to LF"));
}

} // namespace
} // namespace bitwring::records
