// What LLVM's summary analysis takes for granted, and the verifier does not check.
#include "oracle/summary_input.h"

#include "llvm/Analysis/StackSafetyAnalysis.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/Object/ModuleSymbolTable.h"

#include <algorithm>
#include <array>
#include <set>

namespace bitwring::oracle {
namespace {

/// The analysis crashes on an alias of something other than an object, before there is anything to write.
bool aliasesNothing(const llvm::GlobalAlias &alias) { return !alias.getAliaseeObject(); }

/// The verifier lets these two have any shape, and the analysis trusts them.
bool hasMalformedTypeMetadata(const llvm::GlobalObject &object) {
  auto number = [](const llvm::MDNode *node, unsigned operands) {
    return node->getNumOperands() < operands
               ? nullptr
               : llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0));
  };
  if (const llvm::MDNode *node = object.getMetadata(llvm::LLVMContext::MD_vcall_visibility))
    if (!number(node, 1) || number(node, 1)->getValue().ugt(llvm::GlobalObject::VCallVisibilityTranslationUnit))
      return true;
  llvm::SmallVector<llvm::MDNode *> types;
  object.getMetadata(llvm::LLVMContext::MD_type, types);
  return llvm::any_of(types, [&](const llvm::MDNode *node) {
    return !number(node, 2) || number(node, 2)->getValue().getActiveBits() > 64 || !node->getOperand(1);
  });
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

/// A summary has one entry for each key, and "\01f" has the key of "f".
std::vector<const llvm::GlobalValue *> globalsWithTakenKeys(const llvm::Module &module) {
  std::vector<const llvm::GlobalValue *> found;
  std::set<llvm::GlobalValue::GUID> keys;
  for (const llvm::GlobalValue &global : module.global_values())
    if (!keys.insert(global.getGUID()).second)
      found.push_back(&global);
  return found;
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

bool isCount(const llvm::Metadata *operand) {
  const auto *number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand);
  return number && number->getValue().getActiveBits() <= 64;
}

/// Likewise it asks only that a function's counts be constants.
bool hasMalformedEntryCount(const llvm::Function &function) {
  const llvm::MDNode *node = function.getMetadata(llvm::LLVMContext::MD_prof);
  return node && !llvm::all_of(llvm::drop_begin(node->operands()), isCount);
}

constexpr unsigned ProfileKinds[] = {llvm::LLVMContext::MD_prof, llvm::LLVMContext::MD_memprof,
                                     llvm::LLVMContext::MD_callsite};

bool holdsWideNumber(const llvm::Metadata *part, unsigned depth) {
  if (const auto *node = llvm::dyn_cast_or_null<llvm::MDNode>(part))
    return depth > 0 &&
           llvm::any_of(node->operands(), [&](const auto &each) { return holdsWideNumber(each, depth - 1); });
  // The two highest are the reserved keys of the map that stack ids go into.
  const auto *number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(part);
  return number && number->getValue().uge(UINT64_MAX - 1);
}

/// A value profile is a kind, a total, and pairs of a value and its count.
bool isMalformedValueProfile(const llvm::MDNode *node) {
  return node && node->getNumOperands() != 0 && node->getOperand(0) && node->getOperand(0).equalsStr("VP") &&
         (node->getNumOperands() % 2 == 0 || !llvm::all_of(llvm::drop_begin(node->operands()), isCount));
}

/// The analysis takes weights and the ids of a call stack for 64-bit numbers, and each context of an allocation to
/// begin with the call's own stack and to have a type.
bool hasOddProfile(const llvm::Instruction &instruction) {
  const llvm::MDNode *contexts = instruction.getMetadata(llvm::LLVMContext::MD_memprof),
                     *own = instruction.getMetadata(llvm::LLVMContext::MD_callsite);
  const auto beginsWithOwn = [&](const llvm::MDOperand &context) {
    const auto *node = llvm::cast<llvm::MDNode>(context);
    const auto *stack = llvm::cast<llvm::MDNode>(node->getOperand(0));
    if (!llvm::isa_and_nonnull<llvm::MDString>(node->getOperand(1)))
      return false;
    return !own || (own->getNumOperands() <= stack->getNumOperands() &&
                    std::equal(own->op_begin(), own->op_end(), stack->op_begin()));
  };
  return (contexts && !llvm::all_of(contexts->operands(), beginsWithOwn)) ||
         isMalformedValueProfile(instruction.getMetadata(llvm::LLVMContext::MD_prof)) ||
         llvm::any_of(ProfileKinds, [&](unsigned kind) { return holdsWideNumber(instruction.getMetadata(kind), 3); });
}

bool hasMalformedProfile(const llvm::Function &function) {
  return hasMalformedEntryCount(function) || llvm::any_of(llvm::instructions(function), hasOddProfile);
}

/// A profile's summary is tuples of names and counts, nested four deep, and one ratio.
bool isProfileSummary(const llvm::Metadata *part, unsigned depth) {
  const auto *tuple = llvm::dyn_cast_or_null<llvm::MDTuple>(part);
  if (!tuple)
    return llvm::isa_and_nonnull<llvm::MDString>(part) || isCount(part);
  if (tuple->getNumOperands() == 2 && tuple->getOperand(0) && tuple->getOperand(0).equalsStr("PartialProfileRatio")) {
    const auto *ratio = llvm::mdconst::dyn_extract_or_null<llvm::ConstantFP>(tuple->getOperand(1));
    return ratio && ratio->getType()->isDoubleTy();
  }
  return depth > 0 &&
         llvm::all_of(tuple->operands(), [&](const auto &each) { return isProfileSummary(each, depth - 1); });
}

bool hasMalformedProfileSummary(const llvm::Module &module) {
  return llvm::any_of(std::array{false, true}, [&](bool contextSensitive) {
    llvm::Metadata *flag = module.getProfileSummary(contextSensitive);
    if (!flag || !isProfileSummary(flag, 4))
      return flag != nullptr;
    // The analysis searches the cutoffs for the one from which code is cold, in millionths.
    constexpr unsigned ColdCutoff = 999999;
    const std::unique_ptr<llvm::ProfileSummary> summary(llvm::ProfileSummary::getFromMD(flag));
    if (!summary)
      return false;
    const llvm::SummaryEntryVector &entries = summary->getDetailedSummary();
    return entries.empty() || entries.back().Cutoff < ColdCutoff ||
           !std::ranges::is_sorted(entries, {}, &llvm::ProfileSummaryEntry::Cutoff);
  });
}

/// The analysis and the ThinLTO writer take these for numbers.
bool hasMalformedFlag(const llvm::Module &module) {
  return llvm::any_of(
      std::array{"EnableSplitLTOUnit", "UnifiedLTO", "ThinLTO", "CFI Canonical Jump Tables"},
      [&](const char *key) { return module.getModuleFlag(key) && !isCount(module.getModuleFlag(key)); });
}

} // namespace

bool isCString(llvm::StringRef name) { return !name.empty() && !name.contains('\0'); }

/// Summaries go by name, so LLVM's pipelines name every global first. The analysis parses the module's assembly, and
/// insists on a parser. The stack analysis makes constants, which would join the use-lists of a shared module.
bool needsPreparing(const llvm::Module &module) {
  return llvm::any_of(module.global_values(), [](const llvm::GlobalValue &global) { return !global.hasName(); }) ||
         !module.getModuleInlineAsm().empty() || !isCString(module.getSourceFileName()) ||
         llvm::needsParamAccessSummary(module) || llvm::any_of(module.aliases(), aliasesNothing) ||
         llvm::any_of(module.global_objects(), hasMalformedTypeMetadata) || llvm::any_of(module, hasMalformedProfile) ||
         hasMalformedProfileSummary(module) || hasMalformedFlag(module) || !globalsWithTakenKeys(module).empty();
}

LoadedModule preparedCopy(const RoundTrip &trip, bool keepIFuncs) {
  LoadedModule copy = trip.readInputAgain();
  for (llvm::GlobalValue &global : copy->global_values())
    if (!global.hasName())
      global.setName("anon");
  if (!isCString(copy->getSourceFileName()))
    copy->setSourceFileName("anon");
  for (const llvm::GlobalValue *global : globalsWithTakenKeys(*copy))
    const_cast<llvm::GlobalValue *>(global)->setName("renamed.for.its.key");
  if (!canParseAssembly(*copy) || assemblyRedefinesGlobal(*copy))
    copy->setModuleInlineAsm("");
  for (llvm::GlobalAlias &alias : llvm::make_early_inc_range(copy->aliases()))
    if (aliasesNothing(alias))
      replaceWithVariable(alias);
  for (llvm::GlobalObject &object : copy->global_objects())
    if (hasMalformedTypeMetadata(object))
      for (const unsigned kind : {llvm::LLVMContext::MD_type, llvm::LLVMContext::MD_vcall_visibility})
        object.eraseMetadata(kind);
  for (llvm::Function &function : llvm::make_filter_range(*copy, hasMalformedProfile)) {
    function.setMetadata(llvm::LLVMContext::MD_prof, nullptr);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      for (const unsigned kind : ProfileKinds)
        instruction.setMetadata(kind, nullptr);
  }
  if (hasMalformedProfileSummary(*copy) || hasMalformedFlag(*copy))
    copy->getModuleFlagsMetadata()->clearOperands();
  while (!keepIFuncs && !copy->ifunc_empty())
    replaceWithVariable(*copy->ifunc_begin());
  return copy;
}

} // namespace bitwring::oracle
