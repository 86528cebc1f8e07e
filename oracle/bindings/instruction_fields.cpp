// Where LLVM keeps the fields of instructions and debug records.
#include "oracle/bindings/table.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

/// The schema puts an "f" before the name of a floating-point predicate.
std::string_view predicateOf(const CmpInst &compare) {
  const StringRef spelt = CmpInst::getPredicateName(compare.getPredicate());
  const std::string_view name(spelt.data(), spelt.size());
  const records::Row &row = records::rowOf(Kind::Compare);
  for (const records::Enumerator &listed : row.fields[*row.fieldIndex(FieldId::Predicate)].values)
    if (isa<FCmpInst>(compare) && listed.name.starts_with('f') && listed.name.substr(1) == name)
      return listed.name;
  return name;
}

std::string_view scopeName(const Instruction &instruction, SyncScope::ID scope) {
  SmallVector<StringRef> names;
  instruction.getContext().getSyncScopeNames(names);
  return scope < names.size() ? names[scope] : "?";
}

Held addressSpaceOf(const AllocaInst &slot) {
  return {.number = slot.getAddressSpace(),
          .isImplied = slot.getAddressSpace() == slot.getModule()->getDataLayout().getAllocaAddrSpace()};
}

auto casesOf(const SwitchInst &choice) {
  return map_range(choice.cases(), [](const auto &each) { return each.getCaseValue(); });
}

auto targetsOf(const SwitchInst &choice) {
  return map_range(choice.cases(), [](const auto &each) { return each.getCaseSuccessor(); });
}

auto clauseKindsOf(const LandingPadInst &pad) {
  return map_range(seq(pad.getNumClauses()), [&pad](unsigned i) { return pad.isCatch(i) ? "catch" : "filter"; });
}

void bindDebugRecords(Table &table) {
  Family family(table, Is<DbgRecord>{}, Is<DbgLabelRecord>{Kind::DebugLabel},
                Is<DbgVariableRecord>{Kind::DebugValue, Kind::DebugValueSimple, Kind::DebugDeclare,
                                      Kind::DebugDeclareValue, Kind::DebugAssign});
  BIND(DbgRecord, Location, it.getDebugLoc().getAsMDNode());
  BIND(DbgLabelRecord, Label, it.getRawLabel());
  BIND(DbgVariableRecord, Variable, it.getRawVariable());
  BIND(DbgVariableRecord, Expression, it.getRawExpression());
  BIND(DbgVariableRecord, Value, it.getRawLocation());
  BIND(DbgVariableRecord, AssignId, it.getRawAssignID());
  BIND(DbgVariableRecord, AddressExpression, it.getRawAddressExpression());
  BIND(DbgVariableRecord, Address, it.getRawAddress());
}

} // namespace

Kind kindOf(const Instruction &instruction) {
  constexpr std::pair<unsigned, Kind> Kinds[] = {
#define SAME(name) {Instruction::name, Kind::name}
      SAME(Call),
      SAME(Br),
      SAME(Ret),
      SAME(Alloca),
      SAME(Switch),
      SAME(IndirectBr),
      SAME(Invoke),
      SAME(Resume),
      SAME(Unreachable),
      SAME(CleanupRet),
      SAME(CatchRet),
      SAME(CatchSwitch),
      SAME(CallBr),
      SAME(Fence),
      SAME(CleanupPad),
      SAME(CatchPad),
      SAME(Select),
      SAME(ExtractElement),
      SAME(InsertElement),
      SAME(ExtractValue),
      SAME(InsertValue),
      SAME(LandingPad),
      SAME(Freeze),
#undef SAME
      {Instruction::GetElementPtr, Kind::Gep},
      {Instruction::AtomicCmpXchg, Kind::CmpXchg},
      {Instruction::AtomicRMW, Kind::AtomicRmw},
      {Instruction::ICmp, Kind::Compare},
      {Instruction::FCmp, Kind::Compare},
      {Instruction::PHI, Kind::Phi},
      {Instruction::VAArg, Kind::VaArg},
      {Instruction::ShuffleVector, Kind::Shuffle}};
  if (isa<LoadInst>(instruction))
    return instruction.isAtomic() ? Kind::LoadAtomic : Kind::Load;
  if (isa<StoreInst>(instruction))
    return instruction.isAtomic() ? Kind::StoreAtomic : Kind::Store;
  for (const auto &[opcode, kind] : Kinds)
    if (opcode == instruction.getOpcode())
      return kind;
  return instruction.isBinaryOp()  ? Kind::Binop
         : instruction.isCast()    ? Kind::Cast
         : instruction.isUnaryOp() ? Kind::Unop
                                   : Kind::UnknownRecord;
}

Kind kindOf(const DbgRecord &debug) {
  const auto *variable = dyn_cast<DbgVariableRecord>(&debug);
  return !variable                                                         ? Kind::DebugLabel
         : variable->isDbgAssign()                                         ? Kind::DebugAssign
         : variable->getType() == DbgVariableRecord::LocationType::Declare ? Kind::DebugDeclare
         : variable->getType() == DbgVariableRecord::LocationType::Value   ? Kind::DebugValue
                                                                           : Kind::DebugDeclareValue;
}

void bindInstructions(Table &table) {
  Family family(table, Is<Value>{},
                Is<Instruction>{Kind::Binop, Kind::Unop, Kind::Cast, Kind::Freeze, Kind::Ret, Kind::Resume,
                                Kind::ExtractElement, Kind::InsertElement, Kind::VaArg},
                Is<CmpInst>{Kind::Compare}, Is<SelectInst>{Kind::Select}, Is<PHINode>{Kind::Phi},
                Is<ShuffleVectorInst>{Kind::Shuffle}, Is<ExtractValueInst>{Kind::ExtractValue},
                Is<InsertValueInst>{Kind::InsertValue}, Is<AllocaInst>{Kind::Alloca}, Is<GetElementPtrInst>{Kind::Gep},
                Is<LoadInst>{Kind::Load, Kind::LoadAtomic}, Is<StoreInst>{Kind::Store, Kind::StoreAtomic},
                Is<FenceInst>{Kind::Fence}, Is<AtomicCmpXchgInst>{Kind::CmpXchg}, Is<AtomicRMWInst>{Kind::AtomicRmw},
                Is<CallInst>{Kind::Call}, Is<InvokeInst>{Kind::Invoke}, Is<CallBrInst>{Kind::CallBr},
                Is<BranchInst>{Kind::Br}, Is<SwitchInst>{Kind::Switch}, Is<IndirectBrInst>{Kind::IndirectBr},
                Is<LandingPadInst>{Kind::LandingPad}, Is<FuncletPadInst>{Kind::CatchPad, Kind::CleanupPad},
                Is<CatchSwitchInst>{Kind::CatchSwitch}, Is<CatchReturnInst>{Kind::CatchRet},
                Is<CleanupReturnInst>{Kind::CleanupRet});

  BIND(CmpInst, Predicate, predicateOf(it));
  BIND(SelectInst, IfTrue, it.getTrueValue());
  BIND(SelectInst, IfFalse, it.getFalseValue());
  BIND(SelectInst, Condition, it.getCondition());
  BIND(PHINode, Values, it.operand_values());
  BIND(PHINode, Blocks, it.blocks());
  BIND(ShuffleVectorInst, Mask, it.getShuffleMaskForBitcode());
  BIND(InsertValueInst, Value, it.getInsertedValueOperand());
  BIND(Instruction, Aggregate, it.getAggregateOperand());
  BIND(Instruction, Indices, it.getIndices());

  BIND(AllocaInst, Type, it.getAllocatedType());
  BIND(AllocaInst, SizeType, it.getArraySize()->getType());
  BIND(AllocaInst, Size, it.getArraySize());
  BIND(AllocaInst, Align, encode(it.getAlign()) & 31);
  BIND(AllocaInst, AlignHigh, encode(it.getAlign()) >> 5);
  BIND(AllocaInst, Inalloca, it.isUsedWithInAlloca());
  BIND(AllocaInst, Swifterror, it.isSwiftError());
  BIND(AllocaInst, AddressSpace, addressSpaceOf(it));
  BIND(GetElementPtrInst, SourceType, it.getSourceElementType());
  BIND(GetElementPtrInst, Indices, drop_begin(it.operand_values()));
  BIND(StoreInst, Value, it.getValueOperand());
  BIND(AtomicCmpXchgInst, Expected, it.getCompareOperand());
  BIND(AtomicCmpXchgInst, Value, it.getNewValOperand());
  BIND(AtomicCmpXchgInst, Ordering, it.getSuccessOrdering());
  BIND(AtomicCmpXchgInst, FailureOrdering, it.getFailureOrdering());
  BIND(AtomicCmpXchgInst, Weak, it.isWeak());
  BIND(AtomicRMWInst, Value, it.getValOperand());
  BIND(AtomicRMWInst, Operation, AtomicRMWInst::getOperationName(it.getOperation()));
  BIND(Instruction, Pointer, it.getPointerOperand());
  BIND(Instruction, Align, it.getAlign());
  BIND(Instruction, Volatile, it.isVolatile());
  BIND(Instruction, Ordering, it.getOrdering());
  BIND(Instruction, SyncScope, scopeName(it, it.getSyncScopeID()));

  BIND(CallBase, Attributes, it.getAttributes());
  BIND(CallBase, CallingConvention, it.getCallingConv());
  BIND(CallBase, FunctionType, it.getFunctionType());
  BIND(CallBase, Callee, it.getCalledOperand());
  BIND(CallBase, Arguments, it.args());
  BIND(CallInst, Tail, it.isTailCall());
  BIND(CallInst, Musttail, it.isMustTailCall());
  BIND(CallInst, Notail, it.isNoTailCall());
  BIND(InvokeInst, Normal, it.getNormalDest());
  BIND(CallBrInst, Targets, it.getIndirectDests());

  BIND(BranchInst, Target, it.getSuccessor(0));
  BIND(BranchInst, Otherwise, it.isConditional() ? it.getSuccessor(1) : nullptr);
  BIND(BranchInst, Condition, it.isConditional() ? it.getCondition() : nullptr);
  BIND(SwitchInst, Type, it.getCondition()->getType());
  BIND(SwitchInst, Condition, it.getCondition());
  BIND(SwitchInst, Cases, casesOf(it));
  BIND(SwitchInst, Targets, targetsOf(it));
  BIND(IndirectBrInst, Type, it.getAddress()->getType());
  BIND(IndirectBrInst, Address, it.getAddress());
  BIND(IndirectBrInst, Targets, drop_begin(it.operand_values()));
  BIND(Instruction, Default, it.getDefaultDest());

  BIND(LandingPadInst, Cleanup, it.isCleanup());
  BIND(LandingPadInst, ClauseKinds, clauseKindsOf(it));
  BIND(LandingPadInst, Clauses, it.operand_values());
  BIND(FuncletPadInst, Arguments, it.arg_operands());
  BIND(CatchSwitchInst, Handlers, it.handlers());
  BIND(CatchReturnInst, Target, it.getOperand(1));
  BIND(Instruction, Parent, it.getParentPad());
  BIND(Instruction, Unwind, it.getUnwindDest());

  // By position, in whichever record has such a field.
  BIND(Instruction, Type, it.getType());
  BIND(Instruction, Opcode, opcodeName(it.getOpcode()));
  BIND(Instruction, Value, it.operand_values());
  BIND(Instruction, Lhs, it.getOperand(0));
  BIND(Instruction, Rhs, it.getOperand(1));
  BIND(Instruction, Vector, it.getOperand(0));
  BIND(Instruction, Element, it.getOperand(1));
  BIND(Instruction, Index, it.getOperand(it.getNumOperands() - 1));
  BIND(Instruction, ListType, it.getOperand(0)->getType());
  BIND(Instruction, List, it.getOperand(0));
  BIND(Instruction, Pad, it.getOperand(0));

  bindDebugRecords(table);
}

} // namespace bitwring::oracle::bindings
