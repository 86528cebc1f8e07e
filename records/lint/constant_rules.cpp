// What each constant needs of its type and operands, and which expressions later releases no longer hold as constants.
#include "records/bitstream/bits.h"
#include "records/lint/checker.h"
#include "records/lint/strings.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

/// The last release with this expression, or 0. Later ones expand it into instructions where it is used.
std::uint8_t lastReleaseWith(const Checker &check, NodeId constant) {
  // By opcode, in the order of the schema's enumerators.
  constexpr std::uint8_t Binary[] = {0, 0, 20, 14, 14, 14, 14, 18, 17, 17, 17, 17, 0};
  constexpr std::uint8_t Casts[] = {0, 17, 17, 17, 17, 17, 17, 17, 17};
  const std::uint64_t opcode = check.graph.numberAt(constant, 0);
  switch (check.graph.kind(constant)) {
  case Kind::ConstBinop:
    if (floatBits(check.scalarKind(check.graph.type(constant))) != 0)
      return 14;
    return opcode < std::size(Binary) ? Binary[opcode] : 0;
  case Kind::ConstCast:
    return opcode < std::size(Casts) ? Casts[opcode] : 0;
  case Kind::ConstUnop:
  case Kind::ConstSelect:
  case Kind::ConstCompare:
    return check.graph.row(constant).until.major;
  default:
    return 0;
  }
}

void walkOperands(Checker &check, NodeId root) {
  const auto isInner = [&](NodeId node) {
    const Row &row = check.graph.row(node);
    return row.is(trait::Constant) && !row.is(trait::Global);
  };
  const auto finish = [&](NodeId constant) {
    std::uint8_t last = lastReleaseWith(check, constant);
    for (const Operand &operand : check.graph.operands(constant))
      if (const std::uint8_t inner = check.facts(operand.node()).constantUntil; inner != 0)
        last = last == 0 ? inner : std::min(last, inner);
    check.facts(constant).constantUntil = last;
  };
  if (isInner(root))
    check.walk(
        root, [&](At link) { return isInner(link.target()); }, finish,
        [&](At link) { check.error("constant-cycle", link, "leads back to {}", {link.target()}); });
}

class Constant {
public:
  Constant(Checker &checker, NodeId subject)
      : check(checker), graph(checker.graph), node(subject), type(graph.type(subject)), kind(graph.kind(type)),
        operands(graph.operands(subject)) {}

  void run() {
    if (!expect(kind != Kind::TypeVoid, "a type with values"))
      return;
    switch (graph.kind(node)) {
    case Kind::ConstNull:
      return null();
    case Kind::ConstInteger:
    case Kind::ConstWideInteger:
      return integer(Kind::TypeInteger, "an integer type");
    case Kind::ConstByte:
    case Kind::ConstWideByte:
      return integer(Kind::TypeByte, "a byte type");
    case Kind::ConstFloat:
      return real();
    case Kind::ConstAggregate:
      return aggregate();
    case Kind::ConstString:
    case Kind::ConstCString:
      return string();
    case Kind::ConstData:
      return data();
    case Kind::ConstBlockAddress:
      return blockAddress();
    case Kind::ConstDsoLocalEquivalent:
    case Kind::ConstNoCfi:
      check.expectType(field(FieldId::Value), graph.linkOf(node, FieldId::ValueType));
      return check.expectType(field(FieldId::Value), type);
    case Kind::ConstPtrAuth:
    case Kind::ConstPtrAuth2:
      return signedPointer();
    case Kind::ConstAsm:
    case Kind::ConstAsmOld:
    case Kind::ConstAsmOld2:
    case Kind::ConstAsmOld3:
      return assembly();
    default:
      checkExpression(check, node);
    }
  }

private:
  At field(FieldId id) const { return check.field(node, id); }
  bool expect(bool holds, std::string_view wanted) { return check.expect(holds, {node}, type, wanted); }

  void null() {
    const std::string_view name = graph.textOf(type, FieldId::Name);
    const bool targetHasZero = (name.starts_with("spirv.") && !name.ends_with("Image")) ||
                               name == "spirv.SampledImage" || name == "aarch64.svcount" ||
                               name == "riscv.vector.tuple" || check.fromFuture();
    expect(kind == Kind::TypeTarget ? targetHasZero
                                    : (isStorable(kind) && kind != Kind::TypeX86Amx) || kind == Kind::TypeToken,
           "a type with a zero");
  }

  void integer(Kind scalar, std::string_view wanted) {
    if (!expect(check.scalarKind(type) == scalar, wanted))
      return;
    if (kind == Kind::TypeVector)
      check.since({19}, {node}, "an integer constant of vector type");
    const std::uint64_t bits = graph.numberAt(scalarType(graph, type), 0);
    const std::int64_t value = unpackSigned(graph.numberAt(node, 0));
    if (operands.empty() && graph.row(node).fieldIndex(FieldId::Words))
      check.error("operand-count", {node}, "has no words");
    else if (bits != 0 && bits < 63 && (value >> (bits - 1) < -1 || value >> bits > 0))
      check.warning("odd-operand", {node, operands.data()}, "does not fit in {}", {type});
    else if (bits > 64 && value < 0 && graph.kind(node) == Kind::ConstInteger)
      check.warning(
          "odd-operand", {node, operands.data()},
          "is negative in the short record, which LLVM up to 21 extends to {} with zeros, and later ones with its sign",
          {type});
  }

  void real() {
    if (!expect(floatBits(check.scalarKind(type)) != 0, "a floating-point type"))
      return;
    if (kind == Kind::TypeVector)
      check.since({19}, {node}, "a floating-point constant of vector type");
    if (check.scalarKind(type) == Kind::TypeX86Fp80 && operands.size() == 1)
      check.error("operand-count", {node}, "has one word, and {} needs two", {type});
  }

  bool isSequence() const {
    return kind == Kind::TypeArray || (kind == Kind::TypeVector && graph.numberOf(type, FieldId::Scalable) == 0);
  }

  /// `written` leaves out the zero that ends a C string.
  bool hasLength(std::uint64_t written, std::uint64_t implied = 0) {
    const std::uint64_t wanted = isStruct(kind) ? membersOf(graph, type).size() : graph.numberAt(type, 0);
    if (written == 0)
      check.error("operand-count", {node}, "has no elements, which is how only a null may be written");
    else if (written + implied != wanted)
      check.error("operand-count", {node}, "has {} elements, and {} has {}", {written + implied, type, wanted});
    return written + implied == wanted;
  }

  void aggregate() {
    if (!expect(isStruct(kind) || isSequence(), "a struct, an array or a fixed vector") || !hasLength(operands.size()))
      return;
    const std::span<const Operand> members = membersOf(graph, type);
    const NodeId element = elementType(graph, type);
    for (std::size_t i = 0; i < operands.size(); ++i)
      check.expectType({node, &operands[i]}, members.empty() ? element : members[i].node());
  }

  /// Zero unless it is an integer or a byte.
  std::uint64_t widthOfElement() const { return graph.numberOf(elementType(graph, type), FieldId::Width); }

  void string() {
    if (expect(kind == Kind::TypeArray && widthOfElement() == 8, "an array of i8"))
      hasLength(graph.textOf(node, FieldId::Text).size(), graph.kind(node) == Kind::ConstCString);
  }

  void data() {
    const std::uint64_t bits = widthOfElement() + floatBits(graph.kind(elementType(graph, type)));
    if (expect(isSequence() && (bits == 8 || bits == 16 || bits == 32 || bits == 64),
               "an array or fixed vector of 8- to 64-bit numbers"))
      hasLength(operands.size());
  }

  void blockAddress() {
    const At function = field(FieldId::Function), block = field(FieldId::Block);
    check.expectType(function, graph.linkOf(node, FieldId::ValueType));
    if (const std::optional<std::uint64_t> space = addressSpace(graph, check.typeOf(function)))
      expect(addressSpace(graph, type) == space, "a pointer in the function's address space");
    if (block.target() != NodeId::None && graph.number(block.target()) == 0)
      check.error("operand-range", block, "is the entry block, which has no address");
  }

  void signedPointer() {
    check.expectType(field(FieldId::Pointer), type);
    expect(isPointer(kind), "a pointer");
    for (const auto &[id, bits] : {std::pair<FieldId, std::uint64_t>{FieldId::Key, 32}, {FieldId::Discriminator, 64}})
      if (const At at = field(id); at.target() != NodeId::None &&
                                   !(check.isConstantInteger(at.target()) && check.isInteger(check.typeOf(at), bits)))
        check.error("wrong-kind", at, "is {}, where an i{} constant is needed", {at.target(), bits});
    for (const At at : {field(FieldId::Address), field(FieldId::Deactivation)})
      check.expect(isPointer(graph.kind(check.typeOf(at))), at, check.typeOf(at), "a pointer");
  }

  void assembly() {
    const bool typed = graph.kind(node) == Kind::ConstAsm;
    const std::optional<Signature> signature =
        signatureOf(graph, typed ? graph.linkOf(node, FieldId::FunctionType) : type);
    if (!expect(addressSpace(graph, type) == 0 && (typed || signature),
                typed ? "a pointer in address space 0" : "a pointer to a function") ||
        !signature)
      return;
    const At at = field(FieldId::Constraints);
    if (!at.operand)
      return;
    const std::string_view text = graph.text(*at.operand);
    const Constraints constraints = parseConstraints(text);
    const Kind result = graph.kind(signature->result);
    const std::size_t results = result == Kind::TypeVoid ? 0
                                : isStruct(result)       ? membersOf(graph, signature->result).size()
                                                         : 1;
    if (!constraints.fault.empty())
      check.error("inline-asm", at, "in \"{}\", {}", {text, constraints.fault});
    else if (signature->variadic || results != constraints.results || (isStruct(result) && results < 2) ||
             signature->parameters.size() != constraints.indirect.size())
      check.error("inline-asm", at, "\"{}\" asks for {} results and exactly {} parameters, unlike {}",
                  {text, constraints.results, constraints.indirect.size(),
                   typed ? graph.linkOf(node, FieldId::FunctionType) : type});
    else if (constraints.labels != 0)
      check.since({15}, at, "a label constraint");
  }

  Checker &check;
  const Graph &graph;
  NodeId node, type;
  Kind kind;
  std::span<const Operand> operands;
};

} // namespace

void checkConstant(Checker &check, NodeId constant) {
  Constant(check, constant).run();
  walkOperands(check, constant);
}

void requireTrueConstant(Checker &check, At use) {
  walkOperands(check, use.target());
  if (const std::uint8_t last = check.facts(use.target()).constantUntil; last != 0)
    check.until({last}, use, "the retired expression in {} outside an instruction", {use.target()});
}

} // namespace bitwring::records::rules
