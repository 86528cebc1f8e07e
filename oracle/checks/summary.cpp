// The `summary` check: the ThinLTO summary that LLVM works out for M reads back the same, both beside the module and as
// the combined summary that a link would make of it.
#include "oracle/check.h"
#include "oracle/compare/summaries.h"
#include "oracle/llvm/compat.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/StackSafetyAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"

namespace bitwring::oracle {
namespace {

/// The analyses behind a function's parameter accesses, which `opt` gets from its pass manager.
struct StackSafety {
  explicit StackSafety(llvm::Function &function)
      : libraries(llvm::Triple(compat::tripleOf(*function.getParent()))), library(libraries), assumptions(function),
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

llvm::ModuleSummaryIndex summarise(const llvm::Module &module) {
  llvm::ProfileSummaryInfo profile(module);
  bool wantsParameters = llvm::needsParamAccessSummary(module);
  std::optional<StackSafety> safety;
  return llvm::buildModuleSummaryIndex(module, nullptr, &profile, [&](const llvm::Function &function) {
    return wantsParameters ? &safety.emplace(const_cast<llvm::Function &>(function)).info : nullptr;
  });
}

/// Summaries go by name, so LLVM's pipelines name every global first. The analysis parses the module's assembly, and
/// insists on a parser. The stack analysis makes constants, which would join the use-lists of a shared module.
bool needsPreparing(const llvm::Module &module) {
  return llvm::any_of(module.global_values(), [](const llvm::GlobalValue &global) { return !global.hasName(); }) ||
         !module.getModuleInlineAsm().empty() || llvm::needsParamAccessSummary(module);
}

void prepare(llvm::Module &module) {
  for (llvm::GlobalValue &global : module.global_values())
    if (!global.hasName())
      global.setName("anon");
  if (!canParseAssembly(module))
    module.setModuleInlineAsm("");
}

/// Returns what was read, if it is the same.
std::unique_ptr<llvm::ModuleSummaryIndex> expectReadsBack(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary,
                                                          const std::string &bitcode, SummaryForm form) {
  const char *prefix = form == SummaryForm::Combined ? "combined/" : "";
  auto reread = trip.codec().readSummary({bitcode, "written"});
  if (!reread) {
    std::string problem = toString(reread.takeError());
    trip.report(prefix + ("rejected/" + symptomOf(problem)), "the reader refuses the summary: " + problem);
    return nullptr;
  }
  std::vector<Difference> differences = compareSummaries(summary, **reread, form);
  for (const Difference &difference : differences)
    trip.report(prefix + difference.symptom, difference.message);
  return differences.empty() ? std::move(*reread) : nullptr;
}

void checkCombined(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary) {
  expectReadsBack(trip, summary, trip.codec().writeCombinedSummary(summary), SummaryForm::Combined);
}

/// A link's combined summary comes in a file whose module is empty.
bool isSummaryOnly(const RoundTrip &trip) {
  if (trip.inputIsText() || !trip.original().global_values().empty())
    return false;
  llvm::Expected<llvm::BitcodeLTOInfo> info = llvm::getBitcodeLTOInfo({trip.input(), "input"});
  return llvm::expectedToOptional(std::move(info)).value_or(llvm::BitcodeLTOInfo{}).HasSummary;
}

} // namespace

void checkSummary(RoundTrip &trip) {
  if (isSummaryOnly(trip)) {
    auto own = llvm::expectedToOptional(trip.codec().readSummary({trip.input(), "input"}));
    return own ? checkCombined(trip, **own) : trip.skip();
  }

  std::optional<LoadedModule> copy;
  if (needsPreparing(trip.original()))
    prepare(*copy.emplace(trip.readInputAgain()));
  const llvm::Module &module = copy ? **copy : trip.original();
  llvm::ModuleSummaryIndex summary = summarise(module);
  if (auto reread = expectReadsBack(trip, summary, trip.write(module, {.summary = &summary}), SummaryForm::PerModule))
    checkCombined(trip, *reread);
}

} // namespace bitwring::oracle
