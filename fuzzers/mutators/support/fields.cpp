// Chooses another value for a field.
#include "fuzzers/mutators/support/fields.h"

namespace bitwring::mutators {
namespace {

/// Changing one of these would change the node's type or its role, and so break its users.
bool isStructural(Kind kind, std::string_view name) {
  return isAnyOf<std::string_view>(name, {"addressSpace", "declaration", "indices", "clauseKinds", "marker", "musttail",
                                          "swifterror", "bitWidth", "definition", "checksumkind", "unwind"}) ||
         (name == "isDefinition" && kind == Kind::DISubprogram) || (name == "opcode" && kind == Kind::ConstCast);
}

/// The users of a pinned global rely on these.
bool isReliedOn(std::string_view name) {
  return isAnyOf<std::string_view>(
      name, {"linkage", "threadLocal", "flags", "callingConvention", "unnamedAddr", "dllStorage"});
}

std::uint64_t chooseFlags(Mutation &m, Kind kind, const Field &field, std::uint64_t old) {
  const Part part = m.random.pick(field.parts);
  if (part.form || isStructural(kind, part.name))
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
    givens.emplace_back("header", graph.numberAt(node, 0) | 6);
  } else if (graph.kind(node) == Kind::DIEnumerator) {
    const std::uint64_t width = m.random.pick({1, 8, 32, 63, 64, 65, 128, 129});
    givens = {{"header", graph.numberAt(node, 0)}, {"bitWidth", width}, {"name", graph.linkOf(node, "name")}};
    for (const std::uint64_t word : m.chooseWords(width))
      givens.emplace_back("value", word);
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
      field.unused || field.max == 0 || field.since > m.release() || isStructural(kind, field.name))
    return false;
  if (field.optional && field.name == "flags" && field.role == Role::Number)
    return operatorFlagsOf(m, node) != 0;
  if (field.condition.test != Condition::Test::Always && field.name != "fastMath" && !m.graph.find(node, field.name))
    return false;
  if (field.name == "moreBits" && !m.graph.find(node, field.name))
    return false;
  return m.guardOf(node) != Guard::Pinned || (m.graph.row(node).is(trait::Global) && !isReliedOn(field.name));
}

std::uint64_t chooseFor(Mutation &m, NodeId node, const Field &field, std::uint64_t old) {
  const Kind kind = m.graph.kind(node);
  if (field.role == Role::Enum) {
    const Enumerator enumerator = m.random.pick(field.values);
    return m.writes(enumerator) ? enumerator.value : old;
  }
  if (field.role == Role::Flags)
    return chooseFlags(m, kind, field, old);
  if (field.name == "tag" && !tagsOf(kind).empty())
    return m.random.pick(tagsOf(kind));
  if (field.name == "flags" || field.max == 1)
    return field.max == 1 ? old == 0 : m.random.below(256);
  if (field.name == "thisAdjustment" || field.name == "factor")
    return static_cast<std::int32_t>(chooseNumber(m.random, 0xFFFFFFFF));
  return chooseNumber(m.random, field.name == "coroSuspendIdx" ? 0xFFFFFFFF : field.max);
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

  const std::uint64_t value = chooseFor(*this, node, *field, graph.numberOf(node, field->name));
  return tryEdit(node, [&] {
    // A field with a condition is there only once an earlier one says so.
    if (field->condition.test == Condition::Test::BitsSet) {
      const std::string_view earlier = row.fields[field->condition.field].name;
      set(node, {earlier, graph.numberOf(node, earlier) | field->condition.value});
    }
    set(node, {field->name, value});
  });
}

} // namespace bitwring::mutators
