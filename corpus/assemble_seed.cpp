// The build's assembler for seeds: llvm-as, for an LLVM that was built without its tools.
// LLVM's own options for the writer apply.
#include "oracle/llvm/summarise.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include <optional>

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

  std::optional<llvm::ModuleSummaryIndex> summary;
  if (withSummary)
    summary.emplace(bitwring::oracle::summarise(*module));
  llvm::ExitOnError()(llvm::writeToOutput(output, [&](llvm::raw_ostream &out) {
    llvm::WriteBitcodeToFile(*module, out, true, summary ? &*summary : nullptr, withSummary);
    return llvm::Error::success();
  }));
}
