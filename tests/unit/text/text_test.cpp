// The text form: exact for any file, and forgiving of what a person writes.
#include "corpus/corpus.h"
#include "records/bitstream/modules.h"
#include "records/diff/diff.h"
#include "records/graph/link.h"
#include "records/lint/lint.h"
#include "records/random.h"
#include "records/rewrites/rewrite.h"
#include "records/text/fields.h"
#include "tests/unit/text/texts.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::records {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string errorOf(std::string_view text) {
  const Assembled result = assemble(text);
  return result.error ? result.error->text() : "no error";
}

std::string_view someSeed(Random &random) { return corpus::seeds()[random.below(corpus::seeds().size())].contents; }

TEST(TextForm, EverySeedComesBackByteForByteWithEachRecordNamed) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    if (seed.name.starts_with("neon/"))
      continue;
    const std::string text = dump(seed.contents).text;
    EXPECT_EQ(text.find(" record "), std::string::npos) << seed.name;
    EXPECT_TRUE(assembled(text) == seed.contents) << seed.name;
  }
}

TEST(TextForm, ABriefTextIsTheSameModuleAndARewrittenFileComesBack) {
  Random random(1);
  for (std::uint64_t round = 0; round < 40; ++round) {
    const std::string_view seed = someSeed(random);
    const Graph graph = link(seed).graph;
    const std::string brief = assembled(dump(seed, {.brief = true}).text);
    EXPECT_THAT(diff(graph, link(brief).graph), IsEmpty()) << round;
    EXPECT_THAT(lint(brief).errors, IsEmpty()) << round;
    const std::string rewritten = rewrite(graph, chooseRewrites(round), round).value();
    EXPECT_TRUE(assembled(dump(rewritten).text) == rewritten) << round;
  }
}

TEST(TextForm, AnInvalidModuleComesBackByteForByte) {
  Random random(2);
  for (int round = 0; round < 300; ++round) {
    Stream stream = decode(assembled(dump(someSeed(random), {.brief = true}).text)).stream;
    for (std::uint64_t left = 1 + random.below(12); left > 0; --left) {
      Entry &entry = stream.entries[random.below(stream.entries.size())];
      std::vector<std::uint64_t> operands(stream.operands(entry).begin(), stream.operands(entry).end());
      if (entry.type == Entry::Type::EnterBlock || (entry.type == Entry::Type::Record && random.oneIn(6)))
        entry.code = random.below(30);
      if (entry.type != Entry::Type::Record)
        continue;
      if (operands.empty() || random.oneIn(4))
        operands.resize(random.below(operands.size() + 3));
      else
        operands[random.below(operands.size())] = random.next() >> (random.oneIn(4) ? random.below(64) : 59);
      stream.setOperands(entry, operands);
      entry.pinned = random.oneIn(2);
    }
    const std::string bytes = encode(stream);
    if (const Dumped dumped = dump(bytes); !dumped.fault)
      ASSERT_TRUE(assembled(dumped.text) == bytes) << "round " << round << "\n" << dumped.text;
  }
}

TEST(TextForm, AVariadicArgumentThatLacksItsTypeGainsNone) {
  const std::string bytes = assembled(R"(bitwring-text 1
module {
  version 2
  types {
    count
    $ptr = pointer 0
    $i32 = integer 32
    $any = function variadic=1 result=$i32
  }
  @f = function name="f" type=$any
  body @f {
    declare_blocks
  ^0:
    %own = call flags=explicitType functionType=$any callee=@f arguments=[0]
    ret %own
  }
}
)");
  EXPECT_TRUE(assembled(dump(bytes).text) == bytes);
}

TEST(TextForm, AnyDamageToATextGivesAFileOrALocatedError) {
  Random random(3);
  for (int round = 0; round < 1500; ++round) {
    std::string text = Sum;
    const std::size_t from = random.below(text.size());
    text.replace(random.below(text.size()), random.below(6), Sum.substr(from, random.below(12)));
    const Assembled result = assemble(text);
    ASSERT_EQ(result.error.has_value(), !startsLikeBitcode(result.bytes)) << text;
    if (result.error)
      ASSERT_LE(result.error->line, std::ranges::count(text, '\n') + 1) << text;
  }
}

TEST(TextForm, ADamagedFileShowsWhatCameBeforeTheFault) {
  const std::string bytes = assembled(Sum);
  const Dumped dumped = dump(bytes.substr(0, bytes.size() / 8 * 4));
  ASSERT_TRUE(dumped.fault);
  EXPECT_THAT(dumped.text, HasSubstr("$i32 = integer 32"));
  EXPECT_THAT(dumped.text, HasSubstr("}\n; error: bit " + std::to_string(dumped.fault->bit) + ": "));
  EXPECT_EQ(errorOf(dumped.text), "no error");
}

TEST(TextForm, AShortHandWrittenFileIsWellFormed) { EXPECT_THAT(lint(assembled(Sum)).errors, IsEmpty()); }

TEST(TextForm, AMovedLineGetsTheForwardFormWithItsType) {
  const std::string add = "    %c = binop lhs=%a rhs=%b opcode=add flags=2\n", ret = "    ret %d\n";
  const std::string product = "    %d = binop lhs=%c rhs=%one opcode=mul\n";
  const std::string moved = edited(edited(Sum, add + product, ""), ret, product + add + ret);
  const std::string bytes = assembled(moved);
  EXPECT_TRUE(link(bytes).ok());
  EXPECT_THAT(dump(bytes).text, HasSubstr("arguments=[%3 %6:$i32]\n    %6 = binop lhs=%7:$i32 rhs=%2"));
  EXPECT_EQ(assembled(edited(Sum, "lhs=%c", "lhs=%c:$i32")), assembled(Sum)) << "a backward reference has no type";
}

TEST(TextForm, ALongerNameMovesOffsetsAndDropsTheLinkersTable) {
  for (const EmbeddedFile &seed : corpus::seeds()) {
    if (!seed.name.starts_with("programs/sum-loop."))
      continue;
    // The seeds are written with no target, and so with no such table.
    const std::string unchecked = dump(seed.contents).text + "linker_symbols {\n  table \"symbols\"\n}\n";
    const std::string text = dump(assembled(unchecked)).text;
    EXPECT_THAT(dump(assembled(text)).text, HasSubstr("linker_symbols describes=0x"));
    const std::string bytes = assembled(edited(edited(text, "name=\"main\"", "name=\"longer\""), "source_filename \"",
                                               "source_filename \"some/folder/"));
    EXPECT_THAT(lint(bytes).errors, IsEmpty());
    EXPECT_THAT(dump(bytes).text, AllOf(HasSubstr("name=\"longer\""), Not(HasSubstr("linker_symbols"))));
    return;
  }
  FAIL() << "the seed is gone";
}

TEST(TextForm, WhatIsStatedStands) {
  const auto ruleOf = [](const std::string &text) { return lint(assembled(text)).errors.at(0).rule; };
  EXPECT_EQ(ruleOf(edited(Sum, "    count\n", "    count 9\n")), "type-count");
  EXPECT_EQ(ruleOf(edited(Sum, "constants {", "constants length=1 {")), "wrong-length");
  EXPECT_EQ(ruleOf(edited(Sum, "rhs=%one", "rhs=99")), "dangling-id");
  EXPECT_EQ(ruleOf(edited(Sum, "ret %d", "record 11 []")), "missing-operand");
}

TEST(TextForm, HowAFileIsSavedChangesNothing) {
  std::string windows = "; a comment\r\n\r\n";
  for (const char character : Sum.substr(0, Sum.size() - 1))
    windows += character == '\n' ? " \r\n" : character == ' ' ? "\t" : std::string(1, character);
  EXPECT_TRUE(isTextForm(windows));
  EXPECT_EQ(assembled(windows), assembled(Sum));
  EXPECT_THAT(errorOf(edited(windows, "rhs=%b", "rhs=%z")), HasSubstr("39:27: "));
}

TEST(TextForm, ErrorsGiveLineColumnAndCause) {
  const auto after = [](std::string_view from, std::string_view to) { return errorOf(edited(Sum, from, to)); };
  EXPECT_EQ(after("rhs=%b", "rhs=%z"), "37:27: error: no value is labelled '%z'");
  EXPECT_EQ(after("%d = binop", "%c = binop"), "38:5: error: '%c' is defined twice");
  EXPECT_EQ(after(" rhs=%b", ""), "37:10: error: 'binop' needs 'rhs'");
  EXPECT_THAT(after("rhs=%b", "right=%b"),
              HasSubstr("37:23: error: 'binop' has no field 'right'; its fields are: lhs, rhs,"));
  EXPECT_THAT(after("opcode=add", "opcode=plus"), HasSubstr("37:37: error: 'plus' is no opcode; there are: add, sub,"));
  EXPECT_THAT(after("\"word\"", "\"word"), HasSubstr("26:20: error: the string does not end"));
  EXPECT_THAT(after("\"word\"", "\"\\q\""), HasSubstr("26:21: error: unknown escape"));
  EXPECT_THAT(after("integer 1", "integer 9223372036854775808"), HasSubstr("is more than 0x7fffffffffffffff"));
  EXPECT_THAT(after("    call", "    %v = call"), HasSubstr("the callee returns nothing"));
  EXPECT_THAT(after("    %b = argument\n", "    %b = argument\n    %x = argument\n"),
              HasSubstr("has 2 parameters, and the body has 3"));
  EXPECT_THAT(after("body @sum", "body @log"), HasSubstr("this one would belong to '@sum'"));
  EXPECT_THAT(after("    ret %d", "  ^next:\n    ret %d"), HasSubstr("has no terminator"));
  EXPECT_THAT(after("version 2", "version 1"), HasSubstr("has no 'name' in a module of version 1"));
  EXPECT_THAT(after("    ret %d", "    unwind"), HasSubstr("the modern dialect has no 'unwind'"));
  EXPECT_THAT(after("  }\n}\n", "  }\n"), HasSubstr("2:1: error: this block is never closed"));
  EXPECT_THAT(after("text 1", "text 2"), HasSubstr("1:15: error: this is version '2'"));
  EXPECT_THAT(errorOf("define void @f()"), HasSubstr("1:1: error: not bitwring's text form"));
  EXPECT_THAT(errorOf(""), HasSubstr("1:1: error: the text is empty"));
}

TEST(TextForm, WrappersAreShownAndKept) {
  for (const std::string wrapper :
       {"darwin cpu=0x7 padded=1", "android api=11", "android api=19 compiler=2410 optimisation=3",
        R"(android api=11 trailer="tail")"}) {
    const std::string bytes = assembled(edited(Sum, "module {", "wrapper " + wrapper + "\nmodule {"));
    EXPECT_THAT(dump(bytes).text, HasSubstr("\nwrapper " + wrapper + "\n"));
    EXPECT_EQ(assembled(dump(bytes).text), bytes);
  }
}

TEST(TextForm, ModulesShareATableOrFollowOneAnother) {
  const std::string second = edited(Sum.substr(Sum.find("module {")), "\"sum\"", "\"other\"");
  for (const std::string &text : {Sum + second, Sum + "magic\n" + second}) {
    const std::string bytes = assembled(text);
    EXPECT_THAT(dump(bytes).text, HasSubstr("@other = function name=\"other\" "));
    EXPECT_THAT(lint(bytes, {.module = 1}).errors, IsEmpty());
    EXPECT_EQ(assembled(dump(bytes).text), bytes);
  }
}

/// Stored texts depend on these names, so each must be one word that stands for one thing.
TEST(TextForm, TheSchemasNamesCanBeTold) {
  const auto isWord = [](std::string_view name) {
    return std::ranges::all_of(name, text::isLabelCharacter) && !std::isdigit(name[0]);
  };
  std::set<std::tuple<bool, BlockId, std::string_view>> rowNames;
  for (const Row &row : rows()) {
    EXPECT_TRUE(isWord(row.name) && rowNames.emplace(isBlock(row.kind), blockOf(row.kind), row.name).second)
        << row.name;
    std::set<std::string_view> fieldNames{"extra"};
    for (const Field &field : row.fields) {
      EXPECT_TRUE(isWord(field.name) && fieldNames.insert(field.name).second) << row.name << "." << field.name;
      std::set<std::string_view> words;
      for (const Enumerator &one : field.values)
        EXPECT_TRUE(isWord(one.name) && words.insert(one.name).second) << row.name << ": " << one.name;
      for (const Part &part : field.parts)
        EXPECT_TRUE(isWord(part.name) && words.insert(part.name).second) << row.name << ": " << part.name;
    }
  }
}

} // namespace
} // namespace bitwring::records
