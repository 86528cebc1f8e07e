// Turns the names of records into an aim.
#include "cli/record_flag.h"

#include "corpus/corpus.h"
#include "support/terminal.h"
#include "support/trouble.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace bitwring::cli {
namespace {

std::string nearestRecord(llvm::StringRef name) {
  const auto distance = [&](const records::Row &row) {
    return records::isBlock(row.kind) ? ~0U : name.edit_distance_insensitive(row.name);
  };
  return std::string(std::ranges::min_element(records::rows(), {}, distance)->name);
}

} // namespace

void RecordFlag::addTo(Command &command) {
  command.options.push_back(
      {"--record", &names, "Aim at these records, named as dump prints them, such as DIMacroFile", "NAME,..."});
}

std::optional<mutators::Aim> RecordFlag::aim(bool ownSeeds) const {
  if (names.empty())
    return std::nullopt;
  mutators::RowSet rows;
  for (const std::string &name : names) {
    if (mutators::rowsNamed(name).none())
      throw support::CouldNotRun("--record: the schema has no record '" + support::printableLine(name) +
                                 "'; the nearest is " + nearestRecord(name));
    rows |= mutators::rowsNamed(name);
  }
  std::vector<std::string_view> seeds;
  for (const EmbeddedFile &seed : corpus::seeds())
    seeds.push_back(seed.contents);
  mutators::Aim aim(rows, seeds);
  for (const std::string &name : names)
    if (!ownSeeds && (aim.exemplified() & mutators::rowsNamed(name)).none())
      throw support::CouldNotRun("--record " + name +
                                 ": no seed or mutant has one. Give a seed that does, unless it belongs to the "
                                 "encoding or the summary, which the mutators leave out");
  return aim;
}

} // namespace bitwring::cli
