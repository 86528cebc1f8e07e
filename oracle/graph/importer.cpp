// Looks through a graph for what the importer mishandles.
#include "oracle/graph/importer.h"

#include <algorithm>
#include <map>

namespace bitwring::oracle {

using records::Graph;
using records::Kind;
using records::NodeId;

bool hasOnlyUnlistedNodes(const Graph &graph) {
  bool unlisted = false, other = false;
  for (const NodeId node : graph.children(graph.child(graph.module(), Kind::MetadataBlock)))
    if (graph.row(node).is(records::trait::Node))
      (isUnlistedByImporter(graph.kind(node)) ? unlisted : other) = true;
  return unlisted && !other;
}

bool hasUnlistedNode(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) { found |= isUnlistedByImporter(graph.kind(node)); });
  return found;
}

bool mayLoadValueTwice(const Graph &graph) {
  struct Users {
    NodeId first = NodeId::None;
    bool several = false, distinct = false;
  };
  std::map<NodeId, Users> byType;
  graph.forEach([&](NodeId node) {
    if (!graph.row(node).is(records::trait::Node))
      return;
    for (const records::Operand &operand : graph.operands(node))
      if (graph.kind(operand.node()) == Kind::MdValue) {
        Users &users =
            byType.try_emplace(graph.type(graph.type(graph.linkOf(operand.node(), "value"))), node).first->second;
        users.several |= users.first != node;
        users.distinct |= graph.isDistinct(node);
      }
  });
  return std::ranges::any_of(byType, [](const auto &entry) { return entry.second.several && entry.second.distinct; });
}

bool mayMisreadDefaulted(const Graph &graph) {
  const auto isString = [&](const records::Operand &operand) {
    return graph.row(operand.node()).is(records::trait::String);
  };
  bool defaulted = false, strings = false;
  graph.forEach([&](NodeId node) {
    const Kind kind = graph.kind(node);
    if (kind == Kind::DITemplateTypeParameter || kind == Kind::DITemplateValueParameter)
      defaulted |= graph.numberOf(node, "defaulted") != 0;
    if (kind == Kind::MdNamed)
      for (const records::Operand &named : graph.operands(node))
        strings |= std::ranges::any_of(graph.operands(named.node()), isString);
  });
  return defaulted && !strings;
}

} // namespace bitwring::oracle
