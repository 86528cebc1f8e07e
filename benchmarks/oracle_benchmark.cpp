// What the checks cost, beside a bare round trip and beside the LLVM calls that they cannot do without.
//
// Each row counts its processor time in bare round trips (read, verify, write, read) of the same module, timed in turn
// with it, so the ratios hold on a busy machine. Files named on the command line are measured too.
#include "oracle/check.h"
#include "oracle/thinlto/clients.h"

#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <benchmark/benchmark.h>

#include <ctime>
#include <functional>
#include <future>

namespace bitwring::oracle {
namespace {

/// What a C compiler might emit with debug info: a loop, a call and a local variable in each function.
std::string generate(unsigned functions) {
  std::string text = R"(
    @table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
    !2 = !DIFile(filename: "sums.c", directory: "/")
    !3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
    !4 = !DISubroutineType(types: !{!3, !3}))";
  for (unsigned index = 0; index < functions; ++index)
    text += llvm::formatv(R"(
      define i32 @sum{0}(i32 %count) nounwind !dbg !{2} {{
      entry:
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%next, %loop]
        %sum = phi i32 [{0}, %entry], [%more, %loop]
        %at = getelementptr inbounds i32, ptr @table, i32 %i, !dbg !DILocation(line: 1, scope: !{2})
        %item = load i32, ptr %at, !dbg !DILocation(line: 2, scope: !{2})
        %more = add nsw i32 %sum, %item, !dbg !DILocation(line: 3, scope: !{2})
          #dbg_value(i32 %more, !{3}, !DIExpression(), !DILocation(line: 3, scope: !{2}))
        %next = add i32 %i, 1
        %again = icmp ult i32 %next, %count
        br i1 %again, label %loop, label %done
      done:
        %result = tail call i32 @sum{1}(i32 %more), !dbg !DILocation(line: 4, scope: !{2})
        ret i32 %result
      }
      !{2} = distinct !DISubprogram(name: "sum{0}", file: !2, line: {0}, type: !4, unit: !1, spFlags: DISPFlagDefinition)
      !{3} = !DILocalVariable(name: "sum", scope: !{2}, file: !2, type: !3))",
                          index, index / 2, 10 + 2 * index, 11 + 2 * index);
  Options options;
  RoundTrip trip(text, options);
  if (!trip.has(Needs::VerifiedReread))
    llvm::report_fatal_error(llvm::Twine(trip.result().reason));
  return std::string(trip.bitcode());
}

const Codec Linked;

LoadedModule read(std::string_view bitcode) { return llvm::cantFail(loadModule(bitcode)); }

void bareRoundTrip(std::string_view input) {
  LoadedModule module = read(input);
  llvm::verifyModule(*module);
  read(Linked.write(*module, {}));
}

/// The least that the checks ask of LLVM: one of each reading and writing, and no comparing.
void neededCalls(std::string_view input) {
  LoadedModule original = read(input);
  llvm::verifyModule(*original);
  std::string bitcode = Linked.write(*original, {});
  LoadedModule reread = read(bitcode);
  llvm::verifyModule(*reread);
  original->print(llvm::nulls(), nullptr); // module
  reread->print(llvm::nulls(), nullptr);
  Linked.write(*reread, {}); // metadata-order
  read(bitcode);             // encodings
  for (bool importing : {false, true}) {
    LoadedModule lazy;
    lazy.adopt(llvm::cantFail(Linked.readLazily({bitcode, ""}, lazy.context(), importing)));
    llvm::cantFail(lazy->materializeAll());
  }
  read(Linked.write(*read(bitcode), {.preserveUseListOrder = true}));
  Linked.write(*read(input), {}); // determinism
  llvm::ProfileSummaryInfo profile(*original);
  llvm::ModuleSummaryIndex summary = llvm::buildModuleSummaryIndex(*original, nullptr, &profile);
  auto readSummary = [](const std::string &bytes) { return llvm::cantFail(Linked.readSummary({bytes, ""})); };
  std::string withSummary = Linked.write(*original, {.summary = &summary}), minimal;
  readSummary(Linked.writeCombinedSummary(*llvm::cantFail(Linked.readSummary({withSummary, ""})), nullptr));
  llvm::raw_string_ostream stream(minimal);
  llvm::writeThinLinkBitcodeToFile(*original, stream, summary, {});
  readSummary(minimal);
  takeInProcess(Linked, bitcode, {.step = Request::Step::LinkLazily}); // link
  llvm::cantFail(importAll(Linked, withSummary));
}

double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double secondsOf(llvm::function_ref<void()> work) {
  double start = processorSeconds();
  work();
  return processorSeconds() - start;
}

/// One examination gives every stage's time, and a check is charged for what it is the first to ask for.
void measure(benchmark::State &state, const std::string &input, bool coreOnly) {
  std::map<std::string, double> stages;
  double bare = 0, needed = 0, all = 0;
  for (auto _ : state) {
    bare += secondsOf([&] { bareRoundTrip(input); });
    if (!coreOnly)
      needed += secondsOf([&] { neededCalls(input); });

    double since = processorSeconds(), start = since;
    std::string running = "read";
    Options options{.onStage = [&](std::string_view stage) {
      double now = processorSeconds();
      stages[std::exchange(running, stage)] += now - std::exchange(since, now);
    }};
    if (coreOnly)
      options.only.assign(checkNames().begin(), checkNames().begin() + CoreCheckCount);
    examine(input, options);
    options.onStage("");
    all += since - start;
    state.SetIterationTime(since - start);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(input.size()));
  state.counters["bytes"] = static_cast<double>(input.size());
  state.counters["x_bare"] = all / bare;
  if (coreOnly)
    return;
  state.counters["x_needed"] = all / needed;
  for (std::string_view check : checkNames())
    state.counters[std::string(check)] = stages[std::string(check)] / bare;
}

void add(const std::string &name, std::function<std::string()> make) {
  // Made when first needed, so that a filter spares the large ones.
  std::shared_future<std::string> input = std::async(std::launch::deferred, std::move(make));
  for (bool coreOnly : {false, true})
    benchmark::RegisterBenchmark(((coreOnly ? "first-five/" : "all/") + name).c_str(),
                                 [=](benchmark::State &state) { measure(state, input.get(), coreOnly); })
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
}

} // namespace
} // namespace bitwring::oracle

int main(int argc, char **argv) {
  using namespace bitwring::oracle;
  benchmark::Initialize(&argc, argv);
  for (auto [name, functions] :
       {std::pair{"2KB", 1U}, {"20KB", 64U}, {"200KB", 700U}, {"2MB", 6800U}, {"10MB", 33000U}})
    add(name, [count = functions] { return generate(count); });
  for (llvm::StringRef path : llvm::ArrayRef(argv + 1, argv + argc)) {
    auto file = llvm::MemoryBuffer::getFile(path);
    if (!file || examine((*file)->getBuffer(), {.only = {"reread"}}).verdict != Verdict::Pass) {
      llvm::errs() << path << ": error: not a module that this LLVM takes round\n";
      return 2;
    }
    add(llvm::sys::path::filename(path).str(), [bytes = (*file)->getBuffer().str()] { return bytes; });
  }
  benchmark::RunSpecifiedBenchmarks();
}
