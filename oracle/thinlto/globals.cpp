// Reads the facts of globals from their records.
#include "oracle/thinlto/globals.h"

#include "oracle/wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bitwring::oracle {

using namespace records;

std::string Global::title() const {
  const bool isPlain = llvm::all_of(name(), [](char c) { return llvm::isAlnum(c) || c == '.' || c == '_'; });
  return "@" + (isPlain && !name().empty() ? name().str() : inQuotes(name()));
}

std::optional<Global> Global::object() const {
  // A verified module has no cycle of aliases, but these records may be any.
  constexpr unsigned LongestChain = 64;
  NodeId target = node;
  for (unsigned step = 0; step < LongestChain; ++step) {
    const Kind kind = graph->kind(target);
    if (kind != Kind::Alias && graph->row(target).is(trait::Global))
      return Global(*graph, target);
    target = graph->linkOf(target, kind == Kind::Alias       ? FieldId::Aliasee
                                   : kind == Kind::ConstCast ? FieldId::Value
                                                             : FieldId::Operands);
  }
  return std::nullopt;
}

std::vector<Global> globalsOf(const Graph &graph) {
  std::vector<Global> globals;
  for (const Kind kind : {Kind::Function, Kind::GlobalVariable, Kind::Alias, Kind::IFunc})
    for (const NodeId node : graph.children(graph.module()))
      if (graph.kind(node) == kind)
        globals.emplace_back(graph, node);
  return globals;
}

void Referents::collect(NodeId value, std::vector<NodeId> &found) {
  llvm::SmallVector<NodeId> waiting = {value};
  while (!waiting.empty()) {
    const NodeId node = waiting.pop_back_val();
    if (!graph.row(node).is(trait::Constant) || graph.kind(node) == Kind::ConstBlockAddress ||
        std::exchange(visits[index(node)], round) == round)
      continue;
    if (graph.row(node).is(trait::Global))
      found.push_back(node);
    else
      for (const Operand &operand : graph.operands(node))
        waiting.push_back(operand.node());
  }
}

llvm::StringRef settingOf(const Graph &graph, Kind kind) {
  return graph.textOf(graph.child(graph.module(), kind), FieldId::Text);
}

llvm::StringRef symbolPrefixOf(llvm::StringRef layout) {
  llvm::StringRef mangling;
  for (const llvm::StringRef part : llvm::split(layout, '-'))
    mangling = part.starts_with("m:") ? part : mangling;
  return mangling == "m:o" || mangling == "m:x" ? "_" : "";
}

} // namespace bitwring::oracle
