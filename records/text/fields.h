// Turns the named fields of one line into a record's operands.
#pragma once

#include "records/text/numbering.h"
#include "records/text/syntax.h"

namespace bitwring::records::text {

/// What a record's operands depend on besides its line and the labels.
class Surroundings {
public:
  /// Where the string table has a name, whose offset becomes operand number `position`.
  virtual std::uint64_t placeName(std::string name, std::optional<std::uint64_t> statedOffset,
                                  std::size_t position) = 0;
  /// The type of a value that `use` refers to ahead of its definition, where the text gives none.
  virtual std::uint64_t typeOf(const Definition &value, std::string_view use) = 0;
  /// Whether an argument of the call being read lies beyond its callee's parameters.
  virtual bool isVariadic(std::size_t argument) = 0;

protected:
  ~Surroundings() = default;
};

struct RecordData {
  std::vector<std::uint64_t> operands;
  std::optional<std::string> blob;
  /// The line gives an offset or hash that would else be computed.
  bool pinned = false;
};

/// Until the numbering has its labels, each stands for zero.
void readFields(const Line &line, const Row &row, const Numbering &numbering, Surroundings &surroundings,
                RecordData &record, Errors &errors);

/// A field that encoding computes, unless it is pinned.
bool isComputed(const Row &row, const Field &field);
/// A field that counts the types or basic blocks of its block.
bool isTotal(const Row &row);
/// Whether the field may be left out, to stand for zero, none or an empty string.
bool hasDefault(const Field &field);
/// Whether the row's one field goes without its name.
bool hasSoleField(const Row &row);

/// The text of a number that is no id: by the field's role, a name, flags or digits.
std::string spell(const Field &field, std::uint64_t value);
/// An id as an operand of this coding, in the record that is next.
std::uint64_t operandFor(std::uint64_t id, Coding coding, const Numbering &numbering);

} // namespace bitwring::records::text
