// Bodies whose calls a reader replaced, and what it owes an older file.
#include "oracle/input_vs_output/compare_records.h"
#include "records/forms/layouts.h"
#include "records/graph/link.h"
#include "tests/unit/intended/frame.h"
#include "tests/unit/text/texts.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using records::edited;
using testing::ElementsAre;
using testing::IsEmpty;

/// Each symptom, with a star if it is a mere drop.
std::vector<std::string> judge(const std::string &input, const std::string &output, unsigned producer = 14,
                               unsigned reader = 19) {
  const auto graphOf = [](const std::string &lines, unsigned writer) {
    const std::string identified =
        "identification {\nproducer \"LLVM" + std::to_string(writer) + ".0.0\"\nepoch 0\n}\nmodule {";
    return records::link(records::assembled(edited(framed(lines), "module {", identified))).graph;
  };
  intended::Exemptions table({static_cast<std::uint8_t>(reader)});
  std::vector<std::string> symptoms;
  for (const Loss &loss : compareRecords(graphOf(input, producer), graphOf(output, reader), table))
    symptoms.push_back(loss.symptom + (loss.isDropped ? "*" : ""));
  return symptoms;
}

const std::string Old = R"($unary = function result=$float parameters=[$float]
@i = function name="llvm.old" type=$unary declaration=1
  %a = binop lhs=%x rhs=%x opcode=add
  %b = call flags=explicitType functionType=$unary callee=@i arguments=[%a]
  %c = binop lhs=%b rhs=%a opcode=mul
  store pointer=%p value=%c align=3 volatile=1
)";
const std::string New = edited(edited(Old, "llvm.old", "llvm.new"),
                               "  %b = call flags=explicitType functionType=$unary callee=@i arguments=[%a]",
                               "  %t = binop lhs=%a rhs=%a opcode=add\n  %b = call flags=explicitType "
                               "functionType=$unary callee=@i arguments=[%t]");

TEST(ReplacedCalls, LeaveTheRestOfTheBodyToBeCompared) {
  EXPECT_THAT(judge(Old, New), IsEmpty());
  EXPECT_THAT(judge(Old, edited(New, "volatile=1", "volatile=0")), ElementsAre("store/volatile"));
  EXPECT_THAT(judge(Old, edited(New, "rhs=%a opcode=mul", "rhs=%t opcode=mul")), ElementsAre("binop/rhs"));
  EXPECT_THAT(judge(Old, edited(New, "  %a =", "  %extra = freeze %n\n  %a =")), testing::Contains("freeze/kind"));
}

TEST(ReplacedCalls, KeepWhatTheyHadBesideTheirOperands) {
  const auto expectLoss = [](const std::string &from, const std::string &to, const std::string &symptom) {
    EXPECT_THAT(judge(edited(Old, from, to), New), ElementsAre("replaced-call/" + symptom));
    EXPECT_THAT(judge(edited(Old, from, to), edited(New, from, to)), IsEmpty());
  };
  expectLoss("call flags=explicitType", "call flags=tail|explicitType", "tail*");
  expectLoss("call flags=explicitType", "call flags=notail|explicitType", "tail-kind");
  expectLoss("call flags=explicitType", "call flags=explicitType|hasFastMath fastMath=nsz", "fast-math*");
  expectLoss("  %b = call", "#t = tag \"funclet\"\n  bundle tag=#t\n  %b = call", "bundles");
  expectLoss("  %b = call",
             "#g = group slot=0xffffffff (form=flag key=cold)\n#l = list [#g]\n  %b = call attributes=#l",
             "attributes*");
  expectLoss("  %c =", "attachment instruction=%b (kinds=#note nodes=!empty)\n  %c =", "attachments*");
  const std::string versioned = "name \"llvm.module.flags\"\nnamed [!version]\n";
  EXPECT_THAT(judge(versioned + edited(Old, "  %c =", "  debug_loc line=3 scope=!scope\n  %c ="), versioned + New),
              ElementsAre("replaced-call/location*"));
}

TEST(ReplacedCalls, ThatAreBothMusttailAndNotailComeBackAsNotail) {
  const auto marked = [](const std::string &lines, const std::string &flags) {
    return edited(lines, "call flags=", "call flags=" + flags);
  };
  EXPECT_THAT(judge(marked(Old, "musttail|notail|"), marked(New, "notail|")), IsEmpty());
  EXPECT_THAT(judge(marked(Old, "musttail|notail|"), New), ElementsAre("replaced-call/tail-kind"));
}

TEST(NamedLists, OfOneNameAreOneList) {
  const auto list = [](const std::string &operands) { return "name \"list\"\nnamed [" + operands + "]\n"; };
  EXPECT_THAT(judge(list("!empty") + list("!version"), list("!empty !version")), IsEmpty());
  EXPECT_THAT(judge(list("!empty") + list("!version"), list("!version")), testing::SizeIs(1));

  const std::string markers = "!code = string \"mov # marker\"\n!marker = tuple [!code]\n",
                    name = "name \"clang.arc.retainAutoreleasedReturnValueMarker\"\n";
  const std::string input = markers + name + "named [!marker]\n" + name + "named []\n";
  EXPECT_THAT(judge(input, edited(markers, "#", ";") + name + "named [!marker]\n", 6, 8), IsEmpty());
}

TEST(Declarations, OfObjectiveCsRuntimeAreExcusedOnlyBesideItsMarker) {
  const std::string marker = "name \"clang.arc.retainAutoreleasedReturnValueMarker\"\nnamed [!empty]\n",
                    stray = "@j = function name=\"llvm.objc.retain\" type=$proc declaration=1\n";
  EXPECT_THAT(judge(marker, marker + stray), IsEmpty());
  EXPECT_THAT(judge("", stray), ElementsAre("stray-declaration/llvm.objc.retain"));
}

TEST(Declarations, NoneIsLeftOverOrNamesNoIntrinsic) {
  EXPECT_THAT(judge(Old, New + "@j = function name=\"llvm.new.i64\" type=$proc declaration=1\n"),
              ElementsAre("stray-declaration/llvm.new"));
  const auto leftAlone = [](const std::string &name, unsigned producer) {
    const std::string lines = "@i = function name=\"" + name + "\" type=$proc declaration=1";
    return judge(lines, lines, producer);
  };
  EXPECT_THAT(leftAlone("llvm.x86.sse2.sqrt.pd", 6), ElementsAre("no-such-intrinsic/llvm.x86.sse2.sqrt"));
  EXPECT_THAT(leftAlone("llvm.amdgcn.else.break.unheard", 6), IsEmpty());
  EXPECT_THAT(leftAlone("llvm.amdgcn.image.sample.f32.f32.v8i32", 6), ElementsAre("no-such-intrinsic/never-upgraded"));
}

TEST(Layouts, AreOwedWhatTheReleaseGivesTheTarget) {
  constexpr std::string_view Triple = "x86_64-unknown-linux-gnu";
  const auto module = [&](std::uint8_t release) {
    return "triple \"" + std::string(Triple) + "\"\ndatalayout \"" + std::string(records::layoutIn(Triple, {release})) +
           "\"";
  };
  EXPECT_THAT(judge(module(14), module(19)), IsEmpty());
  EXPECT_THAT(judge(module(14), module(14)), ElementsAre("module/datalayout/lacks-i128"));
  EXPECT_THAT(judge(module(14), module(14), 14, 16), IsEmpty());
}

TEST(Effects, OnlyHintsAndMetadataAreDropped) {
  const std::string both = "#a = group slot=2 (form=flag key=nonnull) (form=flag key=inreg)";
  EXPECT_THAT(judge(both, edited(both, " (form=flag key=nonnull)", "")), ElementsAre("attribute/nonnull*"));
  EXPECT_THAT(judge(both, edited(both, " (form=flag key=inreg)", "")), ElementsAre("attribute/inreg"));
  const std::string sum = "  %r = binop lhs=%n rhs=%m opcode=add flags=";
  EXPECT_THAT(judge(sum + "3", sum + "1"), ElementsAre("binop/flags*"));
  EXPECT_THAT(judge(sum + "1", sum + "3"), ElementsAre("binop/flags"));
}

} // namespace
} // namespace bitwring::oracle
