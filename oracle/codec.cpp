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

std::string Codec::writeCombinedSummary(const llvm::ModuleSummaryIndex &summary) const {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::writeIndexToFile(summary, stream);
  return bitcode;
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
