// Calls the linked LLVM's reader and writer.
#include "oracle/codec.h"

#include "oracle/llvm/compat.h"
#include "oracle/module_assembly.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

namespace bitwring::oracle {

#if LLVM_VERSION_MAJOR >= 20
using SummariesByModule = llvm::ModuleToSummariesForIndexTy;
#else
using SummariesByModule = std::map<std::string, llvm::GVSummaryMapTy>;
#endif

std::string Codec::write(const llvm::Module &module, const WriteOptions &options) const {
  static llvm::cl::Option *const threshold = llvm::cl::getRegisteredOptions().lookup("bitcode-mdindex-threshold");
  bool lowered = options.alwaysIndexMetadata && threshold;
  // At 0, the writer fails on a block that holds one small node.
  if (lowered)
    threshold->addOccurrence(0, threshold->ArgStr, "1");
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  if (module.getModuleInlineAsm().empty() || canParseAssembly(module)) {
    llvm::WriteBitcodeToFile(module, stream, options.preserveUseListOrder, options.summary);
  } else {
    llvm::BitcodeWriter withoutSymbolTable(stream);
    withoutSymbolTable.writeModule(module, options.preserveUseListOrder, options.summary);
    withoutSymbolTable.writeStrtab();
  }
  if (lowered)
    threshold->reset();
  return bitcode;
}

std::string Codec::writeCombinedSummary(const llvm::ModuleSummaryIndex &summary, const BackendShare *share) const {
  SummariesByModule chosen;
  llvm::GVSummaryPtrSet declared;
  if (share) {
    for (const llvm::StringRef path : summary.modulePaths().keys())
      chosen.try_emplace(path.str());
    for (const auto &entry : summary)
      for (const auto &global : summary.getValueInfo(entry).getSummaryList())
        if (share->contains(global.get())) {
          chosen[global->modulePath().str()][entry.first] = global.get();
          if (share->lookup(global.get()))
            declared.insert(global.get());
        }
  }
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::writeIndexToFile(summary, stream, share ? &chosen : nullptr, share ? &declared : nullptr);
  return bitcode;
}

void Codec::embed(llvm::Module &module, std::string_view bitcode) const {
  llvm::embedBitcodeInModule(module, {bitcode, "written"}, /*EmbedBitcode=*/true, /*EmbedCmdline=*/true, {'-', 'g', 0});
}

Codec::ModuleOrError Codec::read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const {
  return llvm::parseBitcodeFile(bitcode, context);
}

Codec::ModuleOrError Codec::readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context,
                                       bool importing) const {
  return llvm::getLazyBitcodeModule(bitcode, context, /*ShouldLazyLoadMetadata=*/true, importing);
}

llvm::Expected<std::unique_ptr<llvm::ModuleSummaryIndex>> Codec::readSummary(llvm::MemoryBufferRef bitcode) const {
  return llvm::getModuleSummaryIndex(bitcode);
}

static bool hasAssemblyParser(const llvm::Module &module) {
  std::string error;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(compat::registryKey(module), error);
  return target && target->hasMCAsmParser();
}

bool canParseAssembly(const llvm::Module &module) {
  return hasAssemblyParser(module) && directiveHazard(module.getModuleInlineAsm()).empty();
}

std::string assemblyHazard(const llvm::Module &module) {
  return hasAssemblyParser(module) ? directiveHazard(module.getModuleInlineAsm()) : "";
}

} // namespace bitwring::oracle
