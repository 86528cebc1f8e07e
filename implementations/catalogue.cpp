// Finds implementations by name and by release.
#include "implementations/catalogue.h"

#include "implementations/installed.h"
#include "support/trouble.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bitwring::implementations {

Catalogue::Catalogue(Configuration configuration, OpenOptions how)
    : all{linkedEntry()}, mayDiscover(configuration.discover), options(std::move(how)) {
  llvm::append_range(all, configuration.entries);
  if (options.workFolder.empty())
    options.workFolder = cacheFolder() + "/work";
}

const std::deque<Entry> &Catalogue::entries() {
  if (mayDiscover)
    llvm::append_range(all, installedEntries({all.begin(), all.end()}));
  mayDiscover = false;
  return all;
}

const oracle::Implementation &Catalogue::named(const std::string &name) {
  if (const auto found = opened.find(name); found != opened.end())
    return *found->second;
  if (std::ranges::count(all, name, &Entry::name) == 0 && std::ranges::count(entries(), name, &Entry::name) == 0)
    throw support::CouldNotRun("no implementation is named " + name + "; there are " +
                               llvm::join(llvm::map_range(all, std::mem_fn(&Entry::name)), ", ") +
                               ", and those of a --config file");
  Entry &entry = *std::ranges::find(all, name, &Entry::name);
  if (entry.optional && !entry.isPresent())
    throw support::CouldNotRun(name + " is not installed");
  std::unique_ptr<oracle::Implementation> started = open(entry, options);
  return *(opened[name] = std::move(started));
}

const oracle::Implementation *Catalogue::witness(records::Release release, const oracle::Implementation *subject) {
  const auto placeOf = [](records::Release each) { return each.major == 3 ? 30 + each.minor : 36 + each.major; };
  const auto distance = [&](const Entry &entry) { return std::abs(placeOf(*entry.release) - placeOf(release)); };
  const Entry *nearest = nullptr;
  for (const Entry &entry : entries())
    if (entry.isInstalled && entry.release && (!subject || entry.name != subject->name || distance(entry) == 0) &&
        (!nearest || distance(entry) < distance(*nearest)))
      nearest = &entry;
  return nearest ? &named(nearest->name) : nullptr;
}

const oracle::Implementation *Catalogue::newestUpTo(records::Release release) {
  for (const Entry &entry : llvm::reverse(entries()))
    if (entry.isInstalled && entry.release <= release)
      return &named(entry.name);
  return nullptr;
}

} // namespace bitwring::implementations
