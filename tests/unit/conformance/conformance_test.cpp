// The comparison of printed modules, expectations, the headers of cases, and what the seeds cover.
#include "conformance/cases.h"
#include "conformance/expectations.h"
#include "corpus/corpus.h"
#include "oracle/known.h"
#include "oracle/text_diff/compare.h"
#include "records/bitstream/stream.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <set>

namespace bitwring::conformance {
namespace {

std::string verdict(std::string_view expected, std::string_view actual) {
  const oracle::TextDiff difference = oracle::compareTexts(expected, actual, records::NewestRelease);
  return difference.same() ? "pass" : std::string(name(difference.effect));
}

std::string body(const std::string &lines, const std::string &rest = "") {
  return "define void @f() {\n" + lines + "\n}\n" + rest;
}

TEST(Compare, NumberingAndCommentsDoNotCount) {
  EXPECT_EQ(verdict(body("ret void, !a !0 ; preds = %x", "!0 = !{!1}\n!1 = distinct !{!0}"),
                    body("ret void, !a !5", "!4 = distinct !{!5}\n!5 = !{!4}")),
            "pass");
  EXPECT_EQ(verdict("declare void @f() #0\nattributes #0 = { cold }", "declare void @f() #3\nattributes #3 = { cold }"),
            "pass");
  EXPECT_EQ(verdict("@s = constant [3 x i8] c\"a;b\"", "@s = constant [3 x i8] c\"a;c\""), "changed");
}

TEST(Compare, LosingWhatIsOptionalIsDropped) {
  EXPECT_EQ(verdict("!n = !{!0}\n!0 = !T(a: 1, b: !1)\n!1 = !{}", "!n = !{!0}\n!0 = !T(a: 1)"), "dropped");
  EXPECT_EQ(verdict("!n = !{!0}\n!0 = !{!1}\n!1 = !{}", "!n = !{!0}\n!0 = !{null}"), "dropped");
  EXPECT_EQ(verdict("!n = !{}", ""), "dropped");
  EXPECT_EQ(verdict(body("%a = add nsw i8 1, 2, !x !0"), body("%a = add i8 1, 2")), "dropped");
  EXPECT_EQ(verdict(body("#dbg_value(i8 1, !0)\nret void"), body("ret void")), "dropped");
  EXPECT_EQ(verdict("declare void @f(ptr dereferenceable(4)) #0\nattributes #0 = { cold }", "declare void @f(ptr)"),
            "dropped");
}

TEST(Compare, LosingMeaningIsChanged) {
  EXPECT_EQ(verdict(body("load volatile i8, ptr null"), body("load i8, ptr null")), "changed");
  EXPECT_EQ(verdict(body("fence acquire\nret void"), body("ret void")), "changed");
  EXPECT_EQ(verdict("declare void @f(i8 signext)", "declare void @f(i8)"), "changed");
  EXPECT_EQ(verdict("@g = weak global i8 0", "@g = global i8 0"), "changed");
  EXPECT_EQ(verdict("@g = global i8 0", ""), "changed");
  EXPECT_EQ(verdict("%t = type { i8 }", "%t = type { i16 }"), "changed");
  EXPECT_EQ(verdict("!n = !{!0}\n!0 = distinct !{}", "!n = !{!0}\n!0 = !{}"), "changed");
}

TEST(Compare, InventingIsChanged) {
  EXPECT_EQ(verdict("", "@g = global i8 0"), "changed");
  EXPECT_EQ(verdict(body("%a = add i8 1, 2"), body("%a = add nsw i8 1, 2")), "changed");
  EXPECT_EQ(verdict(body("ret void"), body("fence acquire\nret void")), "changed");
  EXPECT_EQ(verdict("!n = !{!0}\n!0 = !T(a: 1)", "!n = !{!0}\n!0 = !T(a: 1, b: 2)"), "changed");
}

TEST(Compare, DistinctNodesMatchOneToOne) {
  const std::string two = "!n = !{!0, !1}\n!0 = distinct !{}\n!1 = distinct !{}",
                    one = "!n = !{!0, !0}\n!0 = distinct !{}";
  EXPECT_EQ(verdict(two, one), "changed");
  EXPECT_EQ(verdict(one, two), "changed");
}

TEST(Compare, IntendedUpgradesPassAndNearMissesDoNot) {
  const auto layout = [](const std::string &text) {
    return "target datalayout = \"" + text + "\"\ntarget triple = \"x86_64\"";
  };
  EXPECT_EQ(verdict(layout("e-n64-S128"), layout("e-p270:32:32-i128:128-n64-S128")), "pass");
  EXPECT_EQ(verdict(layout("e-n64-S128"), layout("e-n32:64-S128")), "changed");
  EXPECT_EQ(verdict(layout("e-S128"), layout("E-S128")), "changed");
  EXPECT_EQ(verdict(layout("e-i128:128"), layout("e")), "changed");
  EXPECT_EQ(verdict("declare void @llvm.dbg.value(metadata)", ""), "pass");
  EXPECT_EQ(verdict("declare void @value(metadata)", ""), "changed");
  EXPECT_EQ(verdict(body("call void @f() strictfp"), body("call void @f() nobuiltin")), "pass");
  EXPECT_EQ(verdict("define void @f() strictfp {\ncall void @f() strictfp\n}",
                    "define void @f() strictfp {\ncall void @f() nobuiltin\n}"),
            "changed");
}

TEST(Compare, ALocalImportMayMoveToItsSubprogramAndNowhereElse) {
  const auto module = [](const std::string &imports, const std::string &retained, const std::string &list) {
    return "!llvm.dbg.cu = !{!0}\n!keep = !{!2}\n!0 = distinct !DICompileUnit(imports: !1)\n!1 = !{" + imports +
           "}\n!2 = distinct !DISubprogram(unit: !0" + retained + ", thrownTypes: !6)\n" +
           "!3 = distinct !DILexicalBlock(scope: !2)\n!4 = !DIImportedEntity(scope: !3)\n" +
           "!5 = !DIImportedEntity(scope: !0)\n!6 = !{}\n!7 = !{" + list + "}";
  };
  const std::string old = module("!5, !4", "", "");
  EXPECT_EQ(verdict(old, module("!5", ", retainedNodes: !7", "!4")), "pass");
  EXPECT_EQ(verdict(old, module("!5", "", "")), "dropped");
  EXPECT_EQ(verdict(old, module("", ", retainedNodes: !7", "!5, !4")), "changed");
}

TEST(Compare, FollowsALongChain) {
  std::string chain = "!n = !{!0}\n";
  for (int node = 0; node < 50000; ++node)
    chain += "!" + std::to_string(node) + " = !{!" + std::to_string(node + 1) + "}\n";
  EXPECT_EQ(verdict(chain + "!50000 = !{i8 1}", chain + "!50000 = !{i8 2}"), "changed");
}

Results failing(const std::vector<std::pair<std::string, Status>> &cases) {
  Results results;
  for (const auto &[caseName, status] : cases)
    results.results.push_back({caseName, "w", "r", status});
  return results;
}

TEST(Expectations, ExcuseOnlyWhatTheyList) {
  Results results = failing({{"a #1", Status::Dropped}, {"b", Status::Crash}, {"c", Status::Crash}});
  llvm::cantFail(Expectations::parse("\xEF\xBB\xBF'a #1'\tw r changed # why\r\n{b,d} * r rejected\r\nc w ? *", "f"))
      .excuse(results);
  EXPECT_EQ(results.results[0].excuse, "why");
  EXPECT_TRUE(results.results[1].isUnexpectedFailure());
  EXPECT_EQ(results.unexpectedFailures(), 1U);
}

TEST(Expectations, CanDemandTextInTheDetail) {
  Results results = failing({{"a", Status::Pass}, {"b", Status::Pass}});
  results.results[0].add({"text", Status::Changed, "the usual thing"});
  results.results[1].add({"text", Status::Changed, "another thing"});
  llvm::cantFail(Expectations::parse("* w r changed 'usual thing'", "f")).excuse(results);
  EXPECT_FALSE(results.results[0].isUnexpectedFailure());
  EXPECT_TRUE(results.results[1].isUnexpectedFailure());
}

TEST(Expectations, UpdatingKeepsCommentsAndWhatWasNotTested) {
  const Expectations old =
      llvm::cantFail(Expectations::parse("# mine\nfixed w r crash\nother w r crash # kept\n", "f"));
  EXPECT_EQ(old.updated(failing({{"fixed", Status::Pass}, {"new one", Status::Invalid}})),
            "# mine\nother w r crash # kept\n'new one' w r invalid\n");
}

TEST(Expectations, AMistakeHasItsLine) {
  EXPECT_THAT(llvm::toString(Expectations::parse("\na w r\n", "f").takeError()), testing::StartsWith("f:2: "));
  EXPECT_THAT(llvm::toString(Expectations::parse("a w r pass\n", "f").takeError()), testing::StartsWith("f:1: "));
}

TEST(Expectations, ACheckLineExcusesItsOwnProblemOnly) {
  Results results = failing({{"a", Status::Pass}, {"b", Status::Pass}, {"c", Status::Pass}});
  for (Result &result : results.results)
    result.add({"text", Status::Changed, "usual"});
  results.results[1].add({"lazy", Status::Rejected});
  results.results[2].add({"write", Status::Crash});
  llvm::cantFail(Expectations::parse("* w r text:changed usual # one\r* w r lazy:rejected # two", "f")).excuse(results);
  EXPECT_EQ(results.results[0].excuse, "one");
  EXPECT_EQ(results.results[1].excuse, "one; two");
  EXPECT_TRUE(results.results[2].isUnexpectedFailure());
}

TEST(Expectations, UpdatingKeepsALineWhoseCheckMayHaveBeenSkipped) {
  Results results = failing({{"a", Status::Pass}});
  results.results[0].skip("execution", "no lli");
  EXPECT_EQ(llvm::cantFail(Expectations::parse("a w r changed\n", "f")).updated(results), "a w r changed\n");
}

Header headerOf(std::string_view text) { return llvm::cantFail(makeCase("a.ll", "g", text)).header; }
std::string mistakeIn(std::string_view text) { return llvm::toString(makeCase("a.ll", "g", text).takeError()); }

TEST(Header, ExitCodesAsPeopleTypeThem) {
  for (const char *text :
       {"; exit: 42", ";; exit: 42", "  ;\texit:\t42", "; exit = 42", ";exit 42", "; Exit code: 0x2A.",
        "; exit status: 42 (the answer)", "; Idea.\r; exit: 42\r@g = global i8 0",
        "\xEF\xBB\xBF; main must return 42\r\n\r\n; exit: 42"})
    EXPECT_EQ(headerOf(text).exitCode, 42) << text;
  for (const char *text : {"; an unknown domain returns 0.", "; exit early if it is null", "; exit 3 times",
                           "@g = global i8 0\n; exit:\n; main returns 3"})
    EXPECT_EQ(headerOf(text).exitCode, std::nullopt) << text;
  for (const char *text :
       {"; exit: 298", "; exit: -1", "; exit: forty", "; exit: 4 or 5", "; Here main must return 42."})
    EXPECT_THAT(mistakeIn(text), testing::StartsWith("a.ll:1: ")) << text;
  EXPECT_THAT(mistakeIn("@g = global i8 0\n; exit: 7"), testing::HasSubstr("a.ll:2: `; exit: 7` counts only"));
  EXPECT_THAT(mistakeIn("; exit: 1\n; exit: 2"), testing::StartsWith("a.ll:2: "));
}

TEST(Header, ReleasesAsPeopleTypeThem) {
  const auto range = [](std::string_view text) { return std::pair(headerOf(text).oldest, headerOf(text).newest); };
  for (const char *text : {"; llvm: 21-", "; llvm: 21+", "; LLVM: >= 21", "; llvm = 21 or later", "; llvm 21+"})
    EXPECT_EQ(range(text), std::pair(21U, ~0U)) << text;
  for (const char *text : {"; llvm: -14", "; llvm: <=14", "; llvm: 14 and older"})
    EXPECT_EQ(range(text), std::pair(0U, 14U)) << text;
  EXPECT_EQ(range("; llvm: 15 - 19.1"), std::pair(15U, 19U));
  EXPECT_EQ(range("; llvm: 19"), std::pair(19U, 19U));
  EXPECT_EQ(range("; LLVM 14 writes this\n; llvm-as 14"), std::pair(0U, ~0U));
  for (const char *text : {"; llvm: 19-15", "; llvm: 14, 19", "; write: sumary"})
    EXPECT_THAT(mistakeIn(text), testing::StartsWith("a.ll:1: ")) << text;
}

TEST(Cases, AssemblyThatCouldReadAFileIsFoundHoweverItIsWritten) {
  const auto hazardOf = [](std::string_view text) { return llvm::cantFail(makeCase("a.ll", "g", text)).hazard; };
  for (const char *text : {R"(module asm ".include \22x\22")", R"(module asm "nop\0A\09\2EINCBIN x")",
                           "module ; \"\n asm \"a:.include x\"", R"(module asm ".irp x,clude")"})
    EXPECT_THAT(hazardOf(text), testing::HasSubstr("another file")) << text;
  for (const char *text : {R"(module asm ".section .text.report")", R"(module asm "call my.include")",
                           R"(@s = constant [8 x i8] c".include")", R"(; module asm ".include x")"})
    EXPECT_EQ(hazardOf(text), "") << text;
}

TEST(Cases, AnErraticReproducerIsNone) {
  std::set<std::string> names;
  for (const Case &each : llvm::cantFail(gatherCases({}, {})))
    names.insert(each.name);
  EXPECT_TRUE(names.contains("token-in-metadata"));
  EXPECT_FALSE(names.contains("label-result-freed"));
}

TEST(Seeds, HaveUniqueStemsAndOpenWithAComment) {
  std::set<std::string> stems;
  for (const EmbeddedFile &file : corpus::seedSources()) {
    EXPECT_TRUE(stems.insert(llvm::sys::path::stem(file.name).str()).second) << file.name;
    EXPECT_TRUE(file.contents.starts_with("; ")) << file.name;
  }
}

TEST(Seeds, CoverEveryRecordThatTheLinkedReleaseWrites) {
  std::set<records::Kind> seen;
  for (const EmbeddedFile &seed : corpus::seeds()) {
    std::vector<records::BlockId> open;
    for (const records::Entry &entry : records::decode(seed.contents).stream.entries) {
      if (entry.type == records::Entry::Type::EnterBlock)
        open.push_back(static_cast<records::BlockId>(entry.code));
      else if (entry.type == records::Entry::Type::EndBlock)
        open.pop_back();
      else if (entry.type == records::Entry::Type::Record)
        seen.insert(records::makeKind(open.back(), entry.code));
    }
  }
  const records::Release linked = {static_cast<std::uint8_t>(oracle::llvmRelease())};
  std::vector<std::string> missing;
  for (const records::Row &row : records::rows()) {
    if (row.since > linked || row.until < linked || records::codeOf(row.kind) >= 0xF0 || seen.contains(row.kind))
      continue;
    missing.push_back(std::string(records::rowOf(records::kindOfBlock(records::blockOf(row.kind))).name) + "/" +
                      std::string(row.name));
  }
  // What a module on its own never has: names for dumpers, the thin link's index, and what only an option brings.
  const llvm::Regex notInModules(
      "^(blockinfo/|module_paths/|summary/(combined_|cfi_|(original_name|type_id|function_frequency)$))");
  std::erase_if(missing, [&](const std::string &record) { return notInModules.match(record); });
  EXPECT_THAT(missing, testing::IsEmpty());
}

} // namespace
} // namespace bitwring::conformance
