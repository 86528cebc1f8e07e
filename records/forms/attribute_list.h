// An attribute list as plain values, to be edited and put back.
#pragma once

#include "records/forms/editor.h"
#include "records/graph/attributes.h"

namespace bitwring::records {

struct LooseAttribute {
  /// The record that it is in. Those of one group were read together.
  NodeId group = NodeId::None;
  std::uint64_t slot = 0;
  AttributeForm form = AttributeForm::Flag;
  std::string name;
  /// What follows the key or name, with the group's fields.
  Givens value;
  /// Stands for a name that the schema lacks.
  std::uint64_t key = 0;

  bool isString() const { return form == AttributeForm::String || form == AttributeForm::StringPair; }
  bool is(std::string_view keyName) const { return !isString() && name == keyName; }
  bool isNamed(std::string_view text) const { return isString() && name == text; }
  std::uint64_t integer() const { return form == AttributeForm::Integer ? value.front().operand.number() : 0; }
};
using LooseAttributes = std::vector<LooseAttribute>;

/// In the order of the groups, repeats included.
LooseAttributes readAttributes(const Graph &graph, NodeId list);
/// New groups for them, in no block.
std::vector<NodeId> makeGroups(Editor &editor, const LooseAttributes &attributes);
/// Gives a function or a call a list of its own.
void setAttributes(Editor &editor, NodeId holder, const LooseAttributes &attributes);

} // namespace bitwring::records
