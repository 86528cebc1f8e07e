// The records that a user wants mutated. No mutator knows of them: an edit that misses is undone, and another drawn.
#pragma once

#include "records/bitstream/stream.h"
#include "records/graph/graph.h"

#include <bitset>

namespace bitwring::mutators {

/// By `Row::index`.
using RowSet = std::bitset<records::MaxRows>;

/// The rows of the schema that have this name, as `dump` prints it. None if it is no record's.
RowSet rowsNamed(std::string_view name);

/// Those of the stream's records.
RowSet rowsOf(const records::Stream &stream);

class Aim {
public:
  /// Looks for examples among `seeds`, and where they lack a row, among their mutants.
  Aim(const RowSet &wanted, std::span<const std::string_view> seeds);

  const RowSet &wanted() const { return rows; }
  bool isAt(const records::Row &row) const { return rows[row.index]; }
  bool isIn(const records::Graph &graph) const;
  /// Changes when such a record comes, goes, moves or is edited, as when its users or what it links to are.
  std::uint64_t fingerprint(const records::Graph &graph) const;

  /// Modules with one of the records, from which it is grafted into a parent that lacks it.
  std::span<const std::string> examples() const { return found; }
  /// The rows that those have.
  const RowSet &exemplified() const { return seen; }

private:
  RowSet rows, seen;
  std::vector<std::string> found;
};

} // namespace bitwring::mutators
