// The shared edits: this module, without this node, is that module.
#include "records/edits/copy.h"
#include "records/edits/facts.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "tests/unit/records/modules.h"

#include <gmock/gmock.h>

namespace bitwring::records {
namespace {

using testing::assembled;
using ::testing::ElementsAre;
using testing::printed;

Graph graphOf(std::string_view text) { return link(assembled(text)).graph; }

NodeId nth(const Graph &graph, Kind kind, std::size_t position = 0) {
  std::vector<NodeId> found;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) == kind)
      found.push_back(node);
  });
  return found.at(position);
}

void expectModule(const Graph &graph, std::string_view text) {
  EXPECT_EQ(printed(encode(graph).value_or("stray")), printed(assembled(text)));
}

struct Removal {
  const char *name, *before;
  Kind kind;
  std::size_t position;
  const char *after;
};

constexpr const char *Diamond = "define i8 @f(i1 %c) {\n e: br i1 %c, label %a, label %b\n a: br label %b\n"
                                " b: %p = phi i8 [1, %e], [2, %a]\n ret i8 %p }";

const Removal Removals[] = {
    {"value", "define i8 @f(i8 %a) { %x = add i8 %a, 1\n ret i8 %x }", Kind::Binop, 0,
     "define i8 @f(i8 %a) { ret i8 0 }"},
    {"call", "define void @f() { call void @f() [\"b\"(i8 1)], !k !{}\n ret void }", Kind::Call, 0,
     "define void @f() { ret void }"},
    {"block", Diamond, Kind::BasicBlock, 1,
     "define i8 @f(i1 %c) {\n e: br label %b\n b: %p = phi i8 [1, %e]\n ret i8 %p }"},
    {"terminator", Diamond, Kind::Br, 1,
     "define i8 @f(i1 %c) {\n e: br i1 %c, label %a, label %b\n a: unreachable\n b: %p = phi i8 [1, %e]\n ret i8 %p }"},
    {"body", "$f = comdat any\n @a = alias i8, ptr @f\n define linkonce_odr void @f() comdat { ret void }",
     Kind::FunctionBlock, 0, "declare void @f()"},
    {"global",
     "@g = global i8 0\n @t = global { ptr, i8 } { ptr @g, i8 1 }\n @llvm.used = appending global [1 x ptr] [ptr @g]",
     Kind::GlobalVariable, 0, "@t = global { ptr, i8 } { ptr null, i8 1 }"},
    {"type", "%T = type { i8 }\n @g = global %T { i8 1 }\n @h = global i8 2", Kind::TypeNamedStruct, 0,
     "@h = global i8 2"},
    {"element", "!n = !{!0}\n !0 = !{!\"a\", !\"b\"}", Kind::MdString, 0, "!n = !{!0}\n !0 = !{!\"b\"}"},
    {"field", "!n = !{!0}\n !0 = !DIBasicType(name: \"int\", size: 8)", Kind::MdString, 0,
     "!n = !{!0}\n !0 = !DIBasicType(size: 8)"},
    {"pad",
     "define void @f() personality ptr null {\n e: invoke void @f() to label %a unwind label %b\n a: ret void\n"
     " b: landingpad i8 cleanup\n ret void }",
     Kind::LandingPad, 0, "define void @f() personality ptr null {\n e: unreachable\n a: ret void }"},
};

TEST(Edits, RemovalMendsWhatIsLeft) {
  for (const Removal &removal : Removals) {
    SCOPED_TRACE(removal.name);
    Graph graph = graphOf(removal.before);
    const NodeId node = nth(graph, removal.kind, removal.position);
    ASSERT_TRUE(removeNodes(graph, {&node, 1}));
    expectModule(graph, removal.after);
  }
}

TEST(Edits, TheFrameOfTheFileStays) {
  Graph graph = graphOf(Diamond);
  const NodeId frame[] = {graph.module(), nth(graph, Kind::Version), nth(graph, Kind::BasicBlock),
                          nth(graph, Kind::Argument)};
  EXPECT_FALSE(removeNodes(graph, frame));
  EXPECT_TRUE(dropBody(graph, nth(graph, Kind::Function)));
  expectModule(graph, "declare i8 @f(i1)");
}

TEST(Edits, RemovingWhatIsUnusedKeepsTheModule) {
  constexpr const char *Text = "define void @f() { fence syncscope(\"agent\") acquire, !k !{i8 1}\n ret void }";
  Graph graph = graphOf(Text), lean = graph;
  const std::size_t before = encode(graph)->size();
  dropBoilerplate(lean);
  EXPECT_LT(encode(lean)->size(), before / 2);
  expectModule(lean, Text);
  EXPECT_TRUE(removeUnused(graph));
  EXPECT_FALSE(removeUnused(graph));
  expectModule(graph, Text);
}

TEST(Edits, ReplacesUses) {
  Graph graph = graphOf("@a = global i8 0\n @b = global ptr @a");
  replaceUses(graph, nth(graph, Kind::GlobalVariable, 0), nth(graph, Kind::GlobalVariable, 1));
  expectModule(graph, "@a = global i8 0\n @b = global ptr @b");
}

TEST(Edits, OnlyValuesThatDominateAreAvailable) {
  Graph graph = graphOf(
      "define void @f(i1 %c) {\n e: br label %late\n use: %u = freeze i1 %l\n ret void\n"
      " side: %s = freeze i1 %c\n br label %use\n late: %l = freeze i1 %c\n br i1 %c, label %side, label %use }");
  const NodeId body = nth(graph, Kind::FunctionBlock), user = nth(graph, Kind::Freeze, 0);
  EXPECT_THAT(Flow(graph, body).available(user), ElementsAre(nth(graph, Kind::Argument), nth(graph, Kind::Freeze, 2)));
  EXPECT_TRUE(Flow(graph, body).definitionsDominateUses());
  graph.operands(user)[0].setLink(nth(graph, Kind::Freeze, 1));
  EXPECT_FALSE(Flow(graph, body).definitionsDominateUses());
}

TEST(Edits, GraftBringsWhatAFunctionNeedsAndNoMore) {
  const Graph donor = graphOf(
      "@g = global i16 7\n @other = global i8 0\n define i16 @f() cold { %v = load i16, ptr @g, !k !{}\n ret i16 %v }");
  Graph graph = graphOf("@mine = global i8 1");
  Builder builder(graph);
  EXPECT_EQ(graft(builder, donor, nth(donor, Kind::Function), 5), NodeId::None);
  ASSERT_NE(graft(builder, donor, nth(donor, Kind::Function), 100), NodeId::None);
  expectModule(
      graph,
      "@mine = global i8 1\n @g = global i16 7\n define i16 @f() cold { %v = load i16, ptr @g, !k !{}\n ret i16 %v }");

  const NodeId again = graft(builder, donor, nth(donor, Kind::Function), 100);
  EXPECT_TRUE(firstText(graph, again).starts_with("f."));
}

TEST(Edits, RemovesALongChainWithoutRecursion) {
  Graph graph = graphOf("@g = global i8 0");
  Builder builder(graph);
  const NodeId first = nth(graph, Kind::GlobalVariable), block = builder.block(graph.module(), Kind::ConstantsBlock);
  NodeId last = first;
  for (int i = 0; i < 100000; ++i)
    graph.append(block, last = builder.make(Kind::ConstCast, {{FieldId::Value, last}}, graph.type(first)));
  EXPECT_TRUE(removeNodes(graph, {&first, 1}));
  EXPECT_EQ(graph.parent(last), NodeId::None);
}

} // namespace
} // namespace bitwring::records
