// What LLVM's metadata tracking should do, with no use lists, counters or hash tables: each step searches everything.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace bitwring::oracle::tracking {

/// What an operand or a holder points at. Values and argument lists have no identity apart from their contents.
struct Ref {
  enum class Kind : std::uint8_t { Null, String, Value, Node, AssignId, ArgumentList };
  Kind kind = Kind::Null;
  unsigned index = 0;

  static Ref node(unsigned index) { return {Kind::Node, index}; }
  static Ref value(unsigned index) { return {Kind::Value, index}; }
  bool isNode() const { return kind == Kind::Node; }
  bool operator==(const Ref &) const = default;
};

/// The values, all pointers, by index: plain constants, globals, then each function's arguments and instructions.
namespace values {
inline constexpr unsigned Undef = 0, Poison = 1, FirstGlobal = 3, FirstLocal = 6;
inline constexpr unsigned Functions = 2, Arguments = 2, Locals = 5, Count = FirstLocal + Functions * Locals;
constexpr bool isLocal(unsigned value) { return value >= FirstLocal; }
constexpr unsigned functionOf(unsigned local) { return (local - FirstLocal) / Locals; }
constexpr bool isInstruction(unsigned value) { return isLocal(value) && (value - FirstLocal) % Locals >= Arguments; }
} // namespace values

enum class Storage : std::uint8_t { Uniqued, Distinct, Temporary };

struct Node {
  struct Operand {
    Ref ref;
    /// When it was set. Uses are replaced oldest first, which decides the survivor of a collision.
    unsigned time = 0;
  };
  /// A GenericDINode rather than a tuple.
  bool generic = false;
  Storage storage = Storage::Uniqued;
  bool resolved = true;
  bool resizable = false;
  bool alive = true;
  std::vector<Operand> operands;
};

/// Something outside the nodes that points at metadata.
struct Holder {
  enum class Kind : std::uint8_t { Handle, Attachment, CallOperand, RecordLocation, RecordAddress, RecordAssignId };
  Kind kind = Kind::Handle;
  Ref ref;
  /// The values of an `ArgumentList`.
  std::vector<unsigned> arguments;
};

class Model {
public:
  /// Node 0, which is `!{}`.
  static constexpr Ref Empty = {Ref::Kind::Node, 0};

  Model() { create(false, Storage::Uniqued, {}); }

  /// Returns the node, which for a uniqued one may be an old one.
  unsigned create(bool generic, Storage storage, const std::vector<Ref> &operands);
  void setOperand(unsigned node, unsigned operand, Ref ref);
  void pushOperand(unsigned node, Ref ref);
  void replaceAllUses(Ref from, Ref to);
  /// For a value: a local never crosses into another function, and a constant never becomes a local.
  void replaceValue(unsigned from, unsigned to);
  void deleteTemporary(unsigned node);
  void makeDistinct(unsigned temporary);
  /// Returns the node that stands for it from now on.
  unsigned makeUniqued(unsigned temporary);
  void resolveCycles(unsigned node);
  void point(Holder &holder, Ref ref) const;
  bool refersToItself(unsigned node) const;

  std::vector<Node> nodes;
  std::vector<Holder> holders;
  /// Set by a step that LLVM's API does not allow, after which the model means nothing.
  bool misused = false;

private:
  std::optional<unsigned> findTwin(unsigned node) const;
  bool isUnresolved(Ref ref) const { return ref.isNode() && !nodes[ref.index].resolved; }
  void resolveWhatCan();
  void becomeDistinct(unsigned node);

  unsigned clock = 0;
};

} // namespace bitwring::oracle::tracking
