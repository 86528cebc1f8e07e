// The values that a probe computes with.
#pragma once

#include "records/graph/graph.h"
#include "records/random.h"

#include "llvm/ADT/APFloat.h"

namespace bitwring::oracle::lanes {

/// A scalar is a vector of one lane, and a scalable vector has its least length.
struct Shape {
  Shape(const records::Graph &graph, records::NodeId type);

  unsigned count = 1, bits = 8;
  /// Null unless the lanes are floating-point numbers.
  const llvm::fltSemantics *floats = nullptr;
  bool isPointer = false;
};

struct Lane {
  llvm::APInt bits;
  /// Undefined counts as poison.
  bool isPoison = false;
};

struct Value {
  std::vector<Lane> lanes;
  /// Of a struct, which has no lanes.
  std::vector<Value> members;
};

/// Each parameter has this many bytes of memory: what it points to, or for a native run its own value.
inline constexpr std::size_t SlotBytes = 128;

/// Gives each lane of a value of the type, in order.
Value makeValue(const records::Graph &graph, records::NodeId type, llvm::function_ref<Lane(const Shape &)> next);
/// Half of the time a boundary, such as the lowest integer, a shift by the whole width, or a negative zero.
llvm::APInt chooseLane(const Shape &shape, records::Random &random);

/// The lanes side by side, the first lowest, and back.
llvm::APInt packed(const Value &value);
Value unpacked(const llvm::APInt &bits, const Shape &shape);

class Digest {
public:
  void add(std::uint64_t word) { state = records::scramble(state + word + 1); }
  void add(std::string_view bytes);
  /// Every NaN counts as the same.
  void add(const records::Graph &graph, records::NodeId type, const Value &value);

  std::uint64_t word() const { return state; }
  std::string text(unsigned digits) const;

private:
  std::uint64_t state = 0;
};

} // namespace bitwring::oracle::lanes
