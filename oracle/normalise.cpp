// One function for each difference that LLVM intends, with its reason.
#include "oracle/normalise.h"

#include "oracle/llvm/compat.h"
#include "oracle/record_vs_module/order_model.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/Verifier.h"

namespace bitwring::oracle {
namespace {

/// The reader adds what a target's layout has gained since older releases, such as x86's alignment of i128.
void upgradeDataLayout(llvm::Module &module) {
  llvm::Expected<llvm::DataLayout> upgraded =
      llvm::DataLayout::parse(llvm::UpgradeDataLayoutString(module.getDataLayoutStr(), compat::tripleOf(module)));
  if (upgraded)
    module.setDataLayout(*upgraded);
  else
    llvm::consumeError(upgraded.takeError()); // The reader will refuse the module, and `reread` reports that.
}

/// Old front ends marked a call `strictfp` to keep it from being simplified. In a function that is not itself
/// `strictfp`, the reader says `nobuiltin` instead, except on constrained intrinsics.
void upgradeStrictFpCalls(llvm::Function &function) {
  if (function.hasFnAttribute(llvm::Attribute::StrictFP))
    return;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && call->isStrictFP() && !llvm::isa<llvm::ConstrainedFPIntrinsic>(call)) {
      call->removeFnAttr(llvm::Attribute::StrictFP);
      call->addFnAttr(llvm::Attribute::NoBuiltin);
    }
  }
}

/// Some string attributes have a newer spelling, or have become a section or metadata.
void upgradeRetiredAttributes(llvm::Function &function) {
  auto respell = [&](auto &holder) {
    llvm::AttributeSet old = holder.getAttributes().getFnAttrs();
    if (!old.hasAttribute("no-frame-pointer-elim") && !old.hasAttribute("no-frame-pointer-elim-non-leaf") &&
        !old.hasAttribute("null-pointer-is-valid"))
      return;
    llvm::LLVMContext &context = function.getContext();
    llvm::AttrBuilder builder(context, old);
    llvm::UpgradeAttributes(builder);
    holder.setAttributes(holder.getAttributes().removeFnAttributes(context).addFnAttributes(context, builder));
  };
  respell(function);
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      respell(*call);
  if (function.hasFnAttribute("implicit-section-name") || function.hasFnAttribute("amdgpu-unsafe-fp-atomics"))
    llvm::UpgradeFunctionAttributes(function);
}

/// Objective-C's marker for a returned object once began its comment with the wrong character.
void upgradeReturnMarker(llvm::CallBase &call) {
  auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (!assembly || !llvm::StringRef(assembly->getAsmString()).contains("objc_retainAutoreleaseReturnValue"))
    return;
  std::string text(assembly->getAsmString());
  llvm::UpgradeInlineAsmString(&text);
  call.setCalledOperand(llvm::InlineAsm::get(assembly->getFunctionType(), text, assembly->getConstraintString(),
                                             assembly->hasSideEffects(), assembly->isAlignStack(),
                                             assembly->getDialect(), assembly->canThrow()));
}

/// The reader drops an attribute that its argument's type cannot have. Only on a `callbr` does the verifier allow one.
void dropIncompatibleAttributes(llvm::CallBrInst &call) {
  call.removeRetAttrs(compat::incompatibleAttributes(call.getType()));
  for (const llvm::Use &argument : call.args())
    call.removeParamAttrs(argument.getOperandNo(), compat::incompatibleAttributes(argument->getType()));
}

/// Loop hints named "llvm.vectorizer.*" have newer names. LLVM's function leaves any other node as it is.
void upgradeLoopHints(llvm::Instruction &instruction) {
  if (llvm::MDNode *hints = instruction.getMetadata(llvm::LLVMContext::MD_loop))
    instruction.setMetadata(llvm::LLVMContext::MD_loop, llvm::upgradeInstructionLoopAttachment(*hints));
}

/// Calls to Objective-C's runtime become intrinsics, in a module that has one of the signs of an old front end.
void upgradeArcRuntime(llvm::Module &module) {
  if (module.getFunction("clang.arc.use") || module.getNamedMetadata("clang.arc.retainAutoreleasedReturnValueMarker"))
    llvm::UpgradeARCRuntime(module);
}

/// What a function imports was once listed by the compile unit. The reader moves it to the function's retained nodes.
void upgradeLocalImports(llvm::DICompileUnit &unit) {
  llvm::SmallVector<llvm::Metadata *> kept;
  llvm::MapVector<llvm::DISubprogram *, llvm::SmallVector<llvm::Metadata *>> moved;
  for (llvm::DIImportedEntity *entity : unit.getImportedEntities()) {
    llvm::DIScope *scope = entity->getScope();
    if (!llvm::isa_and_nonnull<llvm::DILocalScope>(scope))
      kept.push_back(entity);
    // Nothing verifies that a chain of scopes ends.
    llvm::SmallPtrSet<llvm::DIScope *, 8> seen;
    while (llvm::isa_and_nonnull<llvm::DILexicalBlockBase>(scope) && seen.insert(scope).second)
      scope = scope->getScope();
    if (auto *subprogram = llvm::dyn_cast_or_null<llvm::DISubprogram>(scope))
      moved[subprogram].push_back(entity);
  }
  if (kept.size() == unit.getImportedEntities().size())
    return;
  for (auto &[subprogram, entities] : moved) {
    if (auto *retained = llvm::cast_or_null<llvm::MDTuple>(subprogram->getRawRetainedNodes()))
      entities.insert(entities.begin(), retained->op_begin(), retained->op_end());
    subprogram->replaceRetainedNodes(llvm::MDTuple::get(unit.getContext(), entities));
  }
  unit.replaceImportedEntities(llvm::MDTuple::get(unit.getContext(), kept));
}

/// An address computed over a scalable type is a retired constant expression, which the reader makes an instruction.
void expandScalableAddresses(llvm::Function &function) {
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
  if (!retired.empty())
    llvm::convertUsersOfConstantsToInstructions(retired, &function, /*RemoveDeadConstants=*/false,
                                                /*IncludeSelf=*/true);
}

/// One malformed access tag makes the reader drop them all. The verifier passes over some such tags in silence.
void dropMalformedAccessTags(llvm::Module &module) {
  llvm::TBAAVerifier verifier;
  llvm::SmallVector<llvm::Instruction *> tagged;
  bool sound = true;
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (const llvm::MDNode *tag = instruction.getMetadata(llvm::LLVMContext::MD_tbaa)) {
        tagged.push_back(&instruction);
        sound = sound && compat::isSoundAccessTag(verifier, instruction, tag);
      }
  if (!sound)
    for (llvm::Instruction *instruction : tagged)
      instruction->setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
}

/// Calls to llvm.dbg.* are read as debug records, and the reader then drops the declarations.
void dropDebugIntrinsicDeclarations(llvm::Module &module) {
  for (llvm::Function &function : llvm::make_early_inc_range(module))
    if (llvm::isDbgInfoIntrinsic(function.getIntrinsicID()) && function.use_empty())
      function.eraseFromParent();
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

} // namespace

bool stripUnversionedDebugInfo(llvm::Module &module) {
  return !hasCurrentDebugInfoVersion(module) && llvm::StripDebugInfo(module);
}

bool hasRetiredSubprogramFlag(const llvm::Module &module) {
  constexpr std::uint32_t OldMainSubprogram = 1U << 21;
  return llvm::any_of(predictMetadataOrder(module).places, [](const auto &reached) {
    const auto *subprogram = llvm::dyn_cast<llvm::DISubprogram>(reached.first);
    return subprogram && (static_cast<std::uint32_t>(subprogram->getFlags()) & OldMainSubprogram) != 0;
  });
}

void normalise(llvm::Module &module, bool fromText) {
  compat::useDebugRecords(module);
  dropDebugIntrinsicDeclarations(module);
  if (!fromText)
    return;
  upgradeDataLayout(module);
  for (llvm::Function &function : module) {
    upgradeStrictFpCalls(function);
    upgradeRetiredAttributes(function);
    expandScalableAddresses(function);
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      upgradeLoopHints(instruction);
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        upgradeReturnMarker(*call);
      if (auto *call = llvm::dyn_cast<llvm::CallBrInst>(&instruction))
        dropIncompatibleAttributes(*call);
    }
  }
  upgradeArcRuntime(module);
  dropMalformedAccessTags(module);
  if (llvm::NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu"))
    for (llvm::MDNode *unit : units->operands())
      upgradeLocalImports(llvm::cast<llvm::DICompileUnit>(*unit));
}

} // namespace bitwring::oracle
