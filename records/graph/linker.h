// The state of one run of link(). link.cpp follows the blocks and what they define; link_operands.cpp reads each
// record's operands by its row.
#pragma once

#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "records/graph/types.h"

#include <array>

namespace bitwring::records {

class Linker {
public:
  Linker(Linked &out, const LinkOptions &linkOptions)
      : result(out), graph(out.graph), options(linkOptions), types(graph) {}

  void run(std::string_view file);

private:
  /// An id that was used before its definition.
  struct Pending {
    NodeId node;
    /// In the graph's pool.
    std::uint32_t operand;
    std::uint64_t id;
    Space space;
    /// The type that the use gave, if any.
    NodeId statedType;
  };

  struct OpenBlock {
    /// None for a block that the graph does not keep.
    NodeId node;
    BlockId id;
  };

  /// The function whose block is being read.
  struct Body {
    NodeId node;
    std::size_t moduleValues, moduleMetadata, modulePending;
    std::size_t placedBlocks = 0;
    bool inBasicBlock = false;
  };

  void enterBlock(std::uint32_t id);
  void leaveBlock();
  void enterBody(NodeId node);
  void leaveBody();
  void leaveTypes(NodeId block);
  void leaveModule(NodeId module);

  void readRecord(std::uint32_t code, std::optional<std::string_view> blob);
  const Row &chooseRow(std::uint32_t code);
  /// Acts on a derived record. False if its node is to be dropped.
  bool absorb(NodeId node);
  void addStrings(std::uint64_t count, std::uint64_t offset, Operand blob);
  void declareBlocks(std::uint64_t count);
  void noteFacts(NodeId node);
  void placeInBasicBlock(NodeId node);
  NodeId typeOfValue(NodeId node);

  NodeId addNode(const Row &nodeRow, std::initializer_list<Operand> operands = {}, NodeId type = NodeId::None);
  void place(NodeId node);
  void define(NodeId node, Space space);
  std::vector<NodeId> &defined(Space space) { return definitions[static_cast<std::size_t>(space)]; }
  NodeId lookUp(Space space, std::uint64_t id);
  /// Resolves the pending uses from `first` on: those of one space, or all.
  void resolve(std::size_t first, std::optional<Space> only = {});
  void resolveForeignBlocks();

  void report(std::string_view rule, NodeId node, const Field *field, std::string message, bool isError = true);
  void reportHere(std::string_view rule, const Field *field, std::string message, bool isError = true);

  // Reading operands. Those that return false met the end of the record.
  void readOperands(std::string_view blob);
  bool readGroup(std::uint8_t first);
  bool isPresent(const Field &field) const;
  bool readField(std::uint8_t field);
  bool readId(std::uint8_t field);
  bool readTyped(std::uint8_t field);
  bool readArgument(std::uint8_t field);
  NodeId typeOfCallee();
  /// Of the value at a position in the record, going by the record itself where the value is not defined yet.
  NodeId typeOfOperand(std::size_t position);
  void checkArguments();
  void readPlainId(std::uint8_t field, Space space, Coding coding);
  bool readText(std::uint8_t field);
  bool readCharacters(std::uint8_t field, std::uint64_t count);
  bool readNumbers(std::uint8_t field, std::uint64_t count);
  bool readBounds(std::uint8_t field, std::uint64_t bitWidth);
  bool readRun(std::uint8_t field);
  void linkTo(std::uint8_t field, Space space, std::uint64_t id, NodeId statedType = NodeId::None);
  std::size_t remaining() const { return raw.size() - next; }
  std::uint64_t take(std::uint8_t field, Space space, Coding coding);
  std::uint64_t take(std::uint8_t field) { return take(field, Space::None, fieldAt(field).coding); }
  void push(Operand operand);
  const Field &fieldAt(std::uint8_t field) const { return field == Operand::Extra ? extraField() : row->fields[field]; }
  std::uint32_t nextValue() { return defined(Space::Value).size(); }
  std::uint32_t absoluteId(std::uint64_t written) { return version == 0 ? written : nextValue() - written; }

  Linked &result;
  Graph &graph;
  const LinkOptions &options;
  TypeIndex types;
  std::size_t errors = 0, warnings = 0;

  // The module so far.
  std::vector<OpenBlock> open;
  std::array<std::vector<NodeId>, SpaceCount> definitions;
  /// For the spaces whose records state their own ids.
  std::unordered_map<std::uint64_t, NodeId> groupsById, kindsById;
  std::vector<Pending> pending, foreignBlocks;
  std::vector<NodeId> functionsWithBodies;
  std::unordered_map<NodeId, std::vector<NodeId>> blocksOfFunction;
  std::size_t bodiesSeen = 0, typeTables = 0, stringTableSize = 0;
  /// How many more arguments and basic blocks, which take no room in the file, its size allows.
  std::size_t impliedNodesLeft = 0;
  /// How many more bytes of names it allows: many records can name one long stretch of the string table.
  std::size_t nameBytesLeft = 0;
  std::uint64_t version = 0, summaryVersion = 0, bit = 0, bitsLeft = 0;
  bool newerThanSchema = false;
  std::optional<Body> body;
  std::optional<std::uint64_t> statedTypeCount;
  std::optional<NodeId> constantType;
  std::optional<Operand> heldName;

  // The record being read.
  const Row *row = nullptr;
  NodeId current = NodeId::None;
  std::vector<std::uint64_t> raw;
  std::size_t next = 0;
  std::string_view currentBlob;
  std::vector<Slot> slots;
  /// The last number of each field.
  std::array<std::uint64_t, 64> numbers{};
  /// Where the record's forward references begin in `pending`.
  std::size_t firstPending = 0;
  std::size_t argumentsRead = 0;
  /// The called function's type, once an argument has needed it.
  NodeId calleeType = NodeId::None;
};

} // namespace bitwring::records
