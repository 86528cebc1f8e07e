// Edits a graph that is only to be compared: new nodes need no place in a block, and records no filler.
#pragma once

#include "records/edits/builder.h"
#include "records/edits/facts.h"

#include <map>

namespace bitwring::records {

class Editor {
public:
  Editor(Graph &subject, Release target);

  Graph &graph;
  /// The release whose forms are wanted.
  const Release release;

  /// Those that had this kind when the editor was made, in file order.
  std::span<const NodeId> all(Kind kind) const;
  /// The first of them that is named metadata of this name, or None.
  NodeId named(std::string_view name) const;

  /// Gives a node another row. Its operands keep their fields by name, but for those that `changes` gives anew.
  void reshape(NodeId node, const Row &row, const Givens &changes = {});
  /// With the row of that kind that the release writes.
  void reshape(NodeId node, Kind kind, const Givens &changes = {});
  void set(NodeId node, const Givens &changes) { reshape(node, graph.row(node), changes); }
  void setList(NodeId node, FieldId field, std::span<const NodeId> links);
  NodeId add(Kind kind, const Givens &givens, NodeId type = NodeId::None);
  NodeId clone(NodeId node) { return graph.add(graph.row(node), graph.operands(node), graph.type(node)); }

  Operand text(std::string_view bytes) { return graph.addText(0, bytes); }
  NodeId integerType(unsigned bits);
  NodeId integer(unsigned bits, std::int64_t value);
  /// An integer as metadata.
  NodeId number(unsigned bits, std::int64_t value);
  NodeId string(std::string_view bytes) { return add(Kind::MdString, {{FieldId::Text, text(bytes)}}); }
  NodeId tuple(std::span<const NodeId> elements);
  NodeId tuple(std::initializer_list<NodeId> elements) { return tuple(std::span(elements.begin(), elements.end())); }
  /// For a global.
  void attach(NodeId global, std::string_view kind, NodeId node);
  /// Puts each new instruction just before the one that it is listed for, in one pass over each body.
  void insertBefore(const std::map<NodeId, NodeId> &added);

private:
  std::vector<NodeId> byKind;
  /// For each row, where its nodes begin there.
  std::vector<std::uint32_t> firsts;
  std::map<unsigned, NodeId> integerTypes;
};

/// The row of that kind that the release writes, or else the newest.
const Row &rowIn(Kind kind, Release release);
/// The operands of a tuple of any layout, or of named metadata, with wrapped values unwrapped.
std::vector<NodeId> elementsOf(const Graph &graph, NodeId tuple);
/// The value that metadata wraps, or else the node itself.
NodeId unwrapped(const Graph &graph, NodeId node);
/// Empty unless the node is a metadata string.
std::string_view stringOf(const Graph &graph, NodeId node);

} // namespace bitwring::records
