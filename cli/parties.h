// `--config`, `--use`, `--from` and `--against`: who is under test, and who it is held to.
#pragma once

#include "cli/command.h"
#include "implementations/catalogue.h"
#include "triage/finding_folder.h"

namespace bitwring::cli {

struct PartyFlags {
  std::vector<std::string> configurations;
  std::string use, from, against;

  void addTo(Command &command);
  static Option configOption(std::vector<std::string> &configurations);
};

/// Starts the implementations that the flags name. Any call may throw `CouldNotRun`.
class Cast {
public:
  explicit Cast(const PartyFlags &flags, implementations::OpenOptions how = {});
  Cast(const Cast &) = delete;
  Cast &operator=(const Cast &) = delete;

  const oracle::Parties *parties() { return partiesOf(given.use, given.from, given.against); }
  /// Those that made the finding, unless the flags name any.
  const oracle::Parties *partiesOf(const std::optional<triage::StoredFinding> &stored);

  implementations::Catalogue catalogue;

private:
  const oracle::Parties *partiesOf(const std::string &use, const std::string &from, const std::string &against);

  const PartyFlags &given;
  std::map<std::array<std::string, 3>, oracle::Parties> made;
};

} // namespace bitwring::cli
