// Turns names of implementations into the parties of an examination.
#include "cli/parties.h"

#include "corpus/corpus.h"
#include "support/files.h"
#include "support/trouble.h"

#include <random>

namespace bitwring::cli {

Option PartyFlags::configOption(std::vector<std::string> &configurations) {
  return {"--config", &configurations, "A TOML file that adds implementations", "FILE"};
}

void PartyFlags::addTo(Command &command) {
  command.options.insert(
      command.options.end(),
      {configOption(configurations),
       {"--use", &use, "The implementation under test (default: linked)", "NAME"},
       {"--from", &from, "An implementation that writes each input first, and vouches for it", "NAME"},
       {"--against", &against, "A baseline: what it has too is not new, and each reads the other's bitcode", "NAME"}});
}

Cast::Cast(const PartyFlags &flags, implementations::OpenOptions how)
    : catalogue(support::require(implementations::readConfiguration(flags.configurations)), std::move(how)),
      given(flags) {
  parties();
}

const oracle::Parties *Cast::partiesOf(const std::optional<triage::StoredFinding> &stored) {
  if (!stored || !given.use.empty() || !given.from.empty() || !given.against.empty())
    return parties();
  return partiesOf(stored->implementation, stored->from, stored->against);
}

const oracle::Parties *Cast::partiesOf(const std::string &use, const std::string &from, const std::string &against) {
  const std::array<std::string, 3> names = {use == implementations::LinkedName ? "" : use, from, against};
  if (const auto found = made.find(names); found != made.end())
    return &found->second;
  std::string identity;
  const auto open = [&](const std::string &name) -> const oracle::Implementation * {
    if (name.empty())
      return nullptr;
    const oracle::Implementation &opened = catalogue.named(name);
    // A command may have been mended since any earlier run.
    const std::string own = opened.identity();
    identity +=
        std::to_string(&name - names.data()) + name + (own.empty() ? std::to_string(std::random_device()()) : own);
    return &opened;
  };
  oracle::Parties parties = {open(names[0]), open(names[1]), open(names[2])};
  if (parties.from && !parties.from->has(oracle::offer::Rewrites) && !parties.from->has(oracle::offer::Assembles))
    throw support::CouldNotRun("--from: " + from + " makes no bitcode of a module");
  parties.findWitness = [this, subject = parties.subject](records::Release release) {
    const oracle::Implementation *witness = catalogue.witness(release, subject);
    const bool needsOne = subject && !subject->has(oracle::offer::IsLlvm);
    return witness || !needsOne ? witness : &catalogue.named(std::string(implementations::LinkedName));
  };
  parties.isStock = corpus::isSeed;
  parties.identity = identity.empty() ? "" : "-" + support::digest(identity);
  // Every examination of a command needs a witness, and each fork would look for one.
  if (parties.subject && !parties.subject->has(oracle::offer::IsLlvm))
    parties.findWitness(parties.subject->release.value_or(*oracle::releaseOf(nullptr)));
  return &(made[names] = std::move(parties));
}

} // namespace bitwring::cli
