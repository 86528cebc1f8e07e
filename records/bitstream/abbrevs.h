// Tracks which abbreviations are in force while a stream is read or written.
#pragma once

#include "records/bitstream/stream.h"

#include <deque>
#include <map>

namespace bitwring::records {

inline constexpr std::string_view Char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
/// The widest Fixed or Vbr operand, and the widest abbreviation id, that LLVM reads.
inline constexpr unsigned MaxWidth = 32;

/// From the operands of a DefineAbbrev entry: an encoding and a value for each.
Abbrev abbrevFromOperands(std::span<const std::uint64_t> operands);

/// Why no record can use the abbreviation, or empty if one can.
std::string_view whyUnusable(std::span<const AbbrevOp> abbrev);

class AbbrevScopes {
public:
  struct Defined {
    Abbrev ops;
    std::string_view whyUnusable;
  };

  void enter(std::uint32_t block, unsigned width);
  void leave() { scopes.pop_back(); }
  /// False in a block-info block that has not yet said which block it describes.
  bool define(Abbrev abbrev);
  /// Follows a block-info block's records.
  void noteRecord(std::uint32_t code, std::span<const std::uint64_t> operands) {
    if (block() == BlockInfoId && code == SetBlockIdCode && !operands.empty())
      described = operands[0];
  }

  std::size_t depth() const { return scopes.size() - 1; }
  std::uint32_t block() const { return scopes.back().block; }
  unsigned width() const { return scopes.back().width; }
  /// How many are in force.
  std::size_t count() const { return scopes.back().inheritedCount + scopes.back().own.size(); }
  /// Null if the id is not defined here.
  const Defined *find(std::uint64_t id) const {
    const Scope &scope = scopes.back();
    const std::uint64_t position = id - FirstAbbrevId;
    if (position < scope.inheritedCount)
      return &(*scope.inherited)[position];
    return position < count() ? &scope.own[position - scope.inheritedCount] : nullptr;
  }

private:
  static constexpr std::uint32_t BlockInfoId = 0, SetBlockIdCode = 1;

  struct Scope {
    std::uint32_t block = ~0U;
    unsigned width = 2;
    const std::vector<Defined> *inherited = nullptr;
    std::size_t inheritedCount = 0;
    std::vector<Defined> own = {};
  };

  std::vector<Scope> scopes{1};
  /// One table per block-info block: the last is in force, and open blocks may still use the others.
  std::deque<std::map<std::uint64_t, std::vector<Defined>>> infos;
  std::optional<std::uint64_t> described;
};

} // namespace bitwring::records
