// `diff`: each change is told once and where it is, and no renumbering is.
#include "corpus/corpus.h"
#include "records/diff/diff.h"
#include "records/graph/link.h"
#include "records/random.h"
#include "records/rewrites/rewrite.h"
#include "tests/unit/text/texts.h"

#include <gmock/gmock.h>

namespace bitwring::records {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> between(const std::string &first, const std::string &second) {
  std::vector<std::string> lines;
  for (const Difference &difference : diff(link(assembled(first)).graph, link(assembled(second)).graph))
    lines.push_back(difference.text());
  return lines;
}

std::vector<std::string> after(std::string_view from, std::string_view to) {
  return between(Sum, edited(Sum, from, to));
}

TEST(Diff, NamesTheRecordTheFieldAndBothValues) {
  EXPECT_THAT(after("opcode=mul", "opcode=sub"),
              ElementsAre(R"(function "sum", instruction 1: binop.opcode changed: mul -> sub)"));
  EXPECT_THAT(after("rhs=%one", "rhs=%two"), ElementsAre(HasSubstr("binop.rhs changed: i32 1 -> i32 2")));
  EXPECT_THAT(after("rhs=%b", "rhs=%a"), ElementsAre(HasSubstr("binop.rhs changed: argument 1 -> argument 0")));
  EXPECT_THAT(after(" flags=2", ""), ElementsAre(HasSubstr("instruction 0: binop.flags dropped: 2 -> 0")));
  EXPECT_THAT(after("(form=flag key=nounwind) ", ""),
              ElementsAre(HasSubstr("function.attributes dropped: nounwind -> nothing")));
  EXPECT_THAT(after("\"any\"", "\"one\""), ElementsAre(HasSubstr(R"("cpu"="any" -> "cpu"="one")")));
  EXPECT_THAT(after("name=\"log\"", "name=\"note\""),
              ElementsAre(HasSubstr(R"(function.name changed: "log" -> "note")")));
  EXPECT_THAT(after("\"word\"", "\"wor\\x00\""), ElementsAre(HasSubstr(R"(changed: "word" at index 1 -> "wor\x00")")));
  EXPECT_THAT(after("= distinct_tuple", "= tuple"), ElementsAre(HasSubstr("distinct_tuple.distinct changed")));
  EXPECT_THAT(after("[!left none]", "[none none]"), ElementsAre(HasSubstr("tuple.operands dropped")));
}

TEST(Diff, AnInsertedInstructionIsOneDifference) {
  const std::string longer = edited(Sum, "    %d =", "    %new = binop lhs=%a rhs=%a opcode=xor\n    %d =");
  EXPECT_THAT(between(Sum, longer), ElementsAre(HasSubstr("instruction 1: binop added")));
  EXPECT_THAT(between(longer, Sum), ElementsAre(HasSubstr("instruction 1: binop dropped")));
}

TEST(Diff, IgnoresNumberingAndUnusedEntries) {
  EXPECT_THAT(after("    $i32 =", "    $unused = float\n    $i32 ="), IsEmpty());
  EXPECT_THAT(after("    %one =", "    %unused = integer 9\n    %one ="), IsEmpty());
  EXPECT_THAT(after("group slot", "group id=40 slot"), IsEmpty());
}

TEST(Diff, SaysWhenOnlyAnOrderDiffers) {
  EXPECT_THAT(after("%one = integer 1\n    %two = integer 2", "%two = integer 2\n    %one = integer 1"),
              ElementsAre(HasSubstr("only the order of constants differs: i32 1 comes before i32 2")));
  const std::string right = "    !right = tuple [!left none]\n";
  EXPECT_THAT(between(Sum, edited(edited(Sum, right, ""), "    !left =", right + "    !left =")),
              ElementsAre(HasSubstr("only the order of metadata differs")));
}

TEST(Diff, ComparesTheOrderOfUsesOfWhatIsUsed) {
  const auto ordering = [](const std::string &value) {
    const std::string unused = edited(Sum, "    %one =", "    %unused = integer 9\n    %one =");
    return edited(unused, "ret %d\n", "ret %d\nuse_lists {\nuse_list order=[1 0] value=" + value + "\n}\n");
  };
  EXPECT_THAT(between(Sum, ordering("%d")), ElementsAre(HasSubstr("only the order of use_lists differs")));
  EXPECT_THAT(between(ordering("%unused"), ordering("%unused")), IsEmpty());
}

TEST(Diff, KnowsTheSyncScopesThatWentByNumber) {
  const std::string numbered = edited(Sum, "    ret", "    fence ordering=acquire syncScope=1\n    ret");
  const std::string named = edited(numbered, "  body", "sync_scopes {\nscope \"singlethread\"\nscope \"\"\n}\n  body");
  EXPECT_THAT(between(numbered, named), IsEmpty());
  EXPECT_THAT(between(numbered, edited(named, "syncScope=1", "syncScope=0")),
              ElementsAre(HasSubstr("fence.syncScope")));
}

TEST(Diff, MatchesUnnamedGlobalsWithinTheirKind) {
  const std::string variable = "variable type=$i32 flags=explicitType\n",
                    function = "function type=$log declaration=1\n";
  EXPECT_THAT(between(edited(Sum, "  constants", variable + function + "constants"),
                      edited(Sum, "  constants", function + variable + "constants")),
              ElementsAre(HasSubstr("only the order of globals differs")));
}

TEST(Diff, TellsSharedDistinctNodesFromSeparateOnes) {
  const std::string shared = edited(Sum, "named [!left]", "named [!left !left]");
  const std::string twins = edited(edited(Sum, "named [!left]", "named [!left !twin]"), "    name ",
                                   "    !twin = distinct_tuple [!right !word]\n    name ");
  EXPECT_THAT(between(shared, twins), ElementsAre(HasSubstr("named.operands changed")));
  EXPECT_THAT(between(twins, shared), ElementsAre(HasSubstr("named.operands changed")));
}

TEST(Diff, FollowsALongCycleWithoutRecursion) {
  constexpr int Length = 50000;
  std::string ring;
  for (int i = 0; i < Length; ++i)
    ring += "!" + std::to_string(i) + " = tuple [!" + std::to_string((i + 1) % Length) + " none]\n";
  const std::string first = edited(Sum, "    name \"notes\"\n    named [!left]", ring + "name \"notes\"\nnamed [!0]");
  EXPECT_THAT(between(first, edited(first, "[!0 none]", "[!0 !word]")), ElementsAre(HasSubstr("tuple.operands added")));
}

TEST(Diff, ARewriteChangesAtMostAnOrder) {
  std::uint64_t number = 0;
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const Graph graph = link(seed.contents).graph;
    ++number;
    Rewrites chosen = chooseRewrites(number);
    // An older form is a difference in the records, which only a reader undoes.
    std::erase_if(chosen, [](const Rewrite *rewrite) { return rewrite->name.starts_with("old-"); });
    const Graph rewritten = link(rewrite(graph, chosen, number).value()).graph;
    EXPECT_THAT(diff(graph, graph), IsEmpty()) << seed.name;
    for (const Difference &difference : diff(graph, rewritten))
      EXPECT_EQ(difference.what, Difference::What::Order) << seed.name << ": " << difference.text();
  }
}

TEST(Diff, SeesAChangeToAnyNumberOfAnInstructionOrGlobal) {
  Random random(4);
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const Graph graph = link(seed.contents).graph;
    graph.forEach([&](NodeId node) {
      if (!graph.row(node).is(trait::Instruction | trait::Global) || graph.operands(node).empty() || !random.oneIn(4))
        return;
      const std::size_t position = random.below(graph.operands(node).size());
      const Field &field = graph.field(node, graph.operands(node)[position]);
      if (field.role != Role::Number && field.role != Role::Enum)
        return;
      Graph changed = graph;
      changed.operands(node)[position].setNumber(graph.numberAt(node, position) + 1);
      const std::vector<Difference> found = diff(graph, changed);
      ASSERT_EQ(found.size(), 1U) << seed.name << ": " << field.name;
      EXPECT_TRUE(found[0].first == node && found[0].row == &graph.row(node) && found[0].field == field.name);
    });
  }
}

} // namespace
} // namespace bitwring::records
