// One module as a graph: its blocks and records in file order, with ids resolved to links and every value typed.
//
//   Linked linked = link(bytes);
//   Graph &graph = linked.graph;
//   graph.forEach([&](NodeId node) {
//     if (graph.kind(node) == Kind::Load)
//       graph.find(node, FieldId::Volatile)->setNumber(1);
//   });
//   Encoded encoded = toStream(graph);   // numbers everything afresh
//
// A node stands for each block and each record that is not trait::Derived. Three things that the file defines without a
// record have nodes too: a function's arguments, which lead its block; its basic blocks, each a mark before its
// instructions; and each string of a METADATA_STRINGS record. A function's block links to its record ("function").
// Operand bundles stand before their call, and debug locations and records after their instruction, as in the file.
//
// Copying a graph is cheap. Adding a node, operands or text invalidates the spans, pointers and views handed out, but
// they may be passed to those calls. Node ids last.
#pragma once

#include "records/bitstream/stream.h"
#include "records/schema/dialect.h"
#include "records/schema/field_id.h"

#include <bitset>
#include <functional>
#include <initializer_list>

namespace bitwring::records {

enum class NodeId : std::uint32_t { None };
constexpr std::uint32_t index(NodeId node) { return static_cast<std::uint32_t>(node); }

/// The value of one field. A field that repeats has several operands, and one that is absent has none.
class [[gnu::packed]] Operand {
public:
  enum class Is : std::uint8_t {
    Number, ///< Written as it stands. In an id field, this is an id that leads nowhere.
    Link,
    Null, ///< "None", in a field that allows it.
    Text,
  };
  /// The field of operands beyond the row's.
  static constexpr std::uint8_t Extra = 0xFF;

  static Operand makeNumber(std::uint8_t field, std::uint64_t value) { return {value, field, Is::Number}; }
  /// Null for NodeId::None.
  static Operand makeLink(std::uint8_t field, NodeId target) {
    return {index(target), field, target == NodeId::None ? Is::Null : Is::Link};
  }

  Is is() const { return what; }
  bool isLink() const { return what == Is::Link; }
  /// An index into the row's fields, or Extra.
  std::uint8_t field() const { return fieldIndex; }
  std::uint64_t number() const { return payload; }
  /// None unless it is a link.
  NodeId node() const { return isLink() ? static_cast<NodeId>(payload) : NodeId::None; }
  /// In the file that was linked, the target came after this use. Encoding ignores it.
  bool forward() const { return isForward; }

  void setNumber(std::uint64_t value) { *this = makeNumber(fieldIndex, value); }
  void setLink(NodeId target) { *this = makeLink(fieldIndex, target); }
  void setField(std::uint8_t field) { fieldIndex = field; }
  void markForward() { isForward = true; }

private:
  friend class Graph;
  Operand(std::uint64_t value, std::uint8_t field, Is kind) : payload(value), fieldIndex(field), what(kind) {}

  std::uint64_t payload;
  std::uint8_t fieldIndex;
  Is what : 2;
  bool isForward : 1 = false;
};

/// What the file has that the graph has no nodes for. Abbreviations and the linker's symbol table are never kept.
struct Layout {
  std::optional<Wrapper> wrapper;
  /// Where the symbol table and each function's body are. A reader that lacks them scans the file.
  bool functionOffsets = false;
  /// Lets the module's metadata be loaded on demand.
  bool metadataIndex = false;
  bool hash = false;
};

class Graph {
public:
  static constexpr std::uint32_t NoNumber = ~0U;

  /// Holds only the root.
  Graph();

  Layout layout;
  /// Encoding writes the records under this dialect's numbers.
  Dialect dialect = Dialect::Modern;

  /// Stands for the file. Its children are the identification block, if any, and the module block.
  NodeId root() const { return NodeId{1}; }
  NodeId module() const { return child(root(), Kind::ModuleBlock); }
  /// One more than the largest index(node), for tables with an element per node.
  std::size_t size() const { return nodes.size(); }

  // These take NodeId::None as an unknown record with no operands, parent or type.
  const Row &row(NodeId node) const { return table[at(node).row]; }
  Kind kind(NodeId node) const { return row(node).kind; }
  /// The block that holds it. None once it is removed, and for a type that the file only implies.
  NodeId parent(NodeId node) const { return at(node).parent; }
  /// A value's type, or None if it could not be told. For a type, the first one equal to it, as linked.
  NodeId type(NodeId node) const { return at(node).type; }
  /// Where its record began in the file that was linked; 0 for a node added since.
  std::uint64_t bit(NodeId node) const { return at(node).bit; }
  /// Its id in that file, in the space that its row defines, or NoNumber.
  std::uint32_t number(NodeId node) const { return isBlock(kind(node)) ? NoNumber : at(node).number; }

  std::span<Operand> operands(NodeId node) { return {pool.data() + at(node).first, at(node).count}; }
  std::span<const Operand> operands(NodeId node) const { return {pool.data() + at(node).first, at(node).count}; }
  const Field &field(NodeId node, const Operand &operand) const {
    return operand.field() == Operand::Extra ? extraField() : row(node).fields[operand.field()];
  }
  /// Empty unless the operand is text.
  std::string_view text(const Operand &operand) const {
    if (operand.is() != Operand::Is::Text)
      return {};
    return {characters.data() + (operand.number() >> 32), static_cast<std::uint32_t>(operand.number())};
  }

  // The first operand of a field: null, `otherwise`, None or empty if the node has none of that sort.
  Operand *find(NodeId node, FieldId id);
  const Operand *find(NodeId node, FieldId id) const;
  std::uint64_t numberOf(NodeId node, FieldId id, std::uint64_t otherwise = 0) const;
  NodeId linkOf(NodeId node, FieldId id) const;
  std::string_view textOf(NodeId node, FieldId id) const;
  /// All the operands of a field that does not interleave with others.
  std::span<const Operand> operandsOf(NodeId node, FieldId id) const;
  /// What the operand at a position links to, or None.
  NodeId linkAt(NodeId node, std::size_t position) const {
    return position < at(node).count ? operands(node)[position].node() : NodeId::None;
  }
  /// The number at a position, or 0.
  std::uint64_t numberAt(NodeId node, std::size_t position) const {
    return position < at(node).count ? operands(node)[position].number() : 0;
  }

  /// Empty for a record.
  std::span<const NodeId> children(NodeId node) const {
    return isBlock(kind(node)) ? blocks[at(node).number] : std::span<const NodeId>();
  }
  /// The first child of a kind, or None.
  NodeId child(NodeId block, Kind childKind) const;
  /// The function block that holds the node or is the node, or None.
  NodeId enclosingBody(NodeId node) const;
  /// Visits what is under `block` (the whole file by default) in file order. The visitor may not move nodes.
  template <typename Visitor> void forEach(Visitor &&visit, NodeId block = NodeId{1}) const {
    if (!isBlock(kind(block)))
      return;
    for (std::size_t list = at(block).number, i = 0; i < blocks[list].size(); ++i) {
      const NodeId node = blocks[list][i];
      visit(node);
      if (isBlock(kind(node)))
        forEach(visit, node);
    }
  }
  /// If not, it has no node of the kind, and a search can be spared.
  bool mayHave(Kind wanted) const { return kindsSeen[static_cast<std::size_t>(wanted) % KindBits]; }
  /// Visits the nodes of one kind, in file order.
  template <typename Visitor> void forEachOf(Kind wanted, Visitor &&visit) const {
    if (mayHave(wanted))
      forEach([&](NodeId node) {
        if (kind(node) == wanted)
          visit(node);
      });
  }

  /// Whether it takes a value id.
  bool isValue(NodeId node) const { return row(node).defines == Space::Value && kind(type(node)) != Kind::TypeVoid; }
  /// Whether a metadata node is marked distinct.
  bool isDistinct(NodeId node) const;
  /// The module's version record: 0 has absolute value ids, 1 relative ones, and 2 a string table as well.
  std::uint64_t version() const { return numberAt(child(module(), Kind::Version), 0); }
  std::string_view producer() const {
    return textOf(child(child(root(), Kind::IdentificationBlock), Kind::Producer), FieldId::Text);
  }

  /// A new node, in no block yet.
  NodeId add(const Row &newRow, std::span<const Operand> newOperands = {}, NodeId newType = NodeId::None);
  NodeId add(Kind newKind, std::initializer_list<Operand> newOperands, NodeId newType = NodeId::None) {
    return add(rowOf(newKind), newOperands, newType);
  }
  Operand addText(std::uint8_t field, std::string_view bytes);
  void setOperands(NodeId node, std::span<const Operand> newOperands);
  /// The caller gives it operands to match. A record cannot become a block.
  void setRow(NodeId node, const Row &newRow) {
    nodes[index(node)].row = newRow.index;
    kindsSeen[static_cast<std::size_t>(newRow.kind) % KindBits] = true;
  }
  void setType(NodeId node, NodeId newType) { nodes[index(node)].type = newType; }

  // Placing a node takes it out of the block that it was in, before `position` is counted.
  void insert(NodeId block, std::size_t position, NodeId node);
  void append(NodeId block, NodeId node);
  /// Links to it stay: the caller retargets them, or encoding reports them.
  void remove(NodeId node);
  /// In one pass over the file.
  void removeIf(const std::function<bool(NodeId)> &doomed);
  /// Replaces a block's children, as to reorder them. Each must be in this block or in none.
  void setChildren(NodeId block, std::vector<NodeId> newChildren);
  /// Its place among its parent's children, found by search.
  std::size_t position(NodeId node) const;

private:
  friend class Linker;

  struct Node {
    std::uint64_t bit : 48 = 0;
    std::uint64_t row : 16 = 0;
    std::uint32_t first = 0, count = 0;
    NodeId parent = NodeId::None, type = NodeId::None;
    /// For a block, its place in `blocks`.
    std::uint32_t number = NoNumber;
  };

  const Node &at(NodeId node) const { return nodes[index(node)]; }
  static Operand textAt(std::uint8_t field, std::uint64_t offset, std::uint64_t size) {
    return {offset << 32 | size, field, Operand::Is::Text};
  }

  /// A prime, so that few kinds share a bit.
  static constexpr std::size_t KindBits = 1489;

  const Row *table;
  std::bitset<KindBits> kindsSeen;
  std::vector<Node> nodes;
  std::vector<Operand> pool;
  std::vector<std::vector<NodeId>> blocks;
  std::string characters;
};

} // namespace bitwring::records
