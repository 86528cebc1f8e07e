// Child processes, their limits, and the findings made of their deaths.
#include "oracle/known.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "triage/crash.h"
#include "triage/examine.h"
#include "triage/finding_folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

// Stand-ins for LLVM's functions, which the signatures should name.
namespace llvm::FakeBitcodeReader {
volatile int sink = 0;
int *volatile nowhere = nullptr;

[[gnu::noinline]] void dereference() { *nowhere = 1; }
[[gnu::noinline]] void parseTypes() { dereference(); }
[[gnu::noinline]] void parseConstants() { dereference(); }
[[gnu::noinline]] void step() { sink = sink + 1; }
[[gnu::noinline]] void spin() {
  while (sink != -1) {
    step();
    sink = 0;
  }
}
void pong(int depth);
[[gnu::noinline]] void ping(int depth) {
  if (sink == 0)
    pong(depth + 1);
}
[[gnu::noinline]] void pong(int depth) { ping(depth + 1); }
[[gnu::noinline]] void reserve() { std::vector<char>().reserve(std::size_t{1} << 40); }
[[gnu::noinline]] void giveUp() { report_fatal_error("Bad thing number 12"); }
} // namespace llvm::FakeBitcodeReader

namespace bitwring::triage {
namespace {

using namespace std::chrono_literals;
using namespace testing;
using oracle::Verdict;
namespace fake = llvm::FakeBitcodeReader;

Examination examineDeath(const std::function<void()> &die, support::Limits limits = {}) {
  const Procedure target = {"fake", [&](std::string_view, const oracle::Options &options) {
                              options.onStage("read");
                              die();
                              return oracle::Report();
                            }};
  return examine("", {.target = target, .limits = limits});
}

std::string signatureOf(const std::function<void()> &die, support::Limits limits = {}) {
  return examineDeath(die, limits).report.findings.at(0).signature;
}

TEST(Pool, DeliversInOrderOfSubmission) {
  support::Pool pool(3);
  std::string order;
  for (const int job : {0, 1, 2, 3, 4}) {
    pool.submit({.function =
                     [job](const support::Channel &parent) {
                       std::this_thread::sleep_for(job == 0 ? 50ms : 0ms);
                       parent.send(std::string(100000, static_cast<char>('0' + job)));
                     }},
                [&](const support::Outcome &outcome) { order += outcome.messages.at(0).at(99999); });
    pool.enqueue([&] { order += ','; });
  }
  pool.drain();
  EXPECT_EQ(order, "0,1,2,3,4,");
}

TEST(Command, TakesInputAndNoShellReadsItsWords) {
  EXPECT_EQ(support::run({.command = {"cat"}, .input = std::string(1 << 20, 'x')}).out.size(), 1U << 20);
  EXPECT_EQ(support::run({.command = {"echo", "$HOME", "a;b"}}).out, "$HOME a;b\n");
  EXPECT_EQ(support::run({.command = {"false"}}).describe(), "exit status 1");
}

std::string troubleOf(support::Job job) {
  try {
    support::run(std::move(job));
  } catch (const support::CouldNotRun &trouble) {
    return trouble.what();
  }
  return {};
}

TEST(Command, WhatTheMachineDeniesIsNoOutcome) {
  EXPECT_EQ(troubleOf({.command = {"no-such-program"}}), "cannot start no-such-program: No such file or directory");
  EXPECT_THAT(troubleOf({.command = {"sh", "-c", "no-such-program"}}), HasSubstr("not found"));
  EXPECT_THAT(troubleOf({.command = {"env", "LC_ALL=C", "cp", "/proc/self/stat", "/dev/full"}}), HasSubstr("No space"));
  EXPECT_THAT(troubleOf({.function = [](const support::Channel &) { raise(SIGKILL); }}), HasSubstr("from outside"));
  EXPECT_EQ(troubleOf({.command = {"sh", "-c", "exit 127"}}), "");
  EXPECT_EQ(support::run({.command = {"sh", "-c", "kill -SEGV $$"}}).describe(), "killed by SIGSEGV");
}

TEST(Command, TimesOutAndLeavesNoProcessBehind) {
  const support::Outcome outcome =
      support::run({.command = {"sh", "-c", "setsid sleep 100 & echo $!; wait"}, .limits = {.time = 500ms}});
  EXPECT_EQ(outcome.ending, support::Ending::Timeout);
  const auto isAlive = [path = "/proc/" + std::to_string(std::stoi(outcome.out)) + "/stat"] {
    std::string pid, name, state;
    return std::ifstream(path) >> pid >> name >> state && state != "Z";
  };
  for (int waits = 0; waits < 200 && isAlive(); ++waits)
    std::this_thread::sleep_for(10ms);
  EXPECT_FALSE(isAlive());
}

TEST(Command, MemoryOfItsChildrenCounts) {
  EXPECT_EQ(
      support::run({.command = {"sh", "-c", "head -c 200M /dev/zero | (tail; sleep 20)"}, .limits = {.memoryMb = 20}})
          .ending,
      support::Ending::OutOfMemory);
}

TEST(Command, SplitsAndQuotesAsAShellWould) {
  EXPECT_THAT(support::splitCommand(R"( a 'b\. c' "d\"\e" f\ g '' )"), ElementsAre("a", "b\\. c", "d\"\\e", "f g", ""));
  for (const std::string word : {"plain", "it's", "", "$(x) y", "a\\b"})
    EXPECT_EQ(support::run({.command = {"sh", "-c", "printf %s " + support::shellQuote(word)}}).out, word);
}

TEST(Signature, TellsCallersOfOneHelperApart) {
  EXPECT_EQ(signatureOf(fake::parseTypes),
            "crash/read/FakeBitcodeReader::parseTypes/FakeBitcodeReader::dereference/SIGSEGV");
  EXPECT_NE(signatureOf(fake::parseTypes), signatureOf(fake::parseConstants));
}

TEST(Signature, FatalErrorLosesItsNumbers) {
  EXPECT_EQ(signatureOf(fake::giveUp), "crash/read/FakeBitcodeReader::giveUp/bad-thing-number");
}

TEST(Signature, RecursionIsNamedWhereverItEnds) {
  EXPECT_EQ(signatureOf([] { fake::ping(0); }), "crash/read/FakeBitcodeReader::ping/stack-overflow");
  EXPECT_EQ(signatureOf([] { fake::pong(0); }), "crash/read/FakeBitcodeReader::ping/stack-overflow");
}

TEST(Signature, RecursionOnAnotherThread) {
  const Procedure target = {"fake", [](std::string_view, const oracle::Options &options) {
                              std::thread([&] {
                                options.onStage("verify");
                                fake::pong(0);
                              }).join();
                              return oracle::Report();
                            }};
  EXPECT_EQ(examine("", {.target = target}).crashes.at(0).signature,
            "crash/verify/FakeBitcodeReader::ping/stack-overflow");
}

TEST(Signature, HangIsNamedByItsLoop) {
  EXPECT_EQ(signatureOf(fake::spin, {.time = 20ms}), "timeout/read/FakeBitcodeReader::spin");
}

TEST(Signature, MemoryRunsOutAtOnceOrSlowly) {
  EXPECT_EQ(signatureOf(fake::reserve), "out-of-memory/read/FakeBitcodeReader::reserve");
  const auto grow = [] {
    const std::vector<char> hoard(64 << 20, 1);
    std::this_thread::sleep_for(20s);
  };
  EXPECT_EQ(examineDeath(grow, {.memoryMb = 16}).report.verdict, Verdict::OutOfMemory);
}

TEST(Signature, FailedCastIsNamedByTypeAndCaller) {
  const support::Outcome outcome = {
      .ending = support::Ending::Crashed,
      .code = SIGABRT,
      .err = "x: /src/Casting.h:578: decltype(auto) llvm::cast(From *) [To = llvm::PointerType, From "
             "= llvm::Type]: Assertion `isa<To>(Val) && \"cast<Ty>() argument of incompatible "
             "type!\"' failed.\n"};
  const std::string expected =
      "crash/read/BitcodeReader::parseModule/BitcodeReader::parseGlobal/bad-cast-to-PointerType";
  std::vector<std::string> stack = {"BitcodeReader::parseGlobal", "BitcodeReader::parseModule",
                                    "bitwring::oracle::read"};
  EXPECT_EQ(describeCrash(outcome, "read", stack).signature, expected);
  stack.insert(stack.begin(), {"abort", "llvm::cast"});
  EXPECT_EQ(describeCrash(outcome, "read", stack).signature, expected) << "in a build that does not inline";
}

TEST(Signature, SanitizerReport) {
  const support::Outcome outcome = {
      .ending = support::Ending::Refused, .code = 1, .err = "AddressSanitizer: heap-use-after-free (read of size 8)"};
  EXPECT_EQ(describeCrash(outcome, "write", {"__asan_report_load8", "llvm::ValueEnumerator::purge"}).signature,
            "crash/write/ValueEnumerator::purge/heap-use-after-free");
}

TEST(Signature, OneFaultHasOneWhateverFreesTheModuleOrIsInlined) {
  const support::Outcome outcome = {.ending = support::Ending::Crashed, .code = SIGSEGV};
  const std::vector<std::string> freeing = {"llvm::Value::~Value", "llvm::LLVMContext::~LLVMContext"};
  for (const char *check : {"lazy", "summary"})
    EXPECT_EQ(describeCrash(outcome, check, freeing).signature,
              "crash/free/LLVMContext::~LLVMContext/Value::~Value/SIGSEGV");
  EXPECT_EQ(describeCrash(outcome, "write", {"llvm::DIVariable::getScope", "BitcodeWriter::writeDILabel"}).signature,
            "crash/write/BitcodeWriter::writeDILabel/SIGSEGV");
}

TEST(Examine, CrashInOneCheckHidesNoOther) {
  const Procedure target = {"fake", [](std::string_view, const oracle::Options &options) {
                              options.onStage("write");
                              for (const std::string &check : options.only) {
                                options.onStage(check);
                                options.onFinding({check, check + "/symptom", "text \xFF"});
                                if (check == "second")
                                  fake::parseTypes();
                              }
                              return oracle::Report{Verdict::Divergence};
                            }};
  const Examination result = examine("", {.target = target, .only = {"first", "second", "third"}});
  EXPECT_EQ(result.report.verdict, Verdict::Crash);
  EXPECT_TRUE(result.valid);
  EXPECT_THAT(llvm::to_vector(llvm::map_range(result.report.findings, std::mem_fn(&oracle::Finding::signature))),
              ElementsAre("first/symptom", "second/symptom", StartsWith("crash/second/"), "third/symptom"));
  EXPECT_THAT(result.report.skipped, ElementsAre("second"));
}

TEST(Examine, OneDeathInTwoChecksIsOneFinding) {
  const Procedure target = {"fake", [](std::string_view, const oracle::Options &options) {
                              options.onStage(options.only.front());
                              fake::parseTypes();
                              return oracle::Report();
                            }};
  const Examination result = examine("", {.target = target, .only = {"first", "second"}});
  EXPECT_EQ(result.report.findings.size(), 1U);
  EXPECT_THAT(result.report.skipped, ElementsAre("first", "second"));
}

TEST(Examine, CrashInTheReaderSkipsEveryCheck) {
  const Examination result = examineDeath(fake::parseTypes);
  EXPECT_FALSE(result.valid);
  EXPECT_EQ(result.report.skipped.size(), oracle::checkNames().size());
}

TEST(Examine, ACrashKnownOnDamagedInputIsNewOnASoundOne) {
  const Procedure target = {"fake", [](std::string_view, const oracle::Options &) {
                              fake::parseTypes();
                              return oracle::Report();
                            }};
  const std::string damaged = "BC\xC0\xDE cut short", sound = "; assembly";
  const Examination death = examine(damaged, {.target = target});
  const oracle::Finding &finding = death.report.findings.at(0);
  oracle::KnownFindings known;
  known.add({.signatures = {finding.signature}, .failsIn = {oracle::llvmRelease()}, .wellFormed = false});
  EXPECT_TRUE(examine(damaged, {.target = target, .known = &known}).report.findings.at(0).known);
  EXPECT_FALSE(examine(sound, {.target = target, .known = &known}).report.findings.at(0).known);

  const support::ScratchFolder scratch;
  for (const std::string &input : {damaged, sound}) {
    StoredFinding stored = describeFinding(death, finding, "read", input);
    EXPECT_TRUE(llvm::cantFail(saveFinding(scratch.path(), stored)));
  }
  const std::vector<StoredFinding> saved = llvm::cantFail(loadFindings(scratch.path()));
  ASSERT_EQ(saved.size(), 1U);
  EXPECT_EQ(saved[0].input, sound);
  EXPECT_EQ(llvm::cantFail(loadFinding(saved[0].folder + "/ill-formed")).input, damaged);
}

TEST(Examine, AnInputMadeToDoHarmIsNotSoundAndGivesWay) {
  Procedure target = {"read",
                      [](std::string_view, const oracle::Options &) {
                        fake::parseTypes();
                        return oracle::Report();
                      },
                      true};
  const support::ScratchFolder scratch;
  for (const bool harmful : {true, false}) {
    target.harmful = harmful;
    const Examination death = examine("; assembly", {.target = target});
    EXPECT_EQ(fails(death.report.findings.at(0), death.sound, FailOn::Sound), !harmful);
    EXPECT_TRUE(fails(death.report.findings.at(0), death.sound, FailOn::Any));
    StoredFinding stored = describeFinding(death, death.report.findings.at(0), "read", harmful ? "harm" : "sound");
    EXPECT_TRUE(llvm::cantFail(saveFinding(scratch.path(), stored)));
  }
  const std::vector<StoredFinding> saved = llvm::cantFail(loadFindings(scratch.path()));
  ASSERT_EQ(saved.size(), 1U);
  EXPECT_EQ(saved[0].input, "sound");
  EXPECT_EQ(llvm::cantFail(loadFinding(saved[0].folder + "/earlier")).input, "harm");
}

TEST(Examine, ADeathOnAReencodingNamesItAndKeepsItsBytes) {
  const Procedure target = {"fake", [](std::string_view, const oracle::Options &options) {
                              options.onStage("encodings");
                              options.onReencoding("after a shuffle", "the bytes");
                              fake::parseTypes();
                              return oracle::Report();
                            }};
  const Examination death = examine("", {.target = target, .only = {"encodings"}});
  EXPECT_THAT(death.report.findings.at(0).message, StartsWith("in stage encodings, after a shuffle: "));
  const support::ScratchFolder scratch;
  StoredFinding stored = describeFinding(death, death.report.findings.at(0), "encodings", "input");
  ASSERT_TRUE(llvm::cantFail(saveFinding(scratch.path(), stored)));
  EXPECT_EQ(llvm::cantFail(support::readFile(stored.folder + "/reencoded.bc")), "the bytes");
}

TEST(Paths, LoseTheirFoldersAndNothingElse) {
  EXPECT_EQ(support::withoutFolders("/a/b/opt: panic at '/home/x/y.zig:12', a/b, 1/2 and http://c/d"),
            "opt: panic at 'y.zig:12', a/b, 1/2 and http://c/d");
  const support::ScratchFolder scratch;
  llvm::cantFail(support::writeFile(scratch / "my secret work/reader", ""));
  EXPECT_EQ(support::withoutFolders(scratch / "my secret work/reader: failed"), "reader: failed");
  EXPECT_EQ(support::relativeWord(scratch / "my secret work/reader", scratch / "out"), "'../my secret work/reader'");
  EXPECT_EQ(support::relativeWord("--lib=" + scratch / "lib", scratch / "out"), "--lib=../lib");
}

TEST(FindingFolder, KeepsTheFirstOfEachSignature) {
  const support::ScratchFolder scratch;
  const Examination death = examineDeath(fake::parseTypes);
  StoredFinding first = describeFinding(death, death.report.findings.at(0), "read", "first"), second = first,
                valid = first;
  second.input = "second";
  valid.finding.signature = "z/../\xC3\xA9";
  valid.valid = true;
  EXPECT_TRUE(llvm::cantFail(saveFinding(scratch / "100%", first)));
  EXPECT_FALSE(llvm::cantFail(saveFinding(scratch / "100%", second)));
  EXPECT_TRUE(llvm::cantFail(saveFinding(scratch / "100%", valid)));

  const std::vector<StoredFinding> loaded = llvm::cantFail(loadFindings(scratch / "100%"));
  ASSERT_EQ(loaded.size(), 2U);
  EXPECT_EQ(loaded[0].finding.signature, valid.finding.signature);
  EXPECT_EQ(loaded[1].input, "first");
  EXPECT_EQ(loaded[1].verdict, Verdict::Crash);
  EXPECT_EQ(loaded[1].crash->frames, first.crash->frames);
  EXPECT_NE(folderName("a/b"), folderName("a-b"));
}

TEST(Files, FullDiskIsAnError) {
  EXPECT_EQ(llvm::toString(support::writeFile("/dev/full", "text")), "cannot write /dev/full: No space left on device");
}

TEST(Terminal, EscapesWhatCouldDriveIt) {
  EXPECT_EQ(support::printable("a\033[2J\r\n\xC3\xA9\xFF\xE2\x80\xAE"), "a\\x1b[2J\\x0d\n\xC3\xA9\\xff\\xe2\\x80\\xae");
  EXPECT_EQ(support::printableLine("a\nb"), "a\\x0ab");
}

} // namespace
} // namespace bitwring::triage
