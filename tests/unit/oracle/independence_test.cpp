// What one check finds does not depend on the others, and no setting of LLVM outlives a reading.
#include "tests/unit/oracle/tampering.h"

#include "oracle/check.h"
#include "oracle/llvm/reader_options.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::oracle {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view Text = R"(
  @g = global i32 1
  define i32 @f(i32 %a) { %y = load volatile i32, ptr @g  %x = add nsw i32 %a, %y  ret i32 %x }
  !n = !{!0, !1}
  !0 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 8, identifier: "s", elements: !{})
  !1 = !DICompositeType(tag: DW_TAG_structure_type, name: "t", size: 8, elements: !{}))";

llvm::DICompositeType &typeAt(const llvm::Module &module, unsigned place) {
  return llvm::cast<llvm::DICompositeType>(*module.getNamedMetadata("n")->getOperand(place));
}

TEST(Checks, AloneFindWhatTheyFindTogetherOrNameTheCause) {
  const auto load = [](llvm::Module &module) { return &module.getFunction("f")->front().front(); };
  const std::function<void(llvm::Module &)> faults[] = {
      [&](auto &module) { llvm::cast<llvm::LoadInst>(load(module))->setVolatile(false); },
      [&](auto &module) { load(module)->getNextNode()->setOperand(1, module.getFunction("f")->getArg(0)); },
      [](auto &module) { module.getGlobalVariable("g")->setConstant(true); },
      [](auto &module) { module.getNamedMetadata("n")->setOperand(1, &typeAt(module, 0)); }};
  for (const auto &fault : faults) {
    const TamperingCodec codec({.afterRead = fault});
    const Report together = examine(Text, {.codec = &codec});
    ASSERT_THAT(together.findings, testing::Not(IsEmpty()));
    std::set<std::string> accounted, alone;
    for (const Finding &finding : together.findings)
      accounted.insert(finding.signature);
    for (const auto &[consequence, cause] : together.consequences) {
      EXPECT_EQ(std::ranges::count(together.findings, cause, &Finding::signature), 1) << consequence;
      accounted.insert(consequence);
    }
    for (const std::string_view check : checkNames())
      for (const std::string &signature : signaturesOf(Text, {std::string(check)}, codec))
        alone.insert(signature);
    EXPECT_THAT(alone, testing::ContainerEq(accounted));
  }
}

TEST(ReaderOptions, AreLlvmsOwnOutsideAReading) {
  const std::string bitcode = Codec().write(*llvm::cantFail(loadModule(Text)), {});
  const auto importsDeclaration = [&] {
    llvm::LLVMContext context;
    const auto module = llvm::cantFail(Codec().readLazily({bitcode, "b"}, context, /*importing=*/true));
    llvm::cantFail(module->materializeAll());
    return typeAt(*module, 0).isForwardDecl();
  };
  EXPECT_TRUE(importsDeclaration());
  {
    const ReaderOptions options(ReaderOptions::AsWritten);
    EXPECT_FALSE(importsDeclaration());
  }
  EXPECT_THAT(signaturesOf(Text), IsEmpty());
  EXPECT_TRUE(importsDeclaration());
}

TEST(Lazy, ImportingByDefaultDeclaresTypesAndChangesNothingElse) {
  EXPECT_THAT(examine(Text, {.only = {"lazy"}}).exemptions, ElementsAre("imported-declaration"));
  struct TooEager : Codec {
    ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const override {
      ModuleOrError module = Codec::readLazily(bitcode, context, importing);
      llvm::cantFail((*module)->materializeMetadata());
      if (typeAt(**module, 0).isForwardDecl())
        typeAt(**module, 1).replaceElements(nullptr);
      return module;
    }
  };
  EXPECT_THAT(signaturesOf(Text, {"lazy"}, TooEager()), ElementsAre("lazy/importing/DICompositeType/elements"));
}

} // namespace
} // namespace bitwring::oracle
