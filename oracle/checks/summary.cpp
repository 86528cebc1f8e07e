// The `summary` check: the ThinLTO summary that LLVM works out for M reads back the same: beside the module, in the
// minimal file for the thin link, and as the combined summary that a link would make of it.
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
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Object/ModuleSymbolTable.h"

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
  llvm::ModuleSummaryIndex summary =
      llvm::buildModuleSummaryIndex(module, nullptr, &profile, [&](const llvm::Function &function) {
        return wantsParameters ? &safety.emplace(const_cast<llvm::Function &>(function)).info : nullptr;
      });
  // The analysis counts blocks only under a partial sample profile, so the record would otherwise never be written.
  for (const llvm::Function &function : module)
    summary.addBlockCount(function.size() * 0x100000011);
  return summary;
}

/// The analysis crashes on an alias of something other than an object, before there is anything to write.
bool aliasesNothing(const llvm::GlobalAlias &alias) { return !alias.getAliaseeObject(); }

/// The verifier lets these two have any shape, and the analysis trusts them.
bool hasMalformedTypeMetadata(const llvm::GlobalVariable &variable) {
  auto number = [](const llvm::MDNode *node, unsigned operands) {
    return node->getNumOperands() < operands
               ? nullptr
               : llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0));
  };
  if (const llvm::MDNode *node = variable.getMetadata(llvm::LLVMContext::MD_vcall_visibility))
    if (!number(node, 1) || number(node, 1)->getValue().ugt(llvm::GlobalObject::VCallVisibilityTranslationUnit))
      return true;
  llvm::SmallVector<llvm::MDNode *> types;
  variable.getMetadata(llvm::LLVMContext::MD_type, types);
  return llvm::any_of(types, [&](const llvm::MDNode *node) {
    return !number(node, 2) || number(node, 2)->getValue().getActiveBits() > 64 || !node->getOperand(1);
  });
}

/// Summaries go by name, so LLVM's pipelines name every global first. The analysis parses the module's assembly, and
/// insists on a parser. The stack analysis makes constants, which would join the use-lists of a shared module.
bool needsPreparing(const llvm::Module &module) {
  return llvm::any_of(module.global_values(), [](const llvm::GlobalValue &global) { return !global.hasName(); }) ||
         !module.getModuleInlineAsm().empty() || llvm::needsParamAccessSummary(module) ||
         llvm::any_of(module.aliases(), aliasesNothing) || llvm::any_of(module.globals(), hasMalformedTypeMetadata);
}

/// Such a global would get two summaries. No assembler takes the module, but the verifier cannot know.
bool assemblyRedefinesGlobal(const llvm::Module &module) {
  using Symbol = llvm::object::BasicSymbolRef;
  bool redefines = false;
  llvm::ModuleSymbolTable::CollectAsmSymbols(module, [&](llvm::StringRef name, Symbol::Flags flags) {
    const llvm::GlobalValue *global = module.getNamedValue(name);
    redefines |= (flags & (Symbol::SF_Weak | Symbol::SF_Global)) == 0 && global && !global->isDeclaration();
  });
  return redefines;
}

void replaceWithVariable(llvm::GlobalValue &global) {
  llvm::Type *byte = llvm::Type::getInt8Ty(global.getContext());
  auto *variable = new llvm::GlobalVariable(*global.getParent(), byte, false, llvm::GlobalValue::ExternalLinkage,
                                            llvm::Constant::getNullValue(byte), "", nullptr,
                                            llvm::GlobalValue::NotThreadLocal, global.getAddressSpace());
  variable->takeName(&global);
  global.replaceAllUsesWith(variable);
  global.eraseFromParent();
}

LoadedModule preparedCopy(const RoundTrip &trip, bool keepIFuncs) {
  LoadedModule copy = trip.readInputAgain();
  for (llvm::GlobalValue &global : copy->global_values())
    if (!global.hasName())
      global.setName("anon");
  if (!canParseAssembly(*copy) || assemblyRedefinesGlobal(*copy))
    copy->setModuleInlineAsm("");
  for (llvm::GlobalAlias &alias : llvm::make_early_inc_range(copy->aliases()))
    if (aliasesNothing(alias))
      replaceWithVariable(alias);
  for (llvm::GlobalVariable &variable : copy->globals())
    if (hasMalformedTypeMetadata(variable))
      variable.clearMetadata();
  while (!keepIFuncs && !copy->ifunc_empty())
    replaceWithVariable(*copy->ifunc_begin());
  return copy;
}

/// Returns what was read, if it is the same.
std::unique_ptr<llvm::ModuleSummaryIndex> expectReadsBack(RoundTrip &trip, const llvm::ModuleSummaryIndex &summary,
                                                          const std::string &bitcode, SummaryForm form,
                                                          const char *prefix) {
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
  expectReadsBack(trip, summary, trip.codec().writeCombinedSummary(summary), SummaryForm::Combined, "combined/");
}

void checkSummaryOf(RoundTrip &trip, const llvm::Module &module) {
  llvm::ModuleSummaryIndex summary = summarise(module);
  auto reread = expectReadsBack(trip, summary, trip.write(module, {.summary = &summary}), SummaryForm::PerModule, "");
  if (!reread)
    return;
  checkCombined(trip, *reread);
  std::string minimal;
  llvm::raw_string_ostream stream(minimal);
  llvm::writeThinLinkBitcodeToFile(module, stream, summary, {});
  expectReadsBack(trip, summary, minimal, SummaryForm::PerModule, "thin-link/");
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

  const llvm::Module &module = trip.original();
  if (module.ifunc_empty())
    return checkSummaryOf(trip, needsPreparing(module) ? *preparedCopy(trip, false) : module);

  // LLVM's summary reader gives ifuncs no ids. They get a second run, so that this fault hides no other.
  checkSummaryOf(trip, *preparedCopy(trip, /*keepIFuncs=*/false));
  if (trip.hasFinding("summary/"))
    return;
  trip.enter("summary/ifuncs");
  LoadedModule copy = preparedCopy(trip, /*keepIFuncs=*/true);
  llvm::ModuleSummaryIndex summary = summarise(*copy);
  expectReadsBack(trip, summary, trip.write(*copy, {.summary = &summary}), SummaryForm::PerModule, "ifuncs/");
}

} // namespace bitwring::oracle
