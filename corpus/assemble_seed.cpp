// The build's assembler for seeds: llvm-as, for an LLVM that was built without its tools.
// LLVM's own options for the writer apply.
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/StackSafetyAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include <optional>

namespace {

/// What a summary needs in order to record the bytes that a function touches through its parameters.
struct StackSafety {
  explicit StackSafety(llvm::Function &function)
      : libraries(llvm::Triple(function.getParent()->getTargetTriple())), library(libraries), assumptions(function),
        dominators(function), loops(dominators), evolution(function, library, assumptions, dominators, loops),
        info(&function, [this]() -> llvm::ScalarEvolution & { return evolution; }) {}

  llvm::TargetLibraryInfoImpl libraries;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;
  llvm::StackSafetyInfo info;
};

} // namespace

int main(int argc, char **argv) {
  namespace cl = llvm::cl;
  const cl::opt<std::string> input(cl::Positional, cl::Required), output("o", cl::Required);
  const cl::opt<bool> withSummary("summary"), withIntrinsics("debug-intrinsics");
  cl::ParseCommandLineOptions(argc, argv);

  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const auto module = llvm::parseAssemblyFile(input, diagnostic, context);
  if (!module)
    diagnostic.print(argv[0], llvm::errs());
  if (!module || llvm::verifyModule(*module, &llvm::errs()))
    return 1;
#if LLVM_VERSION_MAJOR < 21
  module->setIsNewDbgInfoFormat(!withIntrinsics);
  if (!withIntrinsics)
    module->removeDebugIntrinsicDeclarations();
#endif

  llvm::ProfileSummaryInfo profile(*module);
  std::optional<llvm::ModuleSummaryIndex> summary;
  std::optional<StackSafety> safety;
  const auto safetyOf = [&](const llvm::Function &function) {
    return llvm::needsParamAccessSummary(*module) ? &safety.emplace(const_cast<llvm::Function &>(function)).info
                                                  : nullptr;
  };
  if (withSummary)
    summary.emplace(llvm::buildModuleSummaryIndex(*module, nullptr, &profile, safetyOf));
  llvm::ExitOnError()(llvm::writeToOutput(output, [&](llvm::raw_ostream &out) {
    llvm::WriteBitcodeToFile(*module, out, true, summary ? &*summary : nullptr, withSummary);
    return llvm::Error::success();
  }));
}
