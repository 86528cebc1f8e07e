// The `read` target: any bytes, through every entry point of LLVM's reader. It finds only crashes.
#include "fuzzers/mutators/features.h"
#include "fuzzers/targets/targets.h"
#include "oracle/check.h"
#include "oracle/implementation.h"
#include "oracle/llvm/reader_options.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Object/IRSymtab.h"
#include "llvm/Support/MemoryBuffer.h"

namespace bitwring::fuzzers {
namespace {

constexpr std::size_t MaxModules = 4;

class Reading {
public:
  explicit Reading(const TargetOptions &options) : options(options) {}

  /// Whether it is a success. An error's words guide the engine.
  bool note(llvm::Error error) {
    if (!error)
      return true;
    lastError = toString(std::move(error));
    if (!options.features.empty())
      mutators::markMessage(lastError, options.features);
    return false;
  }
  template <typename T> bool note(llvm::Expected<T> &&result) { return note(result.takeError()); }

  bool eagerly(llvm::BitcodeModule &module) {
    const oracle::LoadedModule loaded;
    auto read = module.parseModule(loaded.context());
    hasAssemblyHazard |= read && !oracle::assemblyHazard(**read).empty();
    return note(read.takeError());
  }

  void lazily(llvm::BitcodeModule &module, bool importing) {
    const oracle::LoadedModule loaded;
    auto lazy = module.getLazyModule(loaded.context(), /*ShouldLazyLoadMetadata=*/true, importing);
    if (!note(lazy.takeError()))
      return;
    // Last first, which an eager read never does.
    for (llvm::Function &function : llvm::reverse(**lazy))
      if (!note(function.materialize()))
        return;
    note((*lazy)->materializeAll());
  }

  void summary(llvm::BitcodeModule &module) {
    llvm::Expected<llvm::BitcodeLTOInfo> info = module.getLTOInfo();
    if (!note(info.takeError()) || !info->HasSummary || !note(module.getSummary()))
      return;
    llvm::ModuleSummaryIndex combined(/*HaveGVs=*/false);
    note(module.readSummary(combined, "input"));
  }

  std::string lastError;
  bool hasAssemblyHazard = false;

private:
  const TargetOptions &options;
};

/// Another implementation has one way in. Only its deaths count.
oracle::Report readElsewhere(std::string_view input, const TargetOptions &options) {
  if (!records::startsLikeBitcode(input))
    return {oracle::Verdict::Rejected, "not bitcode"};
  const oracle::Parties alone = {options.oracle.parties->subject};
  oracle::Options chosen = options.oracle;
  chosen.parties = &alone;
  chosen.only = {"accepts"};
  // That a reader takes an input does not make it valid.
  chosen.onStage = nullptr;
  oracle::Report report = oracle::examine(input, chosen);
  if (!options.features.empty()) {
    mutators::markFeatures(records::link(input).graph, options.features);
    mutators::markMessage(report.reason, options.features);
  }
  return report;
}

} // namespace

oracle::Report runRead(std::string_view input, const TargetOptions &options) {
  if (oracle::subjectOf(options.oracle.parties))
    return readElsewhere(input, options);
  const oracle::ReaderOptions asWritten(oracle::ReaderOptions::AsWritten);
  if (!options.features.empty())
    mutators::markFeatures(records::link(input).graph, options.features);
  if (options.oracle.onStage)
    options.oracle.onStage("read");

  const llvm::MemoryBufferRef buffer(input, "input");
  Reading reading(options);
  llvm::Expected<llvm::BitcodeFileContents> file = llvm::getBitcodeFileContents(buffer);
  if (!reading.note(file.takeError()))
    return {oracle::Verdict::Rejected, reading.lastError};

  oracle::Report report;
  if (file->Mods.empty())
    report = {oracle::Verdict::Rejected, "the file holds no module"};
  for (llvm::BitcodeModule &module : llvm::MutableArrayRef(file->Mods).take_front(MaxModules)) {
    if (!reading.eagerly(module))
      report = {oracle::Verdict::Rejected, reading.lastError};
    reading.lazily(module, /*importing=*/false);
    reading.lazily(module, /*importing=*/true);
    reading.summary(module);
  }
  reading.note(llvm::getBitcodeTargetTriple(buffer));
  reading.note(llvm::getBitcodeProducerString(buffer));
  reading.note(llvm::isBitcodeContainingObjCCategory(buffer));
  // A missing or stale table is rebuilt from the modules, which must then be sound, and whose assembly would be parsed.
  if (report.verdict == oracle::Verdict::Pass && !file->Symtab.empty() && !reading.hasAssemblyHazard &&
      file->Mods.size() <= MaxModules)
    reading.note(llvm::irsymtab::readBitcode(*file));
  return report;
}

} // namespace bitwring::fuzzers
