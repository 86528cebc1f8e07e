// Aiming at records, and reading the lines of a patch.
#include "corpus/corpus.h"
#include "fuzzers/campaign/changed_lines.h"
#include "fuzzers/mutators/aim.h"
#include "fuzzers/mutators/mutate.h"
#include "oracle/check.h"
#include "records/graph/link.h"

#include <gmock/gmock.h>

namespace bitwring::fuzzers {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::vector<std::string_view> seeds() {
  std::vector<std::string_view> all;
  for (const EmbeddedFile &seed : corpus::seeds())
    all.push_back(seed.contents);
  return all;
}

/// What the records of this name say, apart from how they are numbered.
std::multiset<std::string> contentsOf(std::string_view bitcode, std::string_view name) {
  const records::Graph graph = records::link(bitcode).graph;
  std::multiset<std::string> found;
  const auto spell = [&](const records::Operand &operand) {
    return operand.isLink()                             ? std::string(graph.row(operand.node()).name)
           : operand.is() == records::Operand::Is::Text ? std::string(graph.text(operand))
                                                        : std::to_string(operand.number());
  };
  graph.forEach([&](records::NodeId node) {
    if (graph.row(node).name != name)
      return;
    std::string words;
    for (const records::Operand &operand : graph.operands(node)) {
      words += spell(operand) + " ";
      for (const records::Operand &inner : graph.operands(operand.node()))
        words += spell(inner) + ",";
    }
    found.insert(words);
  });
  return found;
}

TEST(Aim, EveryMutantHasTheRecordAndMostEditsChangeIt) {
  constexpr unsigned Tries = 100;
  for (const std::string_view name : {"DIMacroFile", "cmpxchg", "ifunc", "blockaddress"}) {
    SCOPED_TRACE(name);
    const mutators::Aim aim(mutators::rowsNamed(name), seeds());
    ASSERT_FALSE(aim.examples().empty());
    mutators::Mutagen mutagen;
    unsigned changed = 0, valid = 0;
    for (unsigned seed = 0; seed < Tries; ++seed) {
      const std::string &parent = aim.examples()[seed % aim.examples().size()];
      const std::string mutant = mutagen.mutate(parent, {.seed = seed, .maxEdits = 1, .aim = &aim}).value().bytes;
      EXPECT_FALSE(contentsOf(mutant, name).empty());
      changed += contentsOf(mutant, name) != contentsOf(parent, name);
      valid += oracle::examine(mutant, {.only = {"accepts"}}).writtenHash != 0;
    }
    EXPECT_GT(changed, Tries / 2);
    EXPECT_GT(valid, Tries * 8 / 10);
  }
}

TEST(Aim, AParentThatLacksTheRecordGetsOne) {
  const std::string parent = oracle::Codec().write(*llvm::cantFail(oracle::loadModule("@own = global i8 1")), {});
  for (const std::string_view name : {"DIMacroFile", "cmpxchg"}) {
    const mutators::Aim aim(mutators::rowsNamed(name), seeds());
    unsigned made = 0;
    for (unsigned seed = 0; seed < 20; ++seed)
      if (const auto mutant = mutators::Mutagen().mutate(parent, {.seed = seed, .aim = &aim})) {
        ++made;
        EXPECT_FALSE(contentsOf(mutant->bytes, name).empty());
      }
    EXPECT_GT(made, 5U) << name;
  }
}

TEST(Patch, TheLinesOfADiffAreThoseThatItAddsOrThatFollowADeletion) {
  const char *diff = "diff --git a/one.cpp b/one.cpp\n--- a/one.cpp\n+++ b/one.cpp\n"
                     "@@ -3 +3,2 @@ void f()\n-a\n+++ b/no-file.cpp\n+@@ -1 +99 @@\n"
                     "@@ -10,2 +10,0 @@\n-b\n-c\n@@ -20,0 +20 @@\n+d\n"
                     "diff --git a/gone.cpp b/gone.cpp\n--- a/gone.cpp\n+++ /dev/null\n@@ -1 +0,0 @@\n-e\n"
                     "diff --git a/a b.h b/a b.h\n--- a/a b.h\t\n+++ b/a b.h\t\n@@ -1 +1 @@\n-f\n+g\n";
  EXPECT_THAT(linesInDiff(diff),
              ElementsAre(Pair("a b.h", ElementsAre(1)), Pair("one.cpp", ElementsAre(3, 4, 11, 20))));
}

} // namespace
} // namespace bitwring::fuzzers
