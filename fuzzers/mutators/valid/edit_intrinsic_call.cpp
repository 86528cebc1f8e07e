// The mutators for a call of an intrinsic, which the others leave alone: its operands, and what it has beside them.
#include "fuzzers/mutators/support/attachments.h"
#include "records/graph/attributes.h"
#include "records/graph/describe.h"

#include <bit>

namespace bitwring::mutators {
namespace {

/// Debug intrinsics take metadata, and the rest here put demands on their operands or their place.
NodeId pickCall(Mutation &m) {
  return m.pick([&](NodeId node) {
    const std::string_view name =
        m.graph.kind(node) == Kind::Call ? nameOfGlobal(m.graph, m.graph.linkOf(node, FieldId::Callee)) : "";
    return name.starts_with("llvm.") && partOf(m.graph, node, FieldId::Flags, FieldId::Musttail) == 0 &&
           std::ranges::none_of(
               std::array{"llvm.dbg.", "llvm.experimental.", "llvm.coro.", "llvm.call.", "llvm.local", "llvm.assume"},
               [&](std::string_view start) { return name.starts_with(start); });
  });
}

bool addAttribute(Mutation &m, NodeId call) {
  const Graph &graph = m.graph;
  const std::span<const Operand> arguments = graph.operandsOf(call, FieldId::Arguments);
  const std::size_t position = m.random.below(arguments.size() + 1);
  const bool isPointer = position < arguments.size() && addressSpace(graph, graph.type(arguments[position].node()));
  const std::string_view key = isPointer ? m.random.pick({"nonnull", "noalias"}) : m.random.pick({"cold", "nounwind"});
  const NodeId list = graph.linkOf(call, FieldId::Attributes);
  if (list != None || m.release() < Release{3, 5})
    return false;
  const NodeId group =
      m.place(m.make(Kind::AttributeGroup, {{FieldId::Slot, isPointer ? position + 1 : FunctionSlot},
                                            {FieldId::Form, static_cast<unsigned>(AttributeForm::Flag)},
                                            {FieldId::Key, valueOf(rowOf(Kind::AttributeGroup), FieldId::Key, key)}}));
  m.set(call, {FieldId::Attributes, m.place(m.make(Kind::AttributeList, {{FieldId::Groups, group}}))});
  return true;
}

} // namespace

bool editIntrinsicOperand(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId call = pickCall(m);
  const std::size_t count = graph.operandsOf(call, FieldId::Arguments).size();
  if (count == 0)
    return false;
  const std::size_t position = graph.operands(call).size() - 1 - m.random.below(count);
  const NodeId old = graph.linkAt(call, position), type = graph.type(old);
  NodeId value = old;
  // A constant may have to stay one, and small; a power of two may be an alignment.
  if (const std::optional<std::int64_t> number = integerValue(graph, old);
      number && graph.kind(type) == Kind::TypeInteger)
    value = m.integer(type, scalarBits(graph, type) < 8 ? ~*number
                            : *number == 0 || std::has_single_bit(static_cast<std::uint64_t>(*number))
                                ? std::int64_t{1} << m.random.below(4)
                                : static_cast<std::int64_t>(m.random.below(128)));
  else if (isLocal(graph, old) && isPlain(graph, type) && !isPointer(graph, type))
    value = m.chooseValue(type, call);
  if (value == None || value == old ||
      (integerValue(graph, old) && integerValue(graph, old) == integerValue(graph, value)))
    return false;
  graph.operands(call)[position].setLink(value);
  return true;
}

bool trimIntrinsicCall(Mutation &m) {
  constexpr std::uint64_t Tail = 1, HasFastMath = 1U << 17;
  Graph &graph = m.graph;
  const NodeId call = pickCall(m);
  if (call == None)
    return false;
  const std::uint64_t flags = graph.numberOf(call, FieldId::Flags);
  switch (m.random.below(4)) {
  case 0:
    m.set(call, {FieldId::Flags, flags ^ Tail});
    return true;
  case 1:
    if (!isFloat(graph, graph.type(call)) || (flags & HasFastMath) != 0 || m.release() < Release{3, 8})
      return false;
    m.set(call, {FieldId::Flags, flags | HasFastMath});
    m.set(call, {FieldId::FastMath, m.random.between(1, 15) << 1});
    return true;
  case 2:
    return addAttribute(m, call);
  default:
    if (!m.writes(rowOf(Kind::OperandBundle)))
      return false;
    m.placeBefore(
        call, m.make(Kind::OperandBundle, {{FieldId::Tag, m.tableEntry(Kind::BundleTag, "_" + chooseName(m.random))}}));
    return true;
  }
}

} // namespace bitwring::mutators
