// Each fold is as narrow as the reader's own rule, so that a loss beside it is still seen.
#include "oracle/graph/folds.h"

#include "oracle/known.h"
#include "records/graph/types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/Dwarf.h"

#include <algorithm>
#include <map>

namespace bitwring::oracle {
namespace {

using namespace records;

/// The name that the schema gives the node's value of an Enum field, or nothing.
std::string_view choiceOf(const Graph &graph, NodeId node, std::string_view field) {
  const Operand *operand = graph.find(node, field);
  if (!operand)
    return {};
  const auto values = graph.field(node, *operand).values;
  const auto found = std::ranges::find(values, operand->number(), &Enumerator::value);
  return found == values.end() ? "" : found->name;
}

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return llvm::is_contained(names, name);
}

std::string_view stringAt(const Graph &graph, NodeId node, std::string_view field) {
  return graph.textOf(graph.linkOf(node, field), "text");
}

bool isExpression(const Row &row) {
  constexpr Kind Others[] = {Kind::ConstNull,      Kind::ConstUndef,        Kind::ConstPoison,
                             Kind::ConstInteger,   Kind::ConstFloat,        Kind::ConstString,
                             Kind::ConstCString,   Kind::ConstWideInteger,  Kind::ConstData,
                             Kind::ConstAggregate, Kind::ConstBlockAddress, Kind::ConstDsoLocalEquivalent,
                             Kind::ConstNoCfi,     Kind::ConstPtrAuth,      Kind::ConstPtrAuth2};
  return row.is(trait::Constant) && !row.is(trait::Global) && !llvm::is_contained(Others, row.kind);
}

bool isFloatingPoint(const Graph &graph, NodeId type) {
  return llvm::is_contained({Kind::TypeHalf, Kind::TypeBFloat, Kind::TypeFloat, Kind::TypeDouble, Kind::TypeX86Fp80,
                             Kind::TypeFp128, Kind::TypePpcFp128},
                            graph.kind(scalarType(graph, type)));
}

/// The oldest fast-math flag stands for all the others.
std::uint64_t fastMath(std::uint64_t flags) { return flags & 1 ? 0xFE : flags & 0xFE; }

bool isDefinition(const Graph &graph, NodeId subprogram) {
  return (graph.numberOf(subprogram, "spFlags") & 8) != 0 || graph.numberOf(subprogram, "isDefinition") != 0;
}

bool hasLocalLinkage(const Graph &graph, NodeId global) {
  return isOneOf(choiceOf(graph, global, "linkage"), {"internal", "private"});
}

bool hasOldLinkage(const Graph &graph, NodeId global) {
  const Operand *linkage = graph.find(global, "linkage");
  return linkage && !isDeclared(graph.field(global, *linkage), linkage->number());
}

/// LLVM drops branch weights that are not one for each way that the instruction can go.
bool hasMiscountedWeights(const Graph &graph, NodeId instruction, NodeId profile) {
  if (graph.textOf(graph.linkAt(profile, 0), "text") != "branch_weights")
    return false;
  const std::size_t labels = graph.row(graph.linkAt(profile, 1)).is(trait::String) ? 2 : 1;
  const std::size_t blocks = llvm::count_if(graph.operands(instruction), [&](const Operand &operand) {
    return graph.kind(operand.node()) == Kind::BasicBlock;
  });
  const Kind kind = graph.kind(instruction);
  return graph.operands(profile).size() != labels + (kind == Kind::Call                             ? 1
                                                     : graph.row(instruction).is(trait::Terminator) ? blocks
                                                                                                    : 2);
}

} // namespace

Release linkedRelease() { return {static_cast<std::uint8_t>(llvmRelease())}; }

bool isDeclared(const Field &field, std::uint64_t value) {
  if (field.role == Role::Flags)
    return (value & ~field.max) == 0;
  if (field.role != Role::Enum)
    return value <= field.max;
  const auto found = std::ranges::find(field.values, value, &Enumerator::value);
  return found != field.values.end() && found->since <= linkedRelease() && linkedRelease() <= found->until;
}

std::uint64_t unfoldSign(std::uint64_t operand) {
  return operand == 1 ? std::uint64_t{1} << 63 : operand & 1 ? -(operand >> 1) : operand >> 1;
}

llvm::APInt wideInteger(std::span<const Operand> words, unsigned width) {
  llvm::SmallVector<std::uint64_t, 4> plain;
  for (const Operand &word : words)
    plain.push_back(unfoldSign(word.number()));
  plain.push_back(0);
  return {width, plain};
}

bool sameRange(std::span<const Operand> a, std::span<const Operand> b) {
  if (a.size() < 3 || b.size() < 3 || a[0].number() != b[0].number())
    return a.empty() && b.empty();
  const auto boundsOf = [](std::span<const Operand> range) {
    const auto width = static_cast<unsigned>(range[0].number());
    const std::span<const Operand> words = range.subspan(width > 64 ? 2 : 1);
    const std::size_t lower = width > 64 ? std::min<std::size_t>(range[1].number() & 0xFFFFFFFF, words.size()) : 1;
    return std::pair(wideInteger(words.first(lower), width), wideInteger(words.subspan(lower), width));
  };
  return boundsOf(a) == boundsOf(b);
}

std::span<const Operand> operandsOf(const Graph &graph, NodeId node, std::string_view field) {
  const Operand *first = graph.find(node, field);
  if (!first)
    return {};
  const Operand *end = graph.operands(node).data() + graph.operands(node).size();
  return {first, std::find_if(first, end, [&](const Operand &operand) { return operand.field() != first->field(); })};
}

bool isReservedName(std::string_view name) {
  return name.starts_with("llvm.") || name.starts_with("objc_") || name.starts_with("clang.arc.");
}

Folds::Folds(const Graph &input, bool stripped) : losesDebugInfo(stripped), graph(input) {
  std::map<std::tuple<Kind, std::string_view, std::string_view>, NodeId> members;
  graph.forEach([&](NodeId node) {
    survey(node);
    // By the one-definition rule, a uniqued member of an identified type is known by its name alone.
    const Kind kind = graph.kind(node);
    const bool isMember = kind == Kind::DIDerivedType && graph.numberOf(node, "tag") == llvm::dwarf::DW_TAG_member;
    if ((!isMember && kind != Kind::DISubprogram) || isDistinct(node))
      return;
    const NodeId scope = graph.linkOf(node, "scope");
    const std::string_view type =
        graph.row(scope).is(trait::String) ? graph.textOf(scope, "text") : stringAt(graph, scope, "identifier");
    const std::string_view name = stringAt(graph, node, isMember ? "name" : "linkageName");
    if (type.empty() || name.empty())
      return;
    if (const auto [first, isNew] = members.try_emplace({kind, type, name}, node); !isNew) {
      namesakes.insert(first->second);
      namesakes.insert(node);
    }
  });
}

void Folds::survey(NodeId node) {
  const Row &row = graph.row(node);
  hasExpressions |= isExpression(row);
  const std::uint64_t version = graph.numberAt(node, 0) >> 1;
  switch (row.kind) {
  case Kind::TypeTypedPointer:
    hasTypedPointers = true;
    break;
  case Kind::MdStringOld:
    hasOldStrings = true;
    break;
  case Kind::MdNamed:
    hasKernelAnnotations |= graph.textOf(node, "name") == "nvvm.annotations" && linkedRelease() > Release{19};
    break;
  case Kind::AttributeGroup:
    hasFastAtomicsAttribute |= llvm::any_of(graph.operands(node), [&](const Operand &operand) {
      return graph.text(operand) == "amdgpu-unsafe-fp-atomics" && linkedRelease() > Release{19};
    });
    break;
  case Kind::DIGlobalVariable:
    losesDebugInfo |= version == 0;
    break;
  case Kind::DIExpression:
    losesDebugInfo |= version < 2;
    break;
  case Kind::DISubprogram:
    losesDebugInfo |= (version & 1) == 0;
    break;
  case Kind::DICompileUnit:
    losesDebugInfo |= graph.linkOf(node, "subprograms") != NodeId::None;
    hasLocalImports |= llvm::any_of(graph.operands(graph.linkOf(node, "imports")), [&](const Operand &entity) {
      return graph.row(graph.linkOf(entity.node(), "scope")).is(trait::LocalScope);
    });
    break;
  default:
    break;
  }
}

bool Folds::replaces(NodeId node) const {
  const Row &row = graph.row(node);
  // A reader may tell layouts apart by their length, so a record longer than this release's can mean anything.
  const bool isTooLong = llvm::any_of(graph.operands(node), [&](const Operand &operand) {
    return operand.field() == Operand::Extra || row.fields[operand.field()].since > linkedRelease();
  });
  const bool isOldCallBr = row.kind == Kind::CallBr && llvm::any_of(graph.operands(node), [&](const Operand &operand) {
                             return graph.kind(operand.node()) == Kind::ConstBlockAddress;
                           });
  const bool isOldDebugInfo = losesDebugInfo && row.is(trait::Node) && !row.is(trait::Tuple);
  return isTooLong || isOldCallBr || isOldDebugInfo || row.since > linkedRelease() ||
         codeOf(row.kind) == codeOf(Kind::UnknownRecord) || row.kind == Kind::MdOldFunctionNode ||
         row.name == "switch_ranges" || namesakes.contains(node);
}

bool Folds::rewrites(NodeId node, const Field &field) const {
  const std::string_view name = field.name;
  const auto lacks = [&](std::string_view other) { return !graph.find(node, other); };
  // Where a record ends before these, they are not zero.
  if ((field.optional || field.condition.test != Condition::Test::Always) && lacks(name) &&
      (field.space == Space::Type || isOneOf(name, {"addressSpace", "splitDebugInlining", "enumKind", "coroSuspendIdx",
                                                    "failureOrdering", "size", "sizeNode", "offset", "offsetNode"})))
    return true;
  if (graph.row(node).is(trait::Global))
    return (hasOldLinkage(graph, node) && isOneOf(name, {"visibility", "dllStorage", "comdat", "dsoLocal"})) ||
           (hasKernelAnnotations && isOneOf(name, {"callingConvention", "attributes"}));

  switch (graph.kind(node)) {
  case Kind::DIDerivedType:
    // One word holds either the alignment or the signing schema, and the tag tells which.
    if (name == "align" || name == "ptrAuth")
      return graph.numberOf(
                 node, graph.numberOf(node, "tag") == llvm::dwarf::DW_TAG_LLVM_ptrauth_type ? "align" : "ptrAuth") != 0;
    return name == "annotations" && lacks("ptrAuth");
  case Kind::DICompositeType:
    return name == "associated" && lacks("allocated");
  case Kind::DIImportedEntity:
    return name == "line" && lacks("file");
  case Kind::DIFile:
    return name.starts_with("checksum") &&
           (graph.numberOf(node, "checksumkind") == 0 || graph.linkOf(node, "checksum") == NodeId::None);
  case Kind::DIGlobalVariableExpression:
    return name == "expr" && graph.linkOf(node, "expr") == NodeId::None;
  case Kind::DIExpression:
    return name == "elements" && graph.numberOf(node, "header") >> 1 < 3;
  case Kind::DICompileUnit:
    return (name == "imports" && hasLocalImports) ||
           (name == "sourceLanguageVersion" && graph.numberOf(node, "language") >> 63 == 0);
  case Kind::DISubprogram:
    return name == "retainedNodes" && hasLocalImports;
  default:
    // A marker for Objective-C's runtime gets a comment character that assemblers know.
    return blockOf(graph.kind(node)) == BlockId::Constants && name == "text" &&
           llvm::StringRef(graph.textOf(node, "text")).contains("objc_retainAutoreleaseReturnValue");
  }
}

std::optional<std::uint64_t> Folds::number(NodeId node, const Field &field, std::uint64_t value) const {
  const Row &row = graph.row(node);
  const std::string_view name = field.name;
  if (row.is(trait::Global)) {
    if (name == "visibility" || name == "dllStorage")
      return hasLocalLinkage(graph, node) ? 0 : value;
    if (name != "dsoLocal" || hasLocalLinkage(graph, node))
      return name == "dsoLocal" ? 1 : value;
    return value || (isOneOf(choiceOf(graph, node, "visibility"), {"hidden", "protected"}) &&
                     choiceOf(graph, node, "linkage") != "extern_weak");
  }
  if (row.defines == Space::Metadata)
    return name == "thisAdjustment" ? static_cast<std::int32_t>(value) : value;
  if (name == "align")
    return value == 0 ? std::nullopt : std::optional(value);
  if (name == "fastMath")
    return fastMath(value);
  if (name != "flags")
    return value;

  switch (row.kind) {
  case Kind::Gep:
  case Kind::ConstGep:
  case Kind::ConstGepInRange:
    return value | (value & 1) << 1; // inbounds implies nusw.
  case Kind::Call: {
    constexpr std::uint64_t Tail = 1, MustTail = 1 << 14, NoTail = 1 << 16;
    return value & NoTail ? value & ~(Tail | MustTail) : value & MustTail ? value | Tail : value;
  }
  case Kind::Alloca:
    return (value & 0x71F) == 0 ? std::nullopt : std::optional(value); // It gets its type's alignment.
  default:
    return field.role == Role::Flags ? value : operatorFlags(node, value);
  }
}

/// The reader keeps the flags that mean something for the operator and its type.
std::optional<std::uint64_t> Folds::operatorFlags(NodeId node, std::uint64_t value) const {
  const Kind kind = graph.kind(node);
  const bool isCompare = kind == Kind::Compare || kind == Kind::CompareOld, isNew = linkedRelease() >= Release{20};
  const NodeId type = graph.type(isCompare ? graph.linkAt(node, 0) : node);
  const std::string_view opcode = choiceOf(graph, node, "opcode");
  if (kind == Kind::Cast) {
    if (isNew && isOneOf(opcode, {"fptrunc", "fpext"}))
      return fastMath(value);
    return value & (opcode == "trunc" ? 3 : isOneOf(opcode, {"zext", "uitofp"}) ? 1 : 0);
  }
  if (isFloatingPoint(graph, type))
    return fastMath(value);
  if (isCompare)
    return value & isNew;
  if (graph.kind(type) == Kind::TypeArray || graph.kind(type) == Kind::TypeStruct)
    return value == 0 ? std::optional(value) : std::nullopt;
  return value & (isOneOf(opcode, {"add", "sub", "mul", "shl"})             ? 3
                  : isOneOf(opcode, {"udiv", "sdiv", "lshr", "ashr", "or"}) ? 1
                                                                            : 0);
}

bool Folds::isDistinct(NodeId node) const {
  return graph.isDistinct(node) || graph.kind(node) == Kind::DICompileUnit ||
         (graph.kind(node) == Kind::DISubprogram && isDefinition(graph, node));
}

std::optional<std::uint64_t> Folds::subprogramFlags(NodeId node) const {
  const std::uint64_t main = graph.numberOf(node, "flags") >> 21 & 1;
  if (const Operand *flags = graph.find(node, "spFlags"))
    return isDeclared(graph.field(node, *flags), flags->number()) ? std::optional(flags->number() | main << 8)
                                                                  : std::nullopt;
  const auto bit = [&](std::string_view field) { return std::uint64_t{graph.numberOf(node, field) != 0}; };
  return (graph.numberOf(node, "virtuality") & 3) | bit("isLocal") << 2 | bit("isDefinition") << 3 |
         bit("isOptimized") << 4 | main << 8;
}

bool Folds::mayFold(NodeId constant) const { return isExpression(graph.row(constant)) && !isStable(constant, 0); }

/// Knows the shapes that no release simplifies: offsets from an address, and sums of addresses taken as integers.
bool Folds::isStable(NodeId constant, unsigned depth) const {
  constexpr unsigned Deepest = 4;
  if (depth > Deepest || graph.kind(graph.type(constant)) == Kind::TypeVector)
    return false;
  const auto isNonzero = [&](NodeId node) { return integerValue(graph, node).value_or(0) != 0; };
  const auto isStableOf = [&](NodeId node, Kind kind) { return graph.kind(node) == kind && isStable(node, depth + 1); };
  const auto isAddress = [&](NodeId node) {
    return graph.row(node).is(trait::Global) || graph.kind(node) == Kind::ConstBlockAddress ||
           graph.kind(node) == Kind::ConstDsoLocalEquivalent || isStableOf(node, Kind::ConstGep);
  };
  const std::string_view opcode = choiceOf(graph, constant, "opcode");
  if (graph.kind(constant) == Kind::ConstCast) {
    const NodeId value = graph.linkOf(constant, "value");
    return opcode == "inttoptr" ? isNonzero(value)
           : opcode == "trunc"  ? isStableOf(value, Kind::ConstBinop)
                                : isOneOf(opcode, {"ptrtoint", "ptrtoaddr", "addrspacecast"}) && isAddress(value);
  }
  if (graph.kind(constant) == Kind::ConstBinop) {
    const NodeId lhs = graph.linkOf(constant, "lhs"), rhs = graph.linkOf(constant, "rhs");
    return isOneOf(opcode, {"add", "sub", "xor"}) && graph.numberOf(graph.type(constant), "width") > 1 &&
           isStableOf(lhs, Kind::ConstCast) && (isNonzero(rhs) || isStableOf(rhs, Kind::ConstCast));
  }
  if (!llvm::is_contained({Kind::ConstGep, Kind::ConstGepInRange, Kind::ConstGepOld, Kind::ConstInboundsGep},
                          graph.kind(constant)))
    return false;
  const NodeId base = graph.linkOf(constant, "operands");
  return isAddress(base) &&
         (graph.kind(constant) == Kind::ConstGepInRange ||
          llvm::any_of(graph.operands(constant), [&](const Operand &operand) { return isNonzero(operand.node()); }));
}

bool Folds::mayExpand(NodeId instruction) const {
  if (graph.kind(instruction) == Kind::CmpXchgOld)
    return true;
  const bool isPointerCast = choiceOf(graph, instruction, "opcode") == "bitcast" &&
                             addressSpace(graph, scalarType(graph, graph.type(instruction))).has_value();
  return isPointerCast || (hasExpressions && llvm::any_of(graph.operands(instruction), [&](const Operand &operand) {
                             const Row &row = graph.row(operand.node());
                             return isExpression(row) || row.kind == Kind::ConstAggregate ||
                                    row.kind == Kind::ConstPtrAuth || row.kind == Kind::ConstPtrAuth2;
                           }));
}

bool Folds::rewritesAttachment(NodeId owner, std::string_view kind, NodeId attached) const {
  if (isOneOf(kind, {"dbg", "heapallocsite", "DIAssignID", "llvm.loop"}) && losesDebugInfo)
    return true;
  if (!graph.row(owner).is(trait::Instruction))
    return false;
  if (attached == NodeId::None)
    return hasFastAtomicsAttribute && kind.starts_with("amdgpu.");
  // An access tag from before struct paths is wrapped in one.
  const bool isScalarTag =
      kind == "tbaa" && (graph.operands(attached).size() < 3 || !graph.row(graph.linkAt(attached, 0)).is(trait::Node));
  return kind == "dbg" || isScalarTag || (kind == "llvm.loop" && hasOldStrings) ||
         (kind == "prof" && hasMiscountedWeights(graph, owner, attached));
}

bool Folds::rewritesNamedMetadata(std::string_view name) const {
  return (losesDebugInfo && (name.starts_with("llvm.dbg.") || name == "llvm.gcov")) ||
         (hasKernelAnnotations && name == "nvvm.annotations") ||
         isOneOf(name, {"clang.arc.retainAutoreleasedReturnValueMarker", "llvm.linker.options"});
}

bool Folds::rewritesModuleFlag(NodeId flag) const {
  const std::string_view key = graph.textOf(graph.linkAt(flag, 1), "text");
  return key.starts_with("Objective-C ") || key.starts_with("sign-return-address") ||
         isOneOf(key, {"PIC Level", "PIE Level", "branch-target-enforcement", "amdgpu_code_object_version"});
}

} // namespace bitwring::oracle
