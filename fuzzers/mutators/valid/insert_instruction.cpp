// Inserts an instruction of any kind.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {
namespace {

/// Makes one instruction, in no block yet, whose operands dominate `place`. Its opcode, ordering and flags are zero.
class Maker {
public:
  Maker(Mutation &mutation, NodeId before)
      : m(mutation), graph(mutation.graph), random(mutation.random), place(before) {}

  NodeId make(Kind kind) {
    switch (kind) {
    case Kind::Binop:
    case Kind::Compare: {
      const NodeId type = kind == Kind::Compare && random.oneIn(4) ? m.maybeVector(pointer()) : number();
      return m.make(kind, {{FieldId::Lhs, value(type)}, {FieldId::Rhs, value(type)}});
    }
    case Kind::Unop:
      return m.make(kind, {{FieldId::Value, value(m.maybeVector(m.chooseFloatType()))}});
    case Kind::Cast: {
      const NodeId from = m.maybeVector(scalar());
      return m.make(kind, {{FieldId::Value, value(from)}, {FieldId::Type, m.types().shapedLike(from, scalar())}});
    }
    case Kind::Select: {
      const NodeId chosen = m.chooseAnyValue(place), type = graph.type(chosen), bit = m.integerType(1);
      return m.make(kind, {{FieldId::IfTrue, chosen},
                           {FieldId::IfFalse, value(type)},
                           {FieldId::Condition, value(random.oneIn(2) ? bit : m.types().shapedLike(type, bit))}});
    }
    case Kind::Freeze:
      return m.make(kind, {{FieldId::Value, m.chooseAnyValue(place)}});
    case Kind::VaArg:
      return m.make(
          kind, {{FieldId::ListType, pointer()}, {FieldId::List, value(pointer())}, {FieldId::Type, m.chooseType()}});
    case Kind::ExtractElement:
    case Kind::InsertElement:
    case Kind::Shuffle:
      return onVector(kind);
    case Kind::ExtractValue:
    case Kind::InsertValue:
    case Kind::Gep:
      return onAggregate(kind);
    case Kind::Alloca: {
      const NodeId sizeType = m.integerType(random.pick({8, 32, 32, 64, 128}));
      const NodeId size = random.oneIn(2) ? m.integer(sizeType, 1) : value(sizeType);
      return m.make(kind, {{FieldId::Type, m.chooseType()},
                           {FieldId::SizeType, sizeType},
                           {FieldId::Size, size},
                           {FieldId::Flags, ExplicitAllocaType | 1}});
    }
    case Kind::Call:
      return call();
    default:
      return onMemory(kind);
    }
  }

private:
  static constexpr std::uint64_t ExplicitAllocaType = 1U << 6, ExplicitCallType = 1U << 15;

  NodeId value(NodeId type) { return m.chooseValue(type, place); }
  NodeId pointer() { return m.pointerType(m.integerType(8)); }
  NodeId number() { return m.maybeVector(random.oneIn(3) ? m.chooseFloatType() : m.chooseIntegerType()); }
  NodeId scalar() {
    return random.oneIn(4)   ? m.pointerType(m.integerType(8), random.below(2))
           : random.oneIn(3) ? m.chooseFloatType()
                             : m.integerType(random.pick({1, 16, 32, 64, 80, 128}));
  }

  NodeId onVector(Kind kind) {
    const NodeId element = scalar(), indexType = m.integerType(random.pick({1, 32, 64, 128}));
    const std::uint64_t length = random.between(1, 4);
    const NodeId type = m.type(Kind::TypeVector, {{FieldId::Length, length}, {FieldId::Element, element}});
    if (kind != Kind::Shuffle)
      return m.make(kind, {{FieldId::Vector, value(type)},
                           {FieldId::Element, kind == Kind::InsertElement ? value(element) : None},
                           {FieldId::Index, value(indexType)}});
    Givens lanes;
    for (std::uint64_t left = random.between(1, 5); left > 0; --left)
      lanes.emplace_back(FieldId::Elements, std::max<std::uint64_t>(random.below(2 * length), lanes.empty()));
    const NodeId maskType =
        m.type(Kind::TypeVector, {{FieldId::Length, lanes.size()}, {FieldId::Element, m.integerType(32)}});
    return m.make(kind, {{FieldId::Lhs, value(type)},
                         {FieldId::Rhs, value(type)},
                         {FieldId::Mask, m.place(m.make(Kind::ConstData, lanes, maskType))}});
  }

  NodeId onAggregate(Kind kind) {
    const auto isAggregate = [&](NodeId type) {
      return graph.kind(type) != Kind::TypeVector && lengthOf(graph, type) > 0;
    };
    NodeId outer = m.chooseType();
    if (!isAggregate(outer))
      outer = m.type(Kind::TypeStruct, {{FieldId::Members, outer}, {FieldId::Members, m.chooseType()}});
    const bool isGep = kind == Kind::Gep;
    Givens givens{{FieldId::SourceType, outer},
                  {isGep ? FieldId::Pointer : FieldId::Aggregate, value(isGep ? m.pointerType(outer) : outer)}};
    if (isGep)
      givens.emplace_back(FieldId::Indices, value(m.maybeVector(m.integerType(random.pick({8, 32, 64, 128})))));
    NodeId inner = outer;
    do {
      const std::uint64_t chosen =
          chooseNumber(random, std::min<std::uint64_t>(lengthOf(graph, inner) - 1, 0x7FFFFFFF));
      givens.push_back(isGep ? Given(FieldId::Indices, m.integer(m.integerType(32), chosen))
                             : Given(FieldId::Indices, chosen));
      inner = elementType(graph, inner, chosen);
    } while (isAggregate(inner) && random.oneIn(2));
    if (kind == Kind::InsertValue)
      givens.emplace_back(FieldId::Value, value(inner));
    return m.make(kind, givens);
  }

  NodeId onMemory(Kind kind) {
    const bool isAtomic = kind != Kind::Load && kind != Kind::Store;
    if (isAtomic && !m.writes(rowOf(Kind::SyncScope)))
      return None;
    const NodeId type = isAtomic ? scalar() : m.chooseType();
    Givens givens{{FieldId::Type, type}, {FieldId::Align, 1}};
    for (const Field &field : rowOf(kind).fields)
      if (field.space == Space::Value)
        givens.emplace_back(field.id,
                            value(field.id == FieldId::Pointer ? m.pointerType(type, random.oneIn(8)) : type));
      else if (field.space == Space::SyncScope)
        givens.emplace_back(field.id, m.tableEntry(Kind::SyncScope, random.pick({"", "singlethread", "agent"})));
    return m.make(kind, givens);
  }

  /// Only an intrinsic may take metadata, and any name under "llvm." makes one.
  NodeId intrinsic(Givens &arguments) {
    const NodeId body = graph.parent(place);
    Givens signature{{FieldId::Result, m.type(Kind::TypeVoid)}};
    for (std::uint64_t left = random.between(1, 3); left > 0; --left) {
      NodeId argument = random.oneIn(2) ? m.chooseAnyValue(place) : m.chooseMetadata(0, body);
      if (argument == None || graph.row(argument).is(trait::AssignId))
        continue;
      if (graph.isValue(argument) && random.oneIn(2))
        argument = m.metadataValue(argument);
      signature.emplace_back(FieldId::Parameters,
                             graph.isValue(argument) ? graph.type(argument) : m.type(Kind::TypeMetadata));
      arguments.emplace_back(FieldId::Arguments, argument);
    }
    const std::string name = "llvm.bitwring." + std::to_string(random.next() >> 40);
    return m.place(m.make(Kind::Function, {{FieldId::Name, m.text(name)},
                                           {FieldId::Type, m.type(Kind::TypeFunction, signature)},
                                           {FieldId::Declaration, 1}}));
  }

  NodeId inlineAssembly(NodeId &type) {
    type = m.type(Kind::TypeFunction, {{FieldId::Result, m.type(Kind::TypeVoid)}});
    for (const Kind kind : {Kind::ConstAsm, Kind::ConstAsmOld3, Kind::ConstAsmOld2})
      if (m.writes(rowOf(kind)))
        return m.place(m.make(kind,
                              {{FieldId::FunctionType, type},
                               {FieldId::Flags, random.below(8)},
                               {FieldId::Text, m.text(varyText(random, "nop", true))},
                               {FieldId::Constraints, m.text(random.pick({"", "~{memory}"}))}},
                              m.pointerType(type)),
                       graph.parent(place));
    return None;
  }

  NodeId call() {
    Givens givens{{FieldId::Flags, ExplicitCallType}};
    NodeId callee = m.pick([&](NodeId node) {
      return graph.kind(node) == Kind::Function && m.isFree(node) &&
             graph.numberOf(node, FieldId::CallingConvention) == 0 &&
             !hasAttribute(graph, graph.linkOf(node, FieldId::Attributes), {"convergent"});
    });
    NodeId type = graph.linkOf(callee, FieldId::Type);
    if (random.oneIn(4) && graph.version() >= 2) {
      type = graph.linkOf(callee = intrinsic(givens), FieldId::Type);
    } else if (random.oneIn(8)) {
      callee = inlineAssembly(type);
    } else {
      if (!graph.row(type).is(trait::FunctionType) || random.oneIn(3)) {
        type = m.chooseFunctionType();
        callee = value(m.pointerType(type));
      }
      // Choosing an argument may move the type's operands.
      for (std::size_t i = 0; i < signatureOf(graph, type)->parameters.size(); ++i) {
        const NodeId parameter = signatureOf(graph, type)->parameters[i].node();
        if (!isPlain(graph, parameter) && !isScalable(graph, parameter) && graph.kind(parameter) != Kind::TypeTarget)
          return None;
        givens.emplace_back(FieldId::Arguments, value(parameter));
      }
      while (signatureOf(graph, type)->variadic && random.oneIn(2))
        givens.emplace_back(FieldId::Arguments, m.chooseAnyValue(place));
    }
    givens.insert(givens.end(), {{FieldId::FunctionType, type}, {FieldId::Callee, callee}});
    return callee == None ? None : m.make(Kind::Call, givens);
  }

  Mutation &m;
  Graph &graph;
  Random &random;
  NodeId place;
};

/// Draws the enumerators until they suit the operands.
bool chooseEnumerators(Mutation &m, NodeId node) {
  for (int tries = 0; tries < 30; ++tries) {
    for (Operand &operand : m.graph.operands(node))
      if (const Field &field = m.graph.field(node, operand); field.role == Role::Enum)
        if (const Enumerator enumerator = m.random.pick(field.values); m.writes(enumerator))
          operand.setNumber(enumerator.value);
    if (m.obeysRules(node))
      return true;
  }
  return false;
}

} // namespace

bool insertInstruction(Mutation &m) {
  Graph &graph = m.graph;
  const Kind kind =
      m.random.pick({Kind::Binop,   Kind::Unop,         Kind::Cast,        Kind::Cast,           Kind::Compare,
                     Kind::Select,  Kind::Freeze,       Kind::VaArg,       Kind::ExtractElement, Kind::InsertElement,
                     Kind::Shuffle, Kind::ExtractValue, Kind::InsertValue, Kind::Alloca,         Kind::Gep,
                     Kind::Load,    Kind::LoadAtomic,   Kind::Store,       Kind::StoreAtomic,    Kind::Fence,
                     Kind::CmpXchg, Kind::AtomicRmw,    Kind::Call,        Kind::Call,           Kind::Call,
                     Kind::Call});
  const NodeId place = m.release() >= std::max(rowOf(kind).since, Release{3, 7}) ? m.pickPlace() : None;
  const NodeId node = place == None ? None : Maker(m, place).make(kind);
  if (node == None || !chooseEnumerators(m, node))
    return false;
  m.placeBefore(place, node);
  while (m.random.oneIn(2))
    m.varyField(node);
  // In a function with debug information, a call that could be inlined needs a location.
  if (const NodeId scope = kind == Kind::Call ? attachedSubprogram(graph, graph.parent(node)) : None; scope != None)
    m.placeAfter(node, m.make(Kind::DebugLoc, {{FieldId::Scope, scope}}));
  return true;
}

} // namespace bitwring::mutators
