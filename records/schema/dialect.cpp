// The rows that only the old dialects have, and the numbers by which those dialects know blocks and records.
#include "records/schema/dialect.h"

#include "records/schema/table.h"

#include <algorithm>
#include <array>

namespace bitwring::records {
namespace {

constexpr std::array<std::string_view, 5> Names = {"modern", "3.2", "3.0", "2.9", "2.7"};
constexpr std::uint32_t FirstOwnNumber = 0xF0;

struct Renumbering {
  /// This dialect has it, and all older ones.
  Dialect newest;
  std::uint32_t number;
  Kind kind;
};

constexpr Renumbering Renumberings[] = {
    {Dialect::Llvm30, 14, Kind::Unwind},
    {Dialect::Llvm29, 10, Kind::TypesBlock},
    {Dialect::Llvm29, 13, Kind::TypeNamesBlock},
    {Dialect::Llvm29, 10, Kind::TypeNamedStruct},
    {Dialect::Llvm29, 17, Kind::Malloc},
    {Dialect::Llvm29, 18, Kind::Free},
    {Dialect::Llvm29, 21, Kind::StoreValueFirst},
    {Dialect::Llvm29, 25, Kind::GetResult},
    {Dialect::Llvm27, 2, Kind::MdOldNode},
    {Dialect::Llvm27, 3, Kind::MdOldFunctionNode},
    {Dialect::Llvm27, 5, Kind::MdNamed},
    {Dialect::Llvm27, 7, Kind::Attachment},
    {Dialect::Llvm27, 22, Kind::Call},
    {Dialect::Llvm27, 32, Kind::DebugLoc},
};

/// What a number stands for in the dialect, given what it stands for today.
std::optional<Kind> renumbered(Dialect dialect, std::optional<BlockId> within, std::uint64_t number) {
  for (const Renumbering &one : Renumberings)
    if (dialect >= one.newest && one.number == number &&
        (within ? !isBlock(one.kind) && blockOf(one.kind) == *within : isBlock(one.kind)))
      return one.kind;
  return std::nullopt;
}

} // namespace

void spelling::addLegacyRows(Table &table) {
  const auto add = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields = {}) {
    return table.add(kind, name, fields).since(2, 7).until(2, 9);
  };
  add(Kind::TypeNamesBlock, "type_names");
  add(Kind::TypeNameEntry, "name", {type(), text("name")}).is(trait::Annotation);
  add(Kind::Unwind, "unwind").is(trait::Instruction | trait::Terminator).until(3, 0);
  add(Kind::Malloc, "malloc", {type(), absolute("size"), alignment()}).is(trait::Instruction).defines(Space::Value);
  add(Kind::Free, "free", {typed("pointer")}).is(trait::Instruction);
  add(Kind::StoreValueFirst, "store_value_first",
      {typed("value"), relative("pointer"), alignment(), boolean("volatile")})
      .is(trait::Instruction);
  add(Kind::GetResult, "getresult", {typed("aggregate"), number("index", Max32)})
      .is(trait::Instruction)
      .defines(Space::Value);
  add(Kind::AllocaOld, "alloca_old", {type(), absolute("size"), alignment()})
      .is(trait::Instruction)
      .defines(Space::Value);
}

std::string_view name(Dialect dialect) { return Names[static_cast<std::size_t>(dialect)]; }

std::optional<Dialect> dialectNamed(std::string_view text) {
  const auto *found = std::ranges::find(Names, text);
  return found == Names.end() ? std::nullopt : std::optional(static_cast<Dialect>(found - Names.begin()));
}

const Row *findBlockRow(Dialect dialect, std::uint64_t id) {
  const std::optional<Kind> kind = dialect == Dialect::Modern ? std::nullopt : renumbered(dialect, {}, id);
  return kind ? &rowOf(*kind) : findBlockRow(id);
}

const Row *findRow(Dialect dialect, BlockId block, std::uint64_t code, std::span<const std::uint64_t> operands) {
  if (dialect == Dialect::Modern) [[likely]]
    return findRow(block, code, operands);
  if (hasOldTypeTable(dialect) && block == BlockId::Function && code == codeOf(Kind::Alloca) && operands.size() == 3)
    return &rowOf(Kind::AllocaOld);
  const std::optional<Kind> kind = renumbered(dialect, block, code);
  if (kind && codeOf(*kind) >= FirstOwnNumber)
    return &rowOf(*kind);
  return findRow(block, kind ? codeOf(*kind) : code, operands);
}

std::optional<std::uint32_t> numberInFile(Dialect dialect, Kind kind) {
  const std::uint32_t today = isBlock(kind) ? static_cast<std::uint32_t>(blockOf(kind)) : codeOf(kind);
  if (dialect != Dialect::Modern) {
    if (kind == Kind::AllocaOld && hasOldTypeTable(dialect))
      return codeOf(Kind::Alloca);
    for (const Renumbering &one : Renumberings)
      if (dialect >= one.newest && one.kind == kind)
        return one.number;
    if (renumbered(dialect, isBlock(kind) ? std::nullopt : std::optional(blockOf(kind)), today))
      return std::nullopt;
  }
  return today < FirstOwnNumber ? std::optional(today) : std::nullopt;
}

} // namespace bitwring::records
