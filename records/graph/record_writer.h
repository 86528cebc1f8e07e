// Gives a graph's nodes their ids, and turns one node's fields into a record's operands.
#pragma once

#include "records/graph/graph.h"

#include <array>

namespace bitwring::records {

class RecordWriter {
public:
  explicit RecordWriter(const Graph &subject);

  /// Gives the node the next id of the space that it defines, if any.
  void number(NodeId node);
  /// Before any record is written, as a block address may come before its function.
  void numberBasicBlocks(NodeId block);
  /// Numbers what the function defines, and returns how many basic blocks it has.
  std::uint32_t enterBody(NodeId block);
  void leaveBody(NodeId block);
  /// To be called after each node in file order, since relative ids count back from the next value.
  void passed(NodeId node) { nextValue += body != NodeId::None && graph.isValue(node) ? 1 : 0; }

  /// Graph::NoNumber if the node is not in the module, or in another function.
  std::uint32_t idOf(NodeId node) const { return ids[index(node)]; }
  /// Numbers a type that is in no block, after those that it is made of.
  std::uint32_t typeId(NodeId type);
  /// The types that typeId numbered, in order.
  const std::vector<NodeId> &lateTypes() const { return late; }

  /// False if no id can express one of the node's links.
  bool write(NodeId node);
  // Of the node last written.
  std::span<const std::uint64_t> operands() const { return out; }
  std::optional<std::string_view> blob() const { return outBlob; }
  std::optional<std::string_view> nameRecord() const { return outName; }

  std::uint64_t version() const { return moduleVersion; }
  /// The string table so far.
  const std::string &strings() const { return stringTable; }

private:
  std::uint32_t &counter(Space space) { return counters[static_cast<std::size_t>(space)]; }
  void writeText(const Field &field, std::string_view text);
  std::uint64_t numberFor(NodeId node, const Field &field, const Operand &operand) const;
  bool writeLink(NodeId node, const Field &field, NodeId target);
  bool writeArgument(NodeId call, NodeId target);
  bool writeTyped(NodeId target);
  bool writeBlock(NodeId target);
  std::uint32_t relative(NodeId target) const { return moduleVersion == 0 ? idOf(target) : nextValue - idOf(target); }

  const Graph &graph;
  std::uint64_t moduleVersion;
  std::vector<std::uint32_t> ids, instructionIds;
  std::array<std::uint32_t, SpaceCount> counters{}, moduleCounters{};
  std::vector<NodeId> late;
  NodeId body = NodeId::None;
  std::uint32_t nextValue = 0;
  std::string stringTable;

  std::vector<std::uint64_t> out;
  std::optional<std::string_view> outBlob, outName;
  /// How many more of the call's arguments its function type gives a type to, once the first is written.
  std::optional<std::size_t> fixedArgumentsLeft;
};

} // namespace bitwring::records
