// A fault for each of the models of symbol tables, summaries, split units and links to fire on.
#include "tests/unit/oracle/tampering.h"

#include "oracle/check.h"
#include "oracle/llvm/summarise.h"
#include "oracle/thinlto/clients.h"
#include "oracle/thinlto/linking.h"
#include "records/graph/link.h"
#include "records/random.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using namespace records;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view Unit = R"(
  target datalayout = "e-m:e"
  target triple = "x86_64-unknown-linux-gnu"
  $table = comdat largest
  @table = weak_odr constant [1 x ptr] [ptr @method], comdat, !type !0
  @count = hidden thread_local global i32 0, section "counts"
  @spare = common global i64 0, align 8
  @other = alias i32, ptr @count
  declare extern_weak void @hook()
  define internal void @method() {
    call void @hook()
    store i32 1, ptr @count
    ret void
  }
  !0 = !{i64 0, !"_ZTS1A"}
)";

std::string edited(std::string_view from, std::string_view to) { return llvm::join(llvm::split(Unit, from), to); }

std::string written(std::string_view text) {
  const LoadedModule module = llvm::cantFail(loadModule(text));
  const llvm::ModuleSummaryIndex summary = summarise(*module);
  return Codec().write(*module, {.summary = &summary});
}

Graph graphOf(std::string_view text) { return link(Codec().write(*llvm::cantFail(loadModule(text)), {})).graph; }

std::vector<std::string> symptomsOf(const Differences &differences) {
  std::vector<std::string> symptoms;
  for (const Difference &difference : differences)
    symptoms.push_back(difference.symptom);
  return symptoms;
}

struct Edit {
  std::string_view from, to, symptom;
};

TEST(ThinLto, ASoundUnitPassesEveryCheck) { EXPECT_THAT(signaturesOf(Unit), IsEmpty()); }

TEST(Symbols, ATableIsHeldToEachPropertyOfAGlobal) {
  const std::string file = written(Unit);
  const SymbolTable table = readSymbolTable(findModules(file).modules.front()).value();
  EXPECT_THAT(symptomsOf(holdToModule(table, link(file).graph)), IsEmpty());
  for (const Edit &edit : std::initializer_list<Edit>{{"hidden", "protected", "variable/visibility"},
                                                      {"extern_weak", "", "function/weak"},
                                                      {"internal", "", "function/global"},
                                                      {"thread_local", "", "variable/thread-local"},
                                                      {"weak_odr", "weak_odr unnamed_addr", "variable/unnamed-address"},
                                                      {"counts", "totals", "variable/section"},
                                                      {"largest", "any", "variable/comdat-kind"},
                                                      {", comdat,", ",", "variable/comdat"},
                                                      {"align 8", "align 16", "variable/common-alignment"},
                                                      {"@spare", "@extra", "variable/missing"},
                                                      {"@other = alias i32, ptr @count", "", "table/extra"},
                                                      {"m:e", "m:o", "function/name"},
                                                      {"x86_64", "aarch64", "table/triple"}})
    EXPECT_THAT(symptomsOf(holdToModule(table, graphOf(edited(edit.from, edit.to)))), Contains(edit.symptom));
}

TEST(Symbols, AWriterThatMisstatesOneIsAFinding) {
  const auto flipVisibility = [](std::string &file) {
    constexpr std::size_t SymbolsOffset = 28, FlagsOffset = 20;
    const std::string_view table = findModules(file).modules.front().symbols;
    file[table.data() - file.data() + static_cast<std::uint8_t>(table[SymbolsOffset]) + FlagsOffset] ^= 1;
  };
  EXPECT_THAT(signaturesOf(Unit, {"symbols"}, {.afterWrite = flipVisibility}),
              ElementsAre("symbols/function/visibility"));
}

TEST(Symbols, ADamagedTableIsReadWithinItsBounds) {
  const std::string file = written(Unit);
  const std::string_view table = findModules(file).modules.front().symbols;
  Random random(1);
  unsigned unusable = 0;
  for (unsigned round = 0; round < 2000; ++round) {
    std::string damaged = file;
    damaged[table.data() - file.data() + random.below(table.size())] = static_cast<char>(random.next());
    const ModuleExtent module = findModules(damaged).modules.front();
    const SymbolTable read = readSymbolTable(module).value_or(SymbolTable());
    unusable += !read.fault.empty();
    for (const Symbol &symbol : read.symbols)
      ASSERT_TRUE(symbol.name.empty() || symbol.name.end() <= module.strings.end());
  }
  EXPECT_GT(unusable, 0U);
}

TEST(Summary, ItIsHeldToTheModule) {
  const Graph sound = link(written(Unit)).graph;
  EXPECT_THAT(symptomsOf(holdSummaryToModule(sound)), IsEmpty());
  const auto entryWith = [&](FieldId field) {
    return *std::ranges::find_if(sound.children(summaryOf(sound)),
                                 [&](NodeId node) { return sound.find(node, field); });
  };
  const auto redirected = [&](FieldId field) {
    Graph graph = sound;
    graph.find(entryWith(field), field)->setLink(graph.child(graph.module(), Kind::GlobalVariable));
    return symptomsOf(holdSummaryToModule(graph));
  };
  EXPECT_THAT(redirected(FieldId::References), ElementsAre("function/reference-missing", "function/reference-extra"));
  EXPECT_THAT(redirected(FieldId::Callees), ElementsAre("function/call-missing", "function/call-extra"));
  EXPECT_THAT(redirected(FieldId::Aliasee), ElementsAre("alias/aliasee"));
  EXPECT_THAT(redirected(FieldId::Value), ElementsAre("function/missing", "variable/repeated"));
}

TEST(Split, TheHalvesAreHeldToTheWhole) {
  const std::string file = writeSplit(*llvm::cantFail(loadModule(Unit)));
  std::vector<Graph> halves;
  for (const ModuleExtent &half : findModules(file).modules) {
    const std::string alone = extractModule(half);
    halves.push_back(link(alone).graph);
    // Each takes its own share of the symbol table along.
    if (const std::optional<SymbolTable> table = readSymbolTable(findModules(alone).modules.front()))
      EXPECT_THAT(symptomsOf(holdToModule(*table, halves.back())), IsEmpty());
    else
      ADD_FAILURE() << "a half has no symbol table";
  }
  ASSERT_EQ(halves.size(), 2U);
  EXPECT_THAT(symptomsOf(holdToWhole(halves, graphOf(Unit))), IsEmpty());
  EXPECT_THAT(symptomsOf(holdToWhole(std::span(halves).first(1), graphOf(Unit))),
              Contains("variable/lost-definition/in-comdat"));
  for (const Edit &edit :
       std::initializer_list<Edit>{{"weak_odr", "weak", "variable/linkage"},
                                   {"largest", "any", "variable/comdat-kind"},
                                   {"hidden", "", "variable/visibility"},
                                   {"extern_weak", "", "function/needed-otherwise"},
                                   {"common global i64 0", "external global i64", "variable/newly-defined"},
                                   {"@spare", "@extra", "variable/extra"}})
    EXPECT_THAT(symptomsOf(holdToWhole(halves, graphOf(edited(edit.from, edit.to)))), Contains(edit.symptom));
}

/// Gives lazy readers, or only the importer, a module whose variable is in another section.
struct MisreadingCodec : Codec {
  explicit MisreadingCodec(bool forImporter) : whenImporting(forImporter) {}
  ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const override {
    ModuleOrError module = Codec::readLazily(bitcode, context, importing);
    if (llvm::GlobalVariable *count = module ? (*module)->getNamedGlobal("count") : nullptr;
        count && importing == whenImporting)
      count->setSection("elsewhere");
    return module;
  }
  bool whenImporting;
};

TEST(Link, SeesWhatALazyReaderGetsWrong) {
  EXPECT_THAT(signaturesOf(Unit, {"link"}, MisreadingCodec(false)), ElementsAre("link/section/name"));
  EXPECT_THAT(signaturesOf(Unit, {"link"}, MisreadingCodec(true)), ElementsAre("link/import/GlobalVariable/section"));
}

TEST(Link, ExcusesWhatTheLinkerMeansAndNoNearMiss) {
  const auto judge = [](std::string_view before, std::string_view after) {
    intended::Exemptions table({19});
    return symptomsOf(holdLinkTo(graphOf(before), graphOf(after), false, table));
  };
  EXPECT_THAT(judge("declare void @f() nocallback", "declare void @f()"), IsEmpty());
  EXPECT_THAT(judge("declare void @f() nounwind", "declare void @f()"), ElementsAre("function/attributes"));
  EXPECT_THAT(judge("@llvm.used = external global [1 x ptr]", "; none"), IsEmpty());
  EXPECT_THAT(judge("@used = external global [1 x ptr]", "; none"), ElementsAre("variable/record"));
  EXPECT_THAT(judge("declare void @f() prefix i8 1", "declare void @f()"), IsEmpty());
  EXPECT_THAT(judge("define void @f() prefix i8 1 { ret void }", "define void @f() { ret void }"),
              ElementsAre("function/prefix"));
}

} // namespace
} // namespace bitwring::oracle
