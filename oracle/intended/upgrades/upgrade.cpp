// Runs the rules that edit an input, in the table's order.
#include "oracle/intended/upgrades/upgrade.h"

namespace bitwring::oracle::intended {

using namespace records;

std::optional<Release> writerOf(const Graph &graph) {
  return graph.producer().empty() ? OldestRelease : releaseOfProducer(graph.producer());
}

Upgrade::Upgrade(Graph &input, Release reader) : Editor(input, reader), producer(writerOf(input)) {
  for (const NodeId record : all(Kind::Triple))
    triple = graph.textOf(record, FieldId::Text);
}

void applyUpgrades(Exemptions &table, Graph &graph) {
  Upgrade upgrade(graph, table.release);
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_INPUT(rule) table.tryRule(place, [&] { return rule(upgrade); });
#include "oracle/intended/exemptions.def"
}

} // namespace bitwring::oracle::intended
