// Our own engine: for `roundtrip`, whose mutants it sifts in batches, and for any campaign in which another
// implementation takes part. Its workers are forks of the campaign, which share the implementations that it has
// started.
#pragma once

#include "fuzzers/campaign/campaign.h"
#include "fuzzers/engines/scoreboard.h"
#include "support/files.h"

namespace bitwring::fuzzers {

/// The built-in seeds of bitcode as a release of the implementation's own age writes them, so that their mutants keep
/// to what it can read. Those that are older stay as they are.
std::vector<support::NamedFile> seedsFor(const Settings &settings);

/// Mutates and runs until the process is killed. Throws `CouldNotRun`.
[[noreturn]] void runOwnEngine(const Settings &settings, Membership member,
                               const std::vector<support::NamedFile> &seeds, std::size_t maxSize, std::uint64_t seed);

} // namespace bitwring::fuzzers
