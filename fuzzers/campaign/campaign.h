// A campaign: engines on every core for a set time, with what they find confirmed, reduced and kept in one folder.
#pragma once

#include "fuzzers/campaign/changed_lines.h"
#include "fuzzers/targets/targets.h"
#include "implementations/catalogue.h"
#include "oracle/known.h"
#include "triage/finding_folder.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bitwring::fuzzers {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// `Own` leaves to libFuzzer the targets that gain nothing by it.
enum class Engine { Own, LibFuzzer, Afl };

/// What counts and `Settings::mutators` call the engine's own mutations.
inline constexpr std::string_view ByteMutatorName = "bytes";

struct Settings {
  std::string out;
  /// Files and folders, added to the built-in seeds.
  std::vector<std::string> seeds;
  /// Other campaigns' folders, to add to `out` first.
  std::vector<std::string> merged;
  /// Without it, until interrupted.
  std::optional<Seconds> time;
  unsigned jobs = 1;
  /// At least one.
  std::vector<const Target *> targets;
  /// The only mutators to use; all when empty.
  std::vector<std::string> mutators;
  /// The records to aim at, if any.
  mutators::RowSet records;
  /// The lines to aim at. May be null.
  const Patch *patch = nullptr;
  Engine engine = Engine::Own;
  std::uint64_t seed = 0;
  oracle::KnownFindings known;
  /// Keeps the shapes of the built-in known crashes from LLVM.
  bool screenKnown = true;
  oracle::Parties parties;
  /// Where they came from, and the releases that a finding is tried on. Not null.
  implementations::Catalogue *catalogue = nullptr;

  /// Only the linked LLVM takes part, so the targets' own programs can run it.
  bool isPlain() const { return !parties.subject && !parties.from && !parties.baseline; }
  bool usesOwnEngine(const Target &target) const {
    return !isPlain() || (engine == Engine::Own && target.run == runRoundTrip);
  }

  /// Then it is not itself a run.
  bool onlyMerges() const { return !merged.empty() && time == Seconds(); }
};

struct Result {
  /// All in the folder, those of earlier runs included unless they are gone, by rank.
  std::vector<triage::StoredFinding> findings;
  /// As in summary.json.
  llvm::json::Object summary;
  /// How many of `Settings::seeds` were checked apart from the workers.
  std::size_t seedsChecked = 0;
  /// Why it ended before its time, other than by an interrupt.
  std::string failure;
};

/// Starts a campaign, or resumes the one in `settings.out`. An error means that it could not start.
llvm::Expected<Result> runCampaign(const Settings &settings);

} // namespace bitwring::fuzzers
