// The parts of a file that the text spells otherwise than record by record: the wrapper, abbreviations, the string
// table and metadata strings. Each has its reading and its writing side by side.
#pragma once

#include "records/text/syntax.h"

#include <unordered_map>

namespace bitwring::records::text {

/// What follows the word "wrapper".
std::string spellWrapper(const Wrapper &wrapper);
Wrapper readWrapper(const Line &line, Errors &errors);

/// What follows the word "abbrev".
std::string spellAbbrev(std::span<const AbbrevOp> abbrev);
Abbrev readAbbrev(const Line &line, Errors &errors);

/// Lays names out as LLVM does: in the order of their first use.
class NamePacker {
public:
  /// Where `place` would put the name.
  std::uint64_t offsetFor(const std::string &name) const;
  std::uint64_t place(const std::string &name);
  /// Forgets the names placed since there were `count`.
  void keepFirst(std::size_t count);
  std::size_t count() const { return order.size(); }
  const std::string &packed() const { return table; }

private:
  std::unordered_map<std::string, std::uint64_t> offsets;
  std::vector<const std::string *> order;
  std::string table;
};

struct PackedStrings {
  std::uint64_t offset;
  std::string blob;
};
PackedStrings packStrings(std::span<const std::string> strings);
/// The strings of a METADATA_STRINGS record. Empty unless packing them gives that record again.
std::vector<std::string> unpackStrings(std::span<const std::uint64_t> operands, std::string_view blob);

/// A checksum of what the linker's symbol tables are made from: the modules' own records and the string tables.
std::uint32_t checksumOfSymbols(const Stream &stream);

} // namespace bitwring::records::text
