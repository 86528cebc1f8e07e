// `--record`, which `fuzz` and `mutate` share.
#pragma once

#include "cli/command.h"
#include "fuzzers/mutators/aim.h"

namespace bitwring::cli {

struct RecordFlag {
  std::vector<std::string> names;

  void addTo(Command &command);
  /// Nothing if no record is named. Throws `CouldNotRun` for a name that the schema lacks, and unless the user has
  /// `ownSeeds`, for a record that neither a built-in seed nor a mutant of one has.
  std::optional<mutators::Aim> aim(bool ownSeeds) const;
};

} // namespace bitwring::cli
