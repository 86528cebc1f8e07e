// Cuts the operands of attribute groups into attributes.
#include "records/graph/attributes.h"

#include <algorithm>

namespace bitwring::records {

AttributeSet::AttributeSet(const Graph &graph, NodeId list) {
  std::vector<ListedAttribute> listed;
  for (const Operand &link : graph.operands(list)) {
    const NodeId group = link.node();
    std::span<const Operand> rest =
        graph.operands(group).subspan(std::min<std::size_t>(2, graph.operands(group).size()));
    while (rest.size() >= 2) {
      const auto end = std::ranges::find(rest.subspan(1), rest[0].field(), &Operand::field);
      const bool isString = rest[1].is() == Operand::Is::Text;
      std::span<const Operand> value(rest.begin() + 2, std::max(end, rest.begin() + 2));
      if (isString && !value.empty() && graph.text(value[0]).empty())
        value = {};
      listed.push_back({graph.numberOf(group, FieldId::Slot) & FunctionSlot, isString,
                        isString ? graph.text(rest[1]) : graph.field(group, rest[1]).nameOf(rest[1].number()),
                        static_cast<AttributeForm>(rest[0].number()), isString ? 0 : rest[1].number(), value});
      rest = {end, rest.end()};
    }
  }
  std::ranges::sort(listed, {}, &ListedAttribute::identity);
  for (const ListedAttribute &attribute : listed)
    if (!all.empty() && all.back().identity() == attribute.identity())
      all.back().isRepeated = true;
    else
      all.push_back(attribute);
}

const ListedAttribute *AttributeSet::find(std::uint64_t slot, bool isString, std::string_view name) const {
  const ListedAttribute wanted{slot, isString, name};
  const auto found = std::ranges::lower_bound(all, wanted.identity(), {}, &ListedAttribute::identity);
  return found != all.end() && found->identity() == wanted.identity() ? &*found : nullptr;
}

} // namespace bitwring::records
