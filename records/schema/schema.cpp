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
      field.condition.field = row.fieldNamed(draft.dependsOn).value();
    if (!draft.counter.empty())
      field.countedBy = row.fieldNamed(draft.counter).value();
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
    operators = std::move(table.operatorFlags);
    assert(all.size() <= MaxRows);
    giveIds();
    placeFields();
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
  std::vector<OperatorFlags> operators;
  Field extra{.name = "extra", .optional = true, .group = 1};
  std::vector<std::string_view> names{""};

private:
  /// The rows' parts are constants, so each list is copied to take its ids.
  void giveIds() {
    std::vector<std::pair<std::string_view, FieldId *>> named{{extra.name, &extra.id}};
    const auto addParts = [&](std::span<const Part> &listed) {
      if (listed.empty())
        return;
      std::vector<Part> &copy = parts.emplace_back(listed.begin(), listed.end());
      listed = copy;
      for (Part &part : copy)
        named.emplace_back(part.name, &part.id);
    };
    for (Row &row : all)
      for (Field &field : row.fields) {
        named.insert(named.end(), {{field.name, &field.id}, {field.laterName, &field.later}});
        addParts(field.parts);
      }
    for (OperatorFlags &flags : operators)
      addParts(flags.parts);
    std::ranges::sort(named);
    for (const auto &[text, id] : named) {
      if (text != names.back())
        names.push_back(text);
      *id = static_cast<FieldId>(names.size() - 1);
    }
  }

  void placeFields() {
    places.resize(all.size() * names.size());
    for (Row &row : all) {
      std::uint8_t *own = &places[row.index * names.size()];
      for (std::size_t place = row.fields.size(); place != 0; --place)
        own[static_cast<std::size_t>(row.fields[place - 1].id)] = place;
      row.places = own;
    }
  }

  std::vector<std::uint8_t> places;
  std::vector<std::vector<Part>> parts;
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

std::string_view name(FieldId id) { return schema().names[static_cast<std::size_t>(id)]; }

std::span<const std::string_view> fieldNames() { return schema().names; }

std::uint64_t Field::bitsIn(Release release) const {
  std::uint64_t bits = 0;
  for (const Part &part : parts)
    bits |= part.since <= release ? part.mask() : 0;
  return bits;
}

bool Field::allows(std::uint64_t value, Release release) const {
  if (role == Role::Flags)
    return value == 0 || (value & ~bitsIn(release)) == 0;
  if (role != Role::Enum)
    return value <= max;
  const auto found = std::ranges::find(values, value, &Enumerator::value);
  return found != values.end() && found->since <= release && release <= found->until;
}

std::string_view Field::nameOf(std::uint64_t value) const {
  const auto found = std::ranges::lower_bound(values, value, {}, &Enumerator::value);
  return found != values.end() && found->value == value ? found->name : std::string_view();
}

std::span<const OperatorFlags> operatorFlags() { return schema().operators; }

std::optional<std::uint8_t> Row::fieldNamed(std::string_view fieldName) const {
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

const Field &extraField() { return schema().extra; }

} // namespace bitwring::records
