// The cost of one mutation beside that of LLVM's parse of the same file.
//
//   mutate_benchmark [BENCHMARK OPTIONS] [FILE.bc...]      without files, all the built-in seeds in turn
#include "corpus/corpus.h"
#include "fuzzers/mutators/mutate.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <benchmark/benchmark.h>

namespace {

using bitwring::mutators::Mutagen;
using Inputs = std::vector<std::string>;

void parse(benchmark::State &state, const Inputs &inputs) {
  for (std::size_t next = 0; state.KeepRunning(); ++next) {
    llvm::LLVMContext context;
    if (auto module = llvm::parseBitcodeFile({inputs[next % inputs.size()], "input"}, context); !module)
      return state.SkipWithError(toString(module.takeError()).c_str());
  }
}

/// Decodes, edits and encodes.
void mutateAfresh(benchmark::State &state, const Inputs &inputs) {
  for (std::size_t next = 0; state.KeepRunning(); ++next)
    benchmark::DoNotOptimize(Mutagen().mutate(inputs[next % inputs.size()], {.seed = next}));
}

/// As a fuzzer does, which mutates one input many times in a row.
void mutateAgain(benchmark::State &state, const Inputs &inputs) {
  Mutagen mutagen;
  for (std::size_t next = 0; state.KeepRunning(); ++next)
    benchmark::DoNotOptimize(mutagen.mutate(inputs[next / 32 % inputs.size()], {.seed = next}));
}

void add(const std::string &name, const Inputs &inputs) {
  benchmark::RegisterBenchmark((name + "/llvm_parse").c_str(), parse, inputs)->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark((name + "/mutate").c_str(), mutateAfresh, inputs)->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark((name + "/mutate_cached").c_str(), mutateAgain, inputs)->Unit(benchmark::kMicrosecond);
}

} // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  for (const char *path : std::span(argv + 1, argv + argc)) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) {
      llvm::errs() << path << ": error: " << file.getError().message() << "\n";
      return 2;
    }
    add(llvm::sys::path::filename(path).str(), {(*file)->getBuffer().str()});
  }
  if (argc == 1) {
    Inputs seeds;
    for (const bitwring::EmbeddedFile &seed : bitwring::corpus::seeds())
      seeds.emplace_back(seed.contents);
    add("seeds", seeds);
  }
  benchmark::RunSpecifiedBenchmarks();
}
