// What only the old dialects have, and what other programs expect of named metadata.
#include "records/lint/dialect_rules.h"

#include "records/contracts/contract.h"

namespace bitwring::records::rules {

void checkDialect(const Graph &graph, std::optional<Release> reader, Collector &found) {
  LintReport &report = found.report;
  const NodeId table = graph.child(graph.module(), Kind::TypesBlock);
  for (const NodeId list : graph.children(graph.child(graph.module(), Kind::AttributeListsBlock))) {
    if (graph.dialect != Dialect::Modern && graph.kind(list) == Kind::AttributeList) {
      found.add(Severity::Warning,
                {"missing-groups", placeOf(graph, list),
                 "the lists refer to attribute groups, and the module has none: readers find them empty"});
      break;
    }
  }
  if (!hasOldTypeTable(graph.dialect))
    return;
  report.oldest = graph.dialect == Dialect::Llvm27 ? Release{2, 7} : Release{2, 8};
  report.newest = graph.dialect == Dialect::Llvm27 ? Release{2, 9} : Release{3, 0};
  report.obstacles = {{report.oldest, report.newest, placeOf(graph, table),
                       "the " + std::string(name(graph.dialect)) + " dialect, which `bitwring upgrade` converts,"}};
  if (const Obstacle &only = report.obstacles.front(); reader > report.newest)
    found.add(Severity::Error,
              {"reader", only.place, only.what + " needs " + describeReleases(only.since, only.until)});
}

std::vector<Diagnostic> formatErrors(std::vector<Diagnostic> errors) {
  std::erase_if(errors, [](const Diagnostic &error) { return error.rule.starts_with("contract-"); });
  return errors;
}

void checkContracts(const Graph &graph, Collector &found) {
  for (Extraction &extraction : extractAll(graph))
    for (Breach &breach : extraction.breaches)
      found.add(breach.reaction == Reaction::Accepts ? Severity::Warning : Severity::Error,
                {breach.rule, placeOf(graph, breach.node), std::move(breach.message)});
}

} // namespace bitwring::records::rules
