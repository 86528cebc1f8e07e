// One side of a comparison: what a module says about each node in other records, and words for its nodes.
#pragma once

#include "records/graph/graph.h"

#include <map>
#include <set>
#include <unordered_map>

namespace bitwring::records::diffing {

/// An attribute of a list: its slot and its key or name.
using AttributeKey = std::pair<std::uint64_t, std::string>;

class Outline {
public:
  explicit Outline(const Graph &subject);

  /// What other records say about a global, a body or an instruction.
  struct Notes {
    /// By the name of their kind.
    std::multimap<std::string_view, NodeId> attachments;
    /// The record that gives an instruction's location, which may be an earlier instruction's.
    NodeId location = NodeId::None;
    std::vector<NodeId> debugRecords;
    NodeId body = NodeId::None;
  };

  const Graph &graph;
  std::vector<NodeId> globals, namedMetadata;
  /// The module's other records and blocks that say something, such as its triple or its summary.
  std::map<Kind, std::vector<NodeId>> others;
  std::vector<NodeId> useLists;

  /// From the record itself or from a symbol table.
  std::string_view nameOf(NodeId node) const;
  const Notes &notesOn(NodeId node) const;
  /// A body's arguments, basic blocks, operand bundles and instructions, or another block's records.
  std::vector<NodeId> codeOf(NodeId body) const;
  /// Each attribute of a list with its value, in words.
  std::map<AttributeKey, std::string> attributesOf(NodeId list) const;
  /// Its place in the file among all nodes.
  std::uint32_t rank(NodeId node) const { return ranks[index(node)]; }

  // Printable and short.
  std::string describe(NodeId node) const;
  std::string describe(const Field &field, const Operand &operand) const;
  /// Such as `function "main", instruction 3`.
  std::string place(NodeId node) const;

private:
  void note(NodeId node);
  void noteBody(NodeId body);
  void noteAttachments(NodeId record);
  std::string describeConstant(NodeId constant) const;

  std::unordered_map<NodeId, std::string_view> symbols;
  std::unordered_map<NodeId, Notes> notes;
  std::vector<std::uint32_t> ranks, ordinals;
};

/// In quotes, and cut to the part around `focus` if it is long.
std::string excerpt(std::string_view text, std::size_t focus = 0);
/// The name of a row, less what tells an old layout from the present one.
std::string_view familyOf(const Row &row);

} // namespace bitwring::records::diffing
