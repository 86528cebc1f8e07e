// What each type may be made of, and which types have a size.
#include "records/lint/checker.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

void expectPart(Checker &check, At part, bool (*accepts)(Kind), std::string_view role) {
  const Kind kind = check.graph.kind(part.target());
  if (part.target() != NodeId::None && kind != Kind::UnknownType && !accepts(kind))
    check.error("bad-type", part, "{} cannot be {}", {part.target(), role});
}

void checkFunction(Checker &check, NodeId type) {
  expectPart(
      check, check.field(type, FieldId::Result),
      [](Kind kind) { return !isFunction(kind) && kind != Kind::TypeLabel && kind != Kind::TypeMetadata; },
      "a function's result");
  for (const Operand &parameter : check.from(type, FieldId::Parameters)) {
    expectPart(
        check, {type, &parameter}, [](Kind kind) { return !isFunction(kind) && kind != Kind::TypeVoid; },
        "a parameter");
    if (const Kind kind = check.graph.kind(parameter.node()); kind == Kind::TypeLabel || kind == Kind::TypeOpaque)
      check.until({20}, {type, &parameter}, "a parameter of type {}", {parameter.node()});
    else if (parameter.forward() && kind == Kind::TypeNamedStruct)
      check.until({20}, {type, &parameter}, "the parameter {} before its definition", {parameter.node()});
  }
}

void checkTarget(Checker &check, NodeId type) {
  struct Known {
    std::string_view name;
    std::size_t types, integers;
  };
  constexpr Known Targets[] = {{"aarch64.svcount", 0, 0}, {"riscv.vector.tuple", 1, 1}, {"amdgcn.named.barrier", 0, 1}};
  const auto *known = std::ranges::find(Targets, check.graph.textOf(type, FieldId::Name), &Known::name);
  if (known != std::end(Targets) && (check.graph.numberOf(type, FieldId::TypeCount) != known->types ||
                                     check.from(type, FieldId::Integers).size() != known->integers))
    check.until({19}, {type}, "{} without {} type and {} integer parameters", {type, known->types, known->integers});
}

bool holdsByValue(Kind type) { return isStruct(type) || type == Kind::TypeArray || type == Kind::TypeVector; }

void findSizes(Checker &check, NodeId root) {
  const Graph &graph = check.graph;
  const auto finish = [&](NodeId type) {
    const Kind kind = graph.kind(type);
    check.facts(type).sized =
        holdsByValue(kind)
            ? std::ranges::all_of(graph.operands(type),
                                  [&](const Operand &part) { return !part.isLink() || check.facts(part.node()).sized; })
            : isStorable(kind) && kind != Kind::TypeOpaque;
  };
  check.walk(
      root, [&](At link) { return holdsByValue(graph.kind(link.node)); }, finish,
      [&](At link) { check.until({19}, link, "the type {}, which contains itself", {link.target()}); });
}

} // namespace

void checkType(Checker &check, NodeId type) {
  const auto nonZero = [&](FieldId id) {
    if (const At at = check.field(type, id); at.operand && at.number() == 0)
      check.error("operand-range", at, "is 0, and the least is 1");
  };
  switch (check.graph.kind(type)) {
  case Kind::TypeInteger:
  case Kind::TypeByte:
    nonZero(FieldId::Width);
    break;
  case Kind::TypeTypedPointer:
    expectPart(
        check, check.field(type, FieldId::Pointee),
        [](Kind kind) { return (isStorable(kind) && kind != Kind::TypeX86Amx) || isFunction(kind); }, "pointed to");
    break;
  case Kind::TypeArray:
    expectPart(
        check, check.field(type, FieldId::Element),
        [](Kind kind) { return isStorable(kind) && kind != Kind::TypeX86Amx; }, "an array's element");
    break;
  case Kind::TypeVector:
    nonZero(FieldId::Length);
    if (const At element = check.field(type, FieldId::Element);
        check.graph.textOf(element.target(), FieldId::Name) != "llvm.test.vectorelement")
      expectPart(
          check, element,
          [](Kind kind) {
            return kind == Kind::TypeInteger || kind == Kind::TypeByte || floatBits(kind) != 0 || isPointer(kind);
          },
          "a vector's element");
    if (const At scalable = check.field(type, FieldId::Scalable); scalable.number() != 0)
      check.since({9}, scalable, "a scalable vector");
    break;
  case Kind::TypeStruct:
  case Kind::TypeNamedStruct:
    for (const Operand &member : membersOf(check.graph, type))
      expectPart(check, {type, &member}, isStorable, "a struct's member");
    break;
  case Kind::TypePointer:
    // LLVM 13 and 14 write these on request, and read them only on request.
    check.since({15}, {type}, "an opaque pointer");
    break;
  case Kind::TypeFunction:
  case Kind::TypeFunctionOld:
    checkFunction(check, type);
    break;
  case Kind::TypeTarget:
    checkTarget(check, type);
    break;
  default:
    break;
  }
  findSizes(check, type);
}

} // namespace bitwring::records::rules
