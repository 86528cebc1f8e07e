// The `upgrade` check on the linked reader: old forms, old layouts, and probes under a reader that gets them wrong.
#include "corpus/corpus.h"
#include "corpus/probes.h"
#include "oracle/check.h"
#include "oracle/input_vs_output/compare_records.h"
#include "oracle/known.h"
#include "oracle/llvm/compat.h"
#include "records/forms/layouts.h"
#include "records/graph/link.h"
#include "records/lint/lint.h"
#include "records/rewrites/rewrite.h"
#include "tests/unit/text/texts.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A reader that does something to each instruction of an older release's file.
class Meddler final : public Codec {
public:
  explicit Meddler(std::function<void(llvm::Instruction &)> change) : meddle(std::move(change)) {}

  ModuleOrError read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const override {
    ModuleOrError module = Codec::read(bitcode, context);
    if (module &&
        records::releaseOfProducer(records::link(bitcode.getBuffer()).graph.producer()) < compat::LinkedRelease)
      for (llvm::Function &function : **module)
        for (llvm::Instruction &instruction : llvm::instructions(function))
          meddle(instruction);
    return module;
  }

private:
  std::function<void(llvm::Instruction &)> meddle;
};

std::vector<std::string> newSignatures(std::string_view input, const Codec *codec = nullptr) {
  std::vector<std::string> signatures;
  for (const Finding &finding :
       examine(input, {.only = {"upgrade"}, .known = &KnownFindings::builtIn(), .codec = codec}).findings)
    if (!finding.known)
      signatures.push_back(finding.signature);
  return signatures;
}

std::string probeNamed(std::string_view name) { return corpus::probeOf(*records::findRetired(name, {3, 8})); }

TEST(Upgrade, AFunctionsTupleIsNotTheListOfAUnitsOldVariables) {
  EXPECT_THAT(newSignatures(records::assembled(records::writtenBy("LLVM3.9.1") + R"(module {
  version 1
  types {
    count
    $void = void
    $plain = function result=$void
    $plain* = typed_pointer pointee=$plain
  }
  @f = function type=$plain
  metadata_kinds {
    #x = kind id=0 name="x"
  }
  metadata {
    !0 = DICompileUnit globals=!2
    !1 = DIGlobalVariable_old
    !2 = tuple [!1]
  }
  body @f {
    declare_blocks
    metadata {
      !3 = tuple [!1]
    }
  ^0:
    #end = unreachable
    attachments {
      attachment instruction=#end (kinds=#x nodes=!3)
    }
  }
}
)")),
              IsEmpty());
}

/// What LLVM 3.2 might have written, with a place for each oddity.
constexpr std::string_view OldModule = R"(bitwring-text 1
module dialect=3.2 {
  attribute_lists {
    #byval = list_old (slot=1 bits=0x80)
  }
  types {
    count
    $void = void
    $i32 = integer 32
    $i32* = typed_pointer pointee=$i32
    $i32** = typed_pointer pointee=$i32*
    $plain = function result=$void
    $plain* = typed_pointer pointee=$plain
    $taker = function result=$void parameters=[$i32*]
    $taker* = typed_pointer pointee=$taker
  }
  @number = variable type=$i32* flags=0 initializer=none linkage=external align=0 section=none
  @pointer = variable type=$i32** flags=0 initializer=%next linkage=external align=0 section=none
  @f = function type=$taker*
  constants {
    set_type $i32
    %one = integer 1
    set_type $i32*
    %next = inbounds_gep_untyped (operandTypes=$i32* operands=@number) (operandTypes=$i32 operands=%one)
    set_type $plain*
    %asm = asm_old2 flags=sideEffects text="" constraints=""
  }
  body @f {
    %given = argument
    declare_blocks
  ^0:
    %old = cmpxchg_old pointer=%given expected=%one value=%one volatile=0 ordering=acquire syncScope=1
    call attributes=#byval flags=0 callee=@f arguments=[%given]
    call attributes=none flags=0 callee=%asm
    ret
  }
}
)";

Report upgradeOf(const std::string &text) { return examine(records::assembled(text), {.only = {"module", "upgrade"}}); }

TEST(Upgrade, FollowsTheReaderWhereARecordIsOdd) {
  for (const auto &[usual, odd] : {std::pair("ordering=acquire", "ordering=21"),
                                   {"operands=@number", "operands=@pointer"},
                                   {"arguments=[%given]", "arguments=[@pointer]"}})
    EXPECT_EQ(upgradeOf(records::edited(std::string(OldModule), usual, odd)).verdict, Verdict::Pass) << odd;
}

TEST(Upgrade, ADialectThatNamesNothingIsInvalid) {
  EXPECT_EQ(upgradeOf(records::edited(std::string(OldModule), "flags=sideEffects", "flags=320")).verdict,
            Verdict::Invalid);
}

TEST(Upgrade, AFileWithAWrongLengthIsNotCompared) {
  const std::string named = records::edited(std::string(OldModule), "    ret\n  }\n",
                                            "    ret\n  }\n  symbols {\n    name value=@f name=\"f\"\n  }\n");
  EXPECT_TRUE(records::wellFormed(records::link(records::assembled(named))));
  const std::string cut = records::edited(named, "body @f {", "body @f length=0 {");
  EXPECT_FALSE(records::wellFormed(records::link(records::assembled(cut))));
  EXPECT_THAT(newSignatures(records::assembled(cut)), IsEmpty());
}

TEST(Upgrade, AStrayNameIsNoLossOfTheReaders) {
  const std::string text(OldModule);
  for (const std::string &stray :
       {records::edited(text, "    ret\n", "    ret\n symbols {\n name value=@number name=\"n\"\n }\n"),
        records::edited(text, "    ret\n  }\n", "    ret\n  }\n symbols {\n name value=@f name=\"\"\n }\n"),
        records::edited(text, "    $plain =", " name \"a\"\n name \"b\"\n $b = opaque 0\n $plain =")}) {
    EXPECT_THAT(records::lint(records::assembled(stray)).warnings,
                ElementsAre(testing::Field(&records::Diagnostic::rule, "stray-name")));
    EXPECT_THAT(newSignatures(records::assembled(stray)), IsEmpty());
  }
}

/// A variable of LLVM 3.9 whose value is this constant of 128 bits.
std::string withWideVariable(const std::string &constant) {
  return records::writtenBy("LLVM3.9.1") + R"(module {
  version 1
  types {
    count
    $i32 = integer 32
    $i128 = integer 128
  }
  constants {
    set_type $i32
    %two = integer 2
    %three = integer 3
    set_type $i128
    %wide = )" +
         constant + R"(
  }
  metadata {
    !key = string_old "Debug Info Version"
    !name = string_old "k"
    !two = value type=$i32 value=%two
    !three = value type=$i32 value=%three
    !wide = value type=$i128 value=%wide
    !flag = tuple [!two !key !three]
    !file = DIFile filename=!name
    !type = DIBasicType tag=36 size=128
    !variable = DIGlobalVariable_old header=distinct name=!name type=!type variable=!wide
    !list = tuple [!variable]
    !unit = DICompileUnit header=distinct language=code:12 file=!file globals=!list
    name "llvm.dbg.cu"
    named [!unit]
    name "llvm.module.flags"
    named [!flag]
  }
}
)";
}

TEST(Upgrade, AWideVariablesValueBecomesAnExpression) {
  for (const char *constant : {"null", "integer 5", "wide_integer [5]"})
    EXPECT_EQ(upgradeOf(withWideVariable(constant)).verdict, Verdict::Pass) << constant;
}

TEST(Upgrade, AFileThatNeedsANewerReaderIsAListedSkip) {
  const Meddler volatilising([](llvm::Instruction &instruction) {
    if (auto *exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
      exchange->setVolatile(true);
  });
  EXPECT_THAT(newSignatures(records::assembled(std::string(OldModule)), &volatilising), testing::SizeIs(1));
  // A reader before LLVM 21 passes over this record, and misnumbers all after it.
  const std::string newer =
      records::edited(std::string(OldModule), "  body @f {", "  metadata {\n !type = DISubrangeType\n }\n  body @f {");
  const Report report = examine(records::assembled(newer), {.only = {"upgrade"}, .codec = &volatilising});
  const bool isTooNew = compat::LinkedRelease < records::Release{21};
  EXPECT_EQ(report.findings.empty(), isTooNew);
  EXPECT_EQ(report.skipReasons.contains("upgrade"), isTooNew);
}

TEST(Upgrade, OnlyAListedUnitsVariablesAreWrapped) {
  const std::string plain = records::edited(withWideVariable("null"), " variable=!wide", "");
  EXPECT_THAT(newSignatures(records::assembled(records::edited(plain, "llvm.dbg.cu", "others"))), IsEmpty());
}

TEST(Upgrade, TheFirstTwoScopesGoByTheirIds) {
  EXPECT_EQ(upgradeOf(records::writtenBy("LLVM5.0.0") + R"(module {
  version 1
  types {
    count
    $void = void
    $plain = function result=$void
  }
  @f = function type=$plain
  sync_scopes {
    #first = scope "misnamed"
    #second = scope "too"
  }
  body @f {
    declare_blocks
  ^0:
    fence ordering=acq_rel syncScope=#first
    fence ordering=acq_rel syncScope=#second
    ret
  }
}
)")
                .verdict,
            Verdict::Pass);
}

TEST(Upgrade, OnlyAProbesOwnBytesAreStock) {
  const std::string probe = probeNamed("llvm.x86.avx.cvt.ps2.pd.256");
  EXPECT_TRUE(corpus::isSeed(probe));
  EXPECT_FALSE(corpus::isSeed(probe + probe));
}

TEST(Upgrade, TheOldestAssemblyHasNoDialect) {
  const auto seed =
      std::ranges::find(corpus::seedSources(), "legacy/dialect30-assembly-and-casts.bct", &EmbeddedFile::name);
  const std::string text = records::edited(std::string(seed->contents), "sideEffects", "intelDialect");
  EXPECT_THAT(newSignatures(records::assembled(text)), IsEmpty());
}

TEST(Upgrade, AProbeMustComputeWhatItsIntrinsicDid) {
  const std::string probe = probeNamed("llvm.x86.sse2.pmulu.dq");
  const Meddler adding([](llvm::Instruction &instruction) {
    if (instruction.getOpcode() == llvm::Instruction::Mul)
      instruction.setOperand(1, instruction.getOperand(0));
  });
  EXPECT_THAT(newSignatures(probe), IsEmpty());
  EXPECT_THAT(newSignatures(probe, &adding), ElementsAre("upgrade/computes/llvm.x86.sse2.pmulu"));
}

TEST(Upgrade, WhatNoResultShowsIsHeldToTheStockForm) {
  const std::string probe = probeNamed("llvm.x86.sse2.storeu.dq");
  const Meddler aligning([](llvm::Instruction &instruction) {
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      store->setAlignment(llvm::Align(16));
  });
  EXPECT_THAT(newSignatures(probe), IsEmpty());
  EXPECT_THAT(newSignatures(probe, &aligning), ElementsAre("upgrade/form/llvm.x86.sse2.storeu"));
}

TEST(Upgrade, EveryOldLayoutOfATargetIsUpgraded) {
  for (const records::TargetLayout &target : records::targetLayouts()) {
    const std::string module = "bitwring-text 1\nmodule {\nversion 1\ntriple \"" + std::string(target.triple) +
                               "\"\ndatalayout \"" + std::string(target.layout) + "\"\n}\n";
    if (target.first <= compat::LinkedRelease)
      EXPECT_THAT(newSignatures(records::assembled(module)), IsEmpty()) << module;
  }
}

TEST(Upgrade, OlderFormsOfASeedSayWhatTheSeedDoes) {
  std::uint64_t number = 0;
  records::Rewrites older;
  for (const char *name : {"old-debug-info", "old-attributes", "old-pointers", "old-records", "old-symbols"})
    older.push_back(records::findRewrite(name));
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const records::Graph graph = records::link(seed.contents).graph;
    if (corpus::isOld(seed) || graph.version() < 2)
      continue;
    intended::Exemptions table(compat::LinkedRelease);
    table.areOwed = false;
    for (const Loss &loss : compareRecords(records::link(rewrite(graph, older, ++number).value()).graph, graph, table))
      ADD_FAILURE() << seed.name << ": " << loss.message;
  }
}

} // namespace
} // namespace bitwring::oracle
