// Walks the graph of a file that LLVM wrote beside a module in memory, and notes what each id stands for and wherever
// a record and its object disagree. The walk is iterative and linear.
#pragma once

#include "oracle/wording.h"
#include "records/graph/graph.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace bitwring::oracle {

/// One place where the file and the module disagree.
struct RecordMismatch {
  enum class Is : std::uint8_t {
    Field,    ///< The record says one thing and the object another.
    Forward,  ///< So, in an operand that refers to a later definition.
    Leftover, ///< The operand is one of the reader's stand-ins for a later definition.
  };

  Is is = Is::Field;
  records::NodeId node = records::NodeId::None;
  /// A field or flag of the node's row, or what else is wrong with the node.
  std::string_view what;
  std::string inFile, inMemory;
  /// The node's object, and the operand's if there is one.
  const void *subject = nullptr, *operand = nullptr;
  /// The record whose forward reference is all that ties the node to its object. Either may then be at fault.
  records::NodeId forwardUser = records::NodeId::None;
  std::string_view forwardField;
};

struct Pairing {
  /// For each node, the Type, Value, Metadata or Comdat that it stands for. Null where no use leads to it.
  std::vector<const void *> objects;
  /// The first `MaxMismatches`.
  std::vector<RecordMismatch> mismatches;
  static constexpr std::size_t MaxMismatches = 500;
  /// A mismatch, or a record newer than the walk, may have left metadata unpaired or wrongly paired.
  bool metadataInDoubt = false;

  template <typename T> const T *object(records::NodeId node) const {
    return static_cast<const T *>(objects[records::index(node)]);
  }
};

Pairing pair(const records::Graph &graph, const llvm::Module &module);

} // namespace bitwring::oracle
