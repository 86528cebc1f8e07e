// The bitstream codec, against itself and against LLVM's cursor.
#include "corpus/corpus.h"
#include "records/bitstream/abbrevs.h"
#include "records/bitstream/bits.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"
#include "records/bitstream/sha1.h"
#include "records/rewrites/rewrite.h"
#include "tests/unit/records/modules.h"

#include "llvm/Bitstream/BitstreamReader.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace bitwring::records {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Numbers = std::vector<std::uint64_t>;

/// With two bodies, enough nodes for the metadata index, and a hash: every kind of offset.
const std::string &sample() {
  static const std::string bitcode = [] {
    std::string text =
        "@g = global i32 1\ndefine void @a() { ret void }\ndefine i32 @b() { ret i32 7 }\n!keep = !{!0}\n!40 = !{}\n";
    for (int i = 0; i < 40; ++i)
      text += "!" + std::to_string(i) + " = !{!" + std::to_string(i + 1) + "}\n";
    return testing::assembled(text, true);
  }();
  return bitcode;
}

/// One line of numbers for each block and record: what it is, its id or code, and its operands and blob.
std::vector<Numbers> outline(const Stream &stream) {
  std::vector<Numbers> lines;
  std::vector<std::uint32_t> blocks;
  for (const Entry &entry : stream.entries) {
    if (entry.type == Entry::Type::EnterBlock) {
      blocks.push_back(entry.code);
      lines.push_back({0, entry.code});
    } else if (entry.type == Entry::Type::EndBlock) {
      blocks.pop_back();
    } else if (entry.type == Entry::Type::Record && blocks.back() != 0) {
      Numbers &line = lines.emplace_back(Numbers{1, entry.code});
      line.insert(line.end(), stream.operands(entry).begin(), stream.operands(entry).end());
      for (const char byte : stream.blob(entry))
        line.push_back(static_cast<unsigned char>(byte));
    }
  }
  return lines;
}

std::vector<Numbers> outlineByLlvm(std::string_view bitcode) {
  std::vector<Numbers> lines;
  llvm::BitstreamCursor cursor{llvm::StringRef(bitcode)};
  llvm::BitstreamBlockInfo info;
  cursor.setBlockInfo(&info);
  cantFail(cursor.JumpToBit(32));
  while (!cursor.AtEndOfStream()) {
    const llvm::BitstreamEntry entry = cantFail(cursor.advance());
    if (entry.Kind == llvm::BitstreamEntry::SubBlock) {
      lines.push_back({0, entry.ID});
      if (entry.ID == 0)
        info = *cantFail(cursor.ReadBlockInfoBlock());
      else
        cantFail(cursor.EnterSubBlock(entry.ID));
    } else if (entry.Kind == llvm::BitstreamEntry::Record) {
      llvm::SmallVector<std::uint64_t> operands;
      Numbers &line = lines.emplace_back(Numbers{1, cantFail(cursor.readRecord(entry.ID, operands))});
      line.insert(line.end(), operands.begin(), operands.end());
    }
  }
  return lines;
}

Stream inOneBlock(const std::function<void(Stream &)> &fill) {
  Stream stream;
  stream.entries = {Stream::magic(), stream.enterBlock(99, 4)};
  fill(stream);
  stream.entries.push_back(Stream::endBlock());
  return stream;
}

TEST(Bitstream, ReadsWhatLlvmsCursorReadsAndWritesTheSameBytes) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    Decoded decoded = decode(seed.contents);
    ASSERT_FALSE(decoded.fault) << seed.name;
    EXPECT_TRUE(decoded.misstatements.empty()) << seed.name;
    EXPECT_EQ(encode(decoded.stream), seed.contents) << seed.name;
    if (!decoded.stream.wrapper)
      EXPECT_EQ(outline(decoded.stream), outlineByLlvm(seed.contents)) << seed.name;
  }
}

RC_GTEST_PROP(Bitstream, AnyRecordsSurviveAnyAbbreviations, (const std::vector<Numbers> &records, std::uint64_t seed)) {
  Stream stream = inOneBlock([&](Stream &out) {
    for (Numbers operands : records) {
      for (std::uint64_t &operand : operands)
        operand >>= seed % 64;
      out.entries.push_back(out.record(operands.size() % 3, operands));
    }
  });
  const auto expected = outline(stream);
  Random random(seed);
  abbreviateAtRandom(stream, random);
  const std::string bytes = encode(stream);
  RC_ASSERT(outline(decode(bytes).stream) == expected);
  RC_ASSERT(outlineByLlvm(bytes) == expected);
  RC_ASSERT(encode(decode(bytes).stream) == bytes);
}

RC_GTEST_PROP(Bitstream, DamageIsAFaultWithAPositionOrSurvivesUnchanged, (std::uint64_t seed)) {
  Random random(seed);
  std::string bytes = sample();
  const std::size_t at = random.below(bytes.size());
  bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
  const Decoded decoded = decode(bytes);
  if (decoded.fault)
    RC_ASSERT(decoded.fault->bit <= 8 * bytes.size());
  else if (!decoded.firstIrregularBit)
    RC_ASSERT(encode(decoded.stream) == bytes);
}

TEST(Bitstream, EveryCutInsideTheModuleIsAFault) {
  const std::string_view module = findModules(sample()).modules[0].blocks;
  for (std::size_t size = 64; size < module.size(); ++size) {
    const auto fault = decode(std::string_view(sample()).substr(0, size)).fault;
    ASSERT_TRUE(fault) << size;
    EXPECT_LE(fault->bit, 8 * size);
  }
}

TEST(Bitstream, AnEditLeavesEveryLengthAndOffsetRight) {
  Stream stream = decode(sample()).stream;
  const auto tuple = std::ranges::find_if(stream.entries, [&](const Entry &entry) {
    return entry.type == Entry::Type::Record && entry.code == codeOf(Kind::MdTuple) && entry.count == 1 &&
           stream.operands(entry)[0] == 5;
  });
  stream.setOperands(*tuple, Numbers(30, 0));
  const std::string edited = encode(stream);
  EXPECT_TRUE(decode(edited).misstatements.empty());
  EXPECT_THAT(testing::printed(edited), HasSubstr("null, null"));
  EXPECT_THAT(testing::printed(edited), HasSubstr("ret i32 7"));

  for (Entry &entry : stream.entries)
    entry.pinned = true;
  using enum Misstatement::What;
  std::set<Misstatement::What> stale;
  for (const Misstatement &wrong : decode(encode(stream)).misstatements)
    stale.insert(wrong.what);
  EXPECT_THAT(stale, ElementsAre(BlockLength, SymbolTableOffset, FunctionOffset, IndexOffset, Index, Hash));
}

TEST(Bitstream, WrappersKeepTheirShapeAndFollowTheSize) {
  for (const Wrapper &wrapper : {Wrapper::darwin(7), Wrapper::android(19, 1900, 3)}) {
    Stream stream = decode(sample()).stream;
    stream.wrapper = wrapper;
    const std::string wrapped = encode(stream);
    EXPECT_EQ(wrapped.substr(wrapper.header.size(), sample().size()), sample());
    EXPECT_TRUE(!wrapper.padded || wrapped.size() % 16 == 0);
    EXPECT_EQ(testing::printed(wrapped), testing::printed(sample()));
    EXPECT_EQ(encode(decode(wrapped).stream), wrapped);
    EXPECT_THAT(decode(wrapped.substr(0, 14)).fault->message, HasSubstr("wrapper"));
  }
}

TEST(Bitstream, FindsEachOfSeveralModules) {
  const std::string other = testing::assembled("@other = global i8 2");
  const std::string file = sample() + std::string(8, '\0') + other + "\n";
  EXPECT_EQ(encode(decode(file).stream), file);
  const ModuleList list = findModules(file);
  ASSERT_EQ(list.modules.size(), 2U);
  EXPECT_EQ(testing::printed(extractModule(list.modules[0])), testing::printed(sample()));
  EXPECT_EQ(testing::printed(extractModule(list.modules[1])), testing::printed(other));
}

TEST(Bitstream, RefusesWhatIsPastItsLimits) {
  const Stream nested = inOneBlock([](Stream &out) { out.entries.resize(2 + limits::Nesting, out.enterBlock(99, 2)); });
  EXPECT_THAT(decode(encode(nested)).fault->message, HasSubstr("nest deeper"));

  const Stream expanding = inOneBlock([](Stream &out) {
    out.entries.push_back(out.defineAbbrev(Abbrev(1001, {Encoding::Literal, 1})));
    out.entries.resize(2000, out.record(1, Numbers(1000, 1), FirstAbbrevId));
  });
  EXPECT_THAT(decode(encode(expanding)).fault->message, HasSubstr("more than the limit"));
}

TEST(Bitstream, SignedNumbersAndHashesMatchTheirDefinitions) {
  EXPECT_EQ(packSigned(-3), 7U);
  EXPECT_EQ(unpackSigned(packSigned(INT64_MIN)), INT64_MIN);
  EXPECT_THAT(sha1("abc"), ElementsAre(0xA9993E36, 0x4706816A, 0xBA3E2571, 0x7850C26C, 0x9CD0D89D));
}

} // namespace
} // namespace bitwring::records
