// The rules by which LLVM's verifier judges one record's fields, and those by which its writer chooses them.
#include "fuzzers/mutators/support/mutation.h"

#include <bit>

namespace bitwring::mutators {
namespace {

using Names = std::initializer_list<std::string_view>;

// clang-format off
enum Tag : std::uint16_t {
  Array = 0x01, Class, Enumeration = 0x04, ImportedDeclaration = 0x08, Member = 0x0D, Pointer = 0x0F, Reference,
  StringType = 0x12, Structure, Typedef = 0x16, Union, Inheritance = 0x1C, PointerToMember = 0x1F, Set, Base = 0x24,
  Const = 0x26, Friend = 0x2A, Namelist, TemplateValue = 0x30, VariantPart = 0x33, Variable, Volatile, Restrict = 0x37,
  ImportedModule = 0x3A, Unspecified, RvalueReference = 0x42, Atomic = 0x47, Immutable = 0x4B,
  TemplateTemplate = 0x4106, TemplatePack, PointerAuthentication = 0x4300,
};
constexpr std::uint16_t BasicTags[] = {Base, Unspecified, StringType}, StringTags[] = {StringType}, FixedTags[] = {Base};
constexpr std::uint16_t DerivedTags[] = {
    Typedef, Pointer, PointerToMember, Reference, RvalueReference, Const, Immutable, Volatile, Restrict, Atomic, Member,
    Inheritance, Friend};
constexpr std::uint16_t CompositeTags[] = {Structure, Array, Union, Enumeration, Class, VariantPart, Namelist};
constexpr std::uint16_t TemplateTags[] = {TemplateValue, TemplateTemplate, TemplatePack};
constexpr std::uint16_t ImportTags[] = {ImportedModule, ImportedDeclaration};
// clang-format on

class Rules {
public:
  Rules(Mutation &mutation, NodeId subject) : m(mutation), graph(mutation.graph), node(subject) {}

  bool hold() const {
    const Row &row = graph.row(node);
    return row.is(trait::Global) ? ofGlobal() : row.is(trait::Node | trait::Trailer) ? ofMetadata() : ofOperation();
  }

private:
  std::uint64_t number(FieldId field) const { return graph.numberOf(node, field); }
  NodeId link(FieldId field) const { return graph.linkOf(node, field); }
  bool has(FieldId field) const { return link(field) != None; }
  bool flag(FieldId part) const { return partOf(graph, node, FieldId::Flags, part) != 0; }
  bool is(FieldId field, Names names) const { return isAnyOf(enumeratorOf(graph, node, field), names); }
  NodeId typeOf(FieldId field) const { return graph.type(link(field)); }

  /// Each convention of a particular target has rules of its own.
  static bool isPlainConvention(std::uint64_t convention, bool variadic) {
    return convention == 0 || (convention >= 10 && convention <= 20) || (convention >= 64 && convention <= 70) ||
           convention >= 128 || (!variadic && (convention == 8 || convention == 9));
  }

  bool ofGlobal() const {
    const Kind kind = graph.kind(node);
    const bool declared = isDeclaration(graph, node), isObject = kind == Kind::GlobalVariable || kind == Kind::Function;
    const bool visible = is(FieldId::Visibility, {"", "default"}),
               local = is(FieldId::Linkage, {"internal", "private"});
    if (declared ? !is(FieldId::Linkage, {"external", "extern_weak"})
                 : is(FieldId::Linkage, {"extern_weak", "dllimport"}))
      return false;
    if (is(FieldId::Linkage, {"common", "appending"}) && kind != Kind::GlobalVariable)
      return false;
    if (is(FieldId::Linkage, {"appending"}) && graph.kind(link(FieldId::Type)) != Kind::TypeArray)
      return false;
    if (is(FieldId::Linkage, {"common"}) &&
        (graph.kind(link(FieldId::Initializer)) != Kind::ConstNull || flag(FieldId::Constant) || has(FieldId::Comdat)))
      return false;
    const bool elsewhere = declared || is(FieldId::Linkage, {"available_externally"});
    if (elsewhere && (!isObject || has(FieldId::Comdat)))
      return false;
    if (local && (!visible || !is(FieldId::DllStorage, {"", "default"})))
      return false;
    if (is(FieldId::DllStorage, {"import"}) && (!elsewhere || !visible || number(FieldId::DsoLocal) != 0))
      return false;
    if ((is(FieldId::DllStorage, {"export"}) && is(FieldId::Visibility, {"hidden"})) ||
        (has(FieldId::Comdat) && is(FieldId::Linkage, {"private"})))
      return false;
    if (has(FieldId::Section) && partOf(graph, node, FieldId::Sanitizer, FieldId::Memtag) != 0)
      return false;
    const auto signature = signatureOf(graph, link(FieldId::Type));
    return kind != Kind::Function ||
           (signature && isPlainConvention(number(FieldId::CallingConvention), signature->variadic) &&
            !(declared && has(FieldId::Personality)));
  }

  /// What LLVM follows in a loop must come to an end.
  bool chainEnds(FieldId field) const {
    NodeId reached = node;
    for (int steps = 0; steps < 200 && reached != None; ++steps)
      reached = graph.linkOf(reached, field);
    return reached == None;
  }

  bool ofMetadata() const {
    const std::uint64_t tag = number(FieldId::Tag);
    if (!chainEnds(FieldId::Scope) || !chainEnds(FieldId::InlinedAt) || !chainEnds(FieldId::BaseType))
      return false;
    if ((flag(FieldId::LValueReference) && flag(FieldId::RValueReference)) ||
        (flag(FieldId::TypePassByValue) && flag(FieldId::TypePassByReference)) ||
        (flag(FieldId::BigEndian) && flag(FieldId::LittleEndian)))
      return false;
    for (const Operand &operand : graph.operands(node)) {
      const Field &field = graph.field(node, operand);
      if (field.wants == trait::LocalScope && !graph.isDistinct(subprogramOf(graph, operand.node())))
        return false;
      if (field.id == FieldId::SizeNode && operand.isLink() && graph.kind(operand.node()) != Kind::MdValue &&
          !isAnyOf(graph.kind(node), {Kind::DIDerivedType, Kind::DICompositeType}))
        return false;
    }
    if (number(FieldId::AtomGroup) != 0 && graph.numberOf(subprogramOf(graph, node), FieldId::KeyInstructions) == 0)
      return false;
    switch (graph.kind(node)) {
    case Kind::GenericDINode:
      return tag != 0;
    case Kind::DIAssignID:
      return graph.isDistinct(node);
    case Kind::DIMacro:
      return has(FieldId::Name) && isAnyOf<std::uint64_t>(number(FieldId::Type), {1, 2});
    case Kind::DIMacroFile:
      return number(FieldId::Type) == 3;
    case Kind::DIModule:
      return has(FieldId::Name);
    case Kind::DIFile:
      if (!has(FieldId::Filename))
        return false;
      return has(FieldId::Checksum) ? firstText(graph, link(FieldId::Checksum)).size() ==
                                          std::array{0U, 32U, 40U, 64U}[number(FieldId::Checksumkind) & 3]
                                    : number(FieldId::Checksumkind) == 0;
    case Kind::DICompileUnit:
      return graph.isDistinct(node) && has(FieldId::File);
    case Kind::DILexicalBlock:
      return number(FieldId::Line) != 0 || number(FieldId::Column) == 0;
    case Kind::DIGenericSubrange:
      if (!has(FieldId::LowerBound) || !has(FieldId::Stride) || has(FieldId::Count) == has(FieldId::UpperBound))
        return false;
      return std::ranges::none_of(graph.operands(node),
                                  [&](const Operand &bound) { return graph.kind(bound.node()) == Kind::MdValue; });
    case Kind::DISubrange:
      return !(has(FieldId::Count) && has(FieldId::UpperBound)) &&
             integerValue(graph, graph.linkAt(link(FieldId::Count), 1)).value_or(0) >= -1;
    case Kind::DIFixedPointType:
      return isAnyOf<std::uint64_t>(number(FieldId::Encoding), {0x0D, 0x0E}) &&
             (number(FieldId::Factor) == 0 || !is(FieldId::Kind, {"rational"}));
    case Kind::DIDerivedType:
      if (has(FieldId::ExtraData) &&
          !graph.row(link(FieldId::ExtraData))
               .is(tag == PointerToMember ? trait::DebugType : trait::ValueAsMetadata | trait::String))
        return false;
      // LLVM keeps the alignment and the pointer authentication in one word, and tells them apart by the tag.
      if (number(tag == PointerAuthentication ? FieldId::Align : FieldId::PtrAuth) != 0)
        return false;
      return number(FieldId::DwarfAddressSpace) == 0 ||
             isAnyOf<std::uint64_t>(tag, {Pointer, Reference, RvalueReference});
    case Kind::DICompositeType:
      return ofComposite(tag);
    case Kind::DISubprogram:
      return ofSubprogram();
    case Kind::DIGlobalVariable:
      return (has(FieldId::Type) || number(FieldId::IsDefinition) == 0) &&
             (number(FieldId::Header) < 2 || graph.find(node, FieldId::Align));
    case Kind::DIGlobalVariableExpression:
      return has(FieldId::Var) && has(FieldId::Expr);
    case Kind::DILocalVariable:
      return !graph.row(link(FieldId::Type)).is(trait::SubroutineType);
    default:
      return true;
    }
  }

  bool ofComposite(std::uint64_t tag) const {
    if (flag(FieldId::Reserved) || (has(FieldId::Discriminator) && tag != VariantPart))
      return false;
    const NodeId elements = link(FieldId::Elements);
    if (flag(FieldId::Vector) &&
        (graph.operands(elements).size() != 1 || graph.kind(graph.linkAt(elements, 0)) != Kind::DISubrange))
      return false;
    return tag == Array ? has(FieldId::BaseType)
                        : !(has(FieldId::DataLocation) || has(FieldId::Associated) || has(FieldId::Allocated) ||
                            has(FieldId::Rank));
  }

  bool ofSubprogram() const {
    const auto isDefinition = [&](NodeId subprogram) {
      return partOf(graph, subprogram, FieldId::SpFlags, FieldId::Definition) != 0 ||
             graph.numberOf(subprogram, FieldId::IsDefinition) != 0;
    };
    if ((!has(FieldId::File) && number(FieldId::Line) != 0) || isDefinition(link(FieldId::Declaration)) ||
        (m.release() >= Release{23} && !has(FieldId::Type)))
      return false;
    return isDefinition(node) ? graph.isDistinct(node) && (has(FieldId::Unit) || !graph.find(node, FieldId::Unit))
                              : !has(FieldId::Unit) && !has(FieldId::Declaration) && !flag(FieldId::AllCallsDescribed);
  }

  bool isAtomicType(NodeId type) const {
    const std::uint64_t bits = scalarBits(graph, type);
    return graph.kind(type) != Kind::TypeVector && (isPointer(graph, type) || (bits >= 8 && std::has_single_bit(bits)));
  }

  bool ofCast(NodeId from, NodeId to) const {
    const std::uint64_t fromBits = scalarBits(graph, from), toBits = scalarBits(graph, to);
    const auto fromSpace = addressSpace(graph, scalarType(graph, from)),
               toSpace = addressSpace(graph, scalarType(graph, to));
    const bool integers = isInteger(graph, from) && isInteger(graph, to),
               floats = isFloat(graph, from) && isFloat(graph, to);
    if (lengthOf(graph, from) != lengthOf(graph, to) || isScalable(graph, from) != isScalable(graph, to))
      return false;
    // An aggregate keeps its lists alive, where a pair would not.
    const struct {
      bool applies;
      Names opcodes;
    } cases[] = {
        {integers && fromBits > toBits, {"trunc"}},
        {integers && fromBits < toBits, {"zext", "sext"}},
        {floats && fromBits > toBits, {"fptrunc"}},
        {floats && fromBits < toBits, {"fpext"}},
        {isFloat(graph, from) && isInteger(graph, to), {"fptoui", "fptosi"}},
        {isInteger(graph, from) && isFloat(graph, to), {"uitofp", "sitofp"}},
        {fromSpace && isInteger(graph, to), {"ptrtoint"}},
        {isInteger(graph, from) && toSpace, {"inttoptr"}},
        {fromSpace && toSpace && fromSpace != toSpace, {"addrspacecast"}},
        {fromSpace ? fromSpace == toSpace : fromBits != 0 && fromBits == toBits, {"bitcast"}},
    };
    return std::ranges::any_of(cases, [&](const auto &one) { return one.applies && is(FieldId::Opcode, one.opcodes); });
  }

  bool ofOperation() const {
    const NodeId type = graph.type(node);
    switch (graph.kind(node)) {
    case Kind::Binop:
      // With floats, the signed opcodes stand for fdiv and frem.
      return isInteger(graph, type) ||
             (isFloat(graph, type) && is(FieldId::Opcode, {"add", "sub", "mul", "sdiv", "srem"}));
    case Kind::ConstBinop:
      return is(FieldId::Opcode, {"add", "sub", "xor"}) && isInteger(graph, type);
    case Kind::Cast:
      return ofCast(typeOf(FieldId::Value), type);
    case Kind::Compare:
    case Kind::CompareOld:
      return enumeratorOf(graph, node, FieldId::Predicate).starts_with('f') == isFloat(graph, typeOf(FieldId::Lhs));
    case Kind::LoadAtomic:
      return isAtomicType(type) && is(FieldId::Ordering, {"unordered", "monotonic", "acquire", "seq_cst"});
    case Kind::StoreAtomic:
    case Kind::StoreAtomicOld:
      return isAtomicType(typeOf(FieldId::Value)) &&
             is(FieldId::Ordering, {"unordered", "monotonic", "release", "seq_cst"});
    case Kind::Fence:
      return is(FieldId::Ordering, {"acquire", "release", "acq_rel", "seq_cst"});
    case Kind::CmpXchg:
    case Kind::CmpXchgOld:
      return isAtomicType(typeOf(FieldId::Value)) && !isFloat(graph, typeOf(FieldId::Value)) &&
             !is(FieldId::Ordering, {"notatomic", "unordered"}) &&
             is(FieldId::FailureOrdering, {"", "monotonic", "acquire", "seq_cst"});
    case Kind::AtomicRmw:
    case Kind::AtomicRmwOld:
      return isAtomicType(type) && !is(FieldId::Ordering, {"notatomic", "unordered"}) &&
             !enumeratorOf(graph, node, FieldId::Operation).ends_with("_elementwise") &&
             (is(FieldId::Operation, {"xchg"}) ||
              (enumeratorOf(graph, node, FieldId::Operation).starts_with('f') ? isFloat(graph, type)
                                                                              : isInteger(graph, type)));
    case Kind::Alloca: {
      const std::uint64_t alignment = partOf(graph, node, FieldId::Flags, FieldId::Align) |
                                      partOf(graph, node, FieldId::Flags, FieldId::AlignHigh) << 5;
      return alignment > 0 && alignment <= (m.release() < Release{14} ? 30 : 33);
    }
    case Kind::LandingPad:
      return number(FieldId::Cleanup) != 0 || has(FieldId::Clauses);
    case Kind::Call:
    case Kind::Invoke:
    case Kind::CallBr:
      return !(flag(FieldId::Tail) && flag(FieldId::Notail)) && (!flag(FieldId::HasFastMath) || isFloat(graph, type)) &&
             isPlainConvention(partOf(graph, node, FieldId::Flags, FieldId::CallingConvention), false);
    default:
      return true;
    }
  }

  Mutation &m;
  const Graph &graph;
  NodeId node;
};

/// The subprogram that a location belongs to once it is followed out of all inlining.
NodeId outermostSubprogram(const Graph &graph, NodeId node) {
  for (int steps = 0; steps < 200 && graph.linkOf(node, FieldId::InlinedAt) != None; ++steps)
    node = graph.linkOf(node, FieldId::InlinedAt);
  return subprogramOf(graph, node);
}

/// What other nodes rely on: the verifier compares these across a function.
std::array<NodeId, 4> anchorsOf(const Graph &graph, NodeId node) {
  if (!graph.row(node).is(trait::Node | trait::Trailer) || graph.row(node).is(trait::Tuple))
    return {};
  const NodeId location = graph.linkOf(node, FieldId::Location), described = graph.linkAt(node, 1);
  if (location != None)
    return {subprogramOf(graph, location), outermostSubprogram(graph, location), subprogramOf(graph, described)};
  return {subprogramOf(graph, node), outermostSubprogram(graph, node)};
}

} // namespace

NodeId subprogramOf(const Graph &graph, NodeId node) {
  for (int steps = 0; steps < 200 && node != None && !graph.row(node).is(trait::Subprogram); ++steps)
    node = graph.linkOf(node, FieldId::Scope);
  return graph.row(node).is(trait::Subprogram) ? node : None;
}

std::span<const std::uint16_t> tagsOf(Kind kind) {
  switch (kind) {
    // clang-format off
  case Kind::DIBasicType: return BasicTags;
  case Kind::DIStringType: return StringTags;
  case Kind::DIFixedPointType: return FixedTags;
  case Kind::DIDerivedType: return DerivedTags;
  case Kind::DICompositeType: return CompositeTags;
  case Kind::DITemplateValueParameter: return TemplateTags;
  case Kind::DIImportedEntity: return ImportTags;
  default: return {};
    // clang-format on
  }
}

bool Mutation::obeysRules(NodeId node) { return Rules(*this, node).hold(); }

void Mutation::settle(NodeId node) {
  const Row &row = graph.row(node);
  if (Operand *align = row.is(trait::Instruction | trait::Global) ? graph.find(node, FieldId::Align) : nullptr)
    align->setNumber(
        std::clamp<std::uint64_t>(align->number(), row.is(trait::Instruction), release() < Release{14} ? 30 : 33));

  if (row.is(trait::Global)) {
    const std::string_view linkage = enumeratorOf(graph, node, FieldId::Linkage);
    const bool hidden = graph.numberOf(node, FieldId::Visibility) != 0 && linkage != "extern_weak";
    if ((hidden || linkage == "internal" || linkage == "private") && graph.find(node, FieldId::DsoLocal))
      set(node, {FieldId::DsoLocal, 1});
  } else if (Operand *flags = row.defines == Space::Value ? graph.find(node, FieldId::Flags) : nullptr) {
    const Field &field = graph.field(node, *flags);
    if (field.holdsOperatorFlags) {
      flags->setNumber(flags->number() & operatorBitsOf(graph, node, release()));
      if (flags->number() == 0)
        graph.setOperands(node, graph.operands(node).first(graph.operands(node).size() - 1));
    } else if (std::ranges::count(field.parts, FieldId::Nusw, &Part::id) != 0) {
      // Being in bounds implies no signed wrap.
      flags->setNumber((flags->number() | (flags->number() & 1) << 1) & field.bitsIn(release()));
    } else if (row.kind == Kind::Call && graph.find(node, FieldId::FastMath) &&
               graph.numberOf(node, FieldId::FastMath) == 0) {
      flags->setNumber(flags->number() & ~row.fields[*row.fieldIndex(FieldId::FastMath)].condition.value);
      remake(node, row, givensOf(node));
    }
  }
}

bool Mutation::tryEdit(NodeId node, const std::function<void()> &edit) {
  const Row &row = graph.row(node);
  const std::vector<Operand> before(graph.operands(node).begin(), graph.operands(node).end());
  const std::array<NodeId, 4> anchors = anchorsOf(graph, node);
  edit();
  settle(node);
  const auto same = [](const Operand &a, const Operand &b) { return a.is() == b.is() && a.number() == b.number(); };
  const bool changed = &graph.row(node) != &row || !std::ranges::equal(before, graph.operands(node), same);
  if (changed && obeysRules(node) && anchorsOf(graph, node) == anchors)
    return true;
  graph.setRow(node, row);
  graph.setOperands(node, before);
  return false;
}

} // namespace bitwring::mutators
