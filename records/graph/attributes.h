// An attribute list as the set of attributes that its groups add up to.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

inline constexpr std::uint64_t FunctionSlot = 0xFFFFFFFF;

struct ListedAttribute {
  /// 0 for the result, 1 and up for the parameters, or FunctionSlot.
  std::uint64_t slot = 0;
  bool isString = false;
  /// Empty for a key that the schema lacks.
  std::string_view name;
  AttributeForm form = AttributeForm::Flag;
  std::uint64_t key = 0;
  /// The operands after the key or name. None for an empty string.
  std::span<const Operand> value;
  /// The list has it more than once, and this is one of them.
  bool isRepeated = false;

  auto identity() const { return std::tie(slot, isString, name); }
};

class AttributeSet {
public:
  AttributeSet(const Graph &graph, NodeId list);

  /// Null if the list lacks it.
  const ListedAttribute *find(std::uint64_t slot, bool isString, std::string_view name) const;
  /// By identity.
  std::vector<ListedAttribute> all;
};

} // namespace bitwring::records
