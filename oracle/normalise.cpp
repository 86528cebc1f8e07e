// One function for each difference that LLVM intends, with its reason.
#include "oracle/normalise.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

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

/// "implicit-section-name" was an older way to give a function its section.
void upgradeImplicitSection(llvm::Function &function) {
  constexpr llvm::StringLiteral Key = "implicit-section-name";
  if (function.hasFnAttribute(Key)) {
    function.setSection(function.getFnAttribute(Key).getValueAsString());
    function.removeFnAttr(Key);
  }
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

void normalise(llvm::Module &module, bool fromText) {
  dropDebugIntrinsicDeclarations(module);
  if (!fromText)
    return;
  upgradeDataLayout(module);
  for (llvm::Function &function : module) {
    upgradeStrictFpCalls(function);
    upgradeImplicitSection(function);
  }
}

} // namespace bitwring::oracle
