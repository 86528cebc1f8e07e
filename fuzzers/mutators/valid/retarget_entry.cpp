// Changes a section, comdat, collector, sync scope or optional constant.
#include "fuzzers/mutators/support/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {

bool retargetEntry(Mutation &m) {
  Graph &graph = m.graph;
  const auto isEntry = [&](const Field &field) {
    return field.since <= m.release() &&
           (isAnyOf(field.space, {Space::Section, Space::Gc, Space::Comdat, Space::SyncScope}) ||
            (field.space == Space::Value && field.optional && field.coding == Coding::PlusOne));
  };
  const NodeId node = m.pick([&](NodeId candidate) {
    return std::ranges::any_of(graph.row(candidate).fields, isEntry) && !isReserved(graph, candidate);
  });
  if (node == None)
    return false;
  const Field *field = nullptr;
  while (field == nullptr || !isEntry(*field))
    field = &graph.row(node).fields[m.random.below(graph.row(node).fields.size())];
  // Pads and intrinsics rely on the personality and the collector that they have.
  if ((graph.linkOf(node, field->id) != None && (field->id == FieldId::Personality || field->space == Space::Gc)) ||
      (field->space == Space::SyncScope && !m.writes(rowOf(Kind::SyncScope))))
    return false;

  NodeId target =
      m.random.oneIn(2) ? m.pick([&](NodeId entry) { return graph.row(entry).defines == field->space; }) : None;
  if (field->space == Space::Value) {
    target = m.chooseConstant(field->id == FieldId::Personality ? m.pointerType(m.integerType(8)) : m.chooseType());
  } else if (target == None && field->space == Space::Comdat) {
    const Operand name = m.freshName(Kind::Comdat);
    target = m.place(m.make(
        Kind::Comdat, {{FieldId::Name, name}, {FieldId::Selection, m.random.between(1, 5)}, {FieldId::OldName, name}}));
  } else if (target == None) {
    const Kind kind = field->space == Space::Section ? Kind::SectionName
                      : field->space == Space::Gc    ? Kind::GcName
                                                     : Kind::SyncScope;
    target = m.tableEntry(kind, chooseName(m.random));
  }
  return m.tryEdit(node, [&] { m.set(node, {field->id, target}); });
}

} // namespace bitwring::mutators
