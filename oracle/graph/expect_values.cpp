// What the records of types, globals, constants and attributes should hold.
#include "oracle/record_vs_module/walk.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

#include <bit>

namespace bitwring::oracle::walk {
namespace {

using namespace llvm;

/// The name at an enumerator's position, for LLVM's enumerations that count from zero.
template <typename Enum> std::string_view nameAt(Enum value, std::initializer_list<std::string_view> names) {
  return static_cast<std::size_t>(value) < names.size() ? names.begin()[static_cast<std::size_t>(value)] : "";
}

void expectLinkage(Record &record, const GlobalValue &global) {
  record.choice("linkage",
                nameAt(global.getLinkage(), {"external", "available_externally", "linkonce", "linkonce_odr", "weak",
                                             "weak_odr", "appending", "internal", "private", "extern_weak", "common"}));
}
void expectVisibility(Record &record, const GlobalValue &global) {
  record.choice("visibility", nameAt(global.getVisibility(), {"default", "hidden", "protected"}));
}
void expectDllStorage(Record &record, const GlobalValue &global) {
  record.choice("dllStorage", nameAt(global.getDLLStorageClass(), {"default", "import", "export"}));
}
void expectUnnamedAddress(Record &record, const GlobalValue &global) {
  record.choice("unnamedAddr", nameAt(global.getUnnamedAddr(), {"none", "local", "global"}));
}
void expectThreadLocal(Record &record, const GlobalValue &global) {
  record.choice("threadLocal", nameAt(global.getThreadLocalMode(),
                                      {"none", "generaldynamic", "localdynamic", "initialexec", "localexec"}));
}

void expectVariable(Record &record, const GlobalVariable &variable) {
  record.flags("flags", {{"constant", variable.isConstant()}, {"addressSpace", variable.getAddressSpace()}});
  record.value("initializer", variable.hasInitializer() ? variable.getInitializer() : nullptr);
  expectLinkage(record, variable);
  record.number("align", encode(variable.getAlign()));
  record.name("section", variable.getSection());
  expectVisibility(record, variable);
  expectThreadLocal(record, variable);
  expectUnnamedAddress(record, variable);
  record.number("externallyInitialized", variable.isExternallyInitialized());
  expectDllStorage(record, variable);
  record.link("comdat", {Space::Comdat, variable.getComdat()});
  record.attributes(variable.getAttributesAsList(AttributeList::FunctionIndex));
  record.number("dsoLocal", variable.isDSOLocal());
  record.text("partition", variable.getPartition());
  const auto sanitizer =
      variable.hasSanitizerMetadata() ? variable.getSanitizerMetadata() : GlobalValue::SanitizerMetadata();
  record.flags("sanitizer", {{"noAddress", +sanitizer.NoAddress},
                             {"noHwAddress", +sanitizer.NoHWAddress},
                             {"memtag", +sanitizer.Memtag},
                             {"dynamicInit", +sanitizer.IsDynInit}});
  const std::optional<CodeModel::Model> model = variable.getCodeModel();
  record.choice("codeModel", model ? nameAt(*model, {"tiny", "small", "kernel", "medium", "large"}) : "none");
}

void expectFunction(Record &record, const Function &function) {
  record.number("callingConvention", function.getCallingConv());
  record.number("declaration", function.isDeclaration());
  expectLinkage(record, function);
  record.attributes(function.getAttributes());
  record.number("align", encode(function.getAlign()));
  record.name("section", function.getSection());
  expectVisibility(record, function);
  record.name("gc", function.hasGC() ? StringRef(function.getGC()) : "");
  expectUnnamedAddress(record, function);
  record.value("prologue", function.hasPrologueData() ? function.getPrologueData() : nullptr);
  expectDllStorage(record, function);
  record.link("comdat", {Space::Comdat, function.getComdat()});
  record.value("prefix", function.hasPrefixData() ? function.getPrefixData() : nullptr);
  record.value("personality", function.hasPersonalityFn() ? function.getPersonalityFn() : nullptr);
  record.number("dsoLocal", function.isDSOLocal());
  record.number("addressSpace", function.getAddressSpace());
  record.text("partition", function.getPartition());
}

void expectAliasOrIFunc(Record &record, const GlobalValue &global) {
  record.number("addressSpace", global.getAddressSpace());
  record.value(isa<GlobalAlias>(global) ? "aliasee" : "resolver", global.getOperand(0));
  expectLinkage(record, global);
  expectVisibility(record, global);
  if (isa<GlobalAlias>(global)) {
    expectDllStorage(record, global);
    expectThreadLocal(record, global);
    expectUnnamedAddress(record, global);
  }
  record.number("dsoLocal", global.isDSOLocal());
  record.text("partition", global.getPartition());
}

Kind kindOf(const ConstantExpr &expression) {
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

void expectTyped(Record &record, std::string_view typeField, std::string_view field, const Value *value) {
  record.type(typeField, value->getType());
  record.value(field, value);
}

void expectExpression(Record &record, const ConstantExpr &expression) {
  switch (kindOf(expression)) {
  case Kind::ConstBinop:
    record.choice("opcode", binaryOpcodeName(expression.getOpcode()));
    record.value("lhs", expression.getOperand(0));
    record.value("rhs", expression.getOperand(1));
    return record.number("flags", operatorFlags(expression));
  case Kind::ConstCast:
    record.choice("opcode", expression.getOpcodeName());
    return expectTyped(record, "valueType", "value", expression.getOperand(0));
  case Kind::ConstExtractElement:
    expectTyped(record, "vectorType", "vector", expression.getOperand(0));
    return expectTyped(record, "indexType", "index", expression.getOperand(1));
  case Kind::ConstInsertElement:
    record.value("vector", expression.getOperand(0));
    record.value("element", expression.getOperand(1));
    return expectTyped(record, "indexType", "index", expression.getOperand(2));
  case Kind::ConstShuffleEx:
    record.type("valueType", expression.getOperand(0)->getType());
    [[fallthrough]];
  case Kind::ConstShuffle:
    record.value("lhs", expression.getOperand(0));
    record.value("rhs", expression.getOperand(1));
    return record.value("mask", expression.getShuffleMaskForBitcode());
  default:
    break;
  }
  const auto &gep = cast<GEPOperator>(expression);
  record.type("sourceType", gep.getSourceElementType());
  record.number("flags", operatorFlags(gep));
  if (const std::optional<ConstantRange> range = gep.getInRange()) {
    record.number("range", range->getBitWidth());
    record.bounds("range", *range);
  }
  for (const Value *operand : gep.operand_values())
    expectTyped(record, "operandTypes", "operands", operand);
}

void expectFloat(Record &record, const APInt &bits) {
  const std::uint64_t *words = bits.getRawData();
  // An x87 number is stored from its sign and exponent down.
  const bool isX87 = bits.getBitWidth() == 80;
  record.number("bits", isX87 ? bits.extractBitsAsZExtValue(64, 16) : words[0]);
  if (bits.getBitWidth() > 64)
    record.number("moreBits", isX87 ? bits.extractBitsAsZExtValue(16, 0) : words[1]);
}

void expectAttribute(Record &record, Attribute attribute) {
  if (attribute.isStringAttribute()) {
    const bool isPair = !attribute.getValueAsString().empty();
    record.choice("form", isPair ? "pair" : "string");
    record.text("name", attribute.getKindAsString());
    if (isPair)
      record.text("text", attribute.getValueAsString());
    return;
  }
  const auto expectKey = [&](std::string_view form) {
    record.choice("form", form);
    record.choice("key", Attribute::getNameFromAttrKind(attribute.getKindAsEnum()));
  };
  if (attribute.isIntAttribute()) {
    expectKey("integer");
    const bool isMemory = attribute.hasAttribute(Attribute::Memory);
    record.number("integer", attribute.getValueAsInt() | (isMemory ? compat::MemoryAttributeVersion : 0));
  } else if (attribute.isTypeAttribute()) {
    expectKey(attribute.getValueAsType() ? "type" : "no_type");
    if (attribute.getValueAsType())
      record.type("type", attribute.getValueAsType());
  } else if (attribute.isConstantRangeAttribute()) {
    expectKey("range");
    record.number("range", attribute.getValueAsConstantRange().getBitWidth());
    record.bounds("range", attribute.getValueAsConstantRange());
  } else if (attribute.isConstantRangeListAttribute()) {
    expectKey("range_list");
    const ArrayRef<ConstantRange> ranges = attribute.getValueAsConstantRangeList();
    record.number("ranges", ranges.size());
    record.number("ranges", ranges.empty() ? 0 : ranges.front().getBitWidth());
    for (const ConstantRange &range : ranges)
      record.bounds("ranges", range);
  } else {
    expectKey("flag");
  }
}

} // namespace

Kind kindOf(const Type &type) {
  if (const auto *structure = dyn_cast<StructType>(&type))
    return structure->isLiteral() ? Kind::TypeStruct : structure->isOpaque() ? Kind::TypeOpaque : Kind::TypeNamedStruct;
  constexpr std::pair<Type::TypeID, Kind> Kinds[] = {
      {Type::IntegerTyID, Kind::TypeInteger},       {Type::PointerTyID, Kind::TypePointer},
      {Type::FunctionTyID, Kind::TypeFunction},     {Type::VoidTyID, Kind::TypeVoid},
      {Type::ArrayTyID, Kind::TypeArray},           {Type::FixedVectorTyID, Kind::TypeVector},
      {Type::ScalableVectorTyID, Kind::TypeVector}, {Type::HalfTyID, Kind::TypeHalf},
      {Type::BFloatTyID, Kind::TypeBFloat},         {Type::FloatTyID, Kind::TypeFloat},
      {Type::DoubleTyID, Kind::TypeDouble},         {Type::X86_FP80TyID, Kind::TypeX86Fp80},
      {Type::FP128TyID, Kind::TypeFp128},           {Type::PPC_FP128TyID, Kind::TypePpcFp128},
      {Type::LabelTyID, Kind::TypeLabel},           {Type::MetadataTyID, Kind::TypeMetadata},
      {Type::TokenTyID, Kind::TypeToken},           {Type::X86_AMXTyID, Kind::TypeX86Amx},
      {Type::TargetExtTyID, Kind::TypeTarget}};
  for (const auto &[id, kind] : Kinds)
    if (id == type.getTypeID())
      return kind;
  return Kind::UnknownRecord;
}

void expectType(Record &record, const Type &type) {
  if (type.isIntegerTy()) {
    record.number("width", type.getIntegerBitWidth());
  } else if (type.isPointerTy()) {
    record.number("addressSpace", type.getPointerAddressSpace());
  } else if (type.isArrayTy()) {
    record.number("length", type.getArrayNumElements());
    record.type("element", type.getArrayElementType());
  } else if (const auto *vector = dyn_cast<VectorType>(&type)) {
    record.number("length", vector->getElementCount().getKnownMinValue());
    record.type("element", vector->getElementType());
    record.number("scalable", isa<ScalableVectorType>(vector));
  } else if (const auto *structure = dyn_cast<StructType>(&type)) {
    if (!structure->isLiteral())
      record.text("name", structure->getName());
    record.number("packed", structure->isPacked());
    for (const Type *member : structure->elements())
      record.type("members", member);
  } else if (const auto *function = dyn_cast<FunctionType>(&type)) {
    record.number("variadic", function->isVarArg());
    record.type("result", function->getReturnType());
    for (const Type *parameter : function->params())
      record.type("parameters", parameter);
  } else if (const auto *target = dyn_cast<TargetExtType>(&type)) {
    record.text("name", target->getName());
    for (const Type *parameter : target->type_params())
      record.type("types", parameter);
    for (const unsigned parameter : target->int_params())
      record.number("integers", parameter);
  } else if (kindOf(type) == Kind::UnknownRecord) {
    record.passOverAll();
  }
}

void expectGlobal(Record &record, const GlobalValue &global) {
  record.resultType(global.getType());
  record.text("name", global.getName());
  record.type("type", global.getValueType());
  if (const auto *variable = dyn_cast<GlobalVariable>(&global))
    expectVariable(record, *variable);
  else if (const auto *function = dyn_cast<Function>(&global))
    expectFunction(record, *function);
  else
    expectAliasOrIFunc(record, global);
}

void expectComdat(Record &record, const Comdat &comdat) {
  record.text("name", comdat.getName());
  record.choice("selection",
                nameAt(comdat.getSelectionKind(), {"any", "exactmatch", "largest", "nodeduplicate", "samesize"}));
}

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
    return kindOf(*expression);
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

void expectConstant(Record &record, const Value &value) {
  record.resultType(value.getType());
  switch (kindOfConstant(value)) {
  case Kind::ConstInteger:
    return record.signedNumber("value", cast<ConstantInt>(value).getSExtValue());
  case Kind::ConstWideInteger:
    return record.words("words", cast<ConstantInt>(value).getValue());
  case Kind::ConstFloat:
    return expectFloat(record, cast<ConstantFP>(value).getValueAPF().bitcastToAPInt());
  case Kind::ConstString:
    return record.text("text", cast<ConstantDataSequential>(value).getAsString());
  case Kind::ConstCString:
    return record.text("text", cast<ConstantDataSequential>(value).getAsCString());
  case Kind::ConstData: {
    const auto &data = cast<ConstantDataSequential>(value);
    for (std::uint64_t i = 0; i < data.getNumElements(); ++i)
      record.number("elements", data.getElementType()->isIntegerTy()
                                    ? data.getElementAsInteger(i)
                                    : data.getElementAsAPFloat(i).bitcastToAPInt().getZExtValue());
    return;
  }
  case Kind::ConstAggregate:
    for (const Value *element : cast<User>(value).operand_values())
      record.value("elements", element);
    return;
  case Kind::ConstBlockAddress:
    expectTyped(record, "valueType", "function", cast<BlockAddress>(value).getFunction());
    return record.value("block", cast<BlockAddress>(value).getBasicBlock());
  case Kind::ConstDsoLocalEquivalent:
  case Kind::ConstNoCfi:
    return expectTyped(record, "valueType", "value", cast<User>(value).getOperand(0));
  case Kind::ConstPtrAuth:
  case Kind::ConstPtrAuth2: {
    constexpr std::string_view Fields[] = {"pointer", "key", "discriminator", "address", "deactivation"};
    for (const auto &[field, operand] : zip(Fields, cast<User>(value).operands()))
      record.value(field, operand);
    return;
  }
  case Kind::ConstAsm: {
    const auto &assembly = cast<InlineAsm>(value);
    record.type("functionType", assembly.getFunctionType());
    record.flags("flags", {{"sideEffects", assembly.hasSideEffects()},
                           {"alignStack", assembly.isAlignStack()},
                           {"intelDialect", assembly.getDialect() == InlineAsm::AD_Intel},
                           {"unwind", assembly.canThrow()}});
    record.text("text", assembly.getAsmString());
    return record.text("constraints", assembly.getConstraintString());
  }
  default:
    if (const auto *expression = dyn_cast<ConstantExpr>(&value))
      expectExpression(record, *expression);
    else
      record.passOverAll();
  }
}

void expectAttributeList(Record &record, AttributeList list) {
  for (const unsigned slot : list.indexes()) {
    const AttributeSet group = list.getAttributes(slot);
    if (!group.hasAttributes())
      continue;
    const records::Operand *operand = record.take("groups");
    const std::uint64_t inFile = operand ? record.walk.graph.numberOf(operand->node(), "slot") : 0;
    if (operand && inFile == slot)
      record.walk.follow(record.node, "groups", *operand, {Space::AttributeGroup, std::bit_cast<const void *>(group)});
    else
      record.walk.mismatch(record.node, "slot", operand ? std::to_string(inFile) : "nothing", std::to_string(slot));
  }
}

void expectAttributeGroup(Record &record, AttributeSet group) {
  record.take("slot");
  for (const Attribute attribute : group)
    expectAttribute(record, attribute);
}

} // namespace bitwring::oracle::walk
