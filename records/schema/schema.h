// What each block and record of LLVM's bitcode means: one row per record layout, one field per operand.
// The rows themselves are in this folder's *_rows.cpp files.
#pragma once

#include "records/schema/kind.h"

#include <array>
#include <compare>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::records {

struct Release {
  std::uint8_t major = 0, minor = 0;

  auto operator<=>(const Release &) const = default;
  /// "3.8" or "19".
  std::string text() const;
};
inline constexpr Release OldestRelease{3, 0}, NewestRelease{23, 0}, NoEnd{255, 0};

/// The release that an identification string such as "LLVM19.1.7" names.
std::optional<Release> releaseOfProducer(std::string_view producer);

/// Stands for the name of a field, or of a part of one, in every row that has it. The build lists them from the rows,
/// in records/schema/field_id.h: the field "scopeLine" is `FieldId::ScopeLine`.
enum class FieldId : std::uint16_t;
std::string_view name(FieldId id);
/// In the order of their ids. The first, `FieldId::None`, is empty.
std::span<const std::string_view> fieldNames();

/// The things that a file numbers, each on its own.
enum class Space : std::uint8_t {
  None,
  Type,
  Value,
  Metadata,
  Block,       ///< A function's basic blocks.
  Instruction, ///< All of a function's instructions, with or without a value.
  AttributeList,
  AttributeGroup,
  Comdat,
  Section,
  Gc,
  MetadataKind,
  BundleTag,
  SyncScope,
};
inline constexpr std::size_t SpaceCount = static_cast<std::size_t>(Space::SyncScope) + 1;
/// "type", "basic block", "metadata kind".
std::string_view name(Space space);

/// What a row is, as bits. A field's `wants` names those of which its target should have one.
namespace trait {
enum : std::uint32_t {
  Instruction = 1U << 0,
  Terminator = 1U << 1,
  /// Follows from the rest of the file, so the graph has no node for it and encoding makes it afresh.
  Derived = 1U << 2,
  /// Says something about another node (its name, use-list or attachments), and goes when that node does.
  Annotation = 1U << 3,
  /// Belongs to the instruction before it: a debug location or debug record.
  Trailer = 1U << 4,
  Constant = 1U << 5, ///< Globals included.
  Global = 1U << 6,
  Function = 1U << 7,
  FunctionType = 1U << 8,
  String = 1U << 9,
  Node = 1U << 10,
  ValueAsMetadata = 1U << 11,
  ArgList = 1U << 12,
  Tuple = 1U << 13,
  File = 1U << 14,
  Scope = 1U << 15,
  LocalScope = 1U << 16,
  DebugType = 1U << 17,
  DerivedType = 1U << 18,
  SubroutineType = 1U << 19,
  Unit = 1U << 20,
  Subprogram = 1U << 21,
  LocalVariable = 1U << 22,
  GlobalVariable = 1U << 23,
  Expression = 1U << 24,
  Location = 1U << 25,
  Label = 1U << 26,
  AssignId = 1U << 27,
  /// A reader refuses a record with more operands than it knows, so each field added since needs a newer reader.
  Closed = 1U << 28,
};
} // namespace trait

enum class Role : std::uint8_t {
  Number, ///< From 0 to `max`.
  Signed, ///< The sign is in the lowest bit.
  Enum,   ///< One of `values`.
  Flags,  ///< Made of `parts`.
  Count,  ///< How often a later group of fields repeats. Encoding sets it.
  OwnId,  ///< The id by which others refer to this record. Encoding sets it.
  Offset, ///< A position or size in the file.
  Text,
  Id, ///< Refers to something in `space`.
};

/// How a field becomes operands of the record.
enum class Coding : std::uint8_t {
  Plain,
  // Ids. The relative ones count back from the next value's id, but are absolute in a module of version 0.
  PlusOne, ///< Zero means none.
  Relative,
  RelativeTyped,  ///< A forward reference is followed by its type.
  RelativeSigned, ///< As a phi has them.
  Argument,       ///< By the callee's type: a block for a label, relative metadata, or a value, typed if variadic.
  BundleInput,    ///< RelativeTyped, or a marker and then a metadata id.
  ByType,         ///< By the type before it: a metadata id, nothing for void, or a value.
  ForeignBlock,   ///< A block of the function named before it.
  GlobalOrNumber, ///< A summary also numbers what the module does not define; those ids stay numbers.
  // Text.
  Rest,
  ZeroEnded,
  Sized,       ///< The length comes first.
  StringTable, ///< An offset and a size.
  Blob,
  NameRecord, ///< Held by the record before this one.
  // Runs of numbers whose first ones tell how long they are.
  Range,      ///< A bit width, then two bounds, which above 64 bits follow a word with both their lengths.
  RangeList,  ///< A count and a bit width, then the bounds of each.
  WideInt,    ///< A word with the length (high half) and the bit width, then the words.
  CaseRanges, ///< A count, then for each whether it is one value, and its one or two bounds, as wide as the switch's
              ///< type.
};

/// Announces metadata among a bundle's inputs.
inline constexpr std::uint64_t BundleMetadataMarker = 0x80000000;

struct Enumerator {
  std::uint64_t value;
  std::string_view name;
  /// The first and last releases that write it.
  Release since = OldestRelease, until = NoEnd;
};

/// Some bits of a Flags field.
struct Part {
  std::string_view name;
  std::uint8_t shift;
  std::uint8_t width = 1;
  /// Tells the reader which layout the record has, and nothing about the module.
  bool form = false;
  /// The first release that writes it.
  Release since = OldestRelease;
  FieldId id = {};

  constexpr std::uint64_t mask() const { return (~std::uint64_t{0} >> (64 - width)) << shift; }
};

/// When a field is in the record.
struct Condition {
  enum class Test : std::uint8_t {
    Always,
    BitsSet,        ///< `field` has a bit of `value`.
    BitsClear,      ///< `field` has no bit of `value`.
    OneOf,          ///< Bit number `field`'s-value of `value` is set.
    Remaining,      ///< At least `value` operands remain.
    StringTable,    ///< The module's version is 2 or more.
    NoStringTable,  ///< It is less.
    SummaryVersion, ///< The summary's version is at least `value`.
    FirstSummary,   ///< It is 1.
  };

  Test test = Test::Always;
  /// An earlier field of the row.
  std::uint8_t field = 0;
  std::uint64_t value = 0;
};

struct Field {
  std::string_view name;
  FieldId id = {};
  Role role = Role::Number;
  Coding coding = Coding::Plain;
  Space space = Space::None;
  /// Traits of which the target should have one; any target when zero. For strings, nodes, constants, functions and
  /// function types the reader insists. The other debug-info classes are the verifier's business.
  std::uint32_t wants = 0;
  std::uint64_t max = ~std::uint64_t{0};
  std::span<const Enumerator> values = {};
  std::span<const Part> parts = {};
  Condition condition = {};
  /// The record may end before it.
  bool optional = false;
  /// The reader ignores it.
  bool unused = false;
  /// The reader refuses a value out of range or dies on it, where in other fields it cuts it down or takes a default.
  /// For a debug-info operand, the verifier dies on a target that it does not want.
  bool enforced = false;
  /// On the first field of a group that repeats: how many fields the group has.
  std::uint8_t group = 0;
  /// The group repeats as often as this Count field says, or without one until only `leaving` operands remain.
  std::optional<std::uint8_t> countedBy = {};
  std::uint8_t leaving = 0;
  /// The first and last releases that write it.
  Release since = OldestRelease, until = NoEnd;
  /// What it counts as when the record ends before it.
  std::uint64_t absent = 0;
  /// The field, or the part of one, in which later releases keep the same thing.
  std::string_view laterName = {};
  FieldId later = {};
  /// What its bits mean depends on the operator and its type: see `operatorFlags()`.
  bool holdsOperatorFlags = false;

  bool isIn(Release release) const { return since <= release && release <= until; }
  /// The bits of the parts that the release writes.
  std::uint64_t bitsIn(Release release) const;
  /// Whether the release writes this number here.
  bool allows(std::uint64_t value, Release release) const;
  /// Empty unless one of `values` is this.
  std::string_view nameOf(std::uint64_t value) const;
};

/// Flags that some operators have.
struct OperatorFlags {
  enum class On : std::uint8_t { Anything, Integers, Floats };

  std::span<const Part> parts;
  /// Names of opcodes, or of rows.
  std::array<std::string_view, 4> operators;
  On on = On::Anything;
  Release since = OldestRelease;
};
std::span<const OperatorFlags> operatorFlags();

/// Tells apart the rows of a code that has had several layouts.
struct Selector {
  /// What the first operand must have under `mask`.
  std::uint64_t mask = 0, value = 0;
  std::uint32_t minOperands = 0, maxOperands = ~0U;
  /// The number of operands modulo 2.
  std::optional<std::uint8_t> parity = {};

  bool matches(std::span<const std::uint64_t> operands) const;
};

struct Row {
  Kind kind;
  /// Unique within its block.
  std::string_view name;
  /// Where the record takes the next id. A call that returns void takes none.
  Space defines = Space::None;
  std::uint32_t traits = 0;
  std::vector<Field> fields = {};
  Selector selector = {};
  /// The first and last releases that write it.
  Release since = OldestRelease, until = NoEnd;
  /// Its place in `rows()`.
  std::uint16_t index = 0;
  /// For each FieldId, one more than the place of the first such field, or zero.
  const std::uint8_t *places = nullptr;

  bool is(std::uint32_t anyOfTraits) const { return (traits & anyOfTraits) != 0; }
  bool isIn(Release release) const { return since <= release && release <= until; }
  std::optional<std::uint8_t> fieldIndex(FieldId id) const {
    const std::uint8_t place = places[static_cast<std::size_t>(id)];
    return place == 0 ? std::nullopt : std::optional<std::uint8_t>(place - 1);
  }
  /// For a name that an input gives.
  std::optional<std::uint8_t> fieldNamed(std::string_view fieldName) const;
};

inline constexpr std::size_t MaxRows = 512;
/// Every row, blocks included. The rows of one kind are adjacent, the newest first.
std::span<const Row> rows();
/// Empty if the schema lacks the kind.
std::span<const Row> rowsOf(Kind kind);
/// The newest row of a kind that the schema has.
const Row &rowOf(Kind kind);
/// The row that describes a record of the file, or null.
const Row *findRow(BlockId block, std::uint64_t code, std::span<const std::uint64_t> operands);
/// The row of a block of the file, or null.
const Row *findBlockRow(std::uint64_t id);
/// Elsewhere, a reader passes over a block as it does over one that it does not know.
bool belongsIn(BlockId block, BlockId parent);
/// Stands for the operands that a record has beyond its row's fields.
const Field &extraField();

/// How an attribute is stored in its group: the values of that record's "form" field.
enum class AttributeForm : std::uint8_t { Flag, Integer, String = 3, StringPair, TypeMissing, Type, Range, RangeList };

/// The form in which the newest release writes the attribute with this "key".
std::optional<AttributeForm> formOfAttribute(std::uint64_t key);

/// Whether that release writes as a flag what later ones give an integer.
constexpr bool isFlagIn(std::uint64_t key, Release release) {
  constexpr std::uint64_t UnwindTable = 33, DeadOnReturn = 103;
  return (key == UnwindTable && release < Release{15}) || (key == DeadOnReturn && release < Release{23});
}

/// From LLVM 21, the top byte of a `memory` attribute tells how its other bits are laid out.
constexpr std::uint64_t memoryAttributeVersion(Release release) {
  return std::uint64_t{release >= Release{23} ? 2U : release >= Release{21} ? 1U : 0U} << 56;
}
/// Two for each kind of memory that the release tells apart.
constexpr unsigned memoryAttributeBits(Release release) {
  return release >= Release{22} ? 12 : release >= Release{21} ? 8 : 6;
}

/// What an attribute may describe, as bits.
enum AttributePlace : std::uint8_t { OnFunction = 1, OnParameter = 2, OnResult = 4 };
/// None for a key that the schema lacks.
unsigned placesOfAttribute(std::uint64_t key);

/// The types of the parameters and results that may have an attribute.
enum class AttributeTypes : std::uint8_t { Any, NotVoid, Integer, IntegerOrVector, Pointer, PointerOrVector, Float };
AttributeTypes typesOfAttribute(std::uint64_t key);

} // namespace bitwring::records
