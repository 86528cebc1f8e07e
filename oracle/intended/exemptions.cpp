// Lists the exemptions, and puts a change between records to their rules.
#include "oracle/intended/exemptions.h"

#include "oracle/intended/records/rules.h"

#include <algorithm>

namespace bitwring::oracle::intended {
namespace {

constexpr records::Release AnyRelease = records::OldestRelease;
constexpr records::Release from(std::uint8_t major) { return {major}; }

constexpr Exemption Table[] = {
#define BITWRING_EXEMPTION(name, releases, reason, rules) {name, releases, reason},
#include "oracle/intended/exemptions.def"
};
static_assert(std::size(Table) <= MaxExemptions);

struct Rule {
  std::size_t place;
  bool (*holds)(const BothFiles &, const Change &);
};

auto rulesByTopic() {
  std::array<std::vector<Rule>, static_cast<std::size_t>(Change::Of::Attribute) + 1> byTopic;
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_RECORDS(topic, rule) byTopic[static_cast<std::size_t>(Change::Of::topic)].push_back({place, rule});
#include "oracle/intended/exemptions.def"
  return byTopic;
}

} // namespace

std::span<const Exemption> exemptions() { return Table; }

std::vector<std::string> Exemptions::used() const {
  std::vector<std::string> names;
  for (std::size_t place = 0; place < std::size(Table); ++place)
    if (hits[place])
      names.emplace_back(Table[place].name);
  return names;
}

bool excuses(Exemptions &table, const BothFiles &files, const Change &change) {
  static const auto ByTopic = rulesByTopic();
  return std::ranges::any_of(ByTopic[static_cast<std::size_t>(change.of)], [&](const Rule &rule) {
    return table.tryRule(rule.place, [&] { return rule.holds(files, change); });
  });
}

bool applyImportRules(Exemptions &table, records::Graph &graph) {
  bool changed = false;
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_IMPORT(rule) changed |= table.tryRule(place, [&] { return rule(graph); });
#include "oracle/intended/exemptions.def"
  return changed;
}

} // namespace bitwring::oracle::intended
