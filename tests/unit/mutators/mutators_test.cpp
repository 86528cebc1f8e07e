// The mutators: from this module, this mutator must reach that one; and most of what they make must be valid.
#include "corpus/corpus.h"
#include "fuzzers/mutators/features.h"
#include "fuzzers/mutators/mutate.h"
#include "oracle/oracle.h"
#include "records/graph/link.h"
#include "records/lint/lint.h"
#include "records/random.h"
#include "tests/unit/records/modules.h"

#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

#include <set>

namespace bitwring::mutators {
namespace {

using records::testing::assembled;
using records::testing::printed;

bool isValid(std::string_view module) {
  const oracle::Verdict verdict = oracle::examine(module, {.only = {"reread"}}).verdict;
  return verdict != oracle::Verdict::Rejected && verdict != oracle::Verdict::Invalid;
}

std::vector<unsigned> only(std::string_view name) {
  std::vector<unsigned> weights(mutators().size());
  weights[findMutator(name).value()] = 1;
  return weights;
}

/// `goal` is a regular expression that the printed mutant must match.
struct Reach {
  const char *mutator, *parent, *goal;
};

constexpr const char *Adder = "define i8 @f(i8 %a) { %x = add i8 %a, 1\n ret i8 %x }";
constexpr const char *Caller =
    "declare void @s()\n define void @f() {\ne:\n call void @s()\n br label %next\nnext:\n ret void\n}\n";
constexpr const char *Chain =
    "define i8 @f(i8 %a) {\ne:\n br label %p\np:\n %x = add i8 %a, 1\n br label %q\nq:\n ret i8 %x\n}\n";
constexpr const char *Basic = "!n = !{!0}\n !0 = !DIBasicType(name: \"int\")";

const Reach Reaches[] = {
    {"set-field", Adder, "%x = add nuw nsw i8 %a, 1"},
    {"set-field", "!n = !{!DIExpression(DW_OP_constu, 1)}", "DW_OP_constu, 4294967296"},
    {"set-field", "@g = global i8 0", "@g = internal global"},
    {"flip-distinct", Basic, "distinct !DIBasicType"},
    {"edit-string", Basic, R"(name: "i.*\\00)"},
    {"retire-operand", Adder, "%constexpr.* = select i1 %constexpr"},
    {"retarget-value", Adder, "%x = add i8 %a, %a"},
    {"retarget-value", "define void @f() { br label %b\n b: ret void }\n define ptr @g() { ret ptr null }",
     R"(ret ptr blockaddress\(@f, %b\))"},
    {"retarget-metadata", "!n = !{!0}\n !0 = distinct !{null}", R"(!0 = distinct !\{!0\})"},
    {"retarget-entry", "@g = global i8 0", "@g = global i8 0, comdat"},
    {"extend-list", "define void @f(i8 %a) { switch i8 %a, label %b []\n b: ret void }", "i8 [0-9]+, label %b"},
    {"insert-instruction", Adder, "cmpxchg .*syncscope"},
    {"insert-instruction", Adder, R"(\(metadata i8 %a)"},
    {"add-bundle", Caller, R"(call void @s\(\) \[ "deopt"\()"},
    {"split-block", Caller, "invoke void @s"},
    {"add-edge", Chain, "indirectbr"},
    {"add-block", Adder, "catchswitch"},
    {"move-block", Chain, "ret i8 %x.*%x = add"},
    {"add-type-metadata", Adder, "define i8 @f.* !type"},
    {"add-virtual-table", Adder, R"(constant \{ ptr \} \{ ptr @f \}, !type)"},
    {"tie-globals", "@g = global i8 0\n define void @f() { ret void }", R"(@f\(\) comdat\(\$g\))"},
    {"tie-globals", "@g = global i8 0\n define void @f() { ret void }", "prefix ptr @g"},
    {"add-global", "define ptr @f() { ret ptr null }", "= .*ifunc"},
    {"edit-attributes", "declare void @f(i65)", R"(range\(i65)"},
    {"attach-metadata", "@g = global i8 0\n !n = !{!0}\n !0 = !{}", "@g = global i8 0, !_.* !0"},
    {"add-debug-info", Adder, R"(#dbg_value\(!DIArgList\(i8 %)"},
    {"name-value", "define void @f(i8) { ret void }", R"(@f\(i8 %_)"},
    {"order-uses", "define void @f(i1 %c) {\n a: br i1 %c, label %b, label %z\n b: br label %z\n z: ret void }",
     "preds = %a, %b"},
    {"clone-record", Adder, "add i8 %a, 1.*add i8 %a, 1"},
    {"move-record", "@a = global i8 0\n @b = global i8 1", "@b = .*@a = "},
    {"remove-record", Adder, "ret i8 0"},
    {"graft", Adder, R"(define i8 @f\..*\(i8 %a\))"},

    {"respell-string", "declare void @f() \"key\"=\"abcd\"", R"("key"="a.*\\00)"},
    {"respell-name", Chain, R"(%"x\\FF" = add.*ret i8 %"x\\FF")"},
    {"respell-number", "@g = global i8 0, align 1", "align 4294967296"},
    {"respell-type", Adder, "add i65 %a"},
    {"respell-reference", Chain, "ret i8 %a"},
    {"spell-operand", Caller, R"(@s\( ?label %next\))"},
    {"spell-instruction", Caller, R"(\[ "[^"]*"\(label %next\) \])"},
    {"spell-clause", "!n = !{!0}\n!0 = !DISubrange(count: 3)", "distinct !DISubrange"},
    {"spell-clause", "declare void @f()", "hybrid_patchable"},
    {"splice-tokens", "@a = global i8 1\n@b = constant i8 2", "@a = constant i8 1"},
    {"drop-tokens", "@g = global i8 0, align 1", "@g = global i8 0\n"},
};

TEST(Mutators, EachReachesItsGoal) {
  for (const Reach &reach : Reaches) {
    const bool isText = mutators()[*findMutator(reach.mutator)].family == Family::Assembly;
    const std::string parent = isText ? reach.parent : assembled(reach.parent);
    const std::vector<unsigned> weights = only(reach.mutator);
    const llvm::Regex goal(reach.goal);
    ASSERT_FALSE(goal.match(isText ? parent : printed(parent))) << reach.goal;
    Mutagen mutagen;
    bool reached = false;
    for (std::uint64_t seed = 0; seed < 20000 && !reached; ++seed)
      if (const auto mutant = mutagen.mutate(parent, {.seed = seed, .weights = weights, .maxEdits = 1}))
        reached = goal.match(isText ? mutant->bytes : printed(mutant->bytes)) && (isText || isValid(mutant->bytes));
    EXPECT_TRUE(reached) << reach.mutator << " never made " << reach.goal;
  }
}

std::set<std::string_view> rowsReached(std::string_view parent, std::string_view mutator, std::uint64_t seeds) {
  const std::vector<unsigned> weights = only(mutator);
  Mutagen mutagen;
  std::set<std::string_view> names;
  for (std::uint64_t seed = 0; seed < seeds; ++seed)
    if (const auto mutant = mutagen.mutate(parent, {.seed = seed, .weights = weights, .maxEdits = 1});
        mutant && isValid(mutant->bytes)) {
      const records::Graph graph = records::link(mutant->bytes).graph;
      graph.forEach([&](records::NodeId node) { names.insert(graph.row(node).name); });
    }
  return names;
}

TEST(Mutators, EveryKindOfNodeComesFromNothing) {
  const std::string empty = assembled("");
  const records::Release release = *records::releaseOfProducer(records::link(empty).graph.producer());
  const std::set<std::string_view> reached = rowsReached(empty, "add-metadata", 500);
  for (const records::Row &row : records::rows())
    if (row.is(records::trait::Node) && row.since <= release && release <= row.until && row.name != "unknown")
      EXPECT_TRUE(reached.contains(row.name)) << row.name;
}

TEST(Mutators, RecordsTakeOlderForms) {
  const std::set<std::string_view> reached = rowsReached(
      assembled("!n = !{!0, !1}\n !0 = !DINamespace(scope: null)\n !1 = !DIEnumerator(name: \"e\", value: 1)"),
      "age-record", 50);
  EXPECT_TRUE(reached.contains("DINamespace_old"));
  EXPECT_TRUE(reached.contains("DIEnumerator_old"));
}

TEST(Mutators, MostMutantsOfTheSeedsAreValid) {
  const std::span<const EmbeddedFile> seeds = corpus::seeds();
  Mutagen mutagen;
  std::size_t made = 0, valid = 0;
  for (std::size_t i = 0; i < 10 * seeds.size(); ++i) {
    const std::string_view parent = seeds[i / 10].contents;
    const auto mutant = i % 10 == 0 ? mutagen.crossover(parent, seeds[i * 7 % seeds.size()].contents, {.seed = i})
                                    : mutagen.mutate(parent, {.seed = i});
    made += mutant.has_value();
    valid += mutant && records::wellFormed(records::link(mutant->bytes)) && isValid(mutant->bytes);
  }
  EXPECT_GT(made, 9 * seeds.size());
  EXPECT_GT(valid, made * 95 / 100);
}

TEST(Mutators, EachBreakingMutatorMakesIllFormedFiles) {
  const std::string parent = assembled(std::string(Chain) + Basic);
  Mutagen mutagen;
  for (const Mutator &mutator : mutators()) {
    if (mutator.family != Family::Breaking)
      continue;
    const std::vector<unsigned> weights = only(mutator.name);
    // These two make files that are unusual but may be sound.
    bool isBroken = false;
    const bool mayBeSound = mutator.name == "repeat-module" || mutator.name == "break-wrapper";
    for (std::uint64_t seed = 0; seed < 200 && !isBroken; ++seed)
      if (const auto mutant = mutagen.mutate(parent, {.seed = seed, .weights = weights}))
        isBroken = mayBeSound ? mutant->bytes.size() > parent.size() : !records::lint(mutant->bytes).errors.empty();
    EXPECT_TRUE(isBroken) << mutator.name;
  }
}

TEST(Mutators, SurviveTheirOwnDamage) {
  std::vector<unsigned> weights = defaultWeights(Family::Valid), text = defaultWeights(Family::Assembly);
  std::ranges::transform(weights, defaultWeights(Family::Breaking), weights.begin(), std::plus());
  records::Random random(1);
  Mutagen mutagen;
  std::size_t made = 0;
  for (int lineage = 0; lineage < 600; ++lineage) {
    const bool isText = lineage % 3 == 0;
    std::string input(random.pick(isText ? corpus::seedSources() : corpus::seeds()).contents);
    for (int generation = 0; generation < 8; ++generation)
      if (auto mutant =
              mutagen.mutate(input, {.seed = random.next(), .weights = isText ? text : weights, .maxSize = 20000})) {
        input = std::move(mutant->bytes);
        ++made;
      }
  }
  EXPECT_GT(made, 4000U);
}

TEST(Mutators, SurviveEveryLengthThatABlockCouldState) {
  const std::vector<unsigned> weights(mutators().size(), 1);
  // The identification block's length is the file's third word.
  std::string file = assembled(Chain);
  Mutagen mutagen;
  for (int length = 0; length < 256; ++length) {
    file[8] = static_cast<char>(length);
    for (const std::string &input : {file, file.substr(0, 32)}) {
      const records::Linked linked = records::link(input);
      EXPECT_TRUE(!linked.ok() || linked.graph.module() != records::NodeId::None) << length;
      mutagen.mutate(input, {.weights = weights});
      mutagen.shrink(input, 0);
    }
  }
}

TEST(Mutators, ASeedDecidesTheMutantWhateverCameBefore) {
  const std::string parent = assembled(Chain);
  Mutagen used;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    used.mutate(seed % 2 == 0 ? parent : "", {.seed = ~seed});
    EXPECT_EQ(used.mutate(parent, {.seed = seed}).value().bytes,
              Mutagen().mutate(parent, {.seed = seed}).value().bytes);
  }
  EXPECT_EQ(records::Random(0).next(), 0xE220A8397B1DCDAFU);
}

TEST(Mutators, KeepToTheSizeLimitAndStartFromNothing) {
  Mutagen mutagen;
  EXPECT_FALSE(mutagen.mutate(assembled(Chain), {.maxSize = 40}));
  EXPECT_FALSE(mutagen.mutate("not bitcode", {}));
  EXPECT_TRUE(isValid(mutagen.mutate("", {}).value().bytes));
}

TEST(Mutators, ShrinkingEndsSmallAndValid) {
  Mutagen mutagen;
  std::string module = assembled(std::string(Caller) + Basic);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    module = mutagen.shrink(module, seed).value_or(module);
    ASSERT_TRUE(isValid(module));
  }
  EXPECT_EQ(printed(module), printed(assembled("")));
}

std::vector<std::uint8_t> featuresOf(std::string_view text) {
  std::vector<std::uint8_t> counters(FeatureCounters);
  markFeatures(records::link(assembled(text)).graph, counters);
  return counters;
}

TEST(Features, SeeFlagsMagnitudesBytesAndDirectionButNotNames) {
  const auto node = [](const std::string &text) { return featuresOf("!n = !{!0}\n !0 = " + text); };
  const std::vector<std::uint8_t> plain = node("!DIBasicType(name: \"a\", size: 8)");
  EXPECT_EQ(plain, node("!DIBasicType(name: \"other\", size: 16)"));
  EXPECT_NE(plain, node("distinct !DIBasicType(name: \"a\", size: 8)"));
  EXPECT_NE(plain, node("!DIBasicType(name: \"a\", size: 4294967296)"));
  EXPECT_NE(plain, node("!DIBasicType(name: \"a\\00\", size: 8)"));
  EXPECT_NE(featuresOf("@a = global ptr @b\n @b = external global ptr"),
            featuresOf("@b = external global ptr\n @a = global ptr @b"));
}

TEST(Pairings, TellSettingsThatMeetInOneRecordForTheFirstTime) {
  const auto types = [](const std::string &one, const std::string &other) {
    return records::link(
               assembled("!n = !{!0, !1}\n !0 = !DIBasicType(" + one + ")\n !1 = !DIBasicType(" + other + ")"))
        .graph;
  };
  Pairings pairings;
  EXPECT_FALSE(pairings.covers(types("encoding: DW_ATE_signed", "align: 256")));
  pairings.add(types("encoding: DW_ATE_signed", "align: 256"));
  EXPECT_TRUE(pairings.covers(types("align: 512", "encoding: DW_ATE_signed")));
  EXPECT_FALSE(pairings.covers(types("encoding: DW_ATE_signed, align: 256", "")));
}

TEST(Features, SeeAMessageButNotItsNumbers) {
  const auto of = [](std::string_view message) {
    std::vector<std::uint8_t> counters(FeatureCounters);
    markMessage(message, counters);
    return counters;
  };
  EXPECT_EQ(of("Invalid id 12 'a'"), of("Invalid id 7 'b'"));
  EXPECT_NE(of("Invalid id"), of("Invalid record"));
}

} // namespace
} // namespace bitwring::mutators
