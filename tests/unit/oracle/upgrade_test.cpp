// The `upgrade` check on the linked reader: old forms, old layouts, and probes under a reader that gets them wrong.
#include "corpus/corpus.h"
#include "corpus/probes.h"
#include "oracle/check.h"
#include "oracle/input_vs_output/compare_records.h"
#include "oracle/known.h"
#include "oracle/llvm/compat.h"
#include "records/forms/layouts.h"
#include "records/graph/link.h"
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
  EXPECT_THAT(newSignatures(records::assembled(R"(bitwring-text 1
identification {
  producer "LLVM3.9.1"
  epoch 0
}
module {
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
