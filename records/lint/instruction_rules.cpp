// The type rules of each instruction, and where in a function's block each record may stand.
#include "records/graph/operators.h"
#include "records/lint/checker.h"

#include <algorithm>
#include <bit>

namespace bitwring::records::rules {
namespace {

enum Ordering : unsigned { NotAtomic, Unordered, Monotonic, Acquire, Releasing, AcquireRelease, Sequential };
constexpr unsigned setOf(std::initializer_list<Ordering> orderings) {
  unsigned set = 0;
  for (const Ordering ordering : orderings)
    set |= 1U << ordering;
  return set;
}

class Body {
public:
  Body(Checker &checker, NodeId block)
      : check(checker), graph(checker.graph), body(block), function(graph.linkAt(block, 0)) {}

  void run() {
    NodeId bundle = NodeId::None;
    const auto noBundle = [&] {
      if (bundle != NodeId::None)
        check.error("misplaced-record", {bundle}, "no call follows this bundle");
    };
    for (const NodeId child : graph.children(body)) {
      node = child;
      const Row &row = graph.row(node);
      if (row.kind == Kind::OperandBundle) {
        bundle = node;
      } else if (row.kind == Kind::DebugLoc) {
        check.requirePresent(field(FieldId::Scope));
      } else if (row.is(trait::Instruction)) {
        if (row.kind != Kind::Call && row.kind != Kind::Invoke && row.kind != Kind::CallBr)
          noBundle();
        bundle = NodeId::None;
        if (!checkExpression(check, node) && !memory())
          other();
        // After another error, this would only be its consequence.
        if (row.defines == Space::Value && graph.type(node) == NodeId::None && !check.failed())
          check.unknown("wrong-type", {node}, "its operands give it no type");
      } else if (row.kind == Kind::BlockAddressUsers && graph.operands(node).empty()) {
        check.error("operand-count", {node}, "lists no function");
      }
      if (check.done())
        return;
    }
    noBundle();
  }

private:
  At field(FieldId id) const { return check.field(node, id); }
  bool expectKind(At value, bool (*accepts)(Kind), std::string_view wanted) {
    return check.expect(accepts(graph.kind(check.typeOf(value))), value, check.typeOf(value), wanted);
  }
  void expectToken(At value) {
    expectKind(value, [](Kind kind) { return kind == Kind::TypeToken; }, "a token");
  }

  bool memory() {
    switch (graph.kind(node)) {
    case Kind::Alloca:
      allocation();
      return true;
    case Kind::LoadAtomic:
      atomic(FieldId::Ordering, setOf({NotAtomic, Releasing, AcquireRelease}));
      [[fallthrough]];
    case Kind::Load:
      access(field(FieldId::Type).operand ? field(FieldId::Type) : At{node}, graph.type(node),
             field(FieldId::Type).operand != nullptr);
      return true;
    case Kind::StoreAtomic:
    case Kind::StoreAtomicOld:
      atomic(FieldId::Ordering, setOf({NotAtomic, Acquire, AcquireRelease}));
      [[fallthrough]];
    case Kind::Store:
    case Kind::StoreOld:
      accessValue(FieldId::Value);
      return true;
    case Kind::CmpXchg:
    case Kind::CmpXchgOld:
      atomic(FieldId::Ordering, setOf({NotAtomic, Unordered}));
      atomic(FieldId::FailureOrdering, setOf({NotAtomic, Unordered, Releasing, AcquireRelease}));
      check.expectType(field(FieldId::Value), check.typeOf(field(FieldId::Expected)));
      accessValue(FieldId::Expected);
      expectAlignable(field(FieldId::Expected));
      return true;
    case Kind::AtomicRmw:
    case Kind::AtomicRmwOld:
      atomic(FieldId::Ordering, setOf({NotAtomic, Unordered}));
      accessValue(FieldId::Value);
      expectAlignable(field(FieldId::Value));
      return true;
    case Kind::Fence:
      atomic(FieldId::Ordering, setOf({NotAtomic, Unordered, Monotonic}));
      return true;
    default:
      return false;
    }
  }

  void other() {
    switch (graph.kind(node)) {
    case Kind::Call:
    case Kind::Invoke:
    case Kind::CallBr:
      return call();
    case Kind::Phi:
      return phi();
    case Kind::ExtractValue:
    case Kind::InsertValue:
      return member();
    case Kind::Ret:
      return ret();
    case Kind::Br:
      if (graph.operands(node).size() == 2)
        check.error("operand-count", {node}, "has two targets and no condition");
      check.expect(check.isInteger(check.typeOf(field(FieldId::Condition)), 1), field(FieldId::Condition),
                   check.typeOf(field(FieldId::Condition)), "i1");
      return;
    case Kind::Switch:
      return cases();
    case Kind::IndirectBr:
      check.expectType(field(FieldId::Address), graph.linkOf(node, FieldId::Type));
      expectKind(field(FieldId::Address), isPointer, "a pointer");
      return;
    case Kind::VaArg:
      return check.expectType(field(FieldId::List), graph.linkOf(node, FieldId::ListType));
    case Kind::LandingPad:
    case Kind::LandingPadOld:
      return landingPad();
    case Kind::CatchPad:
    case Kind::CleanupPad:
      for (const Operand &argument : check.from(node, FieldId::Arguments))
        requireTrueConstant(check, {node, &argument});
      [[fallthrough]];
    case Kind::CatchSwitch:
      return expectToken(field(FieldId::Parent));
    case Kind::CatchRet:
    case Kind::CleanupRet:
      return expectToken(field(FieldId::Pad));
    default:
      return;
    }
  }

  /// Without an alignment, the reader asks the data layout for the type's.
  void expectSized(At at, NodeId type, bool aligned) {
    // A type that the file only implies is a pointer or is made of sized parts.
    if (graph.parent(type) == NodeId::None || check.facts(type).sized)
      return;
    aligned ? check.invalid("unsized", at, "{} has no size", {type})
            : check.error("unsized", at, "{} has no size", {type});
  }

  void allocation() {
    const At type = field(FieldId::Type), size = field(FieldId::Size), flags = field(FieldId::Flags);
    check.expectType(size, graph.linkOf(node, FieldId::SizeType));
    expectKind(size, [](Kind kind) { return kind == Kind::TypeInteger; }, "an integer");
    if (!flags.operand)
      return;
    constexpr std::uint64_t ExplicitType = 1U << 6, MostAlignment = 33;
    const std::uint64_t alignment = (flags.number() & 31) | (flags.number() >> 8 & 7) << 5;
    if (alignment > MostAlignment)
      check.unknown("operand-range", flags, "holds the alignment {}, and the most is {}", {alignment, MostAlignment});
    const bool isExplicit = (flags.number() & ExplicitType) != 0;
    const NodeId allocated = isExplicit ? type.target() : pointee(graph, type.target());
    if (isExplicit)
      check.since({3, 7}, flags, "an explicit type");
    if (check.expect(isExplicit || graph.kind(type.target()) == Kind::TypeTypedPointer, type, type.target(),
                     "a typed pointer"))
      expectSized(type, allocated, alignment != 0 && graph.kind(allocated) != Kind::TypeVoid);
  }

  /// An update or an exchange that states no alignment has that of its size.
  void expectAlignable(At value) {
    const NodeId type = check.typeOf(value);
    if (graph.numberOf(node, FieldId::Align) == 0 && graph.kind(type) == Kind::TypeInteger &&
        !std::has_single_bit((graph.numberAt(type, 0) + 7) / 8))
      check.error("atomic", value, "has no alignment, and the size of {} can be none", {type});
  }

  void accessValue(FieldId id) {
    const At value = field(id);
    if (value.operand)
      access(value, check.typeOf(value), graph.field(node, *value.operand).coding == Coding::RelativeTyped);
  }

  /// An older record takes the type of what it loads or stores from its pointer.
  void access(At value, NodeId type, bool typeIsExplicit) {
    const At pointer = field(FieldId::Pointer), alignment = field(FieldId::Align);
    const NodeId pointedTo = pointee(graph, check.typeOf(pointer));
    if (!expectKind(pointer, isPointer, "a pointer") ||
        (!typeIsExplicit &&
         !expectKind(pointer, [](Kind kind) { return kind == Kind::TypeTypedPointer; }, "a typed pointer")))
      return;
    if (!typeIsExplicit)
      check.expectSame(value, type, pointedTo);
    else if (pointedTo != NodeId::None && type != NodeId::None && !sameType(graph, type, pointedTo))
      check.since(OpaqueRelease, value, "an access to {} through a pointer to {}", {type, pointedTo});
    if (check.expect(isStorable(graph.kind(type)) && graph.kind(type) != Kind::TypeX86Amx, value, type,
                     "a type that memory can hold"))
      expectSized(value, type, alignment.number() != 0);
    const Kind kind = graph.kind(node);
    if (alignment.operand && alignment.number() == 0 &&
        (kind == Kind::LoadAtomic || kind == Kind::StoreAtomic || kind == Kind::StoreAtomicOld))
      check.error("atomic", alignment, "is 0, but an atomic access needs an alignment");
  }

  void atomic(FieldId id, unsigned forbidden) {
    const At ordering = field(id);
    if (ordering.operand && ordering.number() <= Sequential && (forbidden >> ordering.number() & 1) != 0)
      check.error("atomic", ordering, "is '{}', which this operation cannot have",
                  {graph.field(node, *ordering.operand).values[ordering.number()].name});
  }

  void fastMath(At flags) {
    const NodeId type = graph.type(node);
    if (!flags.operand || type == NodeId::None)
      return;
    if (!holdsFloats(graph, type, NewestRelease))
      check.error("fast-math", flags, "fast-math flags do not apply to {}", {type});
    else if (graph.kind(type) == Kind::TypeStruct)
      check.since({20}, flags, "fast-math flags on a struct");
  }

  void call() {
    const At callee = field(FieldId::Callee), flags = field(FieldId::FastMath);
    const std::optional<Signature> signature = calleeSignature(graph, node);
    if (!expectKind(callee, isPointer, "a pointer") || !signature)
      return;
    if (field(FieldId::FunctionType).operand)
      check.since({3, 7}, field(FieldId::FunctionType), "an explicit type");
    if (flags.operand && (flags.number() & 0xFF) == 0)
      check.error("fast-math", flags, "is {}, though the record announces fast-math flags", {flags.number()});
    fastMath(flags);
    const std::span<const Operand> arguments = check.from(node, FieldId::Arguments);
    for (std::size_t i = 0; i < std::min(arguments.size(), signature->parameters.size()); ++i)
      check.expectType({node, &arguments[i]}, signature->parameters[i].node());
    checkAttributeUse(check, node, arguments);
  }

  void phi() {
    for (const Operand &operand : check.from(node, FieldId::Values))
      if (graph.field(node, operand).space == Space::Value)
        check.expectType({node, &operand}, graph.type(node));
    check.expect(isStorable(graph.kind(graph.type(node))) || graph.kind(graph.type(node)) == Kind::TypeLabel,
                 field(FieldId::Type), graph.type(node), "a type that a phi can have");
    fastMath(field(FieldId::Flags));
    if (field(FieldId::Flags).operand)
      check.since({10}, field(FieldId::Flags), "fast-math flags on a phi");
  }

  void member() {
    NodeId type = check.typeOf(field(FieldId::Aggregate));
    const std::span<const Operand> indices = check.from(node, FieldId::Indices);
    if (indices.empty() && type != NodeId::None)
      return check.error("operand-count", {node}, "has no indices");
    for (const Operand &position : indices) {
      if (type == NodeId::None)
        return;
      const std::uint64_t parts =
          graph.kind(type) == Kind::TypeArray ? graph.numberAt(type, 0) : membersOf(graph, type).size();
      if (position.number() >= parts)
        return check.error("bad-index", {node, &position}, "selects member {} of {}, which has {}",
                           {position.number(), type, parts});
      type = elementType(graph, type, position.number());
    }
    check.expectType(field(FieldId::Value), type);
  }

  void ret() {
    const std::optional<Signature> signature = signatureOf(graph, graph.linkOf(function, FieldId::Type));
    if (!signature || signature->result == NodeId::None)
      return;
    if (graph.operands(node).empty() && graph.kind(signature->result) != Kind::TypeVoid)
      check.error("type-mismatch", {node}, "returns nothing, where {} is needed", {signature->result});
    check.expectType(field(FieldId::Value), signature->result);
  }

  void cases() {
    const NodeId type = graph.linkOf(node, FieldId::Type);
    check.expectType(field(FieldId::Condition), type);
    if (!check.expect(graph.kind(type) == Kind::TypeInteger, field(FieldId::Type), type, "an integer"))
      return;
    for (const Operand &operand : check.from(node, FieldId::Cases)) {
      if (!graph.row(operand.node()).is(trait::Constant))
        continue;
      check.expectType({node, &operand}, type);
      if (sameType(graph, graph.type(operand.node()), type) && !check.isConstantInteger(operand.node()))
        check.error("wrong-kind", {node, &operand}, "is {}, where an integer constant is needed", {operand.node()});
    }
  }

  void landingPad() {
    const At type = field(FieldId::Type);
    check.expect(!isFunction(graph.kind(type.target())), type, type.target(), "the type of a value");
    const std::span<const Operand> clauses = check.from(node, FieldId::ClauseKinds);
    for (std::size_t i = 0; i + 1 < clauses.size(); i += 2) {
      const At value{node, &clauses[i + 1]};
      const bool filters = clauses[i].number() == 1;
      if (clauses[i].number() <= 1)
        check.expect(filters == (graph.kind(check.typeOf(value)) == Kind::TypeArray), value, check.typeOf(value),
                     filters ? "a filter's array" : "a type other than an array");
      requireTrueConstant(check, value);
    }
  }

  Checker &check;
  const Graph &graph;
  NodeId body, function, node = NodeId::None;
};

} // namespace

void checkBody(Checker &check, NodeId body) { Body(check, body).run(); }

} // namespace bitwring::records::rules
