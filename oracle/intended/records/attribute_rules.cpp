// The rules for attributes, and for what retired ones become.
#include "oracle/intended/records/rules.h"

#include "records/graph/integers.h"
#include "records/graph/operators.h"
#include <bit>

namespace bitwring::oracle::intended {
namespace {

/// Whether the reader keeps this number as it stands. For most attributes, zero means that there is none.
bool isPlainInteger(std::string_view key, std::uint64_t value, Release release) {
  if (key == "memory")
    return (value ^ memoryAttributeVersion(release)) >> memoryAttributeBits(release) == 0;
  if (key == "captures")
    return value <= 0xFF;
  if (key == "align" || key == "alignstack")
    return std::has_single_bit(value);
  return value != 0 && (key != "nofpclass" || value <= 0x3FF) && (key != "uwtable" || value <= 2);
}

/// The type of a function's or a call's parameter or result. None where it has no such slot.
NodeId typeAt(const Graph &graph, NodeId holder, std::uint64_t slot) {
  const bool isACall = isCall(graph.kind(holder));
  const std::optional<Signature> signature =
      isACall ? calleeSignature(graph, holder) : signatureOf(graph, graph.linkOf(holder, records::FieldId::Type));
  if (!signature || graph.kind(holder) == Kind::GlobalVariable)
    return NodeId::None;
  if (slot <= signature->parameters.size())
    return slot == 0 ? signature->result : signature->parameters[slot - 1].node();
  const std::span<const Operand> arguments = graph.operandsOf(holder, records::FieldId::Arguments);
  return slot <= arguments.size() ? graph.type(arguments[slot - 1].node()) : NodeId::None;
}

bool fits(const Graph &graph, NodeId type, const ListedAttribute &attribute, Release release) {
  const bool isScalar = scalarType(graph, type) == type;
  switch (typesOfAttribute(attribute.key)) {
  case AttributeTypes::Any:
    return true;
  case AttributeTypes::NotVoid:
    return graph.kind(type) != Kind::TypeVoid;
  case AttributeTypes::Integer:
    return isScalar && isInteger(graph, type);
  case AttributeTypes::IntegerOrVector:
    return isInteger(graph, type) &&
           (release < Release{20} || attribute.value.empty() || attribute.value[0].number() == scalarBits(graph, type));
  case AttributeTypes::Pointer:
    return isScalar && isPointer(graph, type);
  case AttributeTypes::PointerOrVector:
    return isPointer(graph, type);
  case AttributeTypes::Float:
    break;
  }
  return holdsFloats(graph, type, release);
}

std::string_view textOf(const Graph &graph, const ListedAttribute &attribute) {
  return attribute.value.empty() ? "" : graph.text(attribute.value[0]);
}

bool is(const Change &change, bool isString, std::string_view name) {
  return change.attribute().isString == isString && change.attribute().name == name;
}

NodeId functionOf(const Graph &graph, NodeId instruction) {
  return graph.linkOf(graph.enclosingBody(instruction), records::FieldId::Function);
}

constexpr std::string_view ImplicitSection = "implicit-section-name", UnsafeAtomics = "amdgpu-unsafe-fp-atomics";

} // namespace

bool isOddAttribute(const BothFiles &files, const Change &change) {
  if (!change.had || change.had->isRepeated || change.had->isString)
    return change.had && change.had->isRepeated;
  const ListedAttribute &had = *change.had;
  const Row &group = rowOf(Kind::AttributeGroup);
  if (!group.fields[*group.fieldIndex(records::FieldId::Key)].allows(had.key, files.release) ||
      (isFlagIn(had.key, files.release) ? AttributeForm::Flag : formOfAttribute(had.key)) != had.form)
    return true;
  if (had.form == AttributeForm::Range) { // A full range says nothing.
    const auto bounds = boundsOf(had.value);
    return !bounds || bounds->first == bounds->second;
  }
  if (had.form == AttributeForm::RangeList)
    return had.value.size() <= 2 || had.value[1].number() != 64;
  return had.form == AttributeForm::Integer &&
         (had.value.empty() || !isPlainInteger(had.name, had.value[0].number(), files.release));
}

bool isUnfitAttribute(const BothFiles &files, const Change &change) {
  if (change.has || change.had->slot == FunctionSlot)
    return false;
  const NodeId type = typeAt(files.out, change.record.out, change.had->slot);
  return type == NodeId::None || !fits(files.out, type, *change.had, files.release);
}

bool isStrictFpCall(const BothFiles &files, const Change &change) {
  const NodeId call = change.record.in;
  const auto isStrict = [&](NodeId holder) {
    return files.attributesOf(holder).find(FunctionSlot, false, "strictfp") != nullptr;
  };
  if (!(change.has ? !change.had && is(change, false, "nobuiltin") : is(change, false, "strictfp")) ||
      !isCall(files.in.kind(call)))
    return false;
  // A call is also strictfp when its callee is.
  NodeId callee = files.in.linkOf(call, records::FieldId::Callee);
  if (files.in.kind(callee) == Kind::ConstCast)
    callee = files.in.linkOf(callee, records::FieldId::Value);
  return !isStrict(functionOf(files.in, call)) &&
         (isStrict(call) ||
          (files.in.kind(callee) == Kind::Function && (isStrict(callee) || isReserved(files.in, callee))));
}

bool isImplicitSection(const BothFiles &files, const Change &change) {
  return !change.has && is(change, true, ImplicitSection) && files.in.kind(change.record.in) == Kind::Function;
}

bool becomesSection(const BothFiles &files, const Change &change) {
  if (change.field != records::FieldId::Section || files.in.kind(change.record.in) != Kind::Function)
    return false;
  const ListedAttribute *implicit = files.attributesOf(change.record.in).find(FunctionSlot, true, ImplicitSection);
  return implicit && (implicit->isRepeated ||
                      textOf(files.in, *implicit) == files.out.textOf(change.target.out, records::FieldId::Name));
}

bool isUnsafeAtomicsAttribute(const BothFiles &files, const Change &change) {
  return !change.has && is(change, true, UnsafeAtomics) && files.in.kind(change.record.in) == Kind::Function;
}

bool isUnsafeAtomicsAttachment(const BothFiles &files, const Change &change) {
  return change.name.starts_with("amdgpu.") && change.after == 1 &&
         enumeratorOf(files.in, change.record.in, records::FieldId::Operation).starts_with('f') &&
         files.attributesOf(functionOf(files.in, change.record.in)).find(FunctionSlot, true, UnsafeAtomics);
}

bool isBranchProtection(const BothFiles &files, const Change &change) {
  const auto isSwitchedOff = [&](std::string_view name) {
    const ListedAttribute *given = change.given->find(FunctionSlot, true, name);
    return given && isAnyOf<std::string_view>(textOf(files.in, *given), {"false", "none"});
  };
  const std::string_view name = change.attribute().name;
  return (change.has || isSwitchedOff(name.ends_with("-key") ? "sign-return-address" : name)) &&
         change.attribute().isString && protectsBranches(change.attribute().name) && isArm(files.triple) &&
         files.in.kind(change.record.in) == Kind::Function && !isDeclaration(files.in, change.record.in);
}

bool isBranchProtectionFlag(const BothFiles &files, const Change &change) {
  if (files.in.kind(change.record.in) != Kind::MdNamed || !isArm(files.triple))
    return false;
  const std::vector<NodeId> before = elementsOf(files.in, change.target.in),
                            after = elementsOf(files.out, change.target.out);
  return before.size() == 3 && after.size() == 3 && protectsBranches(stringOf(files.in, before[1])) &&
         stringOf(files.in, before[1]) == stringOf(files.out, after[1]) && integerValue(files.in, before[2]) == 1 &&
         integerValue(files.out, after[2]) == 2;
}

bool isKernelAttribute(const BothFiles &files, const Change &change) {
  return change.has && (change.has->name.starts_with("nvvm.") || change.has->name == "alignstack") &&
         files.annotatedKernels.contains(change.record.in);
}

} // namespace bitwring::oracle::intended
