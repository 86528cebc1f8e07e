// Looks through a module for the reader's known hazards.
#include "oracle/known/hazards.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace bitwring::oracle {

constexpr std::string_view ZeroByteStage = "reread/zero-byte-in-attribute";

bool hasZeroByte(llvm::Attribute attribute) {
  return attribute.isStringAttribute() &&
         (attribute.getKindAsString().contains('\0') || attribute.getValueAsString().contains('\0'));
}

std::string_view rereadStageFor(const llvm::Module &module) {
  bool zeroByte = false, oddLocation = false;
  const auto visit = [&](llvm::AttributeSet set) { zeroByte |= llvm::any_of(set, hasZeroByte); };
  for (const llvm::GlobalVariable &variable : module.globals())
    visit(variable.getAttributes());
  for (const llvm::Function &function : module) {
    llvm::for_each(function.getAttributes(), visit);
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        llvm::for_each(call->getAttributes(), visit);
      for (const llvm::DbgRecord &record : instruction.getDbgRecordRange())
        oddLocation |= !llvm::isa_and_nonnull<llvm::DILocation>(record.getDebugLoc().getAsMDNode());
    }
  }
  return zeroByte ? ZeroByteStage : oddLocation ? "reread/record-location" : "reread";
}

bool hasZeroByteAttribute(const llvm::Module &module) { return rereadStageFor(module) == ZeroByteStage; }

} // namespace bitwring::oracle
