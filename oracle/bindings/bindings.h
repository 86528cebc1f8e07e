// Where LLVM keeps in memory what each field of the schema says. The rows are in this folder's *_fields.cpp files.
#pragma once

#include "records/schema/field_id.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class DbgRecord;
class Instruction;
class MDNode;
class Metadata;
class Type;
class Value;
} // namespace llvm

namespace bitwring::oracle::bindings {

using records::FieldId;
using records::Kind;
using records::Space;

/// What LLVM has for one operand of a record: a number, a text, or with a `space` the object that an id stands for.
struct Held {
  std::uint64_t number = 0;
  /// Also the name of an enumerator, or of an entry in a table such as the sections.
  std::optional<std::string_view> text;
  Space space = Space::None;
  const void *object = nullptr;
  /// A reader takes this value when the record ends before it.
  bool isImplied = false;
};
using HeldList = llvm::SmallVector<Held, 4>;

/// Adds one entry for each operand that the field should have. `object` points to the root class of the record's
/// family: a Type, a Value, a Metadata or a DbgRecord, or one of the classes in other_fields.cpp.
using Getter = void (*)(const void *object, HeldList &into);

/// How one field of a row is found. With neither member set, it has no binding.
struct Binding {
  Getter whole = nullptr;
  /// For flags that LLVM keeps one by one.
  std::vector<std::pair<FieldId, Getter>> parts;

  bool exists() const { return whole != nullptr || !parts.empty(); }
  /// Zero for a part with no binding.
  std::uint64_t part(FieldId id, const void *object) const;
};

/// One for each of the row's fields.
std::span<const Binding> bindingsOf(const records::Row &row);

/// Why the field needs no binding in the linked LLVM. Empty if it needs one.
std::string_view whyUnbound(const records::Row &row, const records::Field &field);

/// Whether LLVM means something by a bit or an enumerator that it wrote. Debug info keeps any number that it is given.
bool isMeant(const records::Row &row, const records::Field &field, std::uint64_t value);

/// The flags of an instruction or a constant expression, by the names that the schema gives them.
struct OperatorFlag {
  FieldId id;
  Getter get;
};
std::span<const OperatorFlag> operatorFlags();

// The kind of record that an object is written as, or UnknownRecord for one that is newer than the bindings.
Kind kindOf(const llvm::Type &type);
/// Inline assembly counts as a constant.
Kind kindOfConstant(const llvm::Value &value);
Kind kindOf(const llvm::Instruction &instruction);
Kind kindOf(const llvm::DbgRecord &debug);
Kind kindOf(const llvm::Metadata &metadata);

/// The object of a record of attachments: each kind's name, and its node.
using Attachments = llvm::SmallVector<std::pair<std::string_view, const llvm::MDNode *>, 4>;

} // namespace bitwring::oracle::bindings
