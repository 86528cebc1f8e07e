// The round trip, known findings, intended differences, and a fault for each check but `module` to fire on.
#include "tests/unit/oracle/tampering.h"

#include "oracle/check.h"
#include "oracle/known.h"
#include "records/bitstream/stream.h"
#include "records/graph/link.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ModuleSummaryIndex.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr std::string_view Code = R"(
  @g = global i32 1
  define i32 @f(i32 %a) {
    %x = add i32 %a, %a
    %y = load i32, ptr @g
    ret i32 %x
  }
  define i32 @h() {
    %r = tail call i32 @f(i32 1)
    ret i32 %r
  }
)";

TEST(RoundTrip, ASoundModulePassesAsTextAndAsBitcode) {
  Options options;
  RoundTrip trip(Code, options);
  for (std::string_view input : {Code, trip.bitcode()}) {
    Report report = examine(input);
    EXPECT_EQ(report.verdict, Verdict::Pass);
    EXPECT_NE(report.writtenHash, 0U);
  }
}

TEST(RoundTrip, TextAsEditorsSaveItIsTheSameModule) {
  std::string windows = "\xEF\xBB\xBF";
  for (char letter : Code)
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(examine(windows).writtenHash, examine(Code).writtenHash);
  std::string wide = "\xFF\xFE";
  for (char letter : Code)
    wide += {letter, '\0'};
  EXPECT_EQ(examine(wide).writtenHash, examine(Code).writtenHash);
}

TEST(RoundTrip, BadInputHasAVerdictAndPrintsNothing) {
  constexpr std::string_view Versioned = R"(!llvm.module.flags = !{!0} !0 = !{i32 2, !"Debug Info Version", i32 3})";
  std::string broken = "define i8 @f() { %x = add i8 %x, 1 ret i8 %x }" + std::string(Versioned);
  TamperingCodec keepsBroken({.afterRead = [](llvm::Module &module) {
    llvm::Instruction &sum = module.getFunction("f")->front().front();
    sum.setOperand(0, &sum);
  }});
  std::string sound = "define i8 @f() { %x = add i8 0, 1 ret i8 %x }" + std::string(Versioned);
  Options tampered{.codec = &keepsBroken};
  RoundTrip trip(sound, tampered);

  testing::internal::CaptureStderr();
  for (const std::string &input :
       {std::string(), std::string(64, '\0'), std::string("hello"), std::string("BC\xC0\xDE")})
    EXPECT_EQ(examine(input).verdict, Verdict::Rejected) << input;
  EXPECT_EQ(examine(broken).verdict, Verdict::Invalid);
  EXPECT_EQ(examine(trip.write(trip.reread())).verdict, Verdict::Invalid);
  EXPECT_EQ(examine("declare void @f(ptr*)").verdict, Verdict::Rejected);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(RoundTrip, SymptomsHoldNoNamesOrNumbers) {
  EXPECT_EQ(symptomOf("Unknown attribute kind (95) (Producer: 'LLVM19' Reader: 'LLVM 19')"), "unknown-attribute-kind");
  EXPECT_EQ(symptomOf("Attribute 'cold' doesn't apply to @f!\nptr @f"), "attribute-doesnt-apply-to");
  EXPECT_EQ(symptomOf("Invalid type: i32"), "invalid-type");
}

TEST(Reread, FiresOnARefusalAndListsWhatCouldNotRun) {
  TamperingCodec truncates({.afterWrite = [](std::string &bitcode) { bitcode.resize(200); }});
  Report report = examine(Code, {.only = {"reread", "module", "determinism"}, .codec = &truncates});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].signature, StartsWith("reread/rejected/"));
  EXPECT_THAT(report.skipped, ElementsAre("module"));
}

TEST(Reread, AVagueRefusalNamesItsRecord) {
  const auto afterCutting = [](records::Kind kind) {
    const auto cut = [kind](std::string &bitcode) {
      const records::Graph graph = records::link(bitcode).graph;
      records::Stream stream = records::decode(bitcode).stream;
      graph.forEach([&](records::NodeId node) {
        if (graph.kind(node) == kind)
          stream.setOperands(*std::ranges::find(stream.entries, graph.bit(node), &records::Entry::bit),
                             std::array<std::uint64_t, 2>{});
      });
      bitcode = records::encode(stream);
    };
    return signaturesOf(std::string(Code) + R"(!n = !{!0} !0 = !DIFile(filename: "a", directory: "b"))", {"reread"},
                        {.afterWrite = cut});
  };
  EXPECT_THAT(afterCutting(records::Kind::Load), ElementsAre(EndsWith("/load")));
  EXPECT_THAT(afterCutting(records::Kind::GlobalVariable), ElementsAre(EndsWith("/variable")));
  EXPECT_THAT(afterCutting(records::Kind::DIFile), ElementsAre(EndsWith("/DIFile")));
}

TEST(Reread, FiresOnAModuleThatNoLongerVerifies) {
  auto useItself = [](llvm::Module &module) {
    llvm::Instruction &sum = module.getFunction("f")->front().front();
    sum.setOperand(0, &sum);
  };
  EXPECT_THAT(
      signaturesOf(Code, {"reread", "module"}, {.afterRead = useItself}),
      ElementsAre("reread/invalid/only-phi-nodes-may-reference-their-own-value", "module/BinaryOperator/operand"));
}

TEST(Reread, AKnownCauseDoesNotHideAnother) {
  /// Refuses a module for what it holds, in the same words whatever that is.
  struct Choosy : Codec {
    std::string write(const llvm::Module &module, const WriteOptions &options) const override {
      return module.getNamedValue("refused") || module.getFunction("f")->hasFnAttribute("key")
                 ? "BC"
                 : Codec::write(module, options);
    }
  };
  std::string known = R"(declare void @f() "key"="a\00b")";
  EXPECT_THAT(signaturesOf(known, {"reread"}, Choosy()), ElementsAre("reread/zero-byte-in-attribute"));
  EXPECT_THAT(signaturesOf(known + " @refused = global i8 0", {"reread"}, Choosy()),
              ElementsAre(StartsWith("reread/rejected/")));
}

TEST(Reread, FindsAZeroByteAmongBytesOfAnyValue) {
  struct Choosy : Codec {
    std::string write(const llvm::Module &module, const WriteOptions &options) const override {
      return module.getGlobalVariable("g")->hasAttributes() ? "BC" : Codec::write(module, options);
    }
  };
  EXPECT_THAT(signaturesOf(R"(@g = global i8 1 "\00\AE" "\00s")", {"reread"}, Choosy()),
              ElementsAre("reread/zero-byte-in-attribute"));
}

TEST(Reread, WhatFollowsAZeroByteMayReplaceAnotherAttribute) {
  EXPECT_THAT(signaturesOf(R"(@g = global i8 1 "a"="b" "c"="s\00\03a")", {"module"}),
              ElementsAre("module/Attribute/zero-byte"));
}

TEST(Reread, KnownCausesThatFailOnlyTogetherAreNoNewFinding) {
  struct Choosy : Codec {
    std::string write(const llvm::Module &module, const WriteOptions &options) const override {
      const llvm::Function &function = *module.getFunction("f");
      const bool hasBoth = function.hasFnAttribute("key") && function.front().size() > 1;
      return hasBoth ? "BC" : Codec::write(*llvm::cantFail(loadModule("define void @f() { ret void }")), options);
    }
  };
  EXPECT_THAT(signaturesOf(R"(define void @f() "key"="\00" { select i1 0, label %a, label %a ret void a: ret void })",
                           {"reread"}, Choosy()),
              ElementsAre("reread/zero-byte-in-attribute"));
}

TEST(Reread, AKnownRefusalKeepsItsNameBehindAnother) {
  EXPECT_THAT(
      signaturesOf(R"(define void @f() "b\00\00"="\00-" { store x86_amx undef, ptr null ret void })", {"reread"}),
      UnorderedElementsAre("reread/zero-byte-in-attribute", "reread/rejected/cannot-load-store-from-pointer/x86_amx"));
}

TEST(Reread, ALabelAsAnArgumentIsTheKnownLoss) {
  if (LLVM_VERSION_MAJOR > 19)
    GTEST_SKIP() << "newer parsers refuse a label as an argument";
  EXPECT_THAT(signaturesOf("define void @f(label %l) { call void @f(label %l) ret void }", {"reread", "module"}),
              ElementsAre(EndsWith("/label-operand")));
  for (const std::string first : {"", "%y = add i64 %x, 1"})
    EXPECT_THAT(signaturesOf("define void @f(i64 %x) {" + first +
                                 R"( callbr void asm "", "r,!i"(label %a) to label %b [label %a]
                              a: br label %b b: ret void })",
                             {"reread", "module"}),
                testing::AllOf(testing::Not(IsEmpty()), testing::Each(EndsWith("/label-operand"))));
}

TEST(Printer, IsSparedABoundThatItWouldMisread) {
  EXPECT_THAT(signaturesOf("!n = !{!0} !0 = !DISubrange(upperBound: [0 x i8] zeroinitializer)", {"module"}), IsEmpty());
}

TEST(Printer, IsSparedALocationThatIsItsOwnScope) {
  if (LLVM_VERSION_MAJOR < 22)
    GTEST_SKIP() << "older parsers take no metadata in a bundle";
  EXPECT_THAT(
      signaturesOf(R"(define void @f() { call void @f() ["b"(metadata !0)] ret void } !0 = !DILocation(scope: !0))",
                   {"module"}),
      IsEmpty());
}

TEST(Lazy, TellsImportingFromPlainLazyLoading) {
  struct Forgetful : Codec {
    ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const override {
      ModuleOrError module = Codec::readLazily(bitcode, context, importing);
      (*module)->getGlobalVariable("g")->setConstant(true);
      if (importing)
        (*module)->getGlobalVariable("g")->setSection("elsewhere");
      return module;
    }
  };
  EXPECT_THAT(signaturesOf(Code, {"lazy"}, Forgetful()),
              ElementsAre("lazy/GlobalVariable/constant", "lazy/importing/GlobalVariable/section"));
}

/// Takes the records of one kind out of everything written.
Tampering without(records::Kind kind) {
  return {.afterWrite = [kind](std::string &bitcode) {
    records::Stream stream = records::decode(bitcode).stream;
    std::vector<unsigned> open;
    std::vector<records::Entry> kept;
    for (const records::Entry &entry : stream.entries) {
      if (entry.type == records::Entry::Type::EnterBlock)
        open.push_back(entry.code);
      else if (entry.type == records::Entry::Type::EndBlock)
        open.pop_back();
      if (entry.type != records::Entry::Type::Record || (open.back() << 8 | entry.code) != unsigned(kind))
        kept.push_back(entry);
    }
    stream.entries = kept;
    bitcode = records::encode(stream);
  }};
}

TEST(Lazy, ABodyComesWithThoseThatTakeItsBlocksAddresses) {
  constexpr std::string_view Text = "define void @owner() { br label %b b: ret void }"
                                    "define ptr @user() { ret ptr blockaddress(@owner, %b) }";
  EXPECT_THAT(signaturesOf(Text, {"lazy"}), IsEmpty());
  EXPECT_THAT(signaturesOf(Text, {"lazy"}, without(records::Kind::BlockAddressUsers)),
              ElementsAre("lazy/importing/block-address-user-unread"));
}

TEST(UseLists, FiresWhenTheOrderIsNotWritten) {
  struct Careless : Codec {
    std::string write(const llvm::Module &module, const WriteOptions &) const override {
      return Codec::write(module, {});
    }
  };
  EXPECT_THAT(signaturesOf(Code, {"use-lists"}, Careless()), Contains("use-lists/argument"));

  // The known fault is in the place of a constant's use. It excuses no order among the instructions.
  std::string mixed = "@g = global i8 0 define void @f() { store i64 ptrtoint (ptr @g to i64), ptr null ";
  for (int store = 0; store < 8; ++store)
    mixed += "store i8 0, ptr @g ";
  EXPECT_THAT(signaturesOf(mixed + "ret void }", {"use-lists"}, Careless()), Contains("use-lists/global"));
}

TEST(UseLists, AMisreadOperandIsNoLostOrder) {
  if (LLVM_VERSION_MAJOR > 19)
    GTEST_SKIP() << "newer parsers refuse a label as an argument";
  EXPECT_THAT(signaturesOf(R"(define i32 @f(i32 %x) {
                                %r = callbr i32 asm "", "=\00r,r,!i,!i"(label %two) to label %next [label %one, label %two]
                              next: ret i32 %r
                              one: callbr void asm "", ""() to label %two []
                              two: call void @f(label %two) ret i32 %x })",
                           {"use-lists"}),
              IsEmpty());
}

TEST(Determinism, FiresOnBytesThatDependOnAnAddress) {
  struct Leaky : Codec {
    std::string write(const llvm::Module &module, const WriteOptions &options) const override {
      const_cast<llvm::Module &>(module).setSourceFileName(std::to_string(reinterpret_cast<std::uintptr_t>(&module)));
      return Codec::write(module, options);
    }
  };
  EXPECT_THAT(signaturesOf(Code, {"determinism"}, Leaky()), ElementsAre(StartsWith("determinism/module/source")));
}

TEST(Summary, NamesTheFieldThatDiffers) {
  struct Lossy : Codec {
    llvm::Expected<std::unique_ptr<llvm::ModuleSummaryIndex>>
    readSummary(llvm::MemoryBufferRef bitcode) const override {
      auto index = Codec::readSummary(bitcode);
      for (const auto &entry : **index)
        for (const auto &summary : (*index)->getValueInfo(entry).getSummaryList())
          if (auto *function = llvm::dyn_cast<llvm::FunctionSummary>(summary.get()))
            for (auto &call : function->mutableCalls())
              call.second.setHasTailCall(false);
          else
            summary->setLive(true);
      return index;
    }
  };
  EXPECT_THAT(signaturesOf(Code, {"summary"}, Lossy()),
              UnorderedElementsAre("summary/function/calls/tail", "summary/variable/live"));
}

TEST(Summary, HoldsWhatALinkAdds) {
  struct Lossy : Codec {
    llvm::Expected<std::unique_ptr<llvm::ModuleSummaryIndex>>
    readSummary(llvm::MemoryBufferRef bitcode) const override {
      auto index = Codec::readSummary(bitcode);
      (*index)->cfiFunctionDefs() = {};
      (*index)->cfiFunctionDecls() = {};
      for (const auto &type : (*index)->typeIds())
        (*index)->getOrInsertTypeIdSummary(type.second.first).TTRes.InlineBits &= 0xFFFFFFFF;
      return index;
    }
  };
  EXPECT_THAT(
      signaturesOf("define void @f() { ret void }", {"summary"}, Lossy()),
      ElementsAre(StartsWith("summary/combined/index/cfiFunction"), "summary/combined/index/typeIds/typeTestRes"));
}

TEST(Summary, HoldsABackendToItsShare) {
  struct Edited : Codec {
    explicit Edited(std::function<void(BackendShare &)> how) : edit(std::move(how)) {}
    std::string writeCombinedSummary(const llvm::ModuleSummaryIndex &summary,
                                     const BackendShare *share) const override {
      BackendShare edited = share ? *share : BackendShare();
      edit(edited);
      return Codec::writeCombinedSummary(summary, share ? &edited : nullptr);
    }
    std::function<void(BackendShare &)> edit;
  };
  std::string many;
  for (int each = 0; each < 60; ++each)
    many +=
        "define void @f" + std::to_string(each) + "() { call void @f" + std::to_string(each / 2) + "() ret void }\n";
  const auto defineAll = [](BackendShare &share) {
    for (auto &entry : share)
      entry.second = false;
  };
  EXPECT_THAT(signaturesOf(many, {"summary"}), IsEmpty());
  EXPECT_THAT(signaturesOf(many, {"summary"}, Edited(defineAll)), ElementsAre("summary/backend/function/importType"));
  EXPECT_THAT(signaturesOf(many, {"summary"}, Edited([](BackendShare &share) { share.clear(); })),
              Contains("summary/backend/function/missing"));
}

TEST(Contracts, HoldsAnEmbeddedModuleAndItsHost) {
  constexpr std::string_view Kept = R"(@k = internal global i8 0 @other = global i8 0
    @llvm.compiler.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata")";
  struct Edited : Codec {
    explicit Edited(std::function<void(llvm::Module &, std::string &)> how) : edit(std::move(how)) {}
    void embed(llvm::Module &module, std::string_view bitcode) const override {
      std::string bytes = bitcode.empty() ? write(module, {}) : std::string(bitcode);
      edit(module, bytes);
      Codec::embed(module, bytes);
    }
    std::function<void(llvm::Module &, std::string &)> edit;
  };
  const auto after = [&](std::function<void(llvm::Module &, std::string &)> edit) {
    return signaturesOf(Kept, {"contracts"}, Edited(std::move(edit)));
  };
  EXPECT_THAT(after([](llvm::Module &, std::string &) {}), IsEmpty());
  EXPECT_THAT(after([](llvm::Module &, std::string &bytes) { bytes.replace(bytes.rfind("other"), 1, "O"); }),
              ElementsAre("contracts/embedded/global", "contracts/embedded/bytes"));
  EXPECT_THAT(after([](llvm::Module &module, std::string &) {
                module.getNamedGlobal("llvm.compiler.used")->eraseFromParent();
              }),
              ElementsAre("contracts/embedded/host"));
  EXPECT_THAT(after([](llvm::Module &module, std::string &) { module.getNamedGlobal("k")->setInitializer(nullptr); }),
              ElementsAre(StartsWith("contracts/invalid/")));
}

TEST(Summary, AZeroByteInTheSourceNameIsOneFinding) {
  EXPECT_THAT(signaturesOf(R"(source_filename = "a\00b" @p = global ptr @v @v = internal global i8 0
                              define internal ptr @f() { ret ptr @v })",
                           {"summary"}),
              ElementsAre("summary/source-name/keys"));
}

TEST(Contracts, FiresWhenADeviceWouldExtractSomethingElse) {
  constexpr std::string_view Script =
      R"(!\23pragma = !{!0, !1} !0 = !{!"version", !"1"} !1 = !{!"rs_fp_relaxed", !""})";
  const auto losePragmas = [](llvm::Module &module) { module.getNamedMetadata("#pragma")->clearOperands(); };
  EXPECT_THAT(signaturesOf(Script, {"contracts"}), IsEmpty());
  EXPECT_THAT(signaturesOf(Script, {"contracts"}, {.afterRead = losePragmas}),
              UnorderedElementsAre("contracts/renderscript/pragma"));
}

TEST(Summary, TakesUnnamedGlobalsAndAssemblyWithoutATarget) {
  EXPECT_THAT(signaturesOf(R"(module asm "nop" define internal void @0() { ret void })", {"summary"}), IsEmpty());
}

TEST(Summary, TakesTwoGlobalsWithOneKey) {
  EXPECT_THAT(signaturesOf(R"(@a = alias void (), ptr @f define void @f() { ret void }
                              define ptr @"\01f"() { ret ptr @f })",
                           {"summary"}),
              IsEmpty());
}

TEST(Summary, TakesProfilesThatTheAnalysisWouldDieOf) {
  EXPECT_THAT(signaturesOf(R"(define void @f() !prof !{!"function_entry_count", [2 x i8] undef} { ret void }
                              !llvm.module.flags = !{!0} !0 = !{i32 1, !"ProfileSummary", !{!1, !2, !2, !2, !2, !2, !2, null}}
                              !1 = !{!"ProfileFormat", !"InstrProf"} !2 = !{!"TotalCount", ptr null})",
                           {"summary"}),
              IsEmpty());
#if LLVM_VERSION_MAJOR == 19
  // Later verifiers may refuse it.
  EXPECT_THAT(
      signaturesOf(R"(define void @f(ptr %g) { call void %g(), !prof !{!"VP", i32 0, i64 1, i64 7, i64 1, half poison}
                              ret void })",
                   {"summary"}),
      IsEmpty());
#endif
}

TEST(Intended, TheDataLayoutIsUpgradedButNotChanged) {
  constexpr std::string_view Text = R"(target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
                                       target triple = "x86_64-unknown-linux-gnu")";
  EXPECT_THAT(signaturesOf(Text), IsEmpty());
  auto change = [](llvm::Module &module) { module.setDataLayout(module.getDataLayoutStr() + "-A1"); };
  EXPECT_THAT(signaturesOf(Text, {"module"}, {.afterRead = change}), ElementsAre("module/Module/data-layout"));
}

TEST(Intended, AStrictFpCallBecomesNoBuiltinOnlyOutsideAStrictFpFunction) {
  EXPECT_THAT(signaturesOf("define void @f() { call void @f() strictfp ret void }"), IsEmpty());
  auto upgrade = [](llvm::Module &module) {
    auto &call = llvm::cast<llvm::CallInst>(module.getFunction("f")->front().front());
    call.removeFnAttr(llvm::Attribute::StrictFP);
    call.addFnAttr(llvm::Attribute::NoBuiltin);
  };
  EXPECT_THAT(signaturesOf("define void @f() strictfp { call void @f() strictfp ret void }", {"module"},
                           {.afterRead = upgrade}),
              UnorderedElementsAre("module/Attribute/strictfp", "module/Attribute/nobuiltin"));
}

TEST(Intended, ASubprogramWithTheRetiredMainFlagIsInvalid) {
  const auto withFlags = [](std::uint32_t flags) {
    return "!a = !{!0} !0 = !{!1} !1 = !DISubprogram(flags: " + std::to_string(flags) + ", spFlags: 0)";
  };
  EXPECT_EQ(examine(withFlags(1U << 21)).verdict, Verdict::Invalid);
  EXPECT_EQ(examine(withFlags(1U << 21 | 1U << 30)).verdict, Verdict::Invalid);
  EXPECT_EQ(examine(withFlags(1U << 20 | 1U << 22)).verdict, Verdict::Pass);
}

TEST(Intended, AnImplicitSectionBecomesTheSection) {
  constexpr std::string_view Text = R"(define void @f() "implicit-section-name"="s" { ret void })";
  EXPECT_THAT(signaturesOf(Text), IsEmpty());
  auto forget = [](llvm::Module &module) { module.getFunction("f")->setSection(""); };
  EXPECT_THAT(signaturesOf(Text, {"module"}, {.afterRead = forget}), ElementsAre("module/Function/section"));
}

TEST(Intended, RetiredAttributesAreRespelledAndNoOthers) {
  constexpr std::string_view Text =
      R"(declare void @f() "no-frame-pointer-elim"="true" "null-pointer-is-valid"="true")";
  EXPECT_THAT(signaturesOf(Text), IsEmpty());
  auto misspell = [](llvm::Module &module) { module.getFunction("f")->addFnAttr("frame-pointer", "none"); };
  EXPECT_THAT(signaturesOf(Text, {"module"}, {.afterRead = misspell}), ElementsAre("module/Attribute/string"));
}

/// The module passes although the reader upgrades it, and `nearMiss` is still caught.
void expectIntended(std::string_view text, std::function<void(llvm::Module &)> nearMiss, const char *signature) {
  EXPECT_THAT(signaturesOf(text, {"reread", "module"}), IsEmpty());
  EXPECT_THAT(signaturesOf(text, {"module"}, {.afterRead = std::move(nearMiss)}), ElementsAre(signature));
}

llvm::Instruction &firstOf(llvm::Module &module) { return module.getFunction("f")->front().front(); }

TEST(Intended, OldObjectiveCIsUpgraded) {
  expectIntended(
      R"(define void @f() { call void asm "mov\09fp # marker objc_retainAutoreleaseReturnValue", ""() ret void })",
      [](llvm::Module &module) {
        auto &call = llvm::cast<llvm::CallInst>(firstOf(module));
        call.setCalledOperand(llvm::InlineAsm::get(call.getFunctionType(), "; marker", "", false));
      },
      "module/InlineAsm/text");
  expectIntended(
      "declare void @clang.arc.use(...) declare void @objc_release(ptr)"
      "define void @f() { call void (...) @clang.arc.use() ret void }",
      [](llvm::Module &module) { module.getFunction("objc_release")->setName("upgraded"); }, "module/Function/name");
}

TEST(Intended, ARuntimeFunctionThatAConstantInMetadataHoldsMayStay) {
  EXPECT_THAT(signaturesOf("declare void @clang.arc.use() !n = !{!0} !0 = !{ptr dso_local_equivalent @clang.arc.use}",
                           {"module"}),
              IsEmpty());
}

TEST(Intended, ARuntimeCallThatLosesItsBundleIsNoUpgrade) {
  const auto withBundle = [](const std::string &bundle) {
    return "declare void @objc_release(ptr) define void @f() { call void @objc_release(ptr null) " + bundle +
           R"( ret void } !clang.arc.retainAutoreleasedReturnValueMarker = !{!0} !0 = !{!"nop"})";
  };
  EXPECT_THAT(signaturesOf(withBundle(""), {"module"}), IsEmpty());
  EXPECT_THAT(signaturesOf(withBundle(R"(["note"(i8 1)])"), {"module"}), ElementsAre("module/CallInst/bundle-count"));
}

TEST(Intended, AccessTagsAreDroppedOnlyBesideAMalformedOne) {
  const auto withBase = [](const std::string &base) {
    return R"(define void @f(ptr %p) { load i32, ptr %p, !tbaa !{!0, !1, i64 0} ret void }
              !1 = !{!"int", !{}} !0 = )" +
           base;
  };
  const auto drop = [](llvm::Module &module) { firstOf(module).setMetadata(llvm::LLVMContext::MD_tbaa, nullptr); };
  EXPECT_THAT(signaturesOf(withBase(R"(!{!0, !""})")), IsEmpty());
  EXPECT_THAT(signaturesOf(withBase(R"(!{!"pair", !1, i64 0})"), {"module"}, {.afterRead = drop}),
              ElementsAre("module/Instruction/attachment-tbaa"));
}

TEST(Intended, ACallBrLosesOnlyAttributesThatDoNotFit) {
  if (LLVM_VERSION_MAJOR > 19)
    GTEST_SKIP() << "newer verifiers may refuse them";
  expectIntended(
      R"(define void @f() { callbr void asm "", "r"(ptr nonnull zeroext @f) to label %a [] a: ret void })",
      [](llvm::Module &module) {
        llvm::cast<llvm::CallBase>(firstOf(module)).removeParamAttr(0, llvm::Attribute::NonNull);
      },
      "module/Attribute/nonnull");
}

TEST(Values, CountsTheAttachmentsOfAnIFunc) {
  if (LLVM_VERSION_MAJOR < 22)
    GTEST_SKIP() << "older parsers take none";
  EXPECT_THAT(signaturesOf("@i = ifunc void (), ptr @r, !k !{} define ptr @r() { ret ptr @r }", {"values"}), IsEmpty());
  // They are numbered after all that the functions reach.
  EXPECT_THAT(signaturesOf("@i = ifunc void (), ptr @r, !k !{i8 1}, !k !{} define ptr @r() { ret ptr @r, !k !{} }",
                           {"metadata-order"}),
              IsEmpty());
}

TEST(Intended, OnlyLocalImportsLeaveTheCompileUnit) {
  expectIntended(
      R"(!llvm.module.flags = !{!0} !0 = !{i32 2, !"Debug Info Version", i32 3}
         !llvm.dbg.cu = !{!1} !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug, imports: !{!4, !5})
         !2 = !DIFile(filename: "a.c", directory: "")
         !k = !{!3} !3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
         !4 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !3)
         !5 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !1))",
      [](llvm::Module &module) { (*module.debug_compile_units_begin())->replaceImportedEntities(nullptr); },
      "module/DICompileUnit/imports");
}

TEST(Intended, OnlyAddressesOverScalableTypesBecomeInstructions) {
  if (LLVM_VERSION_MAJOR > 19)
    GTEST_SKIP() << "newer parsers refuse such a constant";
  expectIntended(
      "@g = global i8 0 define void @f() { store ptr getelementptr (i8, ptr @g, i64 1), ptr @g\n"
      "store i8 0, ptr getelementptr (<vscale x 1 x i8>, ptr null, i64 1) ret void }",
      [](llvm::Module &module) {
        llvm::Instruction &store = firstOf(module);
        llvm::Instruction *address = llvm::cast<llvm::ConstantExpr>(store.getOperand(0))->getAsInstruction();
        address->insertInto(store.getParent(), store.getIterator());
        store.setOperand(0, address);
      },
      "module/BasicBlock/instruction-count");
}

TEST(Intended, OnlyUnusedDebugIntrinsicsAreDropped) {
  constexpr std::string_view Text =
      "declare void @llvm.dbg.value(metadata, metadata, metadata) declare void @llvm.trap()";
  EXPECT_THAT(signaturesOf(Text), IsEmpty());
  auto drop = [](llvm::Module &module) { module.getFunction("llvm.trap")->eraseFromParent(); };
  EXPECT_THAT(signaturesOf(Text, {"module"}, {.afterRead = drop}), ElementsAre("module/Function/missing"));
}

TEST(Intended, OnlyDebugInfoOfAnotherVersionIsStripped) {
  auto withVersion = [](int version) {
    return R"(!llvm.dbg.cu = !{!1} !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
              !2 = !DIFile(filename: "a.c", directory: "")
              !llvm.module.flags = !{!0} !0 = !{i32 2, !"Debug Info Version", i32 )" +
           std::to_string(version) + "}";
  };
  auto strip = [](llvm::Module &module) {
    if (llvm::NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu"))
      units->eraseFromParent();
  };
  EXPECT_THAT(signaturesOf(withVersion(2), {"module"}, {.afterRead = strip}), IsEmpty());
  EXPECT_THAT(signaturesOf(withVersion(3), {"module"}, {.afterRead = strip}),
              ElementsAre("module/NamedMDNode/missing"));
}

TEST(Known, AKnownFindingIsReportedAndHidesNoOther) {
  KnownFindings known;
  known.add({.name = "constant", .signatures = {"module/GlobalVariable/constant"}, .failsIn = {llvmRelease()}});
  TamperingCodec codec({.afterRead = [](llvm::Module &module) {
    module.getGlobalVariable("g")->setConstant(true);
    module.getGlobalVariable("g")->setSection("elsewhere");
  }});
  Report report = examine(Code, {.only = {"module"}, .known = &known, .codec = &codec});
  ASSERT_EQ(report.findings.size(), 2U);
  for (const Finding &finding : report.findings)
    EXPECT_EQ(finding.known, finding.signature == "module/GlobalVariable/constant");
}

TEST(Known, AReleaseThatWasNotTriedFollowsItsNeighbours) {
  Reproducer lasting{.failsIn = {16, 19, 22}}, fixed{.failsIn = {16, 19}, .cleanIn = {22}}, old{.failsIn = {13}};
  EXPECT_TRUE(lasting.appliesTo(20) && lasting.appliesTo(23) && fixed.appliesTo(19));
  EXPECT_FALSE(lasting.appliesTo(15) || fixed.appliesTo(20) || fixed.appliesTo(22) || fixed.appliesTo(23));
  EXPECT_FALSE(old.appliesTo(19));
}

TEST(Known, AFileIsReadAsEditorsSaveItAndItsMistakesAreNamed) {
  auto problem = [](std::string_view text) { return toString(parseReproducer("case", text).takeError()); };
  Reproducer parsed = llvm::cantFail(parseReproducer(
      "case", "\xEF\xBB\xBFsignatures = ['a/b']\r\nfails_in = [22, 19]\r\nstatus = 'intended'\r\nmine = 1"));
  EXPECT_THAT(parsed.signatures, ElementsAre("a/b"));
  EXPECT_THAT(parsed.failsIn, ElementsAre(19U, 22U));
  EXPECT_EQ(parsed.status, Reproducer::Status::Intended);
  EXPECT_THAT(problem("fails_in = [19]"), HasSubstr("`signatures`"));
  EXPECT_THAT(problem("signatures = []\nfails_in = ['new']"), HasSubstr("`fails_in`"));
  EXPECT_THAT(problem("signatures = []\nfails_in = [19]\nclean_in = [19]"), HasSubstr("both"));
  EXPECT_THAT(problem("signatures = []\nfails_in = [19]\nstatus = 'odd'"), HasSubstr("`status`"));
  EXPECT_THAT(problem("\nsignatures = ["), StartsWith("case:2: "));
  EXPECT_THAT(problem("signatures = []\nfails_in = [19]\nwell-formed = false"), HasSubstr("mean `well_formed`"));
  EXPECT_THAT(problem("signature = []\nfails_in = [19]"), HasSubstr("unknown key `signature`"));
}

TEST(Known, TheCompiledInListIsTheFolder) {
  KnownFindings folder;
  ASSERT_EQ(toString(folder.addFolder(BITWRING_SOURCE_DIR "/reproducers")), "");
  EXPECT_EQ(folder.reproducers().size(), KnownFindings::builtIn().reproducers().size());
  EXPECT_NE(KnownFindings::builtIn().find("module/DISubrange/distinct", 19), nullptr);
  EXPECT_THAT(toString(folder.addFolder("no such folder")), HasSubstr("no such folder"));
}

} // namespace
} // namespace bitwring::oracle
