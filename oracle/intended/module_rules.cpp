// The rules that exemptions.def names for a module in memory. Each returns whether it changed anything.
#include "oracle/intended/module_rules.h"

#include "oracle/intended/assembly_text.h"
#include "oracle/intended/data_layout.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/order_model.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"

namespace bitwring::oracle::intended {
namespace {

/// Gives `change` each function, or each instruction of a class, and tells whether it changed any.
template <typename Class, typename Change> bool changeEach(llvm::Module &module, Change change) {
  bool changed = false;
  for (llvm::Function &function : llvm::make_early_inc_range(module))
    if constexpr (std::is_same_v<Class, llvm::Function>)
      changed |= change(function);
    else
      for (llvm::Instruction &instruction : llvm::instructions(function))
        if (auto *one = llvm::dyn_cast<Class>(&instruction))
          changed |= change(*one);
  return changed;
}

/// LLVM's own getter trusts the module flags, which have not been verified yet.
bool hasCurrentDebugInfoVersion(const llvm::Module &module) {
  const llvm::NamedMDNode *flags = module.getModuleFlagsMetadata();
  return flags && llvm::any_of(flags->operands(), [](const llvm::MDNode *flag) {
           if (!flag || flag->getNumOperands() < 3 || !flag->getOperand(1) ||
               !flag->getOperand(1).equalsStr("Debug Info Version"))
             return false;
           auto *version = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(flag->getOperand(2));
           return version && version->equalsInt(llvm::DEBUG_METADATA_VERSION);
         });
}

bool stripUnversionedDebugInfo(ModuleChange &change) {
  return !hasCurrentDebugInfoVersion(change.module) && llvm::StripDebugInfo(change.module);
}

bool refuseMainSubprogramFlag(ModuleChange &change) {
  constexpr std::uint32_t OldMainSubprogram = 1U << 21;
  const auto hasIt = [](const auto &reached) {
    const auto *subprogram = llvm::dyn_cast<llvm::DISubprogram>(reached.first);
    return subprogram && (static_cast<std::uint32_t>(subprogram->getFlags()) & OldMainSubprogram) != 0;
  };
  if (!change.isText || llvm::none_of(predictMetadataOrder(change.module).places, hasIt))
    return false;
  change.invalid = "a DISubprogram's flags have bit 21, which is retired: use DISPFlagMainSubprogram";
  return true;
}

bool refuseUnknownDialect(ModuleChange &change) {
  const bool hasOne = changeEach<llvm::CallBase>(change.module, [](const llvm::CallBase &call) {
    const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
    return assembly &&
           !llvm::is_contained({llvm::InlineAsm::AD_ATT, llvm::InlineAsm::AD_Intel}, assembly->getDialect());
  });
  if (hasOne)
    change.invalid = "inline assembly has a dialect that is neither AT&T's nor Intel's";
  return hasOne;
}

bool dropDebugIntrinsics(ModuleChange &change) {
  compat::useDebugRecords(change.module);
  return changeEach<llvm::Function>(change.module, [](llvm::Function &function) {
    const bool goes = llvm::isDbgInfoIntrinsic(function.getIntrinsicID()) && function.use_empty();
    if (goes)
      function.eraseFromParent();
    return goes;
  });
}

bool adoptUpgradedLayout(ModuleChange &change) {
  const std::string &before = change.module.getDataLayoutStr(), &after = change.readBack->getDataLayoutStr();
  if (before == after || !isLayoutUpgrade(compat::tripleOf(change.module), before, after, compat::LinkedRelease))
    return false;
  change.module.setDataLayout(after);
  return true;
}

bool upgradeStrictFpCalls(ModuleChange &change) {
  return changeEach<llvm::CallBase>(change.module, [](llvm::CallBase &call) {
    if (!call.isStrictFP() || call.getFunction()->hasFnAttribute(llvm::Attribute::StrictFP) ||
        llvm::isa<llvm::ConstrainedFPIntrinsic>(call))
      return false;
    call.removeFnAttr(llvm::Attribute::StrictFP);
    call.addFnAttr(llvm::Attribute::NoBuiltin);
    return true;
  });
}

llvm::AttributeSet respelled(llvm::LLVMContext &context, llvm::AttributeSet old) {
  llvm::AttributeSet set = old;
  const auto take = [&](llvm::StringRef name) {
    set = set.removeAttribute(context, name);
    return old.getAttribute(name);
  };
  const auto isTrue = [](llvm::Attribute attribute) { return attribute.getValueAsString() == "true"; };
  const llvm::Attribute keepsAll = take("no-frame-pointer-elim"), keepsNonLeaf = take("no-frame-pointer-elim-non-leaf");
  if (keepsAll.isValid() || keepsNonLeaf.isValid())
    set = set.addAttribute(context, "frame-pointer",
                           isTrue(keepsAll)         ? "all"
                           : keepsNonLeaf.isValid() ? "non-leaf"
                                                    : "none");
  return isTrue(take("null-pointer-is-valid")) ? set.addAttribute(context, llvm::Attribute::NullPointerIsValid) : set;
}

bool respellAttributes(ModuleChange &change) {
  llvm::LLVMContext &context = change.module.getContext();
  const auto respell = [&](auto &holder) {
    const llvm::AttributeList old = holder.getAttributes();
    if (llvm::all_of(old, [&](llvm::AttributeSet set) { return respelled(context, set) == set; }))
      return false;
    llvm::SmallVector<llvm::AttributeSet> parameters;
    for (unsigned index = 0; index + 2 < old.getNumAttrSets(); ++index)
      parameters.push_back(respelled(context, old.getParamAttrs(index)));
    holder.setAttributes(llvm::AttributeList::get(context, respelled(context, old.getFnAttrs()),
                                                  respelled(context, old.getRetAttrs()), parameters));
    return true;
  };
  bool changed = changeEach<llvm::Function>(change.module, respell);
  changed |= changeEach<llvm::CallBase>(change.module, respell);
  for (llvm::GlobalVariable &variable : change.module.globals()) {
    const llvm::AttributeSet set = respelled(context, variable.getAttributes());
    changed |= set != variable.getAttributes();
    variable.setAttributes(set);
  }
  return changed;
}

bool applyImplicitSections(ModuleChange &change) {
  return changeEach<llvm::Function>(change.module, [](llvm::Function &function) {
    const llvm::Attribute section = function.getFnAttribute("implicit-section-name");
    if (section.isValid()) {
      function.setSection(section.getValueAsString());
      function.removeFnAttr(section.getKindAsString());
    }
    return section.isValid();
  });
}

bool markUnsafeAtomics(ModuleChange &change) {
  constexpr llvm::StringLiteral Unsafe = "amdgpu-unsafe-fp-atomics";
  changeEach<llvm::AtomicRMWInst>(change.module, [&](llvm::AtomicRMWInst &update) {
    if (update.isFloatingPointOperation() && update.getFunction()->getFnAttribute(Unsafe).getValueAsString() == "true")
      for (const char *kind :
           {"amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access", "amdgpu.ignore.denormal.mode"})
        update.setMetadata(kind, llvm::MDTuple::get(update.getContext(), {}));
    return false;
  });
  return changeEach<llvm::Function>(change.module, [&](llvm::Function &function) {
    const bool goes = !function.empty() && function.hasFnAttribute(Unsafe);
    if (goes)
      function.removeFnAttr(Unsafe);
    return goes;
  });
}

bool upgradeMarkerComments(ModuleChange &change) {
  return changeEach<llvm::CallBase>(change.module, [](llvm::CallBase &call) {
    const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
    if (assembly)
      call.setCalledOperand(llvm::InlineAsm::get(
          assembly->getFunctionType(), withMarkerComment(assembly->getAsmString()), assembly->getConstraintString(),
          assembly->hasSideEffects(), assembly->isAlignStack(), assembly->getDialect(), assembly->canThrow()));
    return assembly && assembly != call.getCalledOperand();
  });
}

/// Only on a `callbr` does the verifier allow one.
bool dropUnfitAttributes(ModuleChange &change) {
  return changeEach<llvm::CallBrInst>(change.module, [](llvm::CallBrInst &call) {
    const llvm::AttributeList old = call.getAttributes();
    call.removeRetAttrs(compat::incompatibleAttributes(call.getType()));
    for (const llvm::Use &argument : call.args())
      call.removeParamAttrs(argument.getOperandNo(), compat::incompatibleAttributes(argument->getType()));
    return old != call.getAttributes();
  });
}

/// The upgraded call has the old one's name, arguments, tail kind and location. It needs its bundles too.
void redirectCalls(ModuleChange &change, llvm::Function &old, llvm::FunctionCallee intrinsic) {
  for (llvm::User *user : llvm::to_vector(old.users())) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(user);
    if (!call || call->getCalledFunction() != &old)
      continue;
    if (call->getFunctionType() != intrinsic.getFunctionType() || llvm::count(call->operand_values(), &old) > 1) {
      change.differsInForm = true;
      return;
    }
    call->setCalledFunction(intrinsic);
    call->setAttributes({});
    call->setCallingConv(llvm::CallingConv::C);
    call->dropUnknownNonDebugMetadata();
  }
  // Whether a constant that nothing needs still holds it when the reader looks is chance.
  if (!old.use_empty() && change.readBack->getFunction(old.getName()))
    return;
  old.removeDeadConstantUsers();
  if (old.use_empty())
    old.eraseFromParent();
}

/// Which functions have an intrinsic changes with the release, so it goes by those that the reader has declared.
bool upgradeArcRuntime(ModuleChange &change) {
  llvm::Module &module = change.module;
  const bool hasMarker = module.getNamedMetadata("clang.arc.retainAutoreleasedReturnValueMarker") != nullptr;
  bool changed = false;
  for (const llvm::Function &declared : *change.readBack) {
    llvm::StringRef rest = declared.getName();
    if (!declared.isIntrinsic() || !rest.consume_front("llvm.objc."))
      continue;
    const bool isUse = rest == "clang.arc.use";
    llvm::Function *old = module.getFunction(isUse ? rest.str() : "objc_" + llvm::join(llvm::split(rest, '.'), "_"));
    if (!old || (!isUse && !hasMarker))
      continue;
    redirectCalls(change, *old,
                  module.getOrInsertFunction(declared.getName(),
                                             llvm::Intrinsic::getType(module.getContext(), declared.getIntrinsicID())));
    changed = true;
  }
  // The reader is known to take such an operand for some value, which may be a function that it would have erased.
  change.differsInForm |= changed && changeEach<llvm::Instruction>(module, [](const llvm::Instruction &instruction) {
                            return llvm::any_of(instruction.operands(), strayOperand);
                          });
  llvm::NamedMDNode *marker = module.getNamedMetadata("clang.arc.retainAutoreleasedReturnValueMarker");
  const llvm::MDNode *entry = marker && marker->getNumOperands() != 0 ? marker->getOperand(0) : nullptr;
  const auto *text =
      entry && entry->getNumOperands() != 0 ? llvm::dyn_cast_or_null<llvm::MDString>(entry->getOperand(0)) : nullptr;
  if (!text)
    return changed;
  std::string assembly = text->getString().str();
  if (llvm::count(assembly, '#') == 1)
    std::ranges::replace(assembly, '#', ';');
  module.addModuleFlag(llvm::Module::Error, marker->getName(), llvm::MDString::get(module.getContext(), assembly));
  marker->eraseFromParent();
  return true;
}

bool moveImportsOf(llvm::DICompileUnit &unit) {
  llvm::SmallVector<llvm::Metadata *> kept;
  llvm::MapVector<llvm::DISubprogram *, llvm::SmallVector<llvm::Metadata *>> moved;
  llvm::SmallPtrSet<llvm::Metadata *, 8> listed;
  for (llvm::DIImportedEntity *entity : unit.getImportedEntities()) {
    llvm::DIScope *scope = entity->getScope();
    if (!llvm::isa_and_nonnull<llvm::DILocalScope>(scope))
      kept.push_back(entity);
    // Nothing verifies that a chain of scopes ends.
    llvm::SmallPtrSet<llvm::DIScope *, 8> seen;
    while (llvm::isa_and_nonnull<llvm::DILexicalBlockBase>(scope) && seen.insert(scope).second)
      scope = scope->getScope();
    if (auto *subprogram = llvm::dyn_cast_or_null<llvm::DISubprogram>(scope);
        subprogram && listed.insert(entity).second)
      moved[subprogram].push_back(entity);
  }
  if (kept.size() == unit.getImportedEntities().size())
    return false;
  for (auto &[subprogram, entities] : moved) {
    if (auto *retained = llvm::cast_or_null<llvm::MDTuple>(subprogram->getRawRetainedNodes()))
      entities.insert(entities.begin(), retained->op_begin(), retained->op_end());
    subprogram->replaceRetainedNodes(llvm::MDTuple::get(unit.getContext(), entities));
  }
  unit.replaceImportedEntities(llvm::MDTuple::get(unit.getContext(), kept));
  return true;
}

bool moveLocalImports(ModuleChange &change) {
  bool changed = false;
  if (llvm::NamedMDNode *units = change.module.getNamedMetadata("llvm.dbg.cu"))
    for (llvm::MDNode *unit : units->operands())
      changed |= moveImportsOf(llvm::cast<llvm::DICompileUnit>(*unit));
  return changed;
}

bool expandScalableAddressesIn(llvm::Function &function) {
  llvm::SmallSetVector<llvm::Constant *, 8> seen;
  auto visitOperands = [&](llvm::User &user) {
    for (llvm::Value *operand : user.operand_values())
      if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
        seen.insert(llvm::cast<llvm::Constant>(operand));
  };
  llvm::for_each(llvm::instructions(function), visitOperands);
  llvm::SmallVector<llvm::Constant *> retired;
  for (std::size_t next = 0; next < seen.size(); ++next) {
    visitOperands(*seen[next]);
    auto *address = llvm::dyn_cast<llvm::GEPOperator>(seen[next]);
    if (address && address->getSourceElementType()->isScalableTy())
      retired.push_back(seen[next]);
  }
  return !retired.empty() &&
         llvm::convertUsersOfConstantsToInstructions(retired, &function, /*RemoveDeadConstants=*/false,
                                                     /*IncludeSelf=*/true);
}

/// The reader gives its instructions other names and places.
bool expandScalableAddresses(ModuleChange &change) {
  const bool changed = changeEach<llvm::Function>(change.module, expandScalableAddressesIn);
  change.differsInForm |= changed;
  return changed;
}

/// The verifier passes over some such tags in silence.
bool dropMalformedAccessTags(ModuleChange &change) {
  llvm::TBAAVerifier verifier;
  llvm::SmallVector<llvm::Instruction *> tagged;
  bool sound = true;
  for (llvm::Function &function : change.module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (const llvm::MDNode *tag = instruction.getMetadata(llvm::LLVMContext::MD_tbaa)) {
        tagged.push_back(&instruction);
        sound = sound && compat::isSoundAccessTag(verifier, instruction, tag);
      }
  if (!sound)
    for (llvm::Instruction *instruction : tagged)
      instruction->setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
  return !sound;
}

} // namespace

bool applyModuleRules(Exemptions &table, Stage stage, ModuleChange &change) {
  bool changed = false;
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_MODULE(when, rule) changed |= stage == Stage::when && table.tryRule(place, [&] { return rule(change); });
#include "oracle/intended/exemptions.def"
  return changed;
}

} // namespace bitwring::oracle::intended
