// Our decoder against a walk with LLVM's cursor, and our linker against LLVM's reader, in time and in peak memory.
//
//   records_benchmark [benchmark options] FILE.bc...
//   records_benchmark --enlarge IN.bc OUT.bc   writes the module with ten of each function, to show growth
#include "records/lint/lint.h"
#include "support/fork.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bitwring;

namespace {

const llvm::ExitOnError Checked("records_benchmark: ");

void walkWithLlvm(std::string_view bytes) {
  llvm::BitstreamCursor cursor{llvm::StringRef(bytes)};
  llvm::BitstreamBlockInfo blockInfo;
  llvm::SmallVector<std::uint64_t, 64> operands;
  llvm::StringRef blob;
  cursor.setBlockInfo(&blockInfo);
  Checked(cursor.Read(32));
  while (!cursor.AtEndOfStream()) {
    const llvm::BitstreamEntry entry = Checked(cursor.advance());
    operands.clear();
    if (entry.Kind == llvm::BitstreamEntry::Record)
      Checked(cursor.readRecord(entry.ID, operands, &blob));
    else if (entry.Kind == llvm::BitstreamEntry::Error)
      return;
    else if (entry.Kind == llvm::BitstreamEntry::SubBlock && entry.ID == llvm::bitc::BLOCKINFO_BLOCK_ID)
      blockInfo = Checked(cursor.ReadBlockInfoBlock()).value();
    else if (entry.Kind == llvm::BitstreamEntry::SubBlock)
      Checked(cursor.EnterSubBlock(entry.ID));
  }
}

void parseWithLlvm(std::string_view bytes) {
  llvm::LLVMContext context;
  Checked(llvm::parseBitcodeFile({bytes, ""}, context));
}

struct Contender {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

constexpr Contender Contenders[] = {
    {"llvm-cursor", walkWithLlvm},
    {"decode", [](std::string_view bytes) { benchmark::DoNotOptimize(records::decode(bytes)); }},
    {"llvm-parse", parseWithLlvm},
    {"link", [](std::string_view bytes) { benchmark::DoNotOptimize(records::link(bytes)); }},
    {"well-formed", [](std::string_view bytes) { benchmark::DoNotOptimize(wellFormed(records::link(bytes))); }},
    {"lint", [](std::string_view bytes) { benchmark::DoNotOptimize(records::lint(bytes)); }},
};

std::unique_ptr<llvm::MemoryBuffer> load(const std::string &path) {
  return Checked(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)));
}

void enlarge(const std::string &input, const std::string &output) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = Checked(llvm::parseBitcodeFile(*load(input), context));
  for (llvm::Function *function : llvm::to_vector(llvm::make_pointer_range(*module)))
    for (int copy = 1; copy < 10 && !function->isDeclaration(); ++copy) {
      llvm::ValueToValueMapTy copies;
      llvm::CloneFunction(function, copies);
    }
  Checked(llvm::writeToOutput(output, [&](llvm::raw_ostream &out) {
    llvm::WriteBitcodeToFile(*module, out);
    return llvm::Error::success();
  }));
}

/// Of a process that only loads the file and runs the contender once.
double peakBytes(const Contender &contender, const std::string &path) {
  rusage usage{};
  bitwring::support::waitForChild(bitwring::support::forkChild([&] { contender.run(load(path)->getBuffer()); }),
                                  &usage);
  return 1024.0 * usage.ru_maxrss;
}

} // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (argc == 4 && std::string_view(argv[1]) == "--enlarge") {
    enlarge(argv[2], argv[3]);
    return 0;
  }
  if (argc < 2)
    Checked(llvm::createStringError("name the bare bitcode files to read"));
  for (const std::string &path : std::vector<std::string>(argv + 1, argv + argc))
    for (const Contender &contender : Contenders) {
      const auto measure = [&contender, path, peak = peakBytes(contender, path)](benchmark::State &state) {
        const std::unique_ptr<llvm::MemoryBuffer> file = load(path);
        for ([[maybe_unused]] auto iteration : state)
          contender.run(file->getBuffer());
        state.SetBytesProcessed(state.iterations() * file->getBufferSize());
        state.counters["peak"] = peak;
      };
      const std::string name = (llvm::sys::path::filename(path) + "/" + contender.name).str();
      benchmark::RegisterBenchmark(name.c_str(), measure)->Unit(benchmark::kMicrosecond);
    }
  benchmark::RunSpecifiedBenchmarks();
}
