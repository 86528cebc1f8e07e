// What the records of instructions and debug records should hold.
#include "oracle/record_vs_module/walk.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace bitwring::oracle::walk {
namespace {

using namespace llvm;

/// Asks for the instruction's first operands, one a field. The last field takes all that remain.
void expectOperands(Record &record, const Instruction &instruction, std::initializer_list<std::string_view> fields) {
  for (const Use &operand : instruction.operands())
    record.value(fields.begin()[std::min<std::size_t>(operand.getOperandNo(), fields.size() - 1)], operand);
}

void expectOrdering(Record &record, std::string_view field, AtomicOrdering ordering) {
  record.choice(field, ordering == AtomicOrdering::NotAtomic ? "notatomic" : toIRString(ordering));
}

template <typename Atomic> void expectAtomic(Record &record, const Atomic &atomic, AtomicOrdering ordering) {
  expectOrdering(record, "ordering", ordering);
  record.name("syncScope", record.walk.syncScopeName(atomic.getSyncScopeID()));
}

template <typename Access> void expectAccess(Record &record, const Access &access) {
  record.number("align", encode(access.getAlign()));
  record.number("volatile", access.isVolatile());
  if (access.isAtomic())
    expectAtomic(record, access, access.getOrdering());
}

void expectComputation(Record &record, const Instruction &instruction) {
  if (isa<BinaryOperator>(instruction)) {
    expectOperands(record, instruction, {"lhs", "rhs"});
    record.choice("opcode", binaryOpcodeName(instruction.getOpcode()));
  } else if (isa<UnaryOperator, CastInst>(instruction)) {
    expectOperands(record, instruction, {"value"});
    if (isa<CastInst>(instruction))
      record.type("type", instruction.getType());
    record.choice("opcode", instruction.getOpcodeName());
  } else if (const auto *compare = dyn_cast<CmpInst>(&instruction)) {
    expectOperands(record, instruction, {"lhs", "rhs"});
    record.choice("predicate",
                  (isa<FCmpInst>(compare) ? "f" : "") + CmpInst::getPredicateName(compare->getPredicate()).str());
  } else if (const auto *select = dyn_cast<SelectInst>(&instruction)) {
    record.value("ifTrue", select->getTrueValue());
    record.value("ifFalse", select->getFalseValue());
    record.value("condition", select->getCondition());
  } else {
    const auto &phi = cast<PHINode>(instruction);
    record.type("type", phi.getType());
    for (const auto &[value, block] : zip(phi.incoming_values(), phi.blocks())) {
      record.value("values", value);
      record.value("blocks", block);
    }
  }
  record.number("flags", operatorFlags(instruction));
}

void expectAlloca(Record &record, const AllocaInst &alloca) {
  record.type("type", alloca.getAllocatedType());
  record.type("sizeType", alloca.getArraySize()->getType());
  record.value("size", alloca.getArraySize());
  const unsigned alignment = encode(alloca.getAlign());
  record.flags("flags", {{"align", alignment & 31},
                         {"alignHigh", alignment >> 5},
                         {"inalloca", alloca.isUsedWithInAlloca()},
                         {"swifterror", alloca.isSwiftError()}});
  if (record.has("addressSpace") || alloca.getAddressSpace() != record.walk.module.getDataLayout().getAllocaAddrSpace())
    record.number("addressSpace", alloca.getAddressSpace());
}

void expectCall(Record &record, const CallBase &call) {
  record.attributes(call.getAttributes());
  const auto *plain = dyn_cast<CallInst>(&call);
  record.flags("flags", {{"callingConvention", call.getCallingConv()},
                         {"tail", plain && plain->isTailCall()},
                         {"musttail", plain && plain->isMustTailCall()},
                         {"notail", plain && plain->isNoTailCall()}});
  if (plain) {
    record.number("fastMath", operatorFlags(call));
  } else if (const auto *invoke = dyn_cast<InvokeInst>(&call)) {
    record.value("normal", invoke->getNormalDest());
    record.value("unwind", invoke->getUnwindDest());
  } else {
    record.value("default", cast<CallBrInst>(call).getDefaultDest());
    for (const BasicBlock *target : cast<CallBrInst>(call).getIndirectDests())
      record.value("targets", target);
  }
  record.type("functionType", call.getFunctionType());
  record.value("callee", call.getCalledOperand());
  for (const Value *argument : call.args())
    record.value("arguments", argument);
}

void expectBranch(Record &record, const Instruction &branch) {
  const bool isConditional = branch.getNumSuccessors() == 2;
  record.value("target", branch.getSuccessor(0));
  record.value("otherwise", isConditional ? branch.getSuccessor(1) : nullptr);
  record.value("condition", isConditional ? branch.getOperand(0) : nullptr);
}

void expectSwitch(Record &record, const SwitchInst &choice) {
  record.type("type", choice.getCondition()->getType());
  record.value("condition", choice.getCondition());
  record.value("default", choice.getDefaultDest());
  for (const auto &each : choice.cases()) {
    record.value("cases", each.getCaseValue());
    record.value("targets", each.getCaseSuccessor());
  }
}

void expectLandingPad(Record &record, const LandingPadInst &pad) {
  record.type("type", pad.getType());
  record.number("cleanup", pad.isCleanup());
  for (unsigned i = 0; i < pad.getNumClauses(); ++i) {
    record.choice("clauseKinds", pad.isCatch(i) ? "catch" : "filter");
    record.value("clauses", pad.getClause(i));
  }
}

Kind kindOf(const DbgRecord &debug) {
  const auto *variable = dyn_cast<DbgVariableRecord>(&debug);
  return !variable                                                         ? Kind::DebugLabel
         : variable->isDbgAssign()                                         ? Kind::DebugAssign
         : variable->getType() == DbgVariableRecord::LocationType::Declare ? Kind::DebugDeclare
         : variable->getType() == DbgVariableRecord::LocationType::Value   ? Kind::DebugValue
                                                                           : Kind::DebugDeclareValue;
}

} // namespace

std::uint64_t operatorFlags(const Value &value) {
  const auto pack = [](std::initializer_list<bool> bits) {
    std::uint64_t packed = 0;
    for (const bool bit : reverse(bits))
      packed = packed << 1 | bit;
    return packed;
  };
  if (const auto *wrapping = dyn_cast<OverflowingBinaryOperator>(&value))
    return pack({wrapping->hasNoUnsignedWrap(), wrapping->hasNoSignedWrap()});
  if (const auto *trunc = dyn_cast<TruncInst>(&value))
    return pack({trunc->hasNoUnsignedWrap(), trunc->hasNoSignedWrap()});
  if (const auto *gep = dyn_cast<GEPOperator>(&value))
    return pack({gep->isInBounds(), gep->hasNoUnsignedSignedWrap(), gep->hasNoUnsignedWrap()});
  if (const auto *math = dyn_cast<FPMathOperator>(&value))
    return pack({false, math->hasNoNaNs(), math->hasNoInfs(), math->hasNoSignedZeros(), math->hasAllowReciprocal(),
                 math->hasAllowContract(), math->hasApproxFunc(), math->hasAllowReassoc()});
  if (const auto *exact = dyn_cast<PossiblyExactOperator>(&value))
    return exact->isExact();
  if (const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&value))
    return disjoint->isDisjoint();
  if (const auto *extension = dyn_cast<PossiblyNonNegInst>(&value))
    return extension->hasNonNeg();
  const auto *compare = dyn_cast<ICmpInst>(&value);
  return compare && compat::hasSameSign(*compare);
}

std::string_view binaryOpcodeName(unsigned opcode) {
  const std::string_view name = Instruction::getOpcodeName(opcode);
  return name == "fdiv" ? "sdiv" : name == "frem" ? "srem" : name.substr(name.starts_with('f'));
}

Kind kindOf(const Instruction &instruction) {
  switch (instruction.getOpcode()) {
    // clang-format off
#define SAME(name) case Instruction::name: return Kind::name;
  SAME(Ret) SAME(Br) SAME(Switch) SAME(IndirectBr) SAME(Invoke) SAME(Resume)
  SAME(Unreachable) SAME(CleanupRet) SAME(CatchRet) SAME(CatchSwitch) SAME(CallBr) SAME(Alloca)
  SAME(Fence) SAME(CleanupPad) SAME(CatchPad) SAME(Call) SAME(Select) SAME(ExtractElement)
  SAME(InsertElement) SAME(ExtractValue) SAME(InsertValue) SAME(LandingPad) SAME(Freeze)
#undef SAME
      // clang-format on
      case Instruction::Load:
    return instruction.isAtomic() ? Kind::LoadAtomic : Kind::Load;
  case Instruction::Store:
    return instruction.isAtomic() ? Kind::StoreAtomic : Kind::Store;
  case Instruction::GetElementPtr:
    return Kind::Gep;
  case Instruction::AtomicCmpXchg:
    return Kind::CmpXchg;
  case Instruction::AtomicRMW:
    return Kind::AtomicRmw;
  case Instruction::ICmp:
  case Instruction::FCmp:
    return Kind::Compare;
  case Instruction::PHI:
    return Kind::Phi;
  case Instruction::VAArg:
    return Kind::VaArg;
  case Instruction::ShuffleVector:
    return Kind::Shuffle;
    default : return instruction.isBinaryOp() ? Kind::Binop
    : instruction.isCast()                    ? Kind::Cast
    : instruction.isUnaryOp()                 ? Kind::Unop
                                              : Kind::UnknownRecord;
  }
}

void expectInstruction(Record &record, const Instruction &instruction) {
  record.resultType(instruction.getType());
  switch (record.walk.graph.kind(record.node)) {
  case Kind::Binop:
  case Kind::Unop:
  case Kind::Cast:
  case Kind::Compare:
  case Kind::Select:
  case Kind::Phi:
    return expectComputation(record, instruction);
  case Kind::Ret:
  case Kind::Resume:
  case Kind::Freeze:
    return expectOperands(record, instruction, {"value"});
  case Kind::VaArg:
    record.type("listType", instruction.getOperand(0)->getType());
    expectOperands(record, instruction, {"list"});
    return record.type("type", instruction.getType());
  case Kind::ExtractElement:
    return expectOperands(record, instruction, {"vector", "index"});
  case Kind::InsertElement:
    return expectOperands(record, instruction, {"vector", "element", "index"});
  case Kind::Shuffle:
    expectOperands(record, instruction, {"lhs", "rhs"});
    return record.value("mask", cast<ShuffleVectorInst>(instruction).getShuffleMaskForBitcode());
  case Kind::ExtractValue:
  case Kind::InsertValue: {
    expectOperands(record, instruction, {"aggregate", "value"});
    const auto *extract = dyn_cast<ExtractValueInst>(&instruction);
    for (const unsigned position : extract ? extract->getIndices() : cast<InsertValueInst>(instruction).getIndices())
      record.number("indices", position);
    return;
  }

  case Kind::Alloca:
    return expectAlloca(record, cast<AllocaInst>(instruction));
  case Kind::Gep:
    record.number("flags", operatorFlags(instruction));
    record.type("sourceType", cast<GetElementPtrInst>(instruction).getSourceElementType());
    return expectOperands(record, instruction, {"pointer", "indices"});
  case Kind::Load:
  case Kind::LoadAtomic:
    expectOperands(record, instruction, {"pointer"});
    record.type("type", instruction.getType());
    return expectAccess(record, cast<LoadInst>(instruction));
  case Kind::Store:
  case Kind::StoreAtomic:
    record.value("pointer", cast<StoreInst>(instruction).getPointerOperand());
    record.value("value", cast<StoreInst>(instruction).getValueOperand());
    return expectAccess(record, cast<StoreInst>(instruction));
  case Kind::Fence:
    return expectAtomic(record, cast<FenceInst>(instruction), cast<FenceInst>(instruction).getOrdering());
  case Kind::CmpXchg: {
    const auto &exchange = cast<AtomicCmpXchgInst>(instruction);
    expectOperands(record, instruction, {"pointer", "expected", "value"});
    record.number("volatile", exchange.isVolatile());
    expectAtomic(record, exchange, exchange.getSuccessOrdering());
    expectOrdering(record, "failureOrdering", exchange.getFailureOrdering());
    record.number("weak", exchange.isWeak());
    return record.number("align", encode(exchange.getAlign()));
  }
  case Kind::AtomicRmw: {
    const auto &update = cast<AtomicRMWInst>(instruction);
    expectOperands(record, instruction, {"pointer", "value"});
    record.choice("operation", AtomicRMWInst::getOperationName(update.getOperation()));
    record.number("volatile", update.isVolatile());
    expectAtomic(record, update, update.getOrdering());
    return record.number("align", encode(update.getAlign()));
  }

  case Kind::Call:
  case Kind::Invoke:
  case Kind::CallBr:
    return expectCall(record, cast<CallBase>(instruction));
  case Kind::Br:
    return expectBranch(record, instruction);
  case Kind::Switch:
    return expectSwitch(record, cast<SwitchInst>(instruction));
  case Kind::IndirectBr:
    record.type("type", instruction.getOperand(0)->getType());
    return expectOperands(record, instruction, {"address", "targets"});

  case Kind::LandingPad:
    return expectLandingPad(record, cast<LandingPadInst>(instruction));
  case Kind::CatchPad:
  case Kind::CleanupPad:
    record.value("parent", cast<FuncletPadInst>(instruction).getParentPad());
    for (const Value *argument : cast<FuncletPadInst>(instruction).arg_operands())
      record.value("arguments", argument);
    return;
  case Kind::CatchSwitch:
    record.value("parent", cast<CatchSwitchInst>(instruction).getParentPad());
    for (const BasicBlock *handler : cast<CatchSwitchInst>(instruction).handlers())
      record.value("handlers", handler);
    return record.value("unwind", cast<CatchSwitchInst>(instruction).getUnwindDest());
  case Kind::CatchRet:
    return expectOperands(record, instruction, {"pad", "target"});
  case Kind::CleanupRet:
    return expectOperands(record, instruction, {"pad", "unwind"});
  default:
    return;
  }
}

void expectDebugRecord(Record &record, const DbgRecord &debug) {
  const records::Row &row = record.walk.graph.row(record.node);
  const bool isSimple = row.kind == Kind::DebugValueSimple;
  if (kindOf(debug) != (isSimple ? Kind::DebugValue : row.kind)) {
    record.walk.mismatch(record.node, "kind", std::string(row.name), std::string(rowOf(kindOf(debug)).name));
    return record.passOverAll();
  }
  record.metadata("location", debug.getDebugLoc().getAsMDNode());
  if (const auto *label = dyn_cast<DbgLabelRecord>(&debug))
    return record.metadata("label", label->getRawLabel());

  const auto &variable = cast<DbgVariableRecord>(debug);
  record.metadata("variable", variable.getRawVariable());
  record.metadata("expression", variable.getRawExpression());
  if (const auto *wrapped = dyn_cast_or_null<ValueAsMetadata>(variable.getRawLocation()); wrapped && isSimple)
    record.value("value", wrapped->getValue());
  else
    record.metadata("value", variable.getRawLocation());
  if (variable.isDbgAssign()) {
    record.metadata("assignId", variable.getRawAssignID());
    record.metadata("addressExpression", variable.getRawAddressExpression());
    record.metadata("address", variable.getRawAddress());
  }
}

} // namespace bitwring::oracle::walk
