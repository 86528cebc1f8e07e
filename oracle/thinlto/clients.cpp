// Calls the ThinLTO writer, the linker and the function importer.
#include "oracle/thinlto/clients.h"

#include "oracle/llvm/compat.h"
#include "oracle/llvm/leaks.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/StackSafetyAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Transforms/IPO/FunctionImport.h"
#include "llvm/Transforms/IPO/ThinLTOBitcodeWriter.h"

namespace bitwring::oracle {
namespace {

template <typename... Analysis, typename Manager> void provide(Manager &manager) {
  (manager.registerPass([] { return Analysis(); }), ...);
}

/// The linker says what is wrong only to the context.
struct FirstError : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    llvm::raw_string_ostream stream(words);
    if (llvm::DiagnosticPrinterRawOStream printer(stream); diagnostic.getSeverity() == llvm::DS_Error && words.empty())
      diagnostic.print(printer);
    return true;
  }
  std::string words;
};

/// The writer adds assembly for each local function that it promotes, and then insists on a target to parse that. Where
/// there is none, the module gets an architecture whose target parses nothing.
void ensureTarget(llvm::Module &module) {
  if (canParseAssembly(module))
    return;
  constexpr llvm::Triple::ArchType Spare = llvm::Triple::kalimba;
  static llvm::Target mute;
  llvm::TargetRegistry::RegisterTarget(mute, "mute", "", "", [](llvm::Triple::ArchType arch) { return arch == Spare; });
  llvm::TargetRegistry::RegisterMCAsmParser(mute, [](auto &...) -> llvm::MCTargetAsmParser * { return nullptr; });
  llvm::Triple triple(compat::tripleOf(module));
  triple.setArch(Spare);
  compat::setTriple(module, triple);
}

/// As the thin link decides, but for size.
bool mayImport(const llvm::GlobalValueSummary &summary) {
  using llvm::GlobalValue;
  return !summary.notEligibleToImport() && !GlobalValue::isInterposableLinkage(summary.linkage()) &&
         !GlobalValue::isAppendingLinkage(summary.linkage()) && !llvm::isa<llvm::AliasSummary>(summary);
}

} // namespace

std::string writeSplit(llvm::Module &module) {
  using namespace llvm;
  // Registering these by hand spares every program LLVM's whole optimiser.
  FunctionAnalysisManager functions;
  ModuleAnalysisManager modules;
  functions.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    return aliases;
  });
  functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules); });
  modules.registerPass([&] { return FunctionAnalysisManagerModuleProxy(functions); });
  provide<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis, DominatorTreeAnalysis,
          LoopAnalysis, PassInstrumentationAnalysis, PostDominatorTreeAnalysis, ScalarEvolutionAnalysis,
          StackSafetyAnalysis, TargetIRAnalysis, TargetLibraryAnalysis>(functions);
  provide<ModuleSummaryIndexAnalysis, PassInstrumentationAnalysis, ProfileSummaryAnalysis>(modules);

  ensureTarget(module);
  module.addModuleFlag(Module::Error, "EnableSplitLTOUnit", 1);
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  ThinLTOBitcodeWriterPass(stream, nullptr).run(module, modules);
  return bitcode;
}

Codec::ModuleOrError linkAll(std::vector<std::unique_ptr<llvm::Module>> modules) {
  llvm::LLVMContext &context = modules.front()->getContext();
  auto handler = std::make_unique<FirstError>();
  const std::string &error = handler->words;
  context.setDiagnosticHandler(std::move(handler));
  auto linked = std::make_unique<llvm::Module>("llvm-link", context);
  for (std::unique_ptr<llvm::Module> &module : modules)
    if (llvm::Linker::linkModules(*linked, std::move(module)))
      return llvm::createStringError(error);
  return linked;
}

llvm::Expected<LoadedModule> importAll(const Codec &codec, std::string_view summarised, std::string_view whole) {
  const llvm::MemoryBufferRef buffer(summarised, "source");
  const ReaderOptions options(ReaderOptions::Defaults);
  auto summary = codec.readSummary(buffer);
  if (!summary)
    return summary.takeError();
#if LLVM_VERSION_MAJOR >= 20
  llvm::FunctionImporter::ImportIDTable ids;
  llvm::FunctionImporter::ImportMapTy wanted(ids);
  const auto want = [&](std::uint64_t guid) { wanted.addDefinition(buffer.getBufferIdentifier(), guid); };
#else
  llvm::FunctionImporter::ImportMapTy wanted;
  const auto want = [&](std::uint64_t guid) {
    wanted[buffer.getBufferIdentifier()][guid] = llvm::GlobalValueSummary::Definition;
  };
#endif
  for (const auto &entry : **summary)
    for (const auto &global : (*summary)->getValueInfo(entry).getSummaryList())
      if (mayImport(*global))
        want(entry.first);

  LoadedModule loaded;
  loaded.adopt(std::make_unique<llvm::Module>("importer", loaded.context()));
  const auto load = [&](llvm::StringRef) {
    return whole.empty() ? codec.readLazily(buffer, loaded.context(), /*importing=*/true)
                         : codec.read({whole, buffer.getBufferIdentifier()}, loaded.context());
  };
  llvm::FunctionImporter importer(**summary, load, /*ClearDSOLocalOnDeclarations=*/false);
  if (llvm::Error error = mayBeRefused([&] { return importer.importFunctions(*loaded, wanted).takeError(); }))
    return error;
  // It holds only the source's .symver directives, in the order of their addresses.
  loaded->setModuleInlineAsm("");
  return loaded;
}

} // namespace bitwring::oracle
