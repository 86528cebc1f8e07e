// Linking, encoding afresh and the rewrites, judged by what LLVM reads.
#include "corpus/corpus.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "records/graph/types.h"
#include "records/rewrites/rewrite.h"
#include "tests/unit/records/modules.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::records {
namespace {

using testing::assembled;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::printed;

NodeId nth(const Graph &graph, Kind kind, std::size_t skip = 0) {
  std::vector<NodeId> found;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) == kind)
      found.push_back(node);
  });
  return found.at(skip);
}

constexpr std::string_view TwoSums = R"(
  define i32 @f(i32 %a) {
    %x = add i32 %a, 1, !note !0
    %y = mul i32 %x, %a
    ret i32 %y
  }
  define i32 @g(i32 %b) { ret i32 %b }
  !0 = !{!"kept"})";

TEST(Graph, EverySeedLinksWithEveryValueTypedAndEncodesToTheSameModule) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const Linked linked = link(seed.contents);
    ASSERT_TRUE(linked.problems.empty()) << seed.name << ": " << linked.problems[0].message;
    linked.graph.forEach([&](NodeId node) {
      EXPECT_TRUE(!linked.graph.isValue(node) || linked.graph.type(node) != NodeId::None) << seed.name;
    });
    const std::string bytes = encode(linked.graph).value();
    EXPECT_EQ(printed(bytes), printed(seed.contents)) << seed.name;
    EXPECT_TRUE(decode(bytes).misstatements.empty()) << seed.name;
  }
}

TEST(Graph, AMovedDefinitionBecomesAForwardReference) {
  Graph graph = link(assembled(TwoSums)).graph;
  const NodeId add = nth(graph, Kind::Binop), mul = nth(graph, Kind::Binop, 1);
  EXPECT_FALSE(graph.operands(mul)[0].forward());
  graph.insert(graph.parent(add), graph.position(mul), add);

  const std::string bytes = encode(graph).value();
  EXPECT_THAT(printed(bytes), HasSubstr("%y = mul i32 %x, %a\n  %x = add i32 %a, 1, !note !0"));
  const Graph again = link(bytes).graph;
  EXPECT_TRUE(again.operands(nth(again, Kind::Binop))[0].forward());
}

TEST(Graph, ARemovedNodeTakesItsAnnotationsAndLeavesItsUsersStray) {
  Graph graph = link(assembled(TwoSums)).graph;
  const NodeId add = nth(graph, Kind::Binop), mul = nth(graph, Kind::Binop, 1);
  graph.remove(add);
  EXPECT_EQ(toStream(graph).stray, mul);
  graph.operands(mul)[0].setLink(nth(graph, Kind::Argument, 1));
  EXPECT_EQ(toStream(graph).stray, mul) << "an argument of another function";
  graph.operands(mul)[0].setLink(nth(graph, Kind::Argument));
  EXPECT_THAT(printed(encode(graph).value()), AllOf(HasSubstr("%y = mul i32 %a, %a"), Not(HasSubstr("!note"))));
}

TEST(Graph, BodiesFollowTheirFunctions) {
  Graph graph = link(assembled(TwoSums)).graph;
  const NodeId first = nth(graph, Kind::Function), second = nth(graph, Kind::Function, 1);
  graph.insert(graph.module(), graph.position(first), second);
  EXPECT_THAT(printed(encode(graph).value()), HasSubstr("@g(i32 %b) {\n  ret i32 %b\n}\n\ndefine i32 @f"));
  graph.remove(first);
  EXPECT_THAT(printed(encode(graph).value()), AllOf(HasSubstr("ret i32 %b"), Not(HasSubstr("@f"))));
}

TEST(Graph, ANewTypeJoinsTheTable) {
  Graph graph = link(assembled("@g = external global i8")).graph;
  TypeIndex types(graph);
  const NodeId array = types.get(Kind::TypeArray, {Operand::makeNumber(0, 3), Operand::makeLink(1, types.integer(77))});
  graph.find(nth(graph, Kind::GlobalVariable), FieldId::Type)->setLink(array);
  EXPECT_THAT(printed(encode(graph).value()), HasSubstr("global [3 x i77]"));
}

TEST(Graph, KeepsUnknownRecordsAndExtraOperands) {
  Graph graph = link(assembled(TwoSums)).graph;
  graph.append(graph.module(), graph.add(Kind::UnknownRecord, {Operand::makeNumber(0, 77), Operand::makeNumber(1, 5)}));
  graph.setOperands(nth(graph, Kind::Version),
                    std::array{Operand::makeNumber(0, 2), Operand::makeNumber(Operand::Extra, 9)});
  const std::string bytes = encode(graph).value();

  const Linked linked = link(bytes);
  EXPECT_TRUE(linked.ok());
  EXPECT_THAT(linked.problems, ElementsAre(::testing::Field(&Problem::rule, "extra-operands"),
                                           ::testing::Field(&Problem::rule, "unknown-record")));
  EXPECT_EQ(encode(linked.graph), bytes);
}

TEST(Rewrites, EachChangesSomeSeedAndTheMeaningOfNone) {
  std::set<std::string_view> changed;
  std::uint64_t seedNumber = 0;
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const Graph graph = link(seed.contents).graph;
    const std::string expected = printed(seed.contents);
    const std::string plain = encode(graph).value();
    ++seedNumber;
    for (const Rewrite &one : rewrites()) {
      if (changed.contains(one.name) && (seedNumber + (&one - rewrites().data())) % 8 != 0)
        continue;
      const std::string bytes = rewrite(graph, {&one}, seedNumber).value();
      if (bytes != plain)
        changed.insert(one.name);
      EXPECT_EQ(printed(bytes), expected) << seed.name << " after " << one.name;
    }
  }
  EXPECT_EQ(changed.size(), rewrites().size());
}

TEST(Rewrites, ComposeAndReplayFromASeed) {
  std::uint64_t seedNumber = 0;
  for (const EmbeddedFile &seed : corpus::seeds()) {
    const Graph graph = link(seed.contents).graph;
    const Rewrites chosen = chooseRewrites(++seedNumber);
    const std::string bytes = rewrite(graph, chosen, seedNumber).value();
    EXPECT_EQ(printed(bytes), printed(seed.contents)) << seed.name << " after " << names(chosen);
    EXPECT_TRUE(link(bytes).ok()) << seed.name;
    EXPECT_TRUE(decode(bytes).misstatements.empty()) << seed.name;
    EXPECT_EQ(rewrite(graph, chosen, seedNumber), bytes) << seed.name;
  }
}

} // namespace
} // namespace bitwring::records
