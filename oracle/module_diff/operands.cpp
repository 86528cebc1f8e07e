// Compares what globals and instructions refer to: types, values, constants and attributes.
#include "oracle/known/hazards.h"
#include "oracle/module_diff/comparer.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Operator.h"

#include <functional>
#include <numeric>

namespace bitwring::oracle {
namespace {

const char *kindOf(const llvm::Type &type) {
  switch (type.getTypeID()) {
  case llvm::Type::IntegerTyID:
    return "IntegerType";
  case llvm::Type::FunctionTyID:
    return "FunctionType";
  case llvm::Type::PointerTyID:
    return "PointerType";
  case llvm::Type::StructTyID:
    return "StructType";
  case llvm::Type::ArrayTyID:
    return "ArrayType";
  case llvm::Type::FixedVectorTyID:
  case llvm::Type::ScalableVectorTyID:
    return "VectorType";
  case llvm::Type::TargetExtTyID:
    return "TargetExtType";
  default:
    return "Type";
  }
}

/// The fields of two types of one kind, apart from the types inside them.
std::vector<Mismatch> mismatchesOf(Pair<llvm::Type> type) {
  std::vector<Mismatch> found;
  auto field = [](std::vector<Mismatch> &into, const char *name, const auto &expected, const auto &actual) {
    if (!same(expected, actual))
      into.push_back({name, show(expected), show(actual)});
  };
  if (type.is<llvm::IntegerType>()) {
    BITWRING_FIELD(found, "width", type, getIntegerBitWidth());
  } else if (type.is<llvm::PointerType>()) {
    BITWRING_FIELD(found, "address-space", type, getPointerAddressSpace());
  } else if (type.is<llvm::FunctionType>()) {
    BITWRING_FIELD(found, "vararg", type, isFunctionVarArg());
  } else if (type.is<llvm::ArrayType>()) {
    BITWRING_FIELD(found, "length", type, getArrayNumElements());
  } else if (type.is<llvm::VectorType>()) {
    BITWRING_FIELD(found, "length", type.as<llvm::VectorType>(), getElementCount().getKnownMinValue());
  } else if (type.is<llvm::TargetExtType>()) {
    BITWRING_FIELD(found, "name", type, getTargetExtName());
    BITWRING_FIELD(found, "integers", type.as<llvm::TargetExtType>(), int_params());
  } else if (type.is<llvm::StructType>()) {
    auto structure = type.as<llvm::StructType>();
    BITWRING_FIELD(found, "literal", structure, isLiteral());
    BITWRING_FIELD(found, "packed", structure, isPacked());
    BITWRING_FIELD(found, "opaque", structure, isOpaque());
    if (!structure.expected->isLiteral() && !structure.actual->isLiteral())
      BITWRING_FIELD(found, "name", structure, getName());
    if (structure.expected->isOpaque() != structure.actual->isOpaque())
      return found;
  }
  BITWRING_FIELD(found, "element-count", type, getNumContainedTypes());
  return found;
}

/// Such a value is the same as another by where it stands, not by what it holds.
bool hasIdentity(const llvm::Value *value) {
  return llvm::isa<llvm::GlobalValue, llvm::Argument, llvm::BasicBlock, llvm::Instruction>(value);
}

bool sameKind(llvm::Attribute expected, llvm::Attribute actual) {
  return expected.isStringAttribute() ? actual.hasAttribute(expected.getKindAsString())
                                      : actual.hasAttribute(expected.getKindAsEnum());
}

/// A type is left to the caller.
bool sameValue(llvm::Attribute expected, llvm::Attribute actual) {
  if (expected.isStringAttribute())
    return expected.getValueAsString() == actual.getValueAsString();
  if (expected.isIntAttribute())
    return expected.getValueAsInt() == actual.getValueAsInt();
  if (expected.isConstantRangeAttribute())
    return same(expected.getValueAsConstantRange(), actual.getValueAsConstantRange());
  return expected.isEnumAttribute() || expected.isTypeAttribute() || expected.getAsString() == actual.getAsString();
}

const char *nameOf(llvm::Attribute attribute) {
  // LLVM's names are string literals, so they end in a zero.
  return attribute.isStringAttribute() ? "string"
                                       : llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum()).data();
}

bool isWideAlignment(llvm::Attribute attribute) {
  return attribute.hasAttribute(llvm::Attribute::Alignment) && !llvm::isUInt<32>(attribute.getValueAsInt());
}

/// A value that is known to be lost has a symptom of its own.
const char *symptomOf(llvm::Attribute attribute) {
  if (attribute.hasAttribute(llvm::Attribute::UWTable) && attribute.getValueAsInt() == 0)
    return "uwtable/zero";
  return isWideAlignment(attribute) ? "wide-align" : nameOf(attribute);
}

std::string spell(llvm::Attribute attribute) {
  if (!attribute.isValid())
    return "nothing";
  if (attribute.isStringAttribute())
    return inQuotes(attribute.getKindAsString()) + "=" + inQuotes(attribute.getValueAsString());
  if (attribute.isTypeAttribute())
    return std::string(nameOf(attribute)) + "(" + describe(attribute.getValueAsType()) + ")";
  // The printer drops bits that it does not know, and may fail on them.
  return attribute.isIntAttribute() ? std::string(nameOf(attribute)) + "(" + show(attribute.getValueAsInt()) + ")"
                                    : attribute.getAsString();
}

} // namespace

bool Comparer::compareType(const Owner &owner, const char *name, Pair<llvm::Type> root) {
  if (!root.expected || !root.actual)
    return field(owner, name, root.expected != nullptr, root.actual != nullptr);
  if (result.types.lookup(root.expected) == root.actual)
    return true;

  std::size_t earlier = typeFaults.size();
  if (!differingTypes.contains({root.expected, root.actual})) {
    llvm::SmallVector<const llvm::Type *> paired;
    llvm::SmallVector<TypeFault, 4> pending{{owner, name, root}};
    while (!pending.empty()) {
      TypeFault next = pending.pop_back_val();
      const auto [expected, actual] = next.types;
      if (result.types.lookup(expected) == actual)
        continue;
      if (result.types.contains(expected) || expected->getTypeID() != actual->getTypeID() ||
          (expected->isStructTy() && expectedStructs.contains(actual) && expectedStructs[actual] != expected)) {
        typeFaults.push_back(std::move(next));
        continue;
      }
      result.types[expected] = actual;
      paired.push_back(expected);
      if (expected->getNumContainedTypes() == actual->getNumContainedTypes())
        for (const auto &[one, other] : llvm::zip(expected->subtypes(), actual->subtypes()))
          pending.push_back({owner.inner(kindOf(*expected), next.types), "element", {one, other}});
      next.mismatches = mismatchesOf(next.types);
      if (!next.mismatches.empty())
        typeFaults.push_back(std::move(next));
      else if (expected->isStructTy() && !llvm::cast<llvm::StructType>(expected)->isLiteral())
        expectedStructs[actual] = expected;
    }
    if (typeFaults.size() == earlier)
      return true;
    for (const llvm::Type *type : paired)
      result.types.erase(type);
    differingTypes.insert({root.expected, root.actual});
  }
  blame(owner.subject);
  return false;
}

/// A type that came back intact elsewhere is sound, and it is the reference to it that went wrong.
void Comparer::reportTypes() {
  for (const TypeFault &fault : typeFaults) {
    if (fault.mismatches.empty() || result.types.contains(fault.types.expected))
      report(
          fault.owner, fault.name, [&] { return describe(fault.types.expected); },
          [&] { return describe(fault.types.actual); });
    else
      for (const Mismatch &mismatch : fault.mismatches)
        report(fault.owner.inner(kindOf(*fault.types.expected), fault.types), mismatch);
  }
}

bool Comparer::compareValue(const Owner &owner, const char *name, Pair<llvm::Value> root) {
  if (root.expected ? root.actual && result.values.lookup(root.expected) == root.actual : !root.actual)
    return !result.blamed.contains(root.expected);
  if (llvm::isa_and_nonnull<llvm::MetadataAsValue>(root.expected) &&
      llvm::isa_and_nonnull<llvm::MetadataAsValue>(root.actual)) {
    auto wrapped = root.as<llvm::MetadataAsValue>();
    compareMetadata(owner, name, {wrapped.expected->getMetadata(), wrapped.actual->getMetadata()});
    return true;
  }

  std::size_t earlier = troubles;
  operands.push_back({owner, name, root});
  while (!operands.empty()) {
    Operand next = operands.pop_back_val();
    const auto [expected, actual] = next.values;
    const llvm::Value *mate = expected ? result.values.lookup(expected) : nullptr;
    if (mate && mate == actual)
      continue;
    if (expected && !mate && hasIdentity(expected)) {
      blame(next.owner.subject); // It could not be paired, and that has been reported.
    } else if (mate || !expected || !actual || hasIdentity(actual) || llvm::isa<llvm::MetadataAsValue>(expected) ||
               llvm::isa<llvm::MetadataAsValue>(actual)) {
      if (mate && !hasIdentity(mate) && result.blamed.contains(mate))
        blame(next.owner.subject); // Of two uses of one constant, the other went wrong.
      else
        report(
            next.owner, next.name, [&] { return describe(next.values.expected); },
            [&] { return describe(next.values.actual); });
    } else {
      pairValues(next.values);
      compareConstant(next.owner.inner(kindOf(*expected), next.values), next.values);
    }
  }
  if (troubles == earlier)
    return true;
  blame(owner.subject);
  if (root.expected && !hasIdentity(root.expected) && result.values.lookup(root.expected) == root.actual)
    blame(root);
  return false;
}

/// Also takes inline assembly. Operands are left on `operands`.
void Comparer::compareConstant(const Owner &owner, Pair<llvm::Value> constant) {
  auto differs = [&](const char *name) {
    report(owner, name, [&] { return describe(constant.expected); }, [&] { return describe(constant.actual); });
  };
  if (!compareType(owner, "type", {constant.expected->getType(), constant.actual->getType()}) &&
      !(constant.is<llvm::ConstantAggregate>() && constant.expected->getValueID() == constant.actual->getValueID()))
    return;
  if (constant.expected->getValueID() != constant.actual->getValueID())
    return differs("kind");

  if (constant.is<llvm::InlineAsm>()) {
    auto assembly = constant.as<llvm::InlineAsm>();
    compareType(owner, "type", {assembly.expected->getFunctionType(), assembly.actual->getFunctionType()});
    BITWRING_FIELD(owner, "text", assembly, getAsmString());
    BITWRING_FIELD(owner, "constraints", assembly, getConstraintString());
    BITWRING_FIELD(owner, "side-effects", assembly, hasSideEffects());
    BITWRING_FIELD(owner, "align-stack", assembly, isAlignStack());
    BITWRING_FIELD(owner, "dialect", assembly, getDialect());
    BITWRING_FIELD(owner, "unwind", assembly, canThrow());
    return;
  }
  if (constant.is<llvm::BlockAddress>()) {
    auto address = constant.as<llvm::BlockAddress>();
    operands.push_back({owner, "block", {address.expected->getBasicBlock(), address.actual->getBasicBlock()}});
    return;
  }

  if (constant.is<llvm::ConstantInt>()) {
    auto integer = constant.as<llvm::ConstantInt>();
    if (!same(integer.expected->getValue(), integer.actual->getValue()))
      differs("value");
  } else if (constant.is<llvm::ConstantFP>()) {
    BITWRING_FIELD(owner, "value", constant.as<llvm::ConstantFP>(), getValue().bitcastToAPInt());
  } else if (constant.is<llvm::ConstantDataSequential>()) {
    auto data = constant.as<llvm::ConstantDataSequential>();
    if (data.expected->getRawDataValues() != data.actual->getRawDataValues())
      differs("elements");
  } else if (constant.is<llvm::ConstantExpr>()) {
    auto expression = constant.as<llvm::ConstantExpr>();
    if (expression.expected->getOpcode() != expression.actual->getOpcode())
      return differs("opcode");
    compareFlags(owner, constant);
    if (constant.is<llvm::GEPOperator>()) {
      auto address = constant.as<llvm::GEPOperator>();
      compareType(owner, "source-type",
                  {address.expected->getSourceElementType(), address.actual->getSourceElementType()});
      BITWRING_FIELD(owner, "inrange", address, getInRange());
    } else if (expression.expected->getOpcode() == llvm::Instruction::ShuffleVector) {
      BITWRING_FIELD(owner, "mask", expression, getShuffleMask());
    }
  }

  auto user = constant.as<llvm::User>();
  if (BITWRING_FIELD(owner, "operand-count", user, getNumOperands()))
    for (const auto &[expected, actual] : llvm::zip(user.expected->operands(), user.actual->operands()))
      operands.push_back({owner, "operand", {expected.get(), actual.get()}});
}

void Comparer::compareAttributes(const Owner &owner, llvm::AttributeList expected, llvm::AttributeList actual) {
  if ((expected.isEmpty() && actual.isEmpty()) ||
      !sameAttributes.insert({expected.getRawPointer(), actual.getRawPointer()}).second)
    return;
  auto addSize = [](unsigned sum, llvm::AttributeSet set) {
    return sum + llvm::count_if(set, std::not_fn(isWideAlignment));
  };
  if (actual.isEmpty() && std::accumulate(expected.begin(), expected.end(), 0U, addSize) > 1)
    return report(owner, {"attributes", "a list of attributes", "none"});
  unsigned sets = std::max(expected.getNumAttrSets(), actual.getNumAttrSets());
  // The function's own set has the index before 0.
  for (unsigned index = llvm::AttributeList::FunctionIndex; index + 1 != sets; ++index)
    compareAttributes(owner, expected.getAttributes(index), actual.getAttributes(index));
}

void Comparer::compareAttributes(const Owner &owner, llvm::AttributeSet expected, llvm::AttributeSet actual) {
  Owner inner = owner.inner("Attribute", owner.subject);
  auto counterpart = [](llvm::Attribute attribute, llvm::AttributeSet in) {
    return attribute.isStringAttribute() ? in.getAttribute(attribute.getKindAsString())
                                         : in.getAttribute(attribute.getKindAsEnum());
  };
  auto differs = [&](const char *name, llvm::Attribute one, llvm::Attribute other) {
    report(inner, name, [&] { return spell(one); }, [&] { return spell(other); });
  };

  const llvm::Attribute *next = actual.begin();
  unsigned found = 0;
  // A zero byte ends a string in the record. The reader takes the rest for more attributes, which may replace others,
  // and misreads those after it. Those before it cannot go missing.
  const bool cutShort = llvm::any_of(expected, hasZeroByte);
  bool isPastZeroByte = false;
  for (llvm::Attribute attribute : expected) {
    isPastZeroByte |= hasZeroByte(attribute);
    // Both sets are sorted, so the next one is nearly always the one.
    llvm::Attribute mate =
        next != actual.end() && sameKind(attribute, *next) ? *next++ : counterpart(attribute, actual);
    found += mate.isValid();
    if (!mate.isValid() || !sameValue(attribute, mate)) {
      differs(isPastZeroByte || (cutShort && mate.isValid()) ? "zero-byte" : symptomOf(attribute), attribute, mate);
    } else if (attribute.isTypeAttribute()) {
      compareType(inner, nameOf(attribute), {attribute.getValueAsType(), mate.getValueAsType()});
    }
  }
  if (found != actual.getNumAttributes() && !cutShort)
    for (llvm::Attribute attribute : actual)
      if (!counterpart(attribute, expected).isValid())
        differs(nameOf(attribute), {}, attribute);
}

} // namespace bitwring::oracle
