// Gives a record the form that an older release wrote.
#include "fuzzers/mutators/support/fields.h"

namespace bitwring::mutators {
namespace {

/// The older rows that can say what the node does.
bool isOlderForm(Mutation &m, NodeId node, const Row &older) {
  const Graph &graph = m.graph;
  const Row &row = graph.row(node);
  if (older.until >= row.until || blockOf(older.kind) != blockOf(row.kind) ||
      isAnyOf(row.kind, {Kind::Switch, Kind::Alias, Kind::AttributeList, Kind::LandingPad}))
    return false;
  if (older.kind != row.kind && !older.name.starts_with(std::string(row.name) + "_old"))
    return false;
  if (older.name.ends_with("_untyped") && !m.hasTypedPointers())
    return false;
  if (older.kind == Kind::SelectOld)
    return graph.kind(graph.type(graph.linkOf(node, FieldId::Condition))) != Kind::TypeVector;
  if (row.kind == Kind::DISubrange || row.kind == Kind::DIEnumerator)
    return true;
  // An older instruction or constant takes a type from what its pointer points to.
  const bool needsPointee = row.defines == Space::Value || row.is(trait::Instruction);
  return !needsPointee || m.hasTypedPointers() || older.kind == Kind::CompareOld || older.kind == Kind::ConstGepOld;
}

} // namespace

bool ageRecord(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.row(candidate).is(trait::Instruction | trait::Constant | trait::Node | trait::Trailer) &&
           m.isFree(candidate) && !graph.operands(candidate).empty() && !graph.row(candidate).is(trait::Tuple);
  });
  if (node == None)
    return false;
  std::vector<const Row *> forms;
  for (const Row &row : rows())
    if (isOlderForm(m, node, row))
      forms.push_back(&row);

  if (forms.empty() || m.random.oneIn(4)) {
    // Cut it off where some release's record ended.
    const auto since = [&](const Operand &operand) { return graph.field(node, operand).since; };
    const std::span<const Operand> operands = graph.operands(node);
    const Release release = since(operands[m.random.below(operands.size())]);
    const auto end = std::ranges::find(operands, release, since);
    const auto isTypeless = [&](const Operand &operand) {
      return graph.field(node, operand).id != FieldId::AddressSpace || operand.number() == 0;
    };
    if (release == OldestRelease || !std::all_of(end, operands.end(), isTypeless) ||
        !m.tryEdit(node, [&] { graph.setOperands(node, {operands.begin(), end}); }))
      return false;
    // A reader that misjudges the length loses the last field, which shows only if that holds something.
    if (const Field &last = graph.field(node, graph.operands(node).back());
        isSettable(m, node, last) && last.group == 0 && graph.numberOf(node, last.id) == 0)
      m.tryEdit(node, [&] { m.set(node, {last.id, chooseFor(m, node, last, 0)}); });
    return true;
  }

  const Row &older = *m.random.pick(forms);
  Givens givens = m.givensOf(node);
  std::erase_if(givens, [&](const Given &given) {
    const auto field = older.fieldIndex(given.field);
    return !field ||
           (older.fields[*field].role == Role::Id) !=
               (given.operand.isLink() || given.operand.is() == Operand::Is::Null) ||
           (given.field == FieldId::Value && older.kind == Kind::DIEnumerator);
  });
  for (Given &given : givens)
    if (given.field == FieldId::Header)
      given.operand.setNumber(
          (given.operand.number() & (older.kind == Kind::DIEnumerator || older.kind == Kind::DINamespace ? 3 : 1)) |
          older.selector.value);
  if (older.kind == Kind::DISubprogram && !graph.find(node, FieldId::IsDefinition))
    givens.emplace_back(FieldId::IsDefinition, partOf(graph, node, FieldId::SpFlags, FieldId::Definition));
  const NodeId unit = graph.linkOf(node, FieldId::Unit);
  if (!m.tryEdit(node, [&] { m.remake(node, older, givens); }))
    return false;
  // Before a subprogram named its unit, the unit listed its subprograms.
  if (unit != None && !graph.find(node, FieldId::Unit) && m.hoist(node)) {
    Givens listed = m.givensOf(graph.linkOf(unit, FieldId::Subprograms));
    listed.emplace_back(FieldId::Operands, node);
    m.set(unit, {FieldId::Subprograms, m.place(m.make(Kind::MdTuple, listed))});
    m.place(unit);
  }
  return true;
}

} // namespace bitwring::mutators
