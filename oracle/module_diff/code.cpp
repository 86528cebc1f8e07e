// Compares function bodies: blocks, instructions, operand bundles and debug records.
#include "oracle/bindings/bindings.h"
#include "oracle/module_diff/comparer.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Operator.h"

namespace bitwring::oracle {
namespace {

/// Those of its flags that are set, by name.
llvm::SmallVector<llvm::StringRef> flagsOf(const llvm::Value *operation) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const bindings::OperatorFlag &flag : bindings::operatorFlags()) {
    bindings::HeldList held;
    flag.get(operation, held);
    if (held.front().number != 0)
      names.push_back(name(flag.id));
  }
  return names;
}

const char *operandName(const llvm::Use &use) {
  if (llvm::isa<llvm::BasicBlock>(use.get()))
    return "successor";
  if (llvm::isa<llvm::StoreInst>(use.getUser()))
    return use.getOperandNo() == 0 ? "value" : "pointer";
  return "operand";
}

} // namespace

const char *strayOperand(const llvm::Use &use) {
  bool isLabel = llvm::isa<llvm::BasicBlock>(use.get());
  // The reader takes whatever is passed for a label to be a block.
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      call && !isLabel && use->getType()->isLabelTy() && use.getOperandNo() < call->getFunctionType()->getNumParams())
    return "label-operand";
  if (!isLabel && !llvm::isa<llvm::MetadataAsValue>(use.get()))
    return nullptr;
  const auto *user = llvm::cast<llvm::Instruction>(use.getUser());
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(user)) {
    bool isDeclared = use.getOperandNo() < call->getFunctionType()->getNumParams();
    if (!call->isDataOperand(&use) || (isDeclared && !(isLabel && call->isTerminator())))
      return nullptr;
  } else if (isLabel && user->isTerminator()) {
    return nullptr;
  }
  return isLabel ? "label-operand" : "metadata-operand";
}

void Comparer::pairBody(Pair<llvm::Function> function) {
  // A declaration's arguments are made on first use, and its record has no place for their names.
  if (function.expected->empty() && function.actual->empty())
    return;
  if (!BITWRING_FIELD((Owner{"Function", function, function.expected}), "block-count", function, size()))
    return;
  for (const auto &[expected, actual] : llvm::zip(function.expected->args(), function.actual->args()))
    pairValues({&expected, &actual});

  for (const auto &[expected, actual] : llvm::zip(*function.expected, *function.actual)) {
    Pair<llvm::BasicBlock> block{&expected, &actual};
    pairValues(block);
    // Where instructions were added or lost, only those before the first doubt are paired.
    bool aligned = BITWRING_FIELD((Owner{"BasicBlock", block, &expected}), "instruction-count", block, size());
    for (const auto &[one, other] : llvm::zip(expected, actual)) {
      if (!aligned && (one.getOpcode() != other.getOpcode() || !one.hasName() || one.getName() != other.getName()))
        break;
      pairValues({&one, &other});
    }
  }
}

void Comparer::compareBody(const llvm::Function &function) {
  auto mateOf = [&](const llvm::Value &value, const char *kind) {
    Pair<llvm::Value> pair{&value, result.values.lookup(&value)};
    if (!pair.actual || (!value.hasName() && !pair.actual->hasName()))
      return pair;
    // The reader names a block of its own so, and that known clash must not hide other lost names.
    if (value.getName().starts_with("phi.constexpr"))
      BITWRING_FIELD((Owner{"Function", pair, &value}), "name-used-by-reader", pair, getName());
    else
      BITWRING_FIELD((Owner{kind, pair, &value}), "name", pair, getName());
    return pair;
  };
  if (function.empty())
    return;
  for (const llvm::Argument &argument : function.args())
    mateOf(argument, "Argument");
  for (const llvm::BasicBlock &block : function) {
    mateOf(block, "BasicBlock");
    for (const llvm::Instruction &instruction : block)
      if (Pair<llvm::Value> pair = mateOf(instruction, "Instruction"); pair.actual)
        compareInstruction(pair.as<llvm::Instruction>());
  }
}

void Comparer::compareInstruction(Pair<llvm::Instruction> instruction) {
  const llvm::Instruction &expected = *instruction.expected, &actual = *instruction.actual;
  Owner owner{kindOf(expected), instruction, &expected};
  if (lostStrayOperand(owner, instruction)) {
    // The record's other fields may have shifted.
  } else if (expected.getOpcode() != actual.getOpcode()) {
    report(owner, {"opcode", expected.getOpcodeName(), actual.getOpcodeName()});
  } else {
    compareFlags(owner, instruction);
    compareSpecialFields(owner, instruction);
    if (instruction.is<llvm::CallBase>())
      compareCall(owner, instruction.as<llvm::CallBase>());
    else
      compareOperands(owner, instruction);
  }

  // Records of their own carry the rest, whatever the instruction.
  owner.kind = "Instruction";
  compareLocation(owner, {expected.getDebugLoc().getAsMDNode(), actual.getDebugLoc().getAsMDNode()});
  if (expected.hasMetadataOtherThanDebugLoc() || actual.hasMetadataOtherThanDebugLoc()) {
    Attachments expectedAttachments, actualAttachments;
    expected.getAllMetadataOtherThanDebugLoc(expectedAttachments);
    actual.getAllMetadataOtherThanDebugLoc(actualAttachments);
    compareAttachments(owner, expectedAttachments, actualAttachments);
  }
  if (expected.DebugMarker || actual.DebugMarker)
    compareDebugRecords(owner, instruction);
}

bool Comparer::lostStrayOperand(const Owner &owner, Pair<llvm::Instruction> instruction) {
  for (const llvm::Use &use : instruction.expected->operands()) {
    const char *name = strayOperand(use);
    if (!name)
      continue;
    unsigned index = use.getOperandNo();
    const llvm::Value *actual =
        index < instruction.actual->getNumOperands() ? instruction.actual->getOperand(index) : nullptr;
    if (llvm::isa<llvm::BasicBlock>(use) ? actual == result.values.lookup(use)
                                         : actual && actual->getValueID() == use->getValueID())
      continue;
    const auto *call = llvm::dyn_cast<llvm::CallBase>(instruction.expected);
    report(owner.inner(call && call->isBundleOperand(index) ? "OperandBundle" : "Instruction", instruction),
           {name, describe(use.get()), describe(actual)});
    return true;
  }
  return false;
}

void Comparer::compareOperands(const Owner &owner, Pair<llvm::Instruction> instruction) {
  if (!BITWRING_FIELD(owner, "operand-count", instruction, getNumOperands()))
    return;
  for (const auto &[expected, actual] : llvm::zip(instruction.expected->operands(), instruction.actual->operands()))
    compareValue(owner, operandName(expected), {expected.get(), actual.get()});

  if (instruction.is<llvm::PHINode>()) {
    Pair<llvm::PHINode> phi = instruction.as<llvm::PHINode>();
    for (const auto &[expected, actual] : llvm::zip(phi.expected->blocks(), phi.actual->blocks()))
      compareValue(owner, "incoming-block", {expected, actual});
  } else if (instruction.is<llvm::SwitchInst>()) {
    // Since LLVM 22 the cases' values are not operands.
    Pair<llvm::SwitchInst> choice = instruction.as<llvm::SwitchInst>();
    for (const auto &[expected, actual] : llvm::zip(choice.expected->cases(), choice.actual->cases()))
      compareValue(owner, "case", {expected.getCaseValue(), actual.getCaseValue()});
  }
}

void Comparer::compareCall(const Owner &owner, Pair<llvm::CallBase> call) {
  const llvm::CallBase &expected = *call.expected, &actual = *call.actual;
  compareType(owner, "type", {expected.getFunctionType(), actual.getFunctionType()});
  BITWRING_FIELD(owner, "calling-convention", call, getCallingConv());
  compareAttributes(owner, expected.getAttributes(), actual.getAttributes());
  compareValue(owner, "callee", {expected.getCalledOperand(), actual.getCalledOperand()});
  if (BITWRING_FIELD(owner, "argument-count", call, arg_size()))
    for (const auto &[one, other] : llvm::zip(expected.args(), actual.args()))
      compareValue(owner, "argument", {one.get(), other.get()});

  // The destinations of invoke and callbr stand between the bundles' operands and the callee.
  if (expected.isTerminator() && BITWRING_FIELD(owner, "successor-count", call, getNumSuccessors()))
    for (unsigned back = 2; back < expected.getNumSuccessors() + 2; ++back)
      compareValue(owner, "successor", {(expected.op_end() - back)->get(), (actual.op_end() - back)->get()});

  if (!BITWRING_FIELD(owner, "bundle-count", call, getNumOperandBundles()))
    return;
  Owner bundleOwner = owner.inner("OperandBundle", call);
  for (unsigned index = 0; index < expected.getNumOperandBundles(); ++index) {
    llvm::OperandBundleUse one = expected.getOperandBundleAt(index), other = actual.getOperandBundleAt(index);
    field(bundleOwner, "tag", one.getTagName(), other.getTagName());
    if (field(bundleOwner, "operand-count", one.Inputs.size(), other.Inputs.size()))
      for (const auto &[input, mate] : llvm::zip(one.Inputs, other.Inputs))
        compareValue(bundleOwner, "operand", {input.get(), mate.get()});
  }
}

void Comparer::compareSpecialFields(const Owner &owner, Pair<llvm::Instruction> instruction) {
  auto access = [&](auto pair) {
    BITWRING_FIELD(owner, "volatile", pair, isVolatile());
    BITWRING_FIELD(owner, "alignment", pair, getAlign());
  };
  auto atomic = [&](auto pair) {
    if (BITWRING_FIELD(owner, "ordering", pair, getOrdering()))
      compareSyncScope(owner, pair.expected->getSyncScopeID(), pair.actual->getSyncScopeID());
  };

  // These name their type. Any other's follows from its operands.
  if (llvm::isa<llvm::LoadInst, llvm::CastInst, llvm::PHINode, llvm::VAArgInst, llvm::LandingPadInst>(
          instruction.expected))
    compareType(owner, "type", {instruction.expected->getType(), instruction.actual->getType()});

  switch (instruction.expected->getOpcode()) {
  case llvm::Instruction::Alloca: {
    auto slot = instruction.as<llvm::AllocaInst>();
    compareType(owner, "type", {slot.expected->getAllocatedType(), slot.actual->getAllocatedType()});
    BITWRING_FIELD(owner, "alignment", slot, getAlign());
    BITWRING_FIELD(owner, "address-space", slot, getAddressSpace());
    BITWRING_FIELD(owner, "inalloca", slot, isUsedWithInAlloca());
    BITWRING_FIELD(owner, "swifterror", slot, isSwiftError());
    break;
  }
  case llvm::Instruction::Load:
    access(instruction.as<llvm::LoadInst>());
    atomic(instruction.as<llvm::LoadInst>());
    break;
  case llvm::Instruction::Store:
    access(instruction.as<llvm::StoreInst>());
    atomic(instruction.as<llvm::StoreInst>());
    break;
  case llvm::Instruction::Fence:
    atomic(instruction.as<llvm::FenceInst>());
    break;
  case llvm::Instruction::AtomicRMW:
    access(instruction.as<llvm::AtomicRMWInst>());
    atomic(instruction.as<llvm::AtomicRMWInst>());
    BITWRING_FIELD(owner, "operation", instruction.as<llvm::AtomicRMWInst>(), getOperation());
    break;
  case llvm::Instruction::AtomicCmpXchg: {
    auto exchange = instruction.as<llvm::AtomicCmpXchgInst>();
    access(exchange);
    BITWRING_FIELD(owner, "weak", exchange, isWeak());
    BITWRING_FIELD(owner, "success-ordering", exchange, getSuccessOrdering());
    BITWRING_FIELD(owner, "failure-ordering", exchange, getFailureOrdering());
    compareSyncScope(owner, exchange.expected->getSyncScopeID(), exchange.actual->getSyncScopeID());
    break;
  }
  case llvm::Instruction::GetElementPtr: {
    auto address = instruction.as<llvm::GetElementPtrInst>();
    compareType(owner, "type", {address.expected->getSourceElementType(), address.actual->getSourceElementType()});
    break;
  }
  case llvm::Instruction::ICmp:
  case llvm::Instruction::FCmp:
    field(owner, "predicate", llvm::CmpInst::getPredicateName(instruction.as<llvm::CmpInst>().expected->getPredicate()),
          llvm::CmpInst::getPredicateName(instruction.as<llvm::CmpInst>().actual->getPredicate()));
    break;
  case llvm::Instruction::Call:
    BITWRING_FIELD(owner, "tail", instruction.as<llvm::CallInst>(), getTailCallKind());
    break;
  case llvm::Instruction::ShuffleVector:
    BITWRING_FIELD(owner, "mask", instruction.as<llvm::ShuffleVectorInst>(), getShuffleMask());
    break;
  case llvm::Instruction::ExtractValue:
    BITWRING_FIELD(owner, "indices", instruction.as<llvm::ExtractValueInst>(), getIndices());
    break;
  case llvm::Instruction::InsertValue:
    BITWRING_FIELD(owner, "indices", instruction.as<llvm::InsertValueInst>(), getIndices());
    break;
  case llvm::Instruction::LandingPad:
    BITWRING_FIELD(owner, "cleanup", instruction.as<llvm::LandingPadInst>(), isCleanup());
    break;
  case llvm::Instruction::CatchSwitch:
    BITWRING_FIELD(owner, "unwind", instruction.as<llvm::CatchSwitchInst>(), hasUnwindDest());
    break;
  default:
    break;
  }
}

void Comparer::compareFlags(const Owner &owner, Pair<llvm::Value> operation) {
  const unsigned expectedBits = operation.expected->getRawSubclassOptionalData(),
                 actualBits = operation.actual->getRawSubclassOptionalData();
  if (expectedBits == actualBits)
    return;
  const auto expected = flagsOf(operation.expected), actual = flagsOf(operation.actual);
  if (expected == actual)
    return report(owner, {"flags", show(expectedBits), show(actualBits)});
  const auto differs = [&](llvm::StringRef name) {
    report(owner, {name.str(), expected.empty() ? "none" : llvm::join(expected, " "),
                   actual.empty() ? "none" : llvm::join(actual, " ")});
  };
  // Fast-math flags travel as one field, and would otherwise give one fault seven signatures.
  if (llvm::isa<llvm::FPMathOperator>(operation.expected))
    return differs("fast-math-flags");
  for (const llvm::StringRef name : llvm::concat<const llvm::StringRef>(expected, actual))
    if (llvm::is_contained(expected, name) != llvm::is_contained(actual, name))
      differs(name);
}

void Comparer::compareSyncScope(const Owner &owner, llvm::SyncScope::ID expected, llvm::SyncScope::ID actual) {
  if (expected == actual && expected <= llvm::SyncScope::System)
    return;
  auto nameIn = [](const llvm::Module *module, llvm::SyncScope::ID scope) {
    llvm::SmallVector<llvm::StringRef> names;
    module->getContext().getSyncScopeNames(names);
    return scope < names.size() ? std::optional(names[scope]) : std::nullopt;
  };
  field(owner, "sync-scope", nameIn(modules.expected, expected), nameIn(modules.actual, actual));
}

void Comparer::compareDebugRecords(const Owner &owner, Pair<llvm::Instruction> instruction) {
  auto expectedRecords = instruction.expected->getDbgRecordRange();
  auto actualRecords = instruction.actual->getDbgRecordRange();
  if (!field(owner, "debug-record-count", llvm::range_size(expectedRecords), llvm::range_size(actualRecords)))
    return;

  for (const auto &[expected, actual] : llvm::zip(expectedRecords, actualRecords)) {
    Pair<llvm::DbgRecord> record{&expected, &actual};
    Owner inner = owner.inner(record.is<llvm::DbgLabelRecord>() ? "DbgLabelRecord" : "DbgVariableRecord", record);
    if (!BITWRING_FIELD(inner, "kind", record, getRecordKind()))
      continue;
    compareMetadata(inner, "location", {expected.getDebugLoc().getAsMDNode(), actual.getDebugLoc().getAsMDNode()});
    if (record.is<llvm::DbgLabelRecord>()) {
      auto label = record.as<llvm::DbgLabelRecord>();
      compareMetadata(inner, "label", {label.expected->getRawLabel(), label.actual->getRawLabel()});
      continue;
    }
    const auto &[one, other] = record.as<llvm::DbgVariableRecord>();
    compareMetadata(inner, "value", {one->getRawLocation(), other->getRawLocation()});
    compareMetadata(inner, "variable", {one->getRawVariable(), other->getRawVariable()});
    compareMetadata(inner, "expression", {one->getRawExpression(), other->getRawExpression()});
    if (field(inner, "kind", one->getType(), other->getType()) && one->isDbgAssign()) {
      compareMetadata(inner, "assign-id", {one->getRawAssignID(), other->getRawAssignID()});
      compareMetadata(inner, "address", {one->getRawAddress(), other->getRawAddress()});
      compareMetadata(inner, "address-expression", {one->getRawAddressExpression(), other->getRawAddressExpression()});
    }
  }
}

} // namespace bitwring::oracle
