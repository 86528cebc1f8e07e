// The dialects from before LLVM 3.3, in which some blocks and records go by other numbers. A record has the same row
// and kind in every dialect, so only reading and writing need to know of them. docs/legacy.md lists the differences.
#pragma once

#include "records/schema/schema.h"

namespace bitwring::records {

enum class Dialect : std::uint8_t {
  Modern,
  Llvm32, ///< Absolute value ids, and attributes as bit masks.
  Llvm30, ///< Also function types with an attribute field, and `unwind`.
  Llvm29, ///< Also the old type table.
  Llvm27, ///< Also the old codes, and the old numbering of metadata.
};

/// "2.7", or "modern".
std::string_view name(Dialect dialect);
std::optional<Dialect> dialectNamed(std::string_view text);

/// Any type may refer to a later one, and names are in a block of their own. No LLVM from 3.1 on reads that.
constexpr bool hasOldTypeTable(Dialect dialect) { return dialect >= Dialect::Llvm29; }

/// As in schema.h, for a block within a module of this dialect and for the records of such a block.
const Row *findBlockRow(Dialect dialect, std::uint64_t id);
const Row *findRow(Dialect dialect, BlockId block, std::uint64_t code, std::span<const std::uint64_t> operands);

/// The record's code or the block's id in a file. Nothing if the dialect has no such record or block.
std::optional<std::uint32_t> numberInFile(Dialect dialect, Kind kind);

/// Where the record takes the next id: its row's space, save that in 2.7 named metadata uses up a metadata id.
constexpr Space spaceTaken(Dialect dialect, const Row &row) {
  return dialect == Dialect::Llvm27 && row.kind == Kind::MdNamed ? Space::Metadata : row.defines;
}

/// Whether the ids that a function took in this space are free again after it.
constexpr bool isGivenBack(Dialect dialect, Space space) {
  return space == Space::Value || space == Space::Block || space == Space::Instruction ||
         (space == Space::Metadata && dialect != Dialect::Llvm27);
}

} // namespace bitwring::records
