// What only the old dialects have, and what other programs expect of named metadata.
#include "records/lint/dialect_rules.h"

#include "records/contracts/contract.h"

namespace bitwring::records::rules {

void checkDialect(const Graph &graph, LintReport &report) {
  const NodeId table = graph.child(graph.module(), Kind::TypesBlock);
  for (const NodeId list : graph.children(graph.child(graph.module(), Kind::AttributeListsBlock))) {
    if (graph.dialect != Dialect::Modern && graph.kind(list) == Kind::AttributeList) {
      report.warnings.push_back(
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
}

std::vector<Diagnostic> formatErrors(std::vector<Diagnostic> errors) {
  std::erase_if(errors, [](const Diagnostic &error) { return error.rule.starts_with("contract-"); });
  return errors;
}

void checkContracts(const Graph &graph, LintReport &report) {
  for (Extraction &extraction : extractAll(graph))
    for (Breach &breach : extraction.breaches)
      if (auto &list = breach.reaction == Reaction::Accepts ? report.warnings : report.errors;
          list.size() < LintReport::MaxDiagnostics)
        list.push_back({breach.rule, placeOf(graph, breach.node), std::move(breach.message)});
}

} // namespace bitwring::records::rules
