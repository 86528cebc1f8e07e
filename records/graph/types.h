// Questions about the types of a graph, and the type that an instruction or global has.
#pragma once

#include "records/graph/graph.h"

#include <unordered_map>

namespace bitwring::records {

/// Whether two types are equal, though the table may list one twice. False if either is None.
bool sameType(const Graph &graph, NodeId a, NodeId b);

struct Signature {
  NodeId result;
  std::span<const Operand> parameters;
  bool variadic;
};
/// Of a function type, or of a typed pointer to one.
std::optional<Signature> signatureOf(const Graph &graph, NodeId type);
/// Of a call, invoke or callbr.
std::optional<Signature> calleeSignature(const Graph &graph, NodeId call);

/// What a typed pointer points to, or None.
NodeId pointee(const Graph &graph, NodeId type);
/// A struct's member, or the element of an array or vector whatever the position. None if there is none.
NodeId elementType(const Graph &graph, NodeId type, std::uint64_t position = 0);
/// A vector's element, or any other type itself.
NodeId scalarType(const Graph &graph, NodeId type);
/// The address space of a pointer of either kind, or nothing for another type.
std::optional<std::uint64_t> addressSpace(const Graph &graph, NodeId type);
/// The value of a null or integer constant of up to 64 bits, sign-extended.
std::optional<std::int64_t> integerValue(const Graph &graph, NodeId constant);

/// Finds a graph's types by their structure, and adds those that it lacks, in no block.
class TypeIndex {
public:
  /// Takes in the graph's type table and data layout as they are now.
  explicit TypeIndex(Graph &subject);

  /// Takes in a type, and records the first one equal to it as its `type`.
  void note(NodeId type);
  void noteDataLayout(std::string_view layout);

  NodeId get(Kind kind, std::initializer_list<Operand> operands = {});
  NodeId integer(std::uint64_t bits);
  /// A typed pointer in a module that has those, else an opaque one.
  NodeId pointer(NodeId to, std::uint64_t space);
  /// A vector of `element` as long as `shape` is, or `element` itself if `shape` is no vector.
  NodeId shapedLike(NodeId shape, NodeId element);

  /// The type that a global or instruction has, going by its operands; None if they do not tell. `operandType` gives
  /// the type of the value operand at a position, and defaults to its target's.
  NodeId resultType(NodeId node, const std::function<NodeId(std::size_t)> &operandType = {});

private:
  NodeId lookUp(Kind kind, std::span<const Operand> operands, std::uint64_t hash) const;
  NodeId globalType(NodeId global);
  NodeId gepType(NodeId gep, const std::function<NodeId(std::size_t)> &operandType);

  Graph &graph;
  std::unordered_multimap<std::uint64_t, NodeId> byHash;
  bool typedPointers = false, opaquePointers = false;
  std::uint64_t allocaSpace = 0, programSpace = 0;
};

} // namespace bitwring::records
