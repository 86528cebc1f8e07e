// Small questions about a graph's types, values and instructions, which an edit asks to keep the module valid.
#pragma once

#include "records/graph/types.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace bitwring::records {

template <typename Value> bool isAnyOf(const Value &value, std::initializer_list<std::type_identity_t<Value>> list) {
  return std::ranges::find(list, value) != list.end();
}

// These look through a vector to its element.
bool isInteger(const Graph &graph, NodeId type);
bool isFloat(const Graph &graph, NodeId type);
bool isPointer(const Graph &graph, NodeId type);
/// Of an integer or floating-point type; otherwise 0.
std::uint64_t scalarBits(const Graph &graph, NodeId type);

/// How many elements or members an array, vector or struct has; otherwise 0.
std::uint64_t lengthOf(const Graph &graph, NodeId type);
bool isScalable(const Graph &graph, NodeId type);
/// Data of a fixed size, made of integers, floats and pointers: it has a null, and may be loaded, stored and put in a
/// global or an aggregate. False too for a type that is too deep to look through quickly.
bool isPlain(const Graph &graph, NodeId type);

/// An argument or an instruction.
inline bool isLocal(const Graph &graph, NodeId value) {
  return graph.kind(value) == Kind::Argument || graph.row(value).is(trait::Instruction);
}
inline bool isCall(Kind kind) { return kind == Kind::Call || kind == Kind::Invoke || kind == Kind::CallBr; }
/// An instruction that only an unwind edge may lead to.
inline bool isPad(Kind kind) {
  return isAnyOf(kind, {Kind::LandingPad, Kind::LandingPadOld, Kind::CatchPad, Kind::CleanupPad, Kind::CatchSwitch});
}
inline bool isUndefined(Kind kind) { return isAnyOf(kind, {Kind::ConstUndef, Kind::ConstPoison}); }
/// Inline assembly, which is numbered with the constants but is none.
inline bool isAssembly(const Graph &graph, NodeId value) {
  return blockOf(graph.kind(value)) == BlockId::Constants && !graph.row(value).is(trait::Constant);
}
/// An intrinsic, or another global whose name means something to LLVM.
bool isReserved(const Graph &graph, NodeId value);
bool isDeclaration(const Graph &graph, NodeId global);
/// The mark of a basic block other than the first of its function.
inline bool isLaterBlock(const Graph &graph, NodeId node) {
  return graph.kind(node) == Kind::BasicBlock && graph.child(graph.parent(node), Kind::BasicBlock) != node;
}
/// A function's block, or None.
NodeId bodyOf(const Graph &graph, NodeId function);
/// Where among its function's children an instruction's bundles begin and its trailers end.
std::pair<std::size_t, std::size_t> extentOf(const Graph &graph, NodeId instruction);

/// The positions at which the repetition of a group that holds an operand begins and ends. Empty if it is in no group.
std::pair<std::size_t, std::size_t> repetitionAt(const Graph &graph, NodeId node, std::size_t position);
/// The first text among a node's operands that is not empty: the name of anything that has one.
std::string_view firstText(const Graph &graph, NodeId node);
/// The name of an Enum field's value; empty if the node lacks the field or the schema the value.
std::string_view enumeratorOf(const Graph &graph, NodeId node, FieldId field);
/// The value of the enumerator with this name, which the field must have.
std::uint64_t valueOf(const Row &row, FieldId field, std::string_view enumerator);
/// Some bits of a Flags field; 0 if the node lacks them.
std::uint64_t partOf(const Graph &graph, NodeId node, FieldId field, FieldId part);

inline constexpr std::string_view DebugVersionKey = "Debug Info Version";
bool hasDebugVersion(const Graph &graph);

} // namespace bitwring::records
