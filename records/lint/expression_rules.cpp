// The type rules of the operators that are both instructions and constant expressions.
#include "records/bitstream/bits.h"
#include "records/edits/facts.h"
#include "records/lint/checker.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

enum Cast : std::uint64_t {
  Trunc,
  ZExt,
  SExt,
  FpToUi,
  FpToSi,
  UiToFp,
  SiToFp,
  FpTrunc,
  FpExt,
  PtrToInt,
  IntToPtr,
  BitCast,
  AddrSpaceCast,
  PtrToAddr
};
constexpr std::uint64_t LastFloatPredicate = 15;

class Expression {
public:
  Expression(Checker &checker, NodeId subject)
      : check(checker), graph(checker.graph), node(subject), result(graph.type(subject)) {}

  void binary() {
    const At lhs = field(FieldId::Lhs), opcode = field(FieldId::Opcode);
    const Kind scalar = check.scalarKind(check.typeOf(lhs));
    check.expectType(field(FieldId::Rhs), check.typeOf(lhs));
    check.expectType(lhs, result);
    if (!check.expect(scalar == Kind::TypeInteger || floatBits(scalar) != 0, lhs, check.typeOf(lhs),
                      "an integer or floating-point type"))
      return;
    // Floating point borrows the codes of add, sub, mul, sdiv and srem.
    constexpr std::uint64_t FloatOpcodes = 0b1010111, Opcodes = 13;
    if (scalar != Kind::TypeInteger && opcode.number() < Opcodes && (FloatOpcodes >> opcode.number() & 1) == 0)
      check.error("bad-operator", opcode, "'{}' does not apply to {}", {nameOf(opcode), check.typeOf(lhs)});
  }

  void unary() {
    const At value = field(FieldId::Value);
    check.expectType(value, result);
    check.expect(floatBits(check.scalarKind(check.typeOf(value))) != 0, value, check.typeOf(value),
                 "a floating-point type");
  }

  void cast() {
    const At value = field(FieldId::Value), opcode = field(FieldId::Opcode);
    const NodeId source = check.typeOf(value);
    check.expectStated(value, graph.linkOf(node, FieldId::ValueType));
    if (const At flags = field(FieldId::Flags); flags.operand)
      check.since({18}, flags, "flags on a cast");
    if (opcode.operand && check.expect(true, value, source, {}) && check.expect(true, value, result, {}) &&
        !canCast(opcode.number(), source))
      check.error("bad-operator", opcode, "'{}' cannot turn {} into {}", {nameOf(opcode), source, result});
  }

  void compare() {
    const At lhs = field(FieldId::Lhs), predicate = field(FieldId::Predicate);
    const NodeId type = check.typeOf(lhs);
    const Kind scalar = check.scalarKind(type);
    check.expectStated(lhs, graph.linkOf(node, FieldId::ValueType));
    check.expectType(field(FieldId::Rhs), type);
    if (!check.expect(scalar == Kind::TypeInteger || floatBits(scalar) != 0 || isPointer(scalar), lhs, type,
                      "a number or a pointer"))
      return;
    check.expect(check.isInteger(scalarType(graph, result), 1) && check.sameShape(result, type), {node}, result,
                 "an i1 for each comparison");
    if (predicate.operand && (predicate.number() <= LastFloatPredicate) != (floatBits(scalar) != 0) &&
        !nameOf(predicate).empty())
      check.error("bad-operator", predicate, "'{}' does not apply to {}", {nameOf(predicate), type});
    if (const At flags = field(FieldId::Flags); flags.operand && floatBits(scalar) == 0)
      check.since({20}, flags, "flags on an integer comparison");
  }

  void select() {
    const At ifTrue = field(FieldId::IfTrue), condition = field(FieldId::Condition);
    const NodeId type = check.typeOf(condition);
    check.expectType(field(FieldId::IfFalse), check.typeOf(ifTrue));
    check.expectType(ifTrue, result);
    check.expect(graph.kind(result) != Kind::TypeToken, ifTrue, result, "a type other than token");
    const bool byLane =
        graph.kind(node) != Kind::SelectOld && (result == NodeId::None || check.sameShape(type, result));
    check.expect(check.isInteger(byLane ? scalarType(graph, type) : type, 1), condition, type,
                 "i1, or an i1 for each element");
  }

  void element() {
    const At vector = field(FieldId::Vector), position = field(FieldId::Index), inserted = field(FieldId::Element);
    const NodeId type = check.typeOf(vector);
    check.expectStated(vector, graph.linkOf(node, FieldId::VectorType));
    check.expectStated(position, graph.linkOf(node, FieldId::IndexType));
    check.expect(graph.kind(check.typeOf(position)) == Kind::TypeInteger, position, check.typeOf(position),
                 "an integer");
    if (!check.expect(graph.kind(type) == Kind::TypeVector, vector, type, "a vector"))
      return;
    check.expectType(inserted, elementType(graph, type));
    check.expectSame({node}, result, graph.row(node).fieldIndex(FieldId::Element) ? type : elementType(graph, type));
  }

  void shuffle() {
    const At lhs = field(FieldId::Lhs), mask = field(FieldId::Mask);
    const NodeId type = check.typeOf(lhs), maskType = check.typeOf(mask);
    check.expectStated(lhs, graph.linkOf(node, FieldId::ValueType));
    check.expectType(field(FieldId::Rhs), type);
    const bool scalable = graph.numberOf(type, FieldId::Scalable) != 0;
    if (scalable && graph.row(node).is(trait::Constant))
      check.since({11}, {node}, "a constant shuffle of scalable vectors");
    if (!check.expect(graph.kind(type) == Kind::TypeVector, lhs, type, "a vector") ||
        !check.expect(graph.kind(maskType) == Kind::TypeVector && check.isInteger(elementType(graph, maskType), 32) &&
                          scalable == (graph.numberOf(maskType, FieldId::Scalable) != 0),
                      mask, maskType, "a vector of i32, scalable if the operands are"))
      return;
    if (check.expect(check.sameShape(result, maskType), {node}, result, "a vector as long as the mask"))
      check.expectSame({node}, elementType(graph, result), elementType(graph, type));
    if (graph.row(mask.target()).is(trait::Constant) && !isMask(mask.target(), 2 * graph.numberAt(type, 0)))
      check.error("bad-index", mask, "{} is not a mask of constants below {}",
                  {mask.target(), 2 * graph.numberAt(type, 0)});
  }

  void address() {
    const bool isConstant = graph.row(node).is(trait::Constant);
    const std::span<const Operand> operands = check.from(node, isConstant ? FieldId::Operands : FieldId::Pointer);
    if (operands.empty())
      return isConstant ? check.error("operand-count", {node}, "has no pointer") : void();
    // A constant gives each operand's type before it.
    const std::size_t step = isConstant ? 2 : 1;
    const At base{node, operands.data()};
    const NodeId pointer = scalarType(graph, check.typeOf(base));
    NodeId shape = check.typeOf(base), reached = pointee(graph, pointer);
    if (!check.expect(isPointer(graph.kind(pointer)), base, shape, "a pointer"))
      return;
    if (const At source = check.field(node, FieldId::SourceType); source.operand) {
      comparePointee(source, reached);
      reached = source.target();
    } else if (!check.expect(graph.kind(pointer) == Kind::TypeTypedPointer, base, pointer, "a typed pointer")) {
      return;
    }
    for (std::size_t i = 0; i < operands.size(); i += step) {
      const At position{node, &operands[i]};
      if (isConstant)
        i == 0 ? check.expectType(position, (position.operand - 1)->node())
               : check.expectStated(position, (position.operand - 1)->node());
      if (i != 0 && !checkIndex(position, shape))
        return;
      if (i > step && reached != NodeId::None)
        reached = stepInto(reached, position);
    }
    check.expect(addressSpace(graph, scalarType(graph, result)) == addressSpace(graph, pointer) &&
                     check.sameShape(result, shape),
                 {node}, result, "a pointer of the base's address space for each address");
  }

private:
  At field(FieldId id) const { return check.field(node, id); }

  std::string_view nameOf(At choice) const {
    const std::span<const Enumerator> values = graph.field(node, *choice.operand).values;
    const auto found = std::ranges::find(values, choice.number(), &Enumerator::value);
    return found == values.end() ? "" : found->name;
  }

  void comparePointee(At source, NodeId pointedTo) {
    if (pointedTo != NodeId::None && source.target() != NodeId::None && !sameType(graph, pointedTo, source.target()))
      check.since(OpaqueRelease, source, "an address in {} from a pointer to {}", {source.target(), pointedTo});
  }

  std::uint64_t scalarBits(NodeId type) const {
    const NodeId scalar = scalarType(graph, type);
    switch (graph.kind(scalar)) {
    case Kind::TypeInteger:
      return graph.numberAt(scalar, 0);
    case Kind::TypeX86Mmx:
      return 64;
    case Kind::TypeX86Amx:
      return 8192;
    default:
      return floatBits(graph.kind(scalar));
    }
  }

  bool canBitCast(NodeId source) const {
    const auto lanes = [&](NodeId type) { return graph.kind(type) == Kind::TypeVector ? graph.numberAt(type, 0) : 1; };
    if (graph.numberOf(source, FieldId::Scalable) != graph.numberOf(result, FieldId::Scalable))
      return false;
    // Bytes hold anything, and only the data layout knows a pointer's width.
    if (check.scalarKind(source) == Kind::TypeByte || check.scalarKind(result) == Kind::TypeByte)
      return true;
    // Across address spaces, the reader goes by way of an integer.
    if (isPointer(check.scalarKind(source)) || isPointer(check.scalarKind(result)))
      return isPointer(check.scalarKind(source)) && isPointer(check.scalarKind(result)) &&
             lanes(source) == lanes(result);
    const auto isPlain = [&](Kind kind) {
      return !isStruct(kind) && kind != Kind::TypeOpaque && kind != Kind::TypeArray && kind != Kind::TypeVoid &&
             !isFunction(kind);
    };
    return isPlain(graph.kind(source)) && isPlain(graph.kind(result)) &&
           lanes(source) * scalarBits(source) == lanes(result) * scalarBits(result);
  }

  bool canCast(std::uint64_t opcode, NodeId source) const {
    if (opcode > PtrToAddr)
      return true;
    if (opcode == BitCast)
      return canBitCast(source);
    const auto sort = [&](NodeId type) {
      const Kind kind = check.scalarKind(type);
      return kind == Kind::TypeInteger ? 'i' : floatBits(kind) != 0 ? 'f' : isPointer(kind) ? 'p' : '?';
    };
    // For each opcode: the sort of the source, that of the result, and how their widths compare.
    constexpr std::string_view Shapes[] = {"ii>", "ii<", "ii<", "fi ", "fi ", "if ", "if ",
                                           "ff>", "ff<", "pi ", "ip ", "",    "pp ", "pi "};
    const std::string_view shape = Shapes[opcode];
    if (sort(source) != shape[0] || sort(result) != shape[1] || !check.sameShape(source, result))
      return false;
    if (opcode == AddrSpaceCast)
      return addressSpace(graph, scalarType(graph, source)) != addressSpace(graph, scalarType(graph, result));
    return shape[2] == ' ' ||
           (shape[2] == '<' ? scalarBits(source) < scalarBits(result) : scalarBits(source) > scalarBits(result));
  }

  bool isMask(NodeId mask, std::uint64_t limit) const {
    const Kind kind = graph.kind(mask);
    const auto below = [&](NodeId lane) {
      return static_cast<std::uint64_t>(integerValue(graph, lane).value_or(-1)) < limit;
    };
    if (kind == Kind::ConstData)
      return std::ranges::all_of(graph.operands(mask), [&](const Operand &lane) { return lane.number() < limit; });
    if (kind == Kind::ConstAggregate)
      return std::ranges::all_of(graph.operands(mask), [&](const Operand &lane) {
        return !lane.isLink() || isUndefined(graph.kind(lane.node())) || below(lane.node());
      });
    return isUndefined(kind) || kind == Kind::ConstNull ||
           (kind == Kind::ConstInteger && graph.numberAt(mask, 0) < 2 * limit);
  }

  /// `shape` becomes the type of the first operand that is a vector.
  bool checkIndex(At position, NodeId &shape) {
    const NodeId type = check.typeOf(position);
    if (!check.expect(check.scalarKind(type) == Kind::TypeInteger, position, type, "an integer"))
      return false;
    if (graph.kind(shape) != Kind::TypeVector)
      shape = type;
    return check.expect(graph.kind(type) != Kind::TypeVector || check.sameShape(type, shape), position, type,
                        "a vector as long as the others");
  }

  /// The value of an integer constant, or of a vector that has it in every lane.
  std::optional<std::uint64_t> splatValue(NodeId constant) const {
    const std::span<const Operand> lanes = graph.operands(constant);
    const auto valueOf = [&](const Operand &lane) {
      return lane.isLink() ? integerValue(graph, lane.node()) : std::optional<std::int64_t>(lane.number());
    };
    switch (graph.kind(constant)) {
    case Kind::ConstNull:
      return 0;
    case Kind::ConstInteger:
      return static_cast<std::uint32_t>(unpackSigned(graph.numberAt(constant, 0)));
    case Kind::ConstData:
    case Kind::ConstAggregate:
      if (!lanes.empty() &&
          std::ranges::all_of(lanes, [&](const Operand &lane) { return valueOf(lane) == valueOf(lanes[0]); }))
        return valueOf(lanes[0]);
      [[fallthrough]];
    default:
      return std::nullopt;
    }
  }

  NodeId stepInto(NodeId type, At position) {
    const Kind kind = graph.kind(type);
    if (kind == Kind::TypeArray || kind == Kind::TypeVector || kind == Kind::UnknownType)
      return elementType(graph, type);
    const std::optional<std::uint64_t> member = splatValue(position.target());
    if (!isStruct(kind))
      check.error("bad-index", position, "indexes into {}, which has no parts", {type});
    else if (!member || !check.isInteger(scalarType(graph, check.typeOf(position)), 32))
      check.error("bad-index", position, "is {}, but only an i32 constant selects a member of {}",
                  {position.target(), type});
    else if (*member >= membersOf(graph, type).size())
      check.error("bad-index", position, "selects member {} of {}, which has {}",
                  {*member, type, membersOf(graph, type).size()});
    else
      return elementType(graph, type, *member);
    return NodeId::None;
  }

  Checker &check;
  const Graph &graph;
  NodeId node, result;
};

} // namespace

bool checkExpression(Checker &check, NodeId node) {
  Expression expression(check, node);
  // clang-format off
  switch (check.graph.kind(node)) {
  case Kind::Binop: case Kind::ConstBinop:
    expression.binary();
    return true;
  case Kind::Unop: case Kind::ConstUnop:
    expression.unary();
    return true;
  case Kind::Cast: case Kind::ConstCast:
    expression.cast();
    return true;
  case Kind::Compare: case Kind::CompareOld: case Kind::ConstCompare:
    expression.compare();
    return true;
  case Kind::Select: case Kind::SelectOld: case Kind::ConstSelect:
    expression.select();
    return true;
  case Kind::ExtractElement: case Kind::InsertElement: case Kind::ConstExtractElement: case Kind::ConstInsertElement:
    expression.element();
    return true;
  case Kind::Shuffle: case Kind::ConstShuffle: case Kind::ConstShuffleEx:
    expression.shuffle();
    return true;
  case Kind::Gep: case Kind::GepOld: case Kind::InboundsGepOld: case Kind::ConstGep: case Kind::ConstGepOld:
  case Kind::ConstInboundsGep: case Kind::ConstGepInRange: case Kind::ConstGepInRangeOld:
    expression.address();
    return true;
  default:
    return false;
  }
  // clang-format on
}

} // namespace bitwring::records::rules
