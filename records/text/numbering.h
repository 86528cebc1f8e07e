// Counts what a text's lines define, and ties labels to ids. `dump` and `asm` both count with it, so a label means the
// same to both even where the module is invalid. The caller goes through the lines twice: the first time gathers the
// labels, and after `rewind` they can be looked up.
#pragma once

#include "records/schema/dialect.h"

#include <array>

namespace bitwring::records::text {

struct Definition {
  std::string_view label;
  std::uint64_t id;
  Space space;
};

class Numbering {
public:
  /// BlockId::Unknown for a block whose records mean nothing. The dialect counts for a module's block.
  void enter(BlockId id, Dialect moduleDialect = Dialect::Modern);
  void leave();
  /// Counts a record, an argument or a string. The label may be empty, and must outlive this.
  void count(const Row &row, std::span<const std::uint64_t> operands, std::string_view label = {});
  /// Names the basic block that is about to begin.
  void labelBasicBlock(std::string_view label) { define(Space::Block, next(Space::Block), label); }
  /// Ends the first time through, or a later one. Gives a label that was defined twice, or an empty one.
  std::string_view rewind();

  bool hasLabels() const { return gathered; }
  BlockId block() const { return open.empty() ? BlockId::File : open.back().id; }
  Dialect dialect() const { return state.dialect; }
  std::uint64_t version() const { return state.version; }
  std::uint64_t summaryVersion() const { return state.summaryVersion; }
  bool inBasicBlock() const { return state.inBasicBlock; }
  std::uint64_t next(Space space) const { return state.next[static_cast<std::size_t>(space)]; }
  /// How many types or basic blocks the open block has in all.
  std::uint64_t total() const { return totals[open.back().ordinal]; }
  /// The value id of the function whose body is open.
  std::optional<std::uint64_t> function() const;
  /// The row of a record in the open block.
  const Row &rowFor(std::uint64_t code, std::span<const std::uint64_t> operands) const;

  // These look in the open function and then the module or, given a function's value id, in that function's body.
  const Definition *find(Space space, std::string_view label, std::optional<std::uint64_t> inFunction = {}) const;
  const Definition *find(Space space, std::uint64_t id, std::optional<std::uint64_t> inFunction = {}) const;

private:
  struct Scope {
    std::vector<Definition> byId, byLabel;
    /// In a module's scope: the value ids of the functions that have bodies, and the scopes of the bodies.
    std::vector<std::uint64_t> functions, bodies;
  };
  struct OpenBlock {
    BlockId id;
    std::size_t ordinal;
    std::uint64_t typesBefore;
  };
  struct State {
    std::array<std::uint64_t, SpaceCount> next{}, beforeBody{};
    Dialect dialect = Dialect::Modern;
    std::uint64_t version = 0, summaryVersion = 0;
    bool inBasicBlock = false;
    /// Scope 0 stands for none.
    std::size_t module = 0, body = 0;
  };

  std::uint64_t &counter(Space space) { return state.next[static_cast<std::size_t>(space)]; }
  std::size_t enterScope();
  void define(Space space, std::uint64_t id, std::string_view label);
  void noteFacts(const Row &row, std::span<const std::uint64_t> operands);
  std::array<const Scope *, 2> scopesToSearch(std::optional<std::uint64_t> inFunction) const;

  std::vector<Scope> scopes{1};
  std::vector<std::uint64_t> totals;
  std::vector<OpenBlock> open;
  std::size_t scopesSeen = 0, blocksSeen = 0;
  State state;
  bool gathered = false;
};

/// Whether the record has a value only if its callee returns one. In the text, a value's label says that it does.
bool isCall(const Row &row);

} // namespace bitwring::records::text
