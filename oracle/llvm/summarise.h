// Works out a module's ThinLTO summary as `opt -module-summary` does. The build's assembler of seeds uses it too.
#pragma once

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/StackSafetyAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"

#include <optional>

namespace bitwring::oracle {

/// The analyses behind a function's parameter accesses, which `opt` gets from its pass manager.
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

inline llvm::ModuleSummaryIndex summarise(const llvm::Module &module) {
  llvm::ProfileSummaryInfo profile(module);
  const bool wantsParameters = llvm::needsParamAccessSummary(module);
  std::optional<StackSafety> safety;
  return llvm::buildModuleSummaryIndex(module, nullptr, &profile, [&](const llvm::Function &function) {
    return wantsParameters ? &safety.emplace(const_cast<llvm::Function &>(function)).info : nullptr;
  });
}

} // namespace bitwring::oracle
