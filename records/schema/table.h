// The words in which the *_rows.cpp files spell the schema.
//
//   table.add(Kind::Freeze, "freeze", {typed("value")}).value().since(10);
#pragma once

#include "records/schema/schema.h"

#include <initializer_list>

namespace bitwring::records::spelling {

inline constexpr std::uint64_t Max8 = 0xFF, Max16 = 0xFFFF, Max24 = 0xFFFFFF, Max32 = 0xFFFFFFFF;

/// A field that still names the fields it depends on. The table turns the names into indexes.
struct Draft {
  Field field;
  std::string_view dependsOn = {}, counter = {};

  consteval Draft optional() const {
    Draft draft = *this;
    draft.field.optional = true;
    return draft;
  }
  consteval Draft unused() const {
    Draft draft = *this;
    draft.field.unused = true;
    return draft;
  }
  consteval Draft enforced() const {
    Draft draft = *this;
    draft.field.enforced = true;
    return draft;
  }
  /// A release after the row's first added it in place of another.
  consteval Draft from(std::uint8_t major) const {
    Draft draft = *this;
    draft.field.since = {major, 0};
    return draft;
  }
  /// A release after the row's first added it at the end.
  consteval Draft since(std::uint8_t major, std::uint8_t minor = 0) const {
    Draft draft = optional();
    draft.field.since = {major, minor};
    return draft;
  }
  /// The last release that writes it, in a row that lives on.
  consteval Draft until(std::uint8_t major) const {
    Draft draft = *this;
    draft.field.until = {major, 0};
    return draft;
  }
  consteval Draft becomes(std::string_view later) const {
    Draft draft = *this;
    draft.field.laterName = later;
    return draft;
  }
  consteval Draft whenAbsent(std::uint64_t value) const {
    Draft draft = *this;
    draft.field.absent = value;
    return draft;
  }
  consteval Draft wants(std::uint32_t traits) const {
    Draft draft = *this;
    draft.field.wants = traits;
    return draft;
  }
  /// This and the next `fields - 1` repeat.
  consteval Draft repeat(std::uint8_t fields = 1, std::uint8_t leaving = 0) const {
    Draft draft = *this;
    draft.field.group = fields;
    draft.field.leaving = leaving;
    return draft;
  }
  consteval Draft countedBy(std::string_view count, std::uint8_t fields = 1) const {
    Draft draft = repeat(fields);
    draft.counter = count;
    return draft;
  }
  consteval Draft when(Condition::Test test, std::uint64_t value = 0, std::string_view other = {}) const {
    Draft draft = *this;
    draft.field.condition = {test, 0, value};
    draft.dependsOn = other;
    return draft;
  }
  consteval Draft ifSet(std::string_view other, std::uint64_t bits) const {
    return when(Condition::Test::BitsSet, bits, other);
  }
  consteval Draft ifClear(std::string_view other, std::uint64_t bits) const {
    return when(Condition::Test::BitsClear, bits, other);
  }
  consteval Draft ifRemaining(std::uint64_t operands) const { return when(Condition::Test::Remaining, operands); }
};

/// One bit of a Flags field, which this release was the first to write.
consteval Part flag(std::string_view name, std::uint8_t shift, Release since) {
  return {.name = name, .shift = shift, .since = since};
}

consteval Draft number(std::string_view name, std::uint64_t max = ~std::uint64_t{0}) {
  return {{.name = name, .max = max}};
}
consteval Draft boolean(std::string_view name) { return number(name, 1); }
/// The base-2 logarithm plus one, or zero for none.
consteval Draft alignment() { return number("align", 33).enforced(); }
consteval Draft signedNumber(std::string_view name) { return {{.name = name, .role = Role::Signed}}; }
consteval Draft count(std::string_view name) { return {{.name = name, .role = Role::Count}}; }
consteval Draft ownId() { return {{.name = "id", .role = Role::OwnId}}; }
consteval Draft offset(std::string_view name) { return {{.name = name, .role = Role::Offset}}; }
consteval Draft numbers(std::string_view name, Coding coding) { return {{.name = name, .coding = coding}}; }
consteval Draft text(std::string_view name, Coding coding = Coding::Rest) {
  return {{.name = name, .role = Role::Text, .coding = coding}};
}
consteval Draft choice(std::string_view name, std::span<const Enumerator> values) {
  return {{.name = name, .role = Role::Enum, .max = values.back().value, .values = values}};
}
consteval Draft flags(std::string_view name, std::span<const Part> parts) {
  std::uint64_t all = 0;
  for (const Part &part : parts)
    all |= part.mask();
  return {{.name = name, .role = Role::Flags, .max = all, .parts = parts}};
}

consteval Draft id(std::string_view name, Space space, Coding coding = Coding::Plain) {
  return {{.name = name, .role = Role::Id, .coding = coding, .space = space}};
}
consteval Draft type(std::string_view name = "type") { return id(name, Space::Type); }
consteval Draft absolute(std::string_view name) { return id(name, Space::Value); }
consteval Draft constant(std::string_view name) { return absolute(name).wants(trait::Constant); }
consteval Draft relative(std::string_view name) { return id(name, Space::Value, Coding::Relative); }
consteval Draft typed(std::string_view name) { return id(name, Space::Value, Coding::RelativeTyped); }
consteval Draft block(std::string_view name) { return id(name, Space::Block); }
/// Metadata that may be absent.
consteval Draft metadata(std::string_view name, std::uint32_t wants = 0) {
  return id(name, Space::Metadata, Coding::PlusOne).wants(wants);
}
consteval Draft requiredMetadata(std::string_view name, std::uint32_t wants = 0) {
  return id(name, Space::Metadata).wants(wants);
}

/// Completes the row just added.
class RowDraft {
public:
  explicit RowDraft(Row &added) : row(added) {}

  RowDraft &defines(Space space);
  RowDraft &is(std::uint32_t traits);
  RowDraft &since(std::uint8_t major, std::uint8_t minor = 0);
  RowDraft &until(std::uint8_t major, std::uint8_t minor = 0);
  RowDraft &when(const Selector &selector);

private:
  Row &row;
};

class Table {
public:
  /// The rows of one kind go together, the newest first.
  RowDraft add(Kind kind, std::string_view name, std::initializer_list<Draft> fields = {});

  /// Gives the rows of these kinds trait::Closed.
  void close(std::initializer_list<Kind> kinds);

  std::vector<Row> rows;
  std::vector<OperatorFlags> operatorFlags;
};

void addModuleRows(Table &table);
void addAttributeRows(Table &table);
void addTypeRows(Table &table);
void addConstantRows(Table &table);
void addInstructionRows(Table &table);
void addMetadataRows(Table &table);
void addSummaryRows(Table &table);
void addLegacyRows(Table &table);

// Shared by instructions and constant expressions.
// clang-format off
inline constexpr Enumerator BinaryOpcodes[] = {
    {0, "add"}, {1, "sub"}, {2, "mul"}, {3, "udiv"}, {4, "sdiv"}, {5, "urem"}, {6, "srem"}, {7, "shl"}, {8, "lshr"},
    {9, "ashr"}, {10, "and"}, {11, "or"}, {12, "xor"}};
inline constexpr Enumerator UnaryOpcodes[] = {{0, "fneg"}};
inline constexpr Enumerator CastOpcodes[] = {
    {0, "trunc"}, {1, "zext"}, {2, "sext"}, {3, "fptoui"}, {4, "fptosi"}, {5, "uitofp"}, {6, "sitofp"}, {7, "fptrunc"},
    {8, "fpext"}, {9, "ptrtoint"}, {10, "inttoptr"}, {11, "bitcast"}, {12, "addrspacecast", {3, 4}},
    {13, "ptrtoaddr", {22}}};
inline constexpr Enumerator Predicates[] = {
    {0, "ffalse"}, {1, "foeq"}, {2, "fogt"}, {3, "foge"}, {4, "folt"}, {5, "fole"}, {6, "fone"}, {7, "ford"}, {8, "funo"},
    {9, "fueq"}, {10, "fugt"}, {11, "fuge"}, {12, "fult"}, {13, "fule"}, {14, "fune"}, {15, "ftrue"}, {32, "eq"},
    {33, "ne"}, {34, "ugt"}, {35, "uge"}, {36, "ult"}, {37, "ule"}, {38, "sgt"}, {39, "sge"}, {40, "slt"}, {41, "sle"}};
inline constexpr Part GepFlags[] = {{"inbounds", 0}, flag("nusw", 1, {19}), flag("nuw", 2, {19})};
// clang-format on

inline constexpr Draft OperatorFlagsField = {
    {.name = "flags", .max = Max8, .optional = true, .holdsOperatorFlags = true}};

} // namespace bitwring::records::spelling
