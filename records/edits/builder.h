// Adds records to a graph where they belong: types, constants, metadata and the blocks that hold them.
//
//   Builder builder(graph);
//   NodeId load = builder.make(Kind::Load, {{FieldId::Pointer, address}, {FieldId::Type, builder.integerType(8)},
//   {FieldId::Align, 1}});
#pragma once

#include "records/graph/types.h"

#include <concepts>

namespace bitwring::records {

/// A value for a field. Text must outlive the call that it is given to.
struct Given {
  template <std::integral Number> Given(FieldId id, Number value) : field(id), operand(Operand::makeNumber(0, value)) {}
  Given(FieldId id, NodeId target) : field(id), operand(Operand::makeLink(0, target)) {}
  Given(FieldId id, Operand value) : field(id), operand(value) {}

  FieldId field;
  Operand operand;
};
using Givens = std::vector<Given>;

class Builder {
public:
  explicit Builder(Graph &subject) : graph(subject) {}

  Graph &graph;

  /// Built on first use.
  TypeIndex &types();
  /// Call after changing a type in place.
  void forgetTypes() { typeIndex.reset(); }
  /// The release whose writer the module names, or else the oldest that writes all its rows.
  Release release();
  /// Whether that release writes a row or an enumerator.
  bool writes(const auto &what) { return what.since <= release() && release() <= what.until; }
  bool hasTypedPointers();

  /// A node in no block yet, typed if its operands tell how. Those of a repeating group go in the order given. A field
  /// that is not given is zero, null or empty, or left out where the module's release would leave it out.
  NodeId make(const Row &row, const Givens &givens, NodeId type = NodeId::None);
  /// With the row of that kind that the module's release writes.
  NodeId make(Kind kind, const Givens &givens = {}, NodeId type = NodeId::None);
  /// Gives a node another row, or other operands, in the same way. What the row has no field for is dropped.
  void remake(NodeId node, const Row &row, const Givens &givens);
  Givens givensOf(NodeId node) const;
  /// Sets a field that does not repeat, which the node may have lacked.
  void set(NodeId node, const Given &given);
  /// Adds to the end of a repeating group.
  void extend(NodeId node, const Givens &givens);
  Operand text(std::string_view bytes) { return graph.addText(0, bytes); }

  /// The module's or a body's block of this kind, which is added in its proper place if there is none.
  NodeId block(NodeId parent, Kind kind);
  /// Puts anything but an instruction after those like it, in the module or in `body`.
  NodeId place(NodeId node, NodeId body = NodeId::None);
  /// Before an instruction and its bundles.
  NodeId placeBefore(NodeId instruction, NodeId node);
  /// After an instruction and its trailers.
  NodeId placeAfter(NodeId instruction, NodeId node);
  /// Moves a constant or metadata node, with all that it needs, from a function's blocks to the module's. Fails and
  /// moves nothing if it needs an instruction or an argument.
  bool hoist(NodeId node);

  /// The first type of the graph that is equal to the one described, which is added if need be.
  NodeId type(Kind kind, const Givens &givens = {});
  NodeId integerType(std::uint64_t bits) { return types().integer(bits); }
  NodeId pointerType(NodeId to, std::uint64_t space = 0) { return types().pointer(to, space); }

  /// A constant of the type, as plain as it can be: null, or else undefined. None for a type that has no constants.
  NodeId constant(NodeId type);
  /// Above 64 bits, the value is extended with zeros.
  NodeId integer(NodeId type, std::int64_t value);

  NodeId metadataString(std::string_view bytes);
  /// In the value's function if it is local.
  NodeId metadataValue(NodeId value);
  /// The entry with this name in the table of metadata kinds, bundle tags, sync scopes, sections or collectors.
  NodeId tableEntry(Kind kind, std::string_view name);
  /// Adds a node to the named metadata of this name.
  void addNamed(std::string_view name, NodeId node);
  /// Lists a compile unit, and flags the version of the debug information, without which readers drop it all.
  void addUnit(NodeId unit);

private:
  std::vector<Operand> arrange(const Row &row, const Givens &givens);

  std::optional<TypeIndex> typeIndex;
  std::optional<Release> knownRelease;
};

} // namespace bitwring::records
