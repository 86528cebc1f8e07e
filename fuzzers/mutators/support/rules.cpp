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
  std::uint64_t number(std::string_view field) const { return graph.numberOf(node, field); }
  NodeId link(std::string_view field) const { return graph.linkOf(node, field); }
  bool has(std::string_view field) const { return link(field) != None; }
  bool flag(std::string_view part) const { return partOf(graph, node, "flags", part) != 0; }
  bool is(std::string_view field, Names names) const { return isAnyOf(enumeratorOf(graph, node, field), names); }
  NodeId typeOf(std::string_view field) const { return graph.type(link(field)); }

  /// Each convention of a particular target has rules of its own.
  static bool isPlainConvention(std::uint64_t convention, bool variadic) {
    return convention == 0 || (convention >= 10 && convention <= 20) || (convention >= 64 && convention <= 70) ||
           convention >= 128 || (!variadic && (convention == 8 || convention == 9));
  }

  bool ofGlobal() const {
    const Kind kind = graph.kind(node);
    const bool declared = isDeclaration(graph, node), isObject = kind == Kind::GlobalVariable || kind == Kind::Function;
    const bool visible = is("visibility", {"", "default"}), local = is("linkage", {"internal", "private"});
    if (declared ? !is("linkage", {"external", "extern_weak"}) : is("linkage", {"extern_weak", "dllimport"}))
      return false;
    if (is("linkage", {"common", "appending"}) && kind != Kind::GlobalVariable)
      return false;
    if (is("linkage", {"appending"}) && graph.kind(link("type")) != Kind::TypeArray)
      return false;
    if (is("linkage", {"common"}) &&
        (graph.kind(link("initializer")) != Kind::ConstNull || flag("constant") || has("comdat")))
      return false;
    const bool elsewhere = declared || is("linkage", {"available_externally"});
    if (elsewhere && (!isObject || has("comdat")))
      return false;
    if (local && (!visible || !is("dllStorage", {"", "default"})))
      return false;
    if (is("dllStorage", {"import"}) && (!elsewhere || !visible || number("dsoLocal") != 0))
      return false;
    if ((is("dllStorage", {"export"}) && is("visibility", {"hidden"})) || (has("comdat") && is("linkage", {"private"})))
      return false;
    if (has("section") && partOf(graph, node, "sanitizer", "memtag") != 0)
      return false;
    const auto signature = signatureOf(graph, link("type"));
    return kind != Kind::Function ||
           (signature && isPlainConvention(number("callingConvention"), signature->variadic) &&
            !(declared && has("personality")));
  }

  /// What LLVM follows in a loop must come to an end.
  bool chainEnds(std::string_view field) const {
    NodeId reached = node;
    for (int steps = 0; steps < 200 && reached != None; ++steps)
      reached = graph.linkOf(reached, field);
    return reached == None;
  }

  bool ofMetadata() const {
    const std::uint64_t tag = number("tag");
    if (!chainEnds("scope") || !chainEnds("inlinedAt") || !chainEnds("baseType"))
      return false;
    if ((flag("lValueReference") && flag("rValueReference")) ||
        (flag("typePassByValue") && flag("typePassByReference")) || (flag("bigEndian") && flag("littleEndian")))
      return false;
    for (const Operand &operand : graph.operands(node)) {
      const Field &field = graph.field(node, operand);
      if (field.wants == trait::LocalScope && !graph.isDistinct(subprogramOf(graph, operand.node())))
        return false;
      if (field.name == "sizeNode" && operand.isLink() && graph.kind(operand.node()) != Kind::MdValue &&
          !isAnyOf(graph.kind(node), {Kind::DIDerivedType, Kind::DICompositeType}))
        return false;
    }
    if (number("atomGroup") != 0 && graph.numberOf(subprogramOf(graph, node), "keyInstructions") == 0)
      return false;
    switch (graph.kind(node)) {
    case Kind::GenericDINode:
      return tag != 0;
    case Kind::DIAssignID:
      return graph.isDistinct(node);
    case Kind::DIMacro:
      return has("name") && isAnyOf<std::uint64_t>(number("type"), {1, 2});
    case Kind::DIMacroFile:
      return number("type") == 3;
    case Kind::DIModule:
      return has("name");
    case Kind::DIFile:
      if (!has("filename"))
        return false;
      return has("checksum") ? firstText(graph, link("checksum")).size() ==
                                   std::array{0U, 32U, 40U, 64U}[number("checksumkind") & 3]
                             : number("checksumkind") == 0;
    case Kind::DICompileUnit:
      return graph.isDistinct(node) && has("file");
    case Kind::DILexicalBlock:
      return number("line") != 0 || number("column") == 0;
    case Kind::DIGenericSubrange:
      if (!has("lowerBound") || !has("stride") || has("count") == has("upperBound"))
        return false;
      return std::ranges::none_of(graph.operands(node),
                                  [&](const Operand &bound) { return graph.kind(bound.node()) == Kind::MdValue; });
    case Kind::DISubrange:
      return !(has("count") && has("upperBound")) &&
             integerValue(graph, graph.linkAt(link("count"), 1)).value_or(0) >= -1;
    case Kind::DIFixedPointType:
      return isAnyOf<std::uint64_t>(number("encoding"), {0x0D, 0x0E}) &&
             (number("factor") == 0 || !is("kind", {"rational"}));
    case Kind::DIDerivedType:
      if (has("extraData") &&
          !graph.row(link("extraData"))
               .is(tag == PointerToMember ? trait::DebugType : trait::ValueAsMetadata | trait::String))
        return false;
      // LLVM keeps the alignment and the pointer authentication in one word, and tells them apart by the tag.
      if (number(tag == PointerAuthentication ? "align" : "ptrAuth") != 0)
        return false;
      return number("dwarfAddressSpace") == 0 || isAnyOf<std::uint64_t>(tag, {Pointer, Reference, RvalueReference});
    case Kind::DICompositeType:
      return ofComposite(tag);
    case Kind::DISubprogram:
      return ofSubprogram();
    case Kind::DIGlobalVariable:
      return (has("type") || number("isDefinition") == 0) && (number("header") < 2 || graph.find(node, "align"));
    case Kind::DIGlobalVariableExpression:
      return has("var") && has("expr");
    case Kind::DILocalVariable:
      return !graph.row(link("type")).is(trait::SubroutineType);
    default:
      return true;
    }
  }

  bool ofComposite(std::uint64_t tag) const {
    if (flag("reserved") || (has("discriminator") && tag != VariantPart))
      return false;
    const NodeId elements = link("elements");
    if (flag("vector") &&
        (graph.operands(elements).size() != 1 || graph.kind(graph.linkAt(elements, 0)) != Kind::DISubrange))
      return false;
    return tag == Array ? has("baseType")
                        : !(has("dataLocation") || has("associated") || has("allocated") || has("rank"));
  }

  bool ofSubprogram() const {
    const auto isDefinition = [&](NodeId subprogram) {
      return partOf(graph, subprogram, "spFlags", "definition") != 0 || graph.numberOf(subprogram, "isDefinition") != 0;
    };
    if ((!has("file") && number("line") != 0) || isDefinition(link("declaration")))
      return false;
    return isDefinition(node) ? graph.isDistinct(node) && (has("unit") || !graph.find(node, "unit"))
                              : !has("unit") && !has("declaration") && !flag("allCallsDescribed");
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
    return std::ranges::any_of(cases, [&](const auto &one) { return one.applies && is("opcode", one.opcodes); });
  }

  bool ofOperation() const {
    const NodeId type = graph.type(node);
    switch (graph.kind(node)) {
    case Kind::Binop:
      // With floats, the signed opcodes stand for fdiv and frem.
      return isInteger(graph, type) || (isFloat(graph, type) && is("opcode", {"add", "sub", "mul", "sdiv", "srem"}));
    case Kind::ConstBinop:
      return is("opcode", {"add", "sub", "xor"}) && isInteger(graph, type);
    case Kind::Cast:
      return ofCast(typeOf("value"), type);
    case Kind::Compare:
    case Kind::CompareOld:
      return enumeratorOf(graph, node, "predicate").starts_with('f') == isFloat(graph, typeOf("lhs"));
    case Kind::LoadAtomic:
      return isAtomicType(type) && is("ordering", {"unordered", "monotonic", "acquire", "seq_cst"});
    case Kind::StoreAtomic:
    case Kind::StoreAtomicOld:
      return isAtomicType(typeOf("value")) && is("ordering", {"unordered", "monotonic", "release", "seq_cst"});
    case Kind::Fence:
      return is("ordering", {"acquire", "release", "acq_rel", "seq_cst"});
    case Kind::CmpXchg:
    case Kind::CmpXchgOld:
      return isAtomicType(typeOf("value")) && !isFloat(graph, typeOf("value")) &&
             !is("ordering", {"notatomic", "unordered"}) &&
             is("failureOrdering", {"", "monotonic", "acquire", "seq_cst"});
    case Kind::AtomicRmw:
    case Kind::AtomicRmwOld:
      return isAtomicType(type) && !is("ordering", {"notatomic", "unordered"}) &&
             (is("operation", {"xchg"}) ||
              (enumeratorOf(graph, node, "operation").starts_with('f') ? isFloat(graph, type)
                                                                       : isInteger(graph, type)));
    case Kind::Alloca: {
      const std::uint64_t alignment = partOf(graph, node, "flags", "align") | partOf(graph, node, "flags", "alignHigh")
                                                                                  << 5;
      return alignment > 0 && alignment <= (m.release() < Release{14} ? 30 : 33);
    }
    case Kind::LandingPad:
      return number("cleanup") != 0 || has("clauses");
    case Kind::Call:
    case Kind::Invoke:
    case Kind::CallBr:
      return !(flag("tail") && flag("notail")) && (!flag("hasFastMath") || isFloat(graph, type)) &&
             isPlainConvention(partOf(graph, node, "flags", "callingConvention"), false);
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
  for (int steps = 0; steps < 200 && graph.linkOf(node, "inlinedAt") != None; ++steps)
    node = graph.linkOf(node, "inlinedAt");
  return subprogramOf(graph, node);
}

/// What other nodes rely on: the verifier compares these across a function.
std::array<NodeId, 4> anchorsOf(const Graph &graph, NodeId node) {
  if (!graph.row(node).is(trait::Node | trait::Trailer) || graph.row(node).is(trait::Tuple))
    return {};
  const NodeId location = graph.linkOf(node, "location"), described = graph.linkAt(node, 1);
  if (location != None)
    return {subprogramOf(graph, location), outermostSubprogram(graph, location), subprogramOf(graph, described)};
  return {subprogramOf(graph, node), outermostSubprogram(graph, node)};
}

} // namespace

NodeId subprogramOf(const Graph &graph, NodeId node) {
  for (int steps = 0; steps < 200 && node != None && !graph.row(node).is(trait::Subprogram); ++steps)
    node = graph.linkOf(node, "scope");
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

std::uint64_t operatorFlagsOf(Mutation &m, NodeId node) {
  const Graph &graph = m.graph;
  const auto since = [&](std::uint8_t major, std::uint64_t bits) { return m.release() >= Release{major} ? bits : 0; };
  const std::uint64_t fastMath = since(6, 0xFE) | 0x1E, ifFloat = isFloat(graph, graph.type(node)) ? fastMath : 0;
  const auto opcodeIs = [&](Names names) { return isAnyOf(enumeratorOf(graph, node, "opcode"), names); };
  switch (graph.kind(node)) {
  case Kind::Binop:
  case Kind::ConstBinop:
  case Kind::Unop:
    return ifFloat != 0                                 ? ifFloat
           : opcodeIs({"add", "sub", "mul", "shl"})     ? 3
           : opcodeIs({"udiv", "sdiv", "lshr", "ashr"}) ? 1
                                                        : since(18, opcodeIs({"or"}));
  case Kind::Cast:
    return opcodeIs({"fptrunc", "fpext"}) ? since(20, fastMath)
           : opcodeIs({"trunc"})          ? since(19, 3)
                                          : since(18, opcodeIs({"zext"})) | since(19, opcodeIs({"uitofp"}));
  case Kind::Compare:
    return isFloat(graph, graph.type(graph.linkAt(node, 0))) ? fastMath : since(20, 1);
  case Kind::Select:
  case Kind::Phi:
    return since(10, ifFloat);
  default:
    return 0;
  }
}

bool Mutation::obeysRules(NodeId node) { return Rules(*this, node).hold(); }

void Mutation::settle(NodeId node) {
  const Row &row = graph.row(node);
  if (Operand *align = row.is(trait::Instruction | trait::Global) ? graph.find(node, "align") : nullptr)
    align->setNumber(
        std::clamp<std::uint64_t>(align->number(), row.is(trait::Instruction), release() < Release{14} ? 30 : 33));

  if (row.is(trait::Global)) {
    const std::string_view linkage = enumeratorOf(graph, node, "linkage");
    const bool hidden = graph.numberOf(node, "visibility") != 0 && linkage != "extern_weak";
    if ((hidden || linkage == "internal" || linkage == "private") && graph.find(node, "dsoLocal"))
      set(node, {"dsoLocal", 1});
  } else if (Operand *flags = row.defines == Space::Value ? graph.find(node, "flags") : nullptr) {
    const Field &field = graph.field(node, *flags);
    if (field.role == Role::Number) {
      flags->setNumber(flags->number() & operatorFlagsOf(*this, node));
      if (flags->number() == 0)
        graph.setOperands(node, graph.operands(node).first(graph.operands(node).size() - 1));
    } else if (field.parts.size() == 3 && field.parts[1].name == "nusw") {
      // Being in bounds implies no signed wrap, which has had a bit of its own since 19.
      flags->setNumber(release() < Release{19} ? flags->number() & 1 : flags->number() | (flags->number() & 1) << 1);
    } else if (row.kind == Kind::Call && graph.find(node, "fastMath") && graph.numberOf(node, "fastMath") == 0) {
      flags->setNumber(flags->number() & ~row.fields[*row.fieldIndex("fastMath")].condition.value);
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
