// Builds the graph of a module from its bytes.
#pragma once

#include "records/bitstream/modules.h"
#include "records/graph/graph.h"

namespace bitwring::records {

/// Something that kept a record from linking cleanly. Lint adds the rules that need the whole graph.
struct Problem {
  /// Errors: "stream", "no-module", "dangling-id", "duplicate-id", "missing-operand", "bad-text", "forward-type",
  /// "callee-type", "argument-count", "type-count", "block-count", "body-count", "misplaced-record".
  /// Warnings: "unknown-block", "unknown-record", "extra-operands", "wide-character", "stray-name".
  std::string_view rule;
  bool isError = true;
  std::uint64_t bit = 0;
  /// The record's node or, for a record that has none, the block that it is in.
  NodeId node = NodeId::None;
  /// Null where the problem is not in one record, or not in one field.
  const Row *row = nullptr;
  const Field *field = nullptr;
  std::string message;
};

/// What one operand of a record turned out to be.
struct Slot {
  /// The type after a forward reference, a length or a terminator carries the field that it serves.
  const Field *field = nullptr;
  /// None unless it is an id.
  Space space = Space::None;
  /// For an id, Plain, PlusOne, Relative or RelativeSigned. Otherwise the field's.
  Coding coding = Coding::Plain;
};

struct LinkedRecord {
  std::uint64_t bit;
  const Row &row;
  /// One for each operand in the file.
  std::span<const Slot> slots;
  /// None for a derived record.
  NodeId node;
  /// The id that relative ones count back from.
  std::uint32_t nextValue;
};

struct LinkOptions {
  /// Which of findModules' modules.
  std::size_t module = 0;
  /// Called with each record of the module and its identification block, in file order.
  std::function<void(const LinkedRecord &)> onRecord;
  /// How many errors are kept, and as many warnings.
  std::size_t mostProblems = 1000;
  /// What findModules says of the file, from a caller that links many of its modules. May be null.
  const ModuleList *modules = nullptr;
  /// Blocks to pass over. An id that leads into one is a problem.
  std::span<const BlockId> unread = {};
};

struct Linked {
  /// Holds all that could be read, whatever the problems.
  Graph graph;
  std::vector<Problem> problems;
  /// A reader that skips some block by its stated length lands elsewhere than at its end. Lint says where.
  bool hasWrongLength = false;

  /// No problem is an error.
  bool ok() const;
};

Linked link(std::string_view file, const LinkOptions &options = {});

} // namespace bitwring::records
