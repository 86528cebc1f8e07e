// Takes attribute groups apart, and puts them together.
#include "records/forms/attribute_list.h"

namespace bitwring::records {

LooseAttributes readAttributes(const Graph &graph, NodeId list) {
  LooseAttributes all;
  for (const Operand &link : graph.operands(list))
    for (const Operand &operand : graph.operands(link.node())) {
      const Field &field = graph.field(link.node(), operand);
      if (field.id == FieldId::Form)
        all.push_back({link.node(), graph.numberOf(link.node(), FieldId::Slot) & FunctionSlot,
                       static_cast<AttributeForm>(operand.number())});
      else if (field.id == FieldId::Key)
        all.back().name = field.nameOf(all.back().key = operand.number());
      else if (field.id == FieldId::Name)
        all.back().name = graph.text(operand);
      else if (field.id != FieldId::Id && field.id != FieldId::Slot && !all.empty())
        all.back().value.emplace_back(field.id, operand);
    }
  return all;
}

std::vector<NodeId> makeGroups(Editor &editor, const LooseAttributes &attributes) {
  std::map<std::pair<NodeId, std::uint64_t>, Givens> byGroup;
  for (const LooseAttribute &attribute : attributes) {
    Givens &givens = byGroup[{attribute.group, attribute.slot}];
    if (givens.empty())
      givens = {{FieldId::Id, 0}, {FieldId::Slot, attribute.slot}};
    givens.emplace_back(FieldId::Form, static_cast<unsigned>(attribute.form));
    if (attribute.isString())
      givens.emplace_back(FieldId::Name, editor.text(attribute.name));
    else
      givens.emplace_back(FieldId::Key, attribute.name.empty()
                                            ? attribute.key
                                            : valueOf(rowOf(Kind::AttributeGroup), FieldId::Key, attribute.name));
    givens.insert(givens.end(), attribute.value.begin(), attribute.value.end());
  }
  std::vector<NodeId> groups;
  groups.reserve(byGroup.size());
  for (const auto &[place, givens] : byGroup)
    groups.push_back(editor.add(Kind::AttributeGroup, givens));
  return groups;
}

void setAttributes(Editor &editor, NodeId holder, const LooseAttributes &attributes) {
  const NodeId list = editor.add(Kind::AttributeList, {});
  editor.setList(list, FieldId::Groups, makeGroups(editor, attributes));
  editor.set(holder, {{FieldId::Attributes, list}});
}

} // namespace bitwring::records
