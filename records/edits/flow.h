// The control flow of one function, and which values each of its instructions may use.
#pragma once

#include "records/graph/dominators.h"
#include "records/graph/graph.h"

#include <unordered_map>

namespace bitwring::records {

/// Describes the body as it was when this was made. Takes any body, however broken.
class Flow {
public:
  Flow(const Graph &subject, NodeId function);

  /// The marks of the basic blocks, in order.
  std::span<const NodeId> blocks() const { return marks; }
  /// The basic block that holds an instruction, a bundle or a trailer.
  NodeId blockOf(NodeId node) const;
  /// None if the block lacks one.
  NodeId terminatorOf(NodeId block) const { return info(block).terminator; }
  /// One for each edge, so a block may be listed twice.
  std::span<const NodeId> predecessorsOf(NodeId block) const { return info(block).predecessors; }
  bool isReachable(NodeId block) const {
    return info(block).number != Missing && dominators->reaches(info(block).number);
  }

  /// The arguments and instructions that `user` may have as operands. Some come later in the file; in unreachable code
  /// all do. The results of terminators, which hold only along an edge, are left out.
  std::vector<NodeId> available(NodeId user) const;
  /// Whether every operand is defined on each path to its use.
  bool definitionsDominateUses() const;

private:
  static constexpr std::uint32_t Missing = ~0U;
  struct Block {
    NodeId terminator = NodeId::None;
    std::vector<NodeId> predecessors;
    /// Its place in `marks`.
    std::uint32_t number = Missing;
  };

  const Block &info(NodeId block) const;
  void findDominators();
  bool dominates(NodeId above, NodeId below) const;

  const Graph &graph;
  NodeId body;
  std::vector<NodeId> marks;
  std::unordered_map<NodeId, Block> byMark;
  /// Nothing without a block.
  std::optional<Dominators> dominators;
};

} // namespace bitwring::records
