// Questions about types, and the result type of each instruction.
#include "records/graph/types.h"

#include "records/bitstream/bits.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace bitwring::records {
namespace {

NodeId canonical(const Graph &graph, NodeId type) { return graph.type(type) == NodeId::None ? type : graph.type(type); }

/// Two types with names are never the same, whatever they hold.
bool isNominal(Kind kind) {
  return kind == Kind::TypeNamedStruct || kind == Kind::TypeOpaque || kind == Kind::UnknownType;
}

/// An optional last operand of zero (an address space, "scalable") says what its absence says.
std::span<const Operand> significant(Kind kind, std::span<const Operand> operands) {
  const bool saysNothing = !operands.empty() && operands.back().is() == Operand::Is::Number &&
                           operands.back().number() == 0 && operands.back().field() != Operand::Extra &&
                           rowOf(kind).fields[operands.back().field()].optional;
  return saysNothing ? operands.first(operands.size() - 1) : operands;
}

std::uint64_t identity(const Graph &graph, const Operand &operand) {
  if (operand.is() == Operand::Is::Text)
    return std::hash<std::string_view>()(graph.text(operand));
  return operand.isLink() ? index(canonical(graph, operand.node())) : operand.number();
}

std::uint64_t hashOf(const Graph &graph, Kind kind, std::span<const Operand> operands) {
  auto hash = static_cast<std::uint64_t>(kind);
  for (const Operand &operand : significant(kind, operands))
    hash = (std::rotl(hash, 23) ^ identity(graph, operand)) * 0x9E3779B97F4A7C15;
  return hash;
}

constexpr std::uint64_t ExplicitVariableType = 2, ExplicitAllocaType = 64;

} // namespace

bool sameType(const Graph &graph, NodeId a, NodeId b) {
  return a != NodeId::None && canonical(graph, a) == canonical(graph, b);
}

NodeId pointee(const Graph &graph, NodeId type) {
  return graph.kind(type) == Kind::TypeTypedPointer ? graph.linkAt(type, 0) : NodeId::None;
}

std::optional<Signature> signatureOf(const Graph &graph, NodeId type) {
  if (graph.kind(type) == Kind::TypeTypedPointer)
    type = pointee(graph, type);
  const auto operands = graph.operands(type);
  const std::size_t result = graph.kind(type) == Kind::TypeFunctionOld ? 2 : 1;
  if (!graph.row(type).is(trait::FunctionType) || operands.size() <= result)
    return std::nullopt;
  return Signature{operands[result].node(), operands.subspan(result + 1), operands[0].number() != 0};
}

std::optional<Signature> calleeSignature(const Graph &graph, NodeId call) {
  const Operand *stated = graph.find(call, FieldId::FunctionType);
  return signatureOf(graph, stated ? stated->node() : graph.type(graph.linkOf(call, FieldId::Callee)));
}

NodeId elementType(const Graph &graph, NodeId type, std::uint64_t position) {
  const bool inRange = position < graph.operands(type).size();
  switch (graph.kind(type)) {
  case Kind::TypeArray:
  case Kind::TypeVector:
    return graph.linkAt(type, 1);
  case Kind::TypeStruct:
    return inRange ? graph.linkAt(type, position + 1) : NodeId::None;
  case Kind::TypeNamedStruct:
    return inRange ? graph.linkAt(type, position + 2) : NodeId::None;
  default:
    return NodeId::None;
  }
}

NodeId scalarType(const Graph &graph, NodeId type) {
  return graph.kind(type) == Kind::TypeVector ? elementType(graph, type) : type;
}

std::optional<std::uint64_t> addressSpace(const Graph &graph, NodeId type) {
  if (graph.kind(type) == Kind::TypePointer)
    return graph.numberAt(type, 0);
  if (graph.kind(type) == Kind::TypeTypedPointer)
    return graph.numberAt(type, 1);
  return std::nullopt;
}

std::optional<std::int64_t> integerValue(const Graph &graph, NodeId constant) {
  if (graph.kind(constant) == Kind::ConstNull)
    return 0;
  if (graph.kind(constant) == Kind::ConstInteger)
    return unpackSigned(graph.numberAt(constant, 0));
  return std::nullopt;
}

TypeIndex::TypeIndex(Graph &subject) : graph(subject) {
  const NodeId module = graph.module();
  for (const NodeId type : graph.children(graph.child(module, Kind::TypesBlock)))
    if (graph.row(type).defines == Space::Type)
      note(type);
  noteDataLayout(graph.textOf(graph.child(module, Kind::DataLayout), FieldId::Text));
}

void TypeIndex::note(NodeId type) {
  const Kind kind = graph.kind(type);
  typedPointers |= kind == Kind::TypeTypedPointer;
  opaquePointers |= kind == Kind::TypePointer;
  graph.setType(type, type);
  if (isNominal(kind))
    return;
  const std::uint64_t hash = hashOf(graph, kind, graph.operands(type));
  if (const NodeId earlier = lookUp(kind, graph.operands(type), hash); earlier != NodeId::None)
    graph.setType(type, earlier);
  else
    byHash.emplace(hash, type);
}

void TypeIndex::noteDataLayout(std::string_view layout) {
  while (!layout.empty()) {
    const std::string_view part = layout.substr(0, layout.find('-'));
    if (part.starts_with('A') || part.starts_with('P'))
      std::from_chars(part.data() + 1, part.data() + part.size(), part[0] == 'A' ? allocaSpace : programSpace);
    layout.remove_prefix(std::min(part.size() + 1, layout.size()));
  }
}

NodeId TypeIndex::lookUp(Kind kind, std::span<const Operand> operands, std::uint64_t hash) const {
  const auto same = [&](const Operand &a, const Operand &b) {
    return a.is() == b.is() && identity(graph, a) == identity(graph, b) && graph.text(a) == graph.text(b);
  };
  for (auto [at, end] = byHash.equal_range(hash); at != end; ++at)
    if (graph.kind(at->second) == kind &&
        std::ranges::equal(significant(kind, graph.operands(at->second)), significant(kind, operands), same))
      return at->second;
  return NodeId::None;
}

NodeId TypeIndex::get(Kind kind, std::initializer_list<Operand> operands) {
  if (std::ranges::find(operands, Operand::Is::Null, &Operand::is) != operands.end())
    return NodeId::None;
  if (const NodeId found = lookUp(kind, operands, hashOf(graph, kind, operands)); found != NodeId::None)
    return found;
  const NodeId type = graph.add(kind, operands);
  note(type);
  return type;
}

NodeId TypeIndex::integer(std::uint64_t bits) { return get(Kind::TypeInteger, {Operand::makeNumber(0, bits)}); }

NodeId TypeIndex::pointer(NodeId to, std::uint64_t space) {
  if (typedPointers && !opaquePointers)
    return get(Kind::TypeTypedPointer, {Operand::makeLink(0, to), Operand::makeNumber(1, space)});
  return get(Kind::TypePointer, {Operand::makeNumber(0, space)});
}

NodeId TypeIndex::shapedLike(NodeId shape, NodeId element) {
  if (graph.kind(shape) != Kind::TypeVector)
    return shape == NodeId::None ? shape : element;
  const Operand length = Operand::makeNumber(0, graph.numberAt(shape, 0)), of = Operand::makeLink(1, element);
  return graph.numberAt(shape, 2) != 0 ? get(Kind::TypeVector, {length, of, Operand::makeNumber(2, 1)})
                                       : get(Kind::TypeVector, {length, of});
}

NodeId TypeIndex::globalType(NodeId global) {
  const NodeId stated = graph.linkOf(global, FieldId::Type);
  switch (graph.kind(global)) {
  case Kind::GlobalVariable: {
    const std::uint64_t flags = graph.numberOf(global, FieldId::Flags);
    return (flags & ExplicitVariableType) != 0 ? pointer(stated, flags >> 2) : stated;
  }
  case Kind::Function:
    return addressSpace(graph, stated) ? stated
                                       : pointer(stated, graph.numberOf(global, FieldId::AddressSpace, programSpace));
  case Kind::AliasOld:
    return stated;
  default:
    return pointer(stated, graph.numberOf(global, FieldId::AddressSpace));
  }
}

NodeId TypeIndex::gepType(NodeId gep, const std::function<NodeId(std::size_t)> &operandType) {
  const std::size_t base = graph.kind(gep) == Kind::Gep ? 2 : 0, count = graph.operands(gep).size();
  NodeId shape = operandType(base), result = scalarType(graph, shape);
  for (std::size_t i = base + 1; i < count; ++i)
    if (const NodeId indexType = operandType(i); graph.kind(indexType) == Kind::TypeVector)
      shape = indexType;
  if (graph.kind(result) == Kind::TypeTypedPointer) {
    NodeId reached = pointee(graph, result);
    for (std::size_t i = base + 2; i < count; ++i) {
      // A vector that picks a struct's member repeats one number.
      NodeId constant = graph.linkAt(gep, i);
      if (graph.kind(constant) == Kind::ConstAggregate)
        constant = graph.linkAt(constant, 0);
      reached = elementType(graph, reached,
                            graph.kind(constant) == Kind::ConstData ? graph.numberAt(constant, 0)
                                                                    : integerValue(graph, constant).value_or(0));
    }
    result = pointer(reached, *addressSpace(graph, result));
  }
  return shapedLike(shape, result);
}

NodeId TypeIndex::resultType(NodeId node, const std::function<NodeId(std::size_t)> &operandType) {
  if (!operandType)
    return resultType(node, [&](std::size_t position) { return graph.type(graph.linkAt(node, position)); });
  switch (graph.kind(node)) {
  case Kind::Binop:
  case Kind::Unop:
  case Kind::Freeze:
  case Kind::Select:
  case Kind::SelectOld:
  case Kind::InsertElement:
  case Kind::InsertValue:
    return operandType(0);
  case Kind::Phi:
  case Kind::Malloc:
  case Kind::AllocaOld:
  case Kind::LandingPad:
  case Kind::LandingPadOld:
    return graph.linkAt(node, 0);
  case Kind::Cast:
    return graph.linkAt(node, 1);
  case Kind::VaArg:
    return graph.linkAt(node, 2);
  case Kind::Compare:
  case Kind::CompareOld:
    return shapedLike(operandType(0), integer(1));
  case Kind::ExtractElement:
    return elementType(graph, operandType(0));
  case Kind::Shuffle:
    return shapedLike(operandType(2), elementType(graph, operandType(0)));
  case Kind::GetResult:
  case Kind::ExtractValue: {
    NodeId reached = operandType(0);
    for (std::size_t i = 1; i < graph.operands(node).size(); ++i)
      reached = elementType(graph, reached, graph.numberAt(node, i));
    return reached;
  }
  case Kind::Alloca:
    if ((graph.numberAt(node, 3) & ExplicitAllocaType) == 0)
      return graph.linkAt(node, 0);
    return pointer(graph.linkAt(node, 0), graph.operands(node).size() > 4 ? graph.numberAt(node, 4) : allocaSpace);
  case Kind::Gep:
  case Kind::GepOld:
  case Kind::InboundsGepOld:
    return gepType(node, operandType);
  case Kind::Load:
  case Kind::LoadAtomic:
    return graph.linkAt(node, 1) != NodeId::None ? graph.linkAt(node, 1) : pointee(graph, operandType(0));
  case Kind::CmpXchg:
  case Kind::CmpXchgOld: {
    const NodeId value = graph.kind(node) == Kind::CmpXchg ? operandType(1) : pointee(graph, operandType(0));
    // The pair with a success bit came with the "weak" operand.
    if (!graph.find(node, FieldId::Weak))
      return value;
    return get(Kind::TypeStruct,
               {Operand::makeNumber(0, 0), Operand::makeLink(1, value), Operand::makeLink(1, integer(1))});
  }
  case Kind::AtomicRmw:
    return operandType(1);
  case Kind::AtomicRmwOld:
    return pointee(graph, operandType(0));
  case Kind::Call:
  case Kind::Invoke:
  case Kind::CallBr: {
    const auto signature = calleeSignature(graph, node);
    return signature ? signature->result : NodeId::None;
  }
  case Kind::CatchPad:
  case Kind::CleanupPad:
  case Kind::CatchSwitch:
    return get(Kind::TypeToken);
  default:
    return graph.row(node).is(trait::Global) ? globalType(node) : NodeId::None;
  }
}

} // namespace bitwring::records
