// The `read` target: any bytes, through every entry point of LLVM's reader. It finds only crashes.
#include "fuzzers/mutators/features.h"
#include "fuzzers/targets/targets.h"
#include "oracle/check.h"
#include "oracle/implementation.h"
#include "oracle/llvm/compat.h"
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
    materialize(module.getLazyModule(loaded.context(), /*ShouldLazyLoadMetadata=*/true, importing));
  }

  /// As a client does that wants typed pointers' elements, a layout of its own, or debug intrinsics as they came. The
  /// C API and libLTO take an error as a code.
  void asClient(llvm::MemoryBufferRef file) {
    const auto askForTypes = [](auto *, unsigned id, const llvm::GetTypeByIDTy &typeOf,
                                const llvm::GetContainedTypeIDTy &partOf) { typeOf(partOf(id, 0)); };
    llvm::ParserCallbacks callbacks([](llvm::StringRef, llvm::StringRef layout) { return layout.str(); });
    callbacks.ValueType = askForTypes;
    callbacks.MDType = askForTypes;
    const oracle::LoadedModule loaded;
    oracle::compat::parseKeepingDebugIntrinsics([&] {
      auto lazy = llvm::expectedToErrorOrAndEmitErrors(
          loaded.context(),
          llvm::getOwningLazyBitcodeModule(llvm::MemoryBuffer::getMemBuffer(file, false), loaded.context(),
                                           /*ShouldLazyLoadMetadata=*/true, false, callbacks));
      return lazy ? materialize(std::move(*lazy)) : note(llvm::errorCodeToError(lazy.getError()));
    });
  }

  void summary(llvm::BitcodeModule &module) {
    llvm::Expected<llvm::BitcodeLTOInfo> info = module.getLTOInfo();
    if (!note(info.takeError()) || !info->HasSummary || !note(module.getSummary()))
      return;
    llvm::ModuleSummaryIndex combined(/*HaveGVs=*/false);
    note(module.readSummary(combined, "input", [](llvm::GlobalValue::GUID guid) { return guid % 2 == 0; }));
  }

  /// The entry points that take a whole file, and read little of it.
  void glance(llvm::MemoryBufferRef file) {
    note(llvm::getBitcodeTargetTriple(file));
    note(llvm::getBitcodeProducerString(file));
    note(llvm::isBitcodeContainingObjCCategory(file));
    llvm::Expected<llvm::BitcodeLTOInfo> info = llvm::getBitcodeLTOInfo(file);
    if (llvm::ModuleSummaryIndex combined(/*HaveGVs=*/false); note(info.takeError()) && info->HasSummary)
      note(llvm::readModuleSummaryIndex(file, combined));
  }

  std::string lastError;
  bool hasAssemblyHazard = false;

private:
  bool materialize(oracle::Codec::ModuleOrError lazy) {
    if (!note(lazy.takeError()))
      return false;
    // Last first, which an eager read never does.
    for (llvm::Function &function : llvm::reverse(**lazy))
      if (!note(function.materialize()))
        return false;
    return note((*lazy)->materializeAll());
  }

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
  if (!reading.note(file.takeError())) {
    const oracle::Report refusal = {oracle::Verdict::Rejected, reading.lastError};
    reading.glance(buffer);
    return refusal;
  }

  oracle::Report report;
  if (file->Mods.empty())
    report = {oracle::Verdict::Rejected, "the file holds no module"};
  const auto modules = llvm::MutableArrayRef(file->Mods).take_front(MaxModules);
  for (llvm::BitcodeModule &module : modules)
    if (!reading.eagerly(module))
      report = {oracle::Verdict::Rejected, reading.lastError};
  reading.asClient(buffer);
  for (llvm::BitcodeModule &module : modules) {
    // A client's entry point refuses a file of several.
    if (modules.size() > 1)
      reading.lazily(module, /*importing=*/false);
    reading.lazily(module, /*importing=*/true);
    reading.summary(module);
  }
  reading.glance(buffer);
  // A missing or stale table is rebuilt from the modules, which must then be sound, and whose assembly would be parsed.
  if (report.verdict == oracle::Verdict::Pass && !file->Symtab.empty() && !reading.hasAssemblyHazard &&
      file->Mods.size() <= MaxModules)
    reading.note(llvm::irsymtab::readBitcode(*file));
  return report;
}

} // namespace bitwring::fuzzers
