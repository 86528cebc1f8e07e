// Chooses another value for a field.
#include "fuzzers/mutators/support/fields.h"

namespace bitwring::mutators {
namespace {

/// Changing one of these would change the node's type or its role, and so break its users.
bool isStructural(Kind kind, FieldId id) {
  return isAnyOf(id, {FieldId::AddressSpace, FieldId::Declaration, FieldId::Indices, FieldId::ClauseKinds,
                      FieldId::Marker, FieldId::Musttail, FieldId::Swifterror, FieldId::BitWidth, FieldId::Definition,
                      FieldId::Checksumkind, FieldId::Unwind}) ||
         (id == FieldId::IsDefinition && kind == Kind::DISubprogram) ||
         (id == FieldId::Opcode && kind == Kind::ConstCast);
}

/// The users of a pinned global rely on these.
bool isReliedOn(FieldId id) {
  return isAnyOf(id, {FieldId::Linkage, FieldId::ThreadLocal, FieldId::Flags, FieldId::CallingConvention,
                      FieldId::UnnamedAddr, FieldId::DllStorage});
}

std::uint64_t chooseFlags(Mutation &m, Kind kind, const Field &field, std::uint64_t old) {
  const Part part = m.random.pick(field.parts);
  if (part.form || part.since > m.release() || isStructural(kind, part.id))
    return old;
  const std::uint64_t bits = part.width == 1 ? ~old : chooseNumber(m.random, part.mask() >> part.shift) << part.shift;
  return (old & ~part.mask()) | (bits & part.mask());
}

/// Replaces the numbers of a constant, an expression or an enumerator, which must agree with each other and the type.
bool refill(Mutation &m, NodeId node) {
  Graph &graph = m.graph;
  Givens givens;
  if (graph.kind(node) == Kind::DIExpression) {
    givens = m.chooseExpression();
    givens.emplace_back(FieldId::Header, graph.numberAt(node, 0) | 6);
  } else if (graph.kind(node) == Kind::DIEnumerator) {
    const std::uint64_t width = m.random.pick({1, 8, 32, 63, 64, 65, 128, 129});
    givens = {{FieldId::Header, graph.numberAt(node, 0)},
              {FieldId::BitWidth, width},
              {FieldId::Name, graph.linkOf(node, FieldId::Name)}};
    for (const std::uint64_t word : m.chooseWords(width))
      givens.emplace_back(FieldId::Value, word);
  } else {
    const NodeId other = m.chooseConstant(graph.type(node));
    if (!graph.row(other).is(trait::Constant) || std::ranges::any_of(graph.operands(other), &Operand::isLink) ||
        graph.row(other).is(trait::Global))
      return false;
    return m.tryEdit(node, [&] { m.remake(node, graph.row(other), m.givensOf(other)); });
  }
  return m.tryEdit(node, [&] { m.remake(node, graph.row(node), givens); });
}

} // namespace

bool isSettable(Mutation &m, NodeId node, const Field &field) {
  const Kind kind = m.graph.kind(node);
  if (!isAnyOf(field.role, {Role::Number, Role::Signed, Role::Enum, Role::Flags}) || field.coding != Coding::Plain ||
      field.unused || field.max == 0 || field.since > m.release() || isStructural(kind, field.id))
    return false;
  if (field.holdsOperatorFlags)
    return operatorBitsOf(m.graph, node, m.release()) != 0;
  if (field.condition.test != Condition::Test::Always && field.id != FieldId::FastMath && !m.graph.find(node, field.id))
    return false;
  if (field.id == FieldId::MoreBits && !m.graph.find(node, field.id))
    return false;
  return m.guardOf(node) != Guard::Pinned || (m.graph.row(node).is(trait::Global) && !isReliedOn(field.id));
}

std::uint64_t chooseFor(Mutation &m, NodeId node, const Field &field, std::uint64_t old) {
  const Kind kind = m.graph.kind(node);
  if (field.role == Role::Enum) {
    const Enumerator enumerator = m.random.pick(field.values);
    return m.writes(enumerator) ? enumerator.value : old;
  }
  if (field.role == Role::Flags)
    return chooseFlags(m, kind, field, old);
  if (field.id == FieldId::Tag && !tagsOf(kind).empty())
    return m.random.pick(tagsOf(kind));
  if (field.id == FieldId::Flags || field.max == 1)
    return field.max == 1 ? old == 0 : m.random.below(256);
  if (field.id == FieldId::ThisAdjustment || field.id == FieldId::Factor)
    return static_cast<std::int32_t>(chooseNumber(m.random, 0xFFFFFFFF));
  return chooseNumber(m.random, field.id == FieldId::CoroSuspendIdx ? 0xFFFFFFFF : field.max);
}

bool Mutation::varyField(NodeId node) {
  const Row &row = graph.row(node);
  std::vector<const Field *> fields;
  for (const Field &field : row.fields)
    if (isSettable(*this, node, field))
      fields.insert(fields.end(), 1 + field.parts.size() / 4, &field);
  const Field *field = random.pick(fields);
  if (field == nullptr)
    return false;
  if (field->group != 0 || (row.is(trait::Constant) && std::ranges::none_of(graph.operands(node), &Operand::isLink)))
    return refill(*this, node);

  const std::uint64_t value = chooseFor(*this, node, *field, graph.numberOf(node, field->id));
  return tryEdit(node, [&] {
    // A field with a condition is there only once an earlier one says so.
    if (field->condition.test == Condition::Test::BitsSet) {
      const FieldId earlier = row.fields[field->condition.field].id;
      set(node, {earlier, graph.numberOf(node, earlier) | field->condition.value});
    }
    set(node, {field->id, value});
  });
}

} // namespace bitwring::mutators
