// The screen, the custom mutator, crash recovery and the scoreboard, each without an engine.
#include "corpus/corpus.h"
#include "fuzzers/campaign/folder.h"
#include "fuzzers/engines/counters.h"
#include "fuzzers/engines/crash_recovery.h"
#include "fuzzers/engines/custom_mutator.h"
#include "fuzzers/engines/libfuzzer_flags.h"
#include "fuzzers/engines/runner.h"
#include "inputs/inputs.h"
#include "oracle/check.h"
#include "oracle/known/screens.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "records/rewrites/rewrite.h"
#include "support/files.h"
#include "support/reading.h"
#include "tests/unit/text/texts.h"

#include "llvm/Support/ErrorHandling.h"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <thread>

namespace bitwring::fuzzers {
namespace {

using oracle::Verdict;
using testing::Contains;
using testing::IsEmpty;
using testing::StartsWith;

std::string_view someSeed() { return corpus::seeds().front().contents; }

/// Empty where the release under test cannot parse it.
std::string bitcodeOfReproducer(std::string_view name) {
  inputs::Walk walk({BITWRING_SOURCE_DIR "/reproducers/" + std::string(name)});
  const inputs::Input input = walk.next().value();
  EXPECT_TRUE(input.isModule()) << input.name;
  if (input.kind == inputs::Kind::Bitcode)
    return input.bytes;
  auto module = llvm::expectedToOptional(oracle::loadModule(input.bytes));
  return module ? oracle::Codec().write(**module, {}) : "";
}

TEST(Screens, EachMatchesItsReproducerInTheReleasesThatItLists) {
  const oracle::KnownFindings &known = oracle::KnownFindings::builtIn();
  for (const oracle::Screen &screen : oracle::screens()) {
    SCOPED_TRACE(screen.name);
    const auto reproducer = std::ranges::find(known.reproducers(), screen.name, &oracle::Reproducer::screen);
    ASSERT_NE(reproducer, known.reproducers().end());
    if (!screen.matchesRecords) {
      // One that takes an old release's bitcode has its text in the comments at the top.
      const std::string folder = BITWRING_SOURCE_DIR "/reproducers/" + reproducer->folder;
      std::ifstream file(folder + (std::filesystem::exists(folder + "/input.ll") ? "/input.ll" : "/input.bct"));
      EXPECT_EQ(screenedBy(known, std::string(std::istreambuf_iterator(file), {})), &*reproducer);
      continue;
    }
    // Text that kills the writer cannot be made into bitcode.
    if (!reproducer->appliesTo(oracle::llvmRelease()) || reproducer->signatures.empty() ||
        reproducer->signatures.front().starts_with("crash/write/"))
      continue;
    const std::string bitcode = bitcodeOfReproducer(reproducer->folder);
    const records::Graph graph = records::link(bitcode).graph;
    EXPECT_EQ(screenedBy(known, screen.step, graph), &*reproducer);
    EXPECT_EQ(oracle::screenedBy({}, screen.step, graph), nullptr);
    const oracle::Report report = runRoundTrip(bitcode, {.oracle = {.known = &known}, .screenKnownCrashes = true});
    EXPECT_TRUE(report.verdict == Verdict::Rejected ||
                std::ranges::count(report.skipped, screen.step == oracle::Importing  ? "lazy"
                                                   : screen.step == oracle::Analysis ? "summary"
                                                   : screen.step == oracle::Copying  ? "link"
                                                                                     : screen.step) == 1);
  }
}

TEST(Screens, TextWithTwoUniquedTypesOfOneIdentifierIsKeptFromTheParser) {
  const std::string type = " !DICompositeType(tag: DW_TAG_structure_type, identifier: \"s\")\n";
  const oracle::KnownFindings &known = oracle::KnownFindings::builtIn();
  EXPECT_NE(screenedBy(known, "!0 =" + type + "!1 =" + type), nullptr);
  EXPECT_EQ(screenedBy(known, "!0 =" + type + "!1 = distinct" + type), nullptr);
}

TEST(Screens, OnlyTheAddressOfAnotherFunctionsBlockIsKeptFromTheImporter) {
  const auto isScreened = [](const std::string &taker) {
    const std::string text =
        "define ptr @f() {\n br label %b\nb:\n ret ptr " + std::string(taker == "f" ? "blockaddress(@f, %b)" : "null") +
        "\n}\ndefine ptr @g() {\n ret ptr " + (taker == "g" ? "blockaddress(@f, %b)" : "null") + "\n}";
    const std::string bitcode = oracle::Codec().write(*llvm::cantFail(oracle::loadModule(text)), {});
    return screenedBy(oracle::KnownFindings::builtIn(), "link", records::link(bitcode).graph) != nullptr;
  };
  EXPECT_FALSE(isScreened("f"));
  EXPECT_TRUE(isScreened("g"));
}

/// A subprogram that only a variable's attachment reaches, which the verifier does not follow.
std::string withDeclaration(records::FieldId declaration) {
  const std::string bitcode = oracle::Codec().write(*llvm::cantFail(oracle::loadModule(R"(
    @g = external global i32, !note !0
    !0 = !DISubprogram(name: "f", spFlags: 0, declaration: !1, retainedNodes: !{})
    !1 = !DISubprogram(name: "g", spFlags: 0))")),
                                                    {});
  records::Graph graph = records::link(bitcode).graph;
  graph.forEach([&](records::NodeId node) {
    if (graph.linkOf(node, records::FieldId::Declaration) != records::NodeId::None)
      graph.find(node, records::FieldId::Declaration)->setLink(graph.linkOf(node, declaration));
  });
  return records::encode(graph).value();
}

TEST(Screens, AFieldOfTheWrongKindIsKeptFromTheWriter) {
  using records::FieldId;
  const auto shapes = [](FieldId field, unsigned release) {
    const oracle::Reproducer *fault = screenedBy(oracle::KnownFindings::builtIn(), oracle::AllOfLlvm,
                                                 records::link(withDeclaration(field)).graph, oracle::Readers{release});
    return fault ? fault->name : "";
  };
  const std::string isTheCast = "writer-casts-field";
  EXPECT_THAT(shapes(FieldId::Declaration, 19), IsEmpty());
  EXPECT_THAT(shapes(FieldId::RetainedNodes, 19), isTheCast);
  EXPECT_THAT(shapes(FieldId::Name, 19), isTheCast);
#ifdef BITWRING_HAS_LLVM_SOURCE
  EXPECT_THAT(shapes(FieldId::RetainedNodes, 22), isTheCast);
#else
  EXPECT_THAT(shapes(FieldId::RetainedNodes, 22), IsEmpty());
#endif
}

TEST(Screens, ALateCheckIsScreenedByWhatWasWritten) {
  // The reader makes a node that refers to itself distinct, and only then has it the shape of import-shared-value.
  const char *text = "!n = !{!0}\n !0 = !{!0, i64 0, !1}\n !1 = !{i64 0}";
  records::Graph graph = records::link(oracle::Codec().write(*llvm::cantFail(oracle::loadModule(text)), {})).graph;
  graph.forEach([&](records::NodeId node) {
    if (graph.kind(node) == records::Kind::MdDistinctTuple)
      graph.setRow(node, records::rowOf(records::Kind::MdTuple));
  });
  oracle::KnownFindings known;
  known.add({.name = "import-shared-value", .failsIn = {oracle::llvmRelease()}, .screen = "value-of-several-nodes"});
  ASSERT_EQ(screenedBy(known, oracle::Importing, graph), nullptr);
  const TargetOptions screening = {.oracle = {.known = &known}, .screenKnownCrashes = true};
  EXPECT_THAT(runRoundTrip(records::encode(graph).value(), screening).skipped, Contains("lazy"));
  EXPECT_THAT(runAssembly(text, screening).skipped, Contains("lazy"));
}

TEST(Screens, NoRewritePutsAFileAfterItsImport) {
  const std::string bitcode = oracle::Codec().write(*llvm::cantFail(oracle::loadModule(R"(
    define void @f() { ret void, !note !2 }
    !n = !{!1}
    !0 = !DIFile(filename: "a", directory: "")
    !1 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: null, file: !0)
    !2 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: null, file: !0))")),
                                                    {});
  const records::Graph graph = records::link(bitcode).graph;
  oracle::KnownFindings known;
  known.add(
      {.name = "imported-entity-forward-file", .failsIn = {oracle::llvmRelease()}, .screen = "import-before-file"});
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::string rewritten = records::rewrite(graph, records::chooseRewrites(seed), seed).value();
    EXPECT_EQ(screenedBy(known, oracle::AllOfLlvm, records::link(rewritten).graph), nullptr) << seed;
  }
}

TEST(Screens, NoShapeKeepsASeedFromLlvm) {
  for (const EmbeddedFile &seed : corpus::seeds())
    EXPECT_EQ(screenedBy(oracle::KnownFindings::builtIn(), oracle::AllOfLlvm, records::link(seed.contents).graph),
              nullptr)
        << seed.name;
}

TEST(Screens, TextWithALabelAsAResultIsScreenedOut) {
  const TargetOptions screening = {.oracle = {.known = &oracle::KnownFindings::builtIn()}, .screenKnownCrashes = true};
  const auto reasonFor = [&](const std::string &body) {
    return runAssembly("define i8 @f() personality ptr null {\n" + body + "\nb:\n ret i8 0\n}", screening).reason;
  };
  EXPECT_THAT(reasonFor(" %c = bitcast label %c to label\n br label %b"), StartsWith("screened out"));
  EXPECT_THAT(reasonFor(" %c = select i1 true, label %c, label %b\n br label %b"), StartsWith("screened out"));
  EXPECT_EQ(reasonFor(" %c = invoke i8 @f() to label %b unwind label %u\nu:\n landingpad i8 cleanup\n br label %b"),
            "");
}

TEST(Screens, TextWithATokenInMetadataIsScreenedOut) {
  const TargetOptions screening = {.oracle = {.known = &oracle::KnownFindings::builtIn()}, .screenKnownCrashes = true};
  EXPECT_THAT(runAssembly("!n = !{!0}\n!0 = !{token none}", screening).reason, StartsWith("screened out"));
  EXPECT_EQ(
      runAssembly("declare void @llvm.x(token)\ndefine void @f() { call void @llvm.x(token none) ret void }", screening)
          .verdict,
      Verdict::Pass);
}

TEST(Targets, OnlyTheScreenKeepsAnIllFormedModuleFromLlvm) {
  const std::string_view cut = someSeed().substr(0, 200);
  EXPECT_THAT(runRoundTrip(cut, {.screenIllFormed = true}).reason, StartsWith("screened out"));
  EXPECT_THAT(runRoundTrip(cut, {}).reason, testing::Not(StartsWith("screened out")));
  EXPECT_EQ(runRead(cut, {.screenIllFormed = true}).verdict, Verdict::Rejected);
  EXPECT_EQ(runRead(someSeed(), {}).verdict, Verdict::Pass);
}

TEST(Targets, TheScreenSeesAWrongOffset) {
  const std::string bitcode =
      oracle::Codec().write(*llvm::cantFail(oracle::loadModule("define void @f() { ret void }")), {});
  std::uint64_t bit = 0;
  records::link(bitcode, {.onRecord = [&](const records::LinkedRecord &record) {
                  bit = record.row.kind == records::Kind::FunctionEntry ? record.bit : bit;
                }});
  records::Stream stream = records::decode(bitcode).stream;
  records::Entry &entry = *std::ranges::find(stream.entries, bit, &records::Entry::bit);
  ++stream.operands(entry)[1];
  entry.pinned = true;
  EXPECT_EQ(runRoundTrip(bitcode, {.screenIllFormed = true}).verdict, Verdict::Pass);
  EXPECT_THAT(runRoundTrip(records::encode(stream), {.screenIllFormed = true}).reason, StartsWith("screened out"));
}

TEST(Targets, TheScreenStopsWhatTheStatedProducerNeverWrote) {
  const auto reasonFor = [](const std::string &producer, const std::string &element) {
    const std::string text = records::writtenBy(producer) + R"(module {
  version 1
  types {
    count
    $double = double
    $element = )" + element + R"(
    $wide = vector length=4 element=$double
    $narrow = vector length=4 element=$element
    $type = function result=$wide parameters=[$narrow]
  }
  @f = function type=$type declaration=1
  symbols {
    name value=@f name="llvm.x86.avx.cvt.ps2.pd.256"
  }
}
)";
    return runRoundTrip(records::assembled(text), {.screenIllFormed = true}).reason;
  };
  EXPECT_EQ(reasonFor("LLVM3.8.0", "float"), "");
  EXPECT_EQ(reasonFor("LLVM3.8.0", "half"), "screened out: a reserved name is misused");
  EXPECT_EQ(reasonFor("LLVM3.8.0", "bfloat"), "screened out: ill-formed");
}

TEST(Targets, TheScreenStopsAnAliasOrAnAddressOfAReservedName) {
  for (const char *text :
       {"@llvm.a = alias i8, ptr @g\n@g = global i8 0", "@g = global ptr @llvm.v\n@llvm.v = global i8 0"})
    EXPECT_EQ(
        runRoundTrip(oracle::Codec().write(*llvm::cantFail(oracle::loadModule(text)), {}), {.screenIllFormed = true})
            .reason,
        "screened out: a reserved name is misused");
}

TEST(Targets, TheHashOfAnInputSaysHowCloselyItIsExamined) {
  const Target &target = *findTarget("roundtrip");
  std::set<std::string, std::less<>> stages;
  const TargetOptions least = {.oracle = {.onStage = [&](std::string_view stage) { stages.emplace(stage); }},
                               .depth = Depth::Records};
  // Each depth is tried once, on modules that differ in a number.
  std::map<Depth, unsigned> counts;
  for (unsigned number = 0; counts.size() < 4; ++number) {
    const std::string module =
        oracle::Codec().write(*llvm::cantFail(oracle::loadModule("@g = global i32 " + std::to_string(number))), {});
    const Depth depth = depthOf(target, module, least);
    if (++counts[depth] > 1)
      continue;
    stages.clear();
    EXPECT_EQ(target.run(module, least).verdict, Verdict::Pass);
    EXPECT_EQ(stages.contains("reread"), depth >= Depth::Memory);
    EXPECT_EQ(stages.contains("lazy"), depth >= Depth::Most);
    EXPECT_EQ(stages.contains("link"), depth == Depth::Every);
    EXPECT_EQ(depthOf(target, module, {}), Depth::Every);
  }
  EXPECT_GT(counts[Depth::Records], 5 * counts[Depth::Memory]);
}

TEST(Targets, ANewPairOfSettingsBringsTheChecksInMemoryOnce) {
  const Target &target = *findTarget("roundtrip");
  mutators::Pairings pairings;
  std::set<std::string, std::less<>> stages;
  const TargetOptions least = {.oracle = {.onStage = [&](std::string_view stage) { stages.emplace(stage); }},
                               .depth = Depth::Records,
                               .pairings = &pairings};
  std::string module;
  for (unsigned size = 300; module.empty() || depthOf(target, module, least) != Depth::Records; ++size)
    module = oracle::Codec().write(*llvm::cantFail(oracle::loadModule(
                                       "!n = !{!0}\n!0 = !DIBasicType(align: 8, size: " + std::to_string(size) + ")")),
                                   {});
  for (const bool isNew : {true, false}) {
    stages.clear();
    EXPECT_EQ(target.run(module, least).verdict, Verdict::Pass);
    EXPECT_EQ(stages.contains("reread"), isNew);
  }
}

TEST(Backlog, TakesOnlyWhatIsDueAndInOrder) {
  Backlog backlog;
  backlog.add({"seed", {0, Handover::Origin::Seed}, {}, 1});
  backlog.add({"never due", {0, Handover::Origin::Mutant}, {}, 0});
  backlog.add({"behind it", {0, Handover::Origin::Mutant}, {}, 1});
  EXPECT_TRUE(backlog.holdsSeed());
  std::vector<std::string> taken;
  backlog.work([&](const Backlog::Entry &entry) { taken.push_back(entry.input); });
  EXPECT_THAT(taken, testing::ElementsAre("seed"));
  EXPECT_FALSE(backlog.holdsSeed());
}

TEST(Targets, RecordsThatDifferBringTheChecksInMemory) {
  const std::string module = bitcodeOfReproducer("distinct-subrange");
  const auto signatures = [&](bool recordsSuffice) {
    std::vector<std::string> found;
    for (const oracle::Finding &finding : oracle::examine(module, {.recordsSuffice = recordsSuffice}).findings)
      found.push_back(finding.signature);
    return found;
  };
  EXPECT_THAT(signatures(true), Contains("records/DISubrange/distinct"));
  EXPECT_EQ(signatures(true), signatures(false));
}

TEST(Targets, AnyBytesAreARecipeForAModule) {
  std::set<std::string> modules;
  for (const char *recipe : {"", "\n", "ab1234", "ab1235", "a longer recipe of several steps"}) {
    EXPECT_TRUE(records::link(cookRecipe(recipe)).ok());
    EXPECT_EQ(cookRecipe(recipe), cookRecipe(recipe));
    modules.insert(cookRecipe(recipe));
  }
  EXPECT_EQ(modules.size(), 5U);
}

TEST(CrashState, KeepsSignaturesApartWithinEightyCharactersAndWithoutNumbers) {
  const std::string stem(100, 'x');
  EXPECT_THAT(crashState("module/DISubrange/distinct"),
              testing::MatchesRegex("module/DISubrange/distinct FuzzerHash=[a-z]+"));
  EXPECT_NE(crashState(stem + "a"), crashState(stem + "b"));
  EXPECT_EQ(crashState(stem).size(), 80U);
}

TEST(CustomMutator, GivesTheSeedsAndThenMutantsOfAnything) {
  CustomMutator customMutator(InputKind::ValidModule, std::nullopt);
  const std::vector<EmbeddedFile> seeds = builtInSeeds(InputKind::ValidModule);
  EXPECT_EQ(seeds.size(), corpus::seeds().size());
  for (const EmbeddedFile &seed : seeds)
    ASSERT_EQ(customMutator.next("\n", {}, MaxInputSize, 1), seed.contents);
  const std::string mutant = customMutator.next("\n", {}, MaxInputSize, 1);
  EXPECT_TRUE(records::link(mutant).ok());
  EXPECT_EQ(customMutator.handover().origin, Handover::Origin::Mutant);
  EXPECT_EQ(customMutator.handover().hash, hashBytes(mutant));
  EXPECT_LE(customMutator.next(someSeed(), {}, 10, 1).size(), 10U);
}

TEST(CustomMutator, EverySeedHasRoomToGrowWithinTheDefaultLimit) {
  for (const InputKind kind : TargetInputs)
    for (const EmbeddedFile &seed : builtInSeeds(kind))
      EXPECT_LE(seed.contents.size() * 5 / 4, DefaultMaxSize) << seed.name;
}

TEST(LibFuzzerFlags, ALimitIsAddedOnlyToACommandThatFuzzesAndHasNone) {
  const auto added = [](const std::vector<std::string_view> &words) { return missingMaxLength(words); };
  EXPECT_EQ(added({}), DefaultMaxSize);
  EXPECT_EQ(added({"-runs=5", "-max_len=0", BITWRING_BINARY_DIR "/seeds"}), DefaultMaxSize);
  EXPECT_EQ(added({"-max_len=100"}), std::nullopt);
  EXPECT_EQ(added({"-merge=1", BITWRING_BINARY_DIR "/seeds"}), std::nullopt);
  EXPECT_EQ(added({BITWRING_SOURCE_DIR "/LICENSE"}), std::nullopt);
}

TEST(Counters, HitsAreFoundAtAnyPlace) {
  std::vector<std::uint8_t> counters(19);
  counters[0] = 1, counters[7] = 3, counters[8] = 200, counters[18] = 2;
  std::vector<std::size_t> hits;
  forEachHit(counters, [&](std::size_t at) { hits.push_back(at); });
  EXPECT_THAT(hits, testing::ElementsAre(0, 7, 8, 18));
}

class InCampaign : public testing::Test {
protected:
  std::vector<std::string> pending() const { return support::listFolder(board.path(Scoreboard::Pending)); }

  support::ScratchFolder scratch;
  std::unique_ptr<Folder> folder = llvm::cantFail(Folder::open(scratch.path(), 2, "LLVM"));
  Scoreboard &board = folder->board();
  Slot &slot = board.slot(0);
};

TEST_F(InCampaign, DistinctModulesAreCountedToWithinTwoPercent) {
  for (const std::uint64_t count : {100, 20000, 1000000}) {
    for (std::uint64_t module = 0; module < count; ++module)
      board.memory.noteModule(records::scramble(module));
    EXPECT_NEAR(board.memory.distinctModules(), count, count / 50.0);
  }
}

TEST_F(InCampaign, ASymptomIsQueuedRarelyAndNotOnceItIsSettled) {
  std::size_t queued = 0;
  for (int sighting = 0; sighting < 300; ++sighting) {
    board.sighting(7).settled = sighting > 100;
    board.propose(slot, Candidate::Rank::Divergence, 7);
    for (const std::string &file : pending())
      queued += std::remove(file.c_str()) == 0;
  }
  EXPECT_EQ(queued, 4U);
}

TEST_F(InCampaign, AWorkerHearsOfAnothersFind) {
  board.slot(0).target = board.slot(1).target = *targetIndex("tracking");
  CustomMutator customMutator(InputKind::Operations, Membership{&board, 1});
  board.addToCorpus(0, "a program");
  std::vector<std::string> inputs(20);
  std::ranges::generate(inputs, [&, seed = 0]() mutable { return customMutator.next("", {}, 100, ++seed); });
  EXPECT_THAT(inputs, Contains("a program").Times(1));
}

TEST_F(InCampaign, ALargeSeedOfTheUsersGetsItsShareOfMutants) {
  const std::string_view large =
      std::ranges::max(corpus::seeds(), {}, [](const EmbeddedFile &seed) { return seed.contents.size(); }).contents;
  const std::string small = mutators::Mutagen().mutate("", {}).value().bytes;
  ASSERT_FALSE(llvm::errorToBool(support::writeFile(board.path(Scoreboard::Seeds) + "/own.bc", large)));
  std::ranges::copy(startingWeights(InputKind::ValidModule), board.weights[slot.target]);
  CustomMutator customMutator(InputKind::ValidModule, Membership{&board, 0});
  unsigned fromLarge = 0, fromSmall = 0;
  for (unsigned seed = 0; seed < corpus::seeds().size() + 400; ++seed)
    if (customMutator.next(small, {}, MaxInputSize, seed); customMutator.handover().origin == Handover::Origin::Mutant)
      ++(customMutator.parentSize() == large.size() ? fromLarge : fromSmall);
  EXPECT_THAT(fromLarge, testing::AllOf(testing::Gt(3U), testing::Lt(fromSmall / 4)));
}

[[gnu::noinline]] int recurse(const volatile int *depth) {
  const volatile int deeper = *depth + 1;
  return deeper == 0 ? 0 : recurse(&deeper) + deeper;
}

TEST_F(InCampaign, AWorkerLivesThroughCrashesAndTellsThemApart) {
  const auto crashEveryWay = [&] {
    recoverFromCrashes(slot);
    const volatile int zero = 0;
    const std::function<void()> crashes[] = {
        [] { std::abort(); }, [] { llvm::report_fatal_error("fatal", false); }, [&] { recurse(&zero); },
        [] { std::thread([] { std::abort(); }).join(); },
        []() noexcept { std::puts(std::string(std::size_t{1} << 31, 'x').c_str()); }};
    std::set<std::uint64_t> stacks;
    for (int round = 0; round < 2; ++round)
      for (const std::function<void()> &crash : crashes)
        if (!survives(crash) && survives([] {}))
          stacks.insert(slot.lastStack), ++slot.crashes;
    std::_Exit(stacks.size() >= std::size(crashes) ? 0 : 1);
  };
  EXPECT_EXIT(crashEveryWay(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(slot.crashes, 10U);
}

#if !LLVM_ADDRESS_SANITIZER_BUILD
TEST_F(InCampaign, ASlowMutantIsGivenUpOnceSuchHaveHadTheirShare) {
  const Target spinning = {"read", InputKind::AnyBitcode, 1, [](std::string_view, const TargetOptions &) {
                             for (const volatile bool forEver = true; forEver;) {
                             }
                             return oracle::Report();
                           }};
  slot.slowTicks = 1000;
  Handover handover = {hashBytes("slow"), Handover::Origin::Mutant};
  EXPECT_EXIT(std::_Exit(Runner(spinning, Membership{&board, 0}).run("slow", handover) ? 2 : 0),
              testing::ExitedWithCode(0), "");
  board.salvage(slot);
  EXPECT_TRUE(pending().empty());
  EXPECT_EQ(slot.executions, 1U);
}
#endif

TEST_F(InCampaign, AHangEndsTheWorkerAndItsInputIsQueued) {
  const Target hanging = {"roundtrip", InputKind::ValidModule, 1, [](std::string_view, const TargetOptions &) {
                            // As many ticks of the processor's clock as a long hang would bring.
                            for (int tick = 0; tick < 1000; ++tick)
                              std::raise(SIGPROF);
                            return oracle::Report();
                          }};
  Handover handover;
  EXPECT_EXIT(Runner(hanging, Membership{&board, 0}).run("slow", handover), testing::ExitedWithCode(1), "");
  board.salvage(slot);
  ASSERT_EQ(pending().size(), 1U);
  EXPECT_EQ(llvm::cantFail(support::readFile(pending()[0])), "slow");
  EXPECT_EQ(Candidate::parse(pending()[0].substr(pending()[0].rfind('/') + 1))->rank, Candidate::Rank::Timeout);
  EXPECT_EQ(slot.executions, 1U);
}

TEST(Runner, AloneItAbortsOnlyOnANewFinding) {
  const Target diverging = {"read", InputKind::AnyBitcode, 1, [](std::string_view input, const TargetOptions &options) {
                              options.oracle.onFinding({"module", "module/Old/field", "", true});
                              if (!input.empty())
                                options.oracle.onFinding({"module", "module/New/field", "what\ndiffers"});
                              return oracle::Report();
                            }};
  Runner runner(diverging, std::nullopt);
  Handover handover;
  EXPECT_TRUE(runner.run("", handover));
  EXPECT_DEATH(runner.run("x", handover), "^ASSERTION FAILED: module/New/field FuzzerHash=");
}

} // namespace
} // namespace bitwring::fuzzers
