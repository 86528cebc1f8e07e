// Registers LLVM's targets. A program that never calls this links none of them.
#include "oracle/llvm/targets.h"

#include "llvm/Support/TargetSelect.h"

namespace bitwring::oracle {

void registerTargets() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmParsers();
}

} // namespace bitwring::oracle
