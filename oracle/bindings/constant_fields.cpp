// Where LLVM keeps the fields of constants and of inline assembly.
#include "oracle/bindings/table.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

Kind kindOfExpression(const ConstantExpr &expression) {
  switch (expression.getOpcode()) {
  case Instruction::GetElementPtr:
    return cast<GEPOperator>(expression).getInRange() ? Kind::ConstGepInRange : Kind::ConstGep;
  case Instruction::ExtractElement:
    return Kind::ConstExtractElement;
  case Instruction::InsertElement:
    return Kind::ConstInsertElement;
  case Instruction::ShuffleVector:
    return expression.getType() == expression.getOperand(0)->getType() ? Kind::ConstShuffle : Kind::ConstShuffleEx;
  default:
    return expression.isCast() ? Kind::ConstCast : Kind::ConstBinop;
  }
}

/// An x87 number is stored from its sign and exponent down.
std::optional<std::uint64_t> wordOf(const ConstantFP &number, unsigned which) {
  const APInt bits = number.getValueAPF().bitcastToAPInt();
  if (bits.getBitWidth() == 80)
    return which == 0 ? bits.extractBitsAsZExtValue(64, 16) : bits.extractBitsAsZExtValue(16, 0);
  return which < bits.getNumWords() ? std::optional(bits.getRawData()[which]) : std::nullopt;
}

auto elementsOf(const ConstantDataSequential &data) {
  return map_range(seq<std::uint64_t>(data.getNumElements()), [&data](std::uint64_t i) {
    return data.getElementType()->isIntegerTy() ? data.getElementAsInteger(i)
                                                : data.getElementAsAPFloat(i).bitcastToAPInt().getZExtValue();
  });
}

auto typesOfOperands(const User &user) {
  return map_range(user.operand_values(), [](const Value *operand) { return operand->getType(); });
}

} // namespace

Kind kindOfConstant(const Value &value) {
  if (isa<InlineAsm>(value))
    return Kind::ConstAsm;
  if (cast<Constant>(value).isNullValue())
    return Kind::ConstNull;
  if (isa<ConstantInt>(value))
    return value.getType()->getScalarSizeInBits() <= 64 ? Kind::ConstInteger : Kind::ConstWideInteger;
  if (const auto *data = dyn_cast<ConstantDataSequential>(&value))
    return data->isCString() ? Kind::ConstCString : data->isString() ? Kind::ConstString : Kind::ConstData;
  if (const auto *expression = dyn_cast<ConstantExpr>(&value))
    return kindOfExpression(*expression);
  if (const auto *signedPointer = dyn_cast<ConstantPtrAuth>(&value))
    return signedPointer->getNumOperands() == 4 ? Kind::ConstPtrAuth : Kind::ConstPtrAuth2;
  return isa<PoisonValue>(value)          ? Kind::ConstPoison
         : isa<UndefValue>(value)         ? Kind::ConstUndef
         : isa<ConstantFP>(value)         ? Kind::ConstFloat
         : isa<ConstantAggregate>(value)  ? Kind::ConstAggregate
         : isa<BlockAddress>(value)       ? Kind::ConstBlockAddress
         : isa<DSOLocalEquivalent>(value) ? Kind::ConstDsoLocalEquivalent
         : isa<NoCFIValue>(value)         ? Kind::ConstNoCfi
                                          : Kind::UnknownRecord;
}

void bindConstants(Table &table) {
  Family family(table, Is<Value>{}, Is<ConstantInt>{Kind::ConstInteger, Kind::ConstWideInteger},
                Is<ConstantFP>{Kind::ConstFloat},
                Is<ConstantDataSequential>{Kind::ConstString, Kind::ConstCString, Kind::ConstData},
                Is<ConstantAggregate>{Kind::ConstAggregate},
                Is<ConstantExpr>{Kind::ConstBinop, Kind::ConstCast, Kind::ConstExtractElement, Kind::ConstInsertElement,
                                 Kind::ConstShuffle, Kind::ConstShuffleEx},
                Is<GEPOperator>{Kind::ConstGep, Kind::ConstGepInRange}, Is<BlockAddress>{Kind::ConstBlockAddress},
                Is<DSOLocalEquivalent>{Kind::ConstDsoLocalEquivalent}, Is<NoCFIValue>{Kind::ConstNoCfi},
                Is<ConstantPtrAuth>{Kind::ConstPtrAuth, Kind::ConstPtrAuth2}, Is<InlineAsm>{Kind::ConstAsm});
  BIND(ConstantInt, Value, it.getSExtValue());
  BIND(ConstantInt, Words, it.getValue());
  BIND(ConstantFP, Bits, wordOf(it, 0));
  BIND(ConstantFP, MoreBits, wordOf(it, 1));
  BIND(ConstantDataSequential, Text, it.isCString() ? it.getAsCString() : it.getAsString());
  BIND(ConstantDataSequential, Elements, elementsOf(it));
  BIND(ConstantAggregate, Elements, it.operand_values());

  BIND(BlockAddress, ValueType, it.getFunction()->getType());
  BIND(BlockAddress, Function, it.getFunction());
  BIND(BlockAddress, Block, it.getBasicBlock());
  BIND(Constant, ValueType, it.getOperand(0)->getType());
  BIND(Constant, Value, it.getOperand(0));

  BIND(ConstantExpr, Opcode, opcodeName(it.getOpcode()));
  BIND(ConstantExpr, Lhs, it.getOperand(0));
  BIND(ConstantExpr, Rhs, it.getOperand(1));
  BIND(ConstantExpr, VectorType, it.getOperand(0)->getType());
  BIND(ConstantExpr, Vector, it.getOperand(0));
  BIND(ConstantExpr, Element, it.getOperand(1));
  BIND(ConstantExpr, IndexType, it.getOperand(it.getNumOperands() - 1)->getType());
  BIND(ConstantExpr, Index, it.getOperand(it.getNumOperands() - 1));
  BIND(ConstantExpr, Mask, it.getShuffleMaskForBitcode());
  BIND(GEPOperator, SourceType, it.getSourceElementType());
  BIND(GEPOperator, Range, it.getInRange());
  BIND(GEPOperator, OperandTypes, typesOfOperands(it));
  BIND(GEPOperator, Operands, it.operand_values());

  BIND(ConstantPtrAuth, Pointer, it.getPointer());
  BIND(ConstantPtrAuth, Key, it.getOperand(1));
  BIND(ConstantPtrAuth, Discriminator, it.getOperand(2));
  BIND(ConstantPtrAuth, Address, it.getAddrDiscriminator());
  BIND(ConstantPtrAuth, Deactivation, it.getDeactivationSymbol());

  BIND(InlineAsm, FunctionType, it.getFunctionType());
  BIND(InlineAsm, SideEffects, it.hasSideEffects());
  BIND(InlineAsm, AlignStack, it.isAlignStack());
  BIND(InlineAsm, IntelDialect, it.getDialect() == InlineAsm::AD_Intel);
  BIND(InlineAsm, Unwind, it.canThrow());
  BIND(InlineAsm, Text, it.getAsmString());
  BIND(InlineAsm, Constraints, it.getConstraintString());
}

} // namespace bitwring::oracle::bindings
