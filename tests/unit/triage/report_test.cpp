// How a report words a module, a record and the history of a fault.
#include "triage/report/constructs.h"
#include "triage/report/draft.h"

#include <gmock/gmock.h>

namespace bitwring::triage {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Constructs, AreInLlvmsWordsAndQuoteNoName) {
  const Constructs found = constructsOf(R"(; an ifunc in a comment
define void @target(ptr %secret) section "alias" {
  %ok = call i1 @llvm.type.test(ptr %secret, metadata !"blockaddress(")
  call void %secret()
  ret void
})",
                                        "");
  EXPECT_THAT(found.unusual, ElementsAre("an indirect call with no arguments", "`llvm.type.test`", "`section`"));
  EXPECT_THAT(found.commonplace, ElementsAre("a call", "a function"));
}

TEST(Constructs, ThoseOfTheFindingComeFirst) {
  const char *text = "!0 = distinct !DISubprogram()\n!1 = !DILocation(scope: !0)\n";
  EXPECT_THAT(constructsOf(text, "module/DILocation/line").unusual,
              ElementsAre("a `!DILocation`", "a distinct `!DISubprogram`"));
}

TEST(NamedField, HasTheCodeAndOperandThatLlvmBcanalyzerPrints) {
  const NamedField kind = fieldOf("records/DICompositeType/enumKind");
  EXPECT_EQ(kind.code, 18U);
  EXPECT_EQ(kind.operand, 24U);
  EXPECT_EQ(fieldOf("module/DISubrange/distinct").operand, 0U);
  EXPECT_EQ(fieldOf("records/DIDerivedType/annotations/last-operand").field, "annotations");
  EXPECT_EQ(fieldOf("records/DIDerivedType/annotations").operand, std::nullopt);
  EXPECT_EQ(fieldOf("crash/read/function").record, nullptr);
}

/// A letter for each release from 14 on: it passes, passes though `a`ffected, `c`rashes, `r`efuses, or is not there.
Demonstration ofRuns(std::string_view letters) {
  Demonstration demonstration = {.steps = {"opt -disable-output %s", "opt %s -o %t.bc"}};
  std::uint8_t major = 13;
  for (const char letter : letters) {
    ++major;
    if (letter == ' ')
      continue;
    ToolRun run = {.llvm = std::to_string(major) + ".0.1", .release = {major}, .isAffected = letter == 'a'};
    if (letter == 'c')
      run = {run.llvm, run.release, support::Ending::Crashed, "is killed by SIGSEGV", 1, true};
    if (letter == 'r')
      run = {run.llvm, run.release, support::Ending::Refused, "exits with 1", 0, false, "", "expected type"};
    demonstration.runs.push_back(run);
    if (letter == 'c')
      demonstration.shown = run;
  }
  return demonstration;
}

TEST(History, NamesTheReleaseThatRegressed) {
  EXPECT_EQ(historyOf(ofRuns("rppcc")), "It regressed in LLVM 17: 16.0.1 passes. 18.0.1 still fails.");
  EXPECT_EQ(historyOf(ofRuns("pccp")),
            "It regressed in LLVM 15: 14.0.1 passes. The newest that fails so is 16.0.1, and 17.0.1 passes.");
}

TEST(History, NamesNoReleaseThatItDidNotSeeChange) {
  for (const char *runs : {"p c", "prc"})
    EXPECT_THAT(historyOf(ofRuns(runs)), StartsWith("It regressed after LLVM 14"));
  for (const char *runs : {"rrc", "pac", "cpc"})
    EXPECT_THAT(historyOf(ofRuns(runs)), StartsWith("The oldest release that was seen to fail"));
  EXPECT_EQ(historyOf(ofRuns("ppp")), "");
}

TEST(Draft, GivesEachReleaseItsOwnEnding) {
  const StoredFinding stored = {.finding = {.check = "write"}, .input = "@g = global i8 0\n", .anonymous = true};
  EXPECT_THAT(markdownReport(stored, ofRuns("rppc"), {}),
              HasSubstr("| 14.0.1 | `opt` (command 1) exits with 1: `expected type` |\n"
                        "| 15.0.1, 16.0.1 | every command succeeds |\n"
                        "| 17.0.1 | `opt` (command 2) is killed by SIGSEGV |\n"));
}

} // namespace
} // namespace bitwring::triage
