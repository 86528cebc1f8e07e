// The `encodings` check, on readers that cope only with what LLVM's own writer emits.
#include "records/graph/link.h"
#include "tests/unit/oracle/tampering.h"

#include <gmock/gmock.h>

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

} // namespace
} // namespace bitwring::oracle
