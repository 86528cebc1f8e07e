// The `encodings` check, on readers that cope only with what LLVM's own writer emits.
#include "oracle/check.h"
#include "oracle/known.h"
#include "records/diff/diff.h"
#include "records/graph/link.h"
#include "records/rewrites/blame_abbreviations.h"
#include "records/rewrites/rewrite.h"
#include "tests/unit/oracle/tampering.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::oracle {
namespace {

/// Loses the module's source file name whenever a tuple of one operand refers forward.
class BackwardOnlyReader : public Codec {
  static ModuleOrError spoil(llvm::MemoryBufferRef bitcode, ModuleOrError module) {
    const records::Graph graph = records::link(bitcode.getBuffer()).graph;
    graph.forEach([&](records::NodeId node) {
      if (module && graph.kind(node) == records::Kind::MdTuple && graph.operands(node).size() == 1 &&
          graph.operands(node)[0].forward())
        (*module)->setSourceFileName("lost");
    });
    return module;
  }
  ModuleOrError read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const override {
    return spoil(bitcode, Codec::read(bitcode, context));
  }
  ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const override {
    return spoil(bitcode, Codec::readLazily(bitcode, context, importing));
  }
};

TEST(Encodings, FiresOnAReaderThatCannotTakeAForwardReferenceAndNamesTheRewrite) {
  const BackwardOnlyReader reader;
  int caught = 0;
  for (int i = 0; i < 12; ++i) {
    const std::string text =
        "!keep = !{!0}\n!0 = !{!1}\n!1 = !{!2}\n!2 = !{!3}\n!3 = !{i32 " + std::to_string(i) + "}\n";
    EXPECT_THAT(signaturesOf(text, {"encodings"}), testing::IsEmpty());
    EXPECT_THAT(signaturesOf(text, {"module"}, reader), testing::IsEmpty());
    for (const Finding &finding : examine(text, {.only = {"encodings"}, .codec = &reader}).findings) {
      EXPECT_THAT(finding.signature, testing::StartsWith("encodings/Module/source"));
      EXPECT_THAT(finding.message, testing::HasSubstr("--only shuffle-metadata`"));
      ++caught;
    }
  }
  EXPECT_GT(caught, 0);
}

TEST(Encodings, ImportingIsHeldBackOnlyByAFaultThatIsKnownInThisRelease) {
  constexpr std::string_view Text = "!n = !{!0} !0 = !DITemplateTypeParameter(type: null, defaulted: true)";
  const auto importsUnder = [&](std::vector<unsigned> failsIn, std::vector<unsigned> cleanIn) {
    struct Counting : Codec {
      mutable int imports = 0;
      ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool) const override {
        ++imports;
        return Codec::readLazily(bitcode, context, false);
      }
    } codec;
    KnownFindings known;
    known.add({.name = "r",
               .failsIn = std::move(failsIn),
               .cleanIn = std::move(cleanIn),
               .screen = "defaulted-without-strings"});
    examine(Text, {.only = {"encodings"}, .known = &known, .codec = &codec, .encodings = 16});
    return codec.imports;
  };
  EXPECT_EQ(importsUnder({llvmRelease()}, {}), 0);
  EXPECT_GT(importsUnder({llvmRelease() - 1}, {llvmRelease()}), 0);
  EXPECT_GT(importsUnder({}, {}), 0);
}

TEST(Encodings, TellsWhichFeatureOfAnAbbreviationIsMisread) {
  using records::Encoding;
  const Options options;
  const RoundTrip trip(R"(@g = global [3 x i32] [i32 1, i32 2, i32 3] !n = !{!0} !0 = !{!"text", i8 1})", options);
  const records::Graph graph = records::link(trip.bitcode()).graph;
  const std::tuple<const char *, Encoding, bool> features[] = {{"literal", Encoding::Literal, false},
                                                               {"fixed", Encoding::Fixed, false},
                                                               {"char6", Encoding::Char6, false},
                                                               {"fixed-array", Encoding::Fixed, true},
                                                               {"vbr-array", Encoding::Vbr, true}};
  for (const auto &[name, encoding, inArray] : features) {
    const auto hasFeature = [&](const std::string &bitcode) {
      const records::Decoded decoded = records::decode(bitcode);
      EXPECT_TRUE(diff(graph, records::link(bitcode).graph).empty()) << "a step changed the module";
      return std::ranges::any_of(decoded.stream.entries, [&](const records::Entry &entry) {
        const auto ops =
            entry.type == records::Entry::Type::DefineAbbrev ? decoded.stream.abbrev(entry) : records::Abbrev();
        return std::ranges::adjacent_find(ops, [&](const auto &before, const auto &op) {
                 return op.encoding == encoding && (before.encoding == Encoding::Array) == inArray;
               }) != ops.end();
      });
    };
    std::set<std::string_view> blamed;
    for (std::uint64_t seed = 0; seed < 4; ++seed)
      if (const std::string bitcode = *records::rewrite(graph, {records::findRewrite("abbreviations")}, seed);
          hasFeature(bitcode))
        blamed.insert(records::blameAbbreviations(bitcode, hasFeature));
    EXPECT_THAT(blamed, testing::ElementsAre(name));
  }
}

} // namespace
} // namespace bitwring::oracle
