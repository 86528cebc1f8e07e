// Gathers the schema's rows and looks them up.
#include "records/schema/table.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>

namespace bitwring::records {
namespace spelling {

RowDraft &RowDraft::defines(Space space) {
  row.defines = space;
  return *this;
}

RowDraft &RowDraft::is(std::uint32_t traits) {
  row.traits |= traits;
  return *this;
}

RowDraft &RowDraft::since(std::uint8_t major, std::uint8_t minor) {
  row.since = {major, minor};
  return *this;
}

RowDraft &RowDraft::until(std::uint8_t major, std::uint8_t minor) {
  row.until = {major, minor};
  return *this;
}

RowDraft &RowDraft::when(const Selector &selector) {
  row.selector = selector;
  return *this;
}

RowDraft Table::add(Kind kind, std::string_view name, std::initializer_list<Draft> fields) {
  Row &row = rows.emplace_back(Row{.kind = kind, .name = name, .index = static_cast<std::uint16_t>(rows.size())});
  for (const Draft &draft : fields) {
    Field field = draft.field;
    if (!draft.dependsOn.empty())
      field.condition.field = row.fieldIndex(draft.dependsOn).value();
    if (!draft.counter.empty())
      field.countedBy = row.fieldIndex(draft.counter).value();
    row.fields.push_back(field);
  }
  return RowDraft(row);
}

void Table::close(std::initializer_list<Kind> kinds) {
  for (Row &row : rows)
    if (std::ranges::find(kinds, row.kind) != kinds.end())
      row.traits |= trait::Closed;
}

} // namespace spelling

namespace {

class Schema {
public:
  Schema() {
    using namespace spelling;
    Table table;
    // Row 0 is what a graph gives for NodeId::None.
    table.add(Kind::UnknownRecord, "record",
              {number("code"), number("operands").repeat(), text("blob", Coding::Blob).optional()});
    table.add(Kind::UnknownBlock, "block", {number("id")});
    table.add(Kind::File, "file");
    for (const auto addRows : {addModuleRows, addAttributeRows, addTypeRows, addConstantRows, addInstructionRows,
                               addMetadataRows, addSummaryRows, addLegacyRows})
      addRows(table);
    all = std::move(table.rows);
    for (const Row &row : all) {
      Run &run = runs[static_cast<std::size_t>(row.kind)];
      run.first = run.count == 0 ? row.index : run.first;
      assert(run.first + run.count == row.index && "the rows of a kind must be adjacent");
      ++run.count;
    }
  }

  std::span<const Row> of(Kind kind) const {
    const Run run = runs[static_cast<std::size_t>(kind)];
    return {all.data() + run.first, run.count};
  }

  std::vector<Row> all;

private:
  struct Run {
    std::uint16_t first, count;
  };
  std::array<Run, 0x10000> runs{};
};

const Schema &schema() {
  static const Schema instance;
  return instance;
}

constexpr unsigned FirstOwnCode = 0xF0;
constexpr unsigned FirstOwnBlock = static_cast<unsigned>(BlockId::SyncScopes) + 1;

} // namespace

std::string Release::text() const {
  return major < 4 ? std::to_string(major) + "." + std::to_string(minor) : std::to_string(major);
}

std::optional<Release> releaseOfProducer(std::string_view producer) {
  constexpr std::string_view Prefix = "LLVM";
  if (!producer.starts_with(Prefix))
    return std::nullopt;
  const char *end = producer.data() + producer.size();
  Release release;
  const auto [next, error] = std::from_chars(producer.data() + Prefix.size(), end, release.major);
  if (error != std::errc())
    return std::nullopt;
  if (release.major < 4 && next != end)
    std::from_chars(next + 1, end, release.minor);
  return release;
}

std::string_view name(Space space) {
  constexpr std::array<std::string_view, SpaceCount> Names = {
      "nothing",         "type",   "value",   "metadata",          "basic block",   "instruction", "attribute list",
      "attribute group", "comdat", "section", "garbage collector", "metadata kind", "bundle tag",  "sync scope"};
  return Names[static_cast<std::size_t>(space)];
}

bool Selector::matches(std::span<const std::uint64_t> operands) const {
  return operands.size() >= minOperands && operands.size() <= maxOperands &&
         (!parity || operands.size() % 2 == *parity) && ((operands.empty() ? 0 : operands[0]) & mask) == value;
}

std::optional<std::uint8_t> Row::fieldIndex(std::string_view fieldName) const {
  const auto found = std::ranges::find(fields, fieldName, &Field::name);
  if (found == fields.end())
    return std::nullopt;
  return static_cast<std::uint8_t>(found - fields.begin());
}

std::span<const Row> rows() { return schema().all; }

std::span<const Row> rowsOf(Kind kind) { return schema().of(kind); }

const Row &rowOf(Kind kind) {
  assert(!rowsOf(kind).empty());
  return rowsOf(kind).front();
}

const Row *findRow(BlockId block, std::uint64_t code, std::span<const std::uint64_t> operands) {
  if (code >= FirstOwnCode || block >= BlockId::Unknown)
    return nullptr;
  const auto candidates = rowsOf(makeKind(block == BlockId::FullLtoSummary ? BlockId::Summary : block, code));
  for (const Row &row : candidates)
    if (row.selector.matches(operands))
      return &row;
  // A record that fits no layout is best explained against the newest.
  return candidates.empty() ? nullptr : candidates.data();
}

const Row *findBlockRow(std::uint64_t id) {
  const auto found = id < FirstOwnBlock ? rowsOf(kindOfBlock(static_cast<BlockId>(id))) : std::span<const Row>();
  return found.empty() ? nullptr : found.data();
}

bool belongsIn(BlockId block, BlockId parent) {
  switch (block) {
  case BlockId::BlockInfo:
    return true;
  case BlockId::Identification:
  case BlockId::Module:
  case BlockId::StringTable:
  case BlockId::SymbolTable:
    return parent == BlockId::File;
  case BlockId::Attachments:
    return parent == BlockId::Function;
  case BlockId::Constants:
  case BlockId::Metadata:
  case BlockId::UseLists:
  case BlockId::ValueSymbols:
    return parent == BlockId::Module || parent == BlockId::Function;
  default:
    return parent == BlockId::Module;
  }
}

const Field &extraField() {
  static constexpr Field Extra{.name = "extra", .optional = true, .group = 1};
  return Extra;
}

} // namespace bitwring::records
