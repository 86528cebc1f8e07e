// Reorders what a block defines, so that ids change and references point forward.
#include "records/rewrites/blocks.h"
#include "records/rewrites/rewrite.h"

#include <map>

namespace bitwring::records {
namespace {

/// Shuffles the children that `moves` picks among their own places.
template <typename Predicate> void shuffleAmong(Graph &graph, NodeId block, Random &random, Predicate moves) {
  std::vector<NodeId> children = copyOfChildren(graph, block), moving;
  std::ranges::copy_if(children, std::back_inserter(moving), moves);
  random.shuffle(moving);
  for (NodeId &child : children) {
    if (moves(child)) {
      child = moving.back();
      moving.pop_back();
    }
  }
  graph.setChildren(block, std::move(children));
}

void shuffleKind(Graph &graph, NodeId block, Kind kind, Random &random) {
  shuffleAmong(graph, block, random, [&](NodeId node) { return graph.kind(node) == kind; });
}

/// Gives the children the order of `wanted`, but for putting first those that each one `needs` among its operands.
template <typename Predicate>
void placeAfterNeeds(Graph &graph, NodeId block, const std::vector<NodeId> &wanted, std::vector<bool> &seen,
                     Predicate needs) {
  std::vector<NodeId> order;
  std::vector<std::pair<NodeId, std::size_t>> path;
  const auto visit = [&](NodeId node) {
    if (!seen[index(node)])
      path.emplace_back(node, 0);
    seen[index(node)] = true;
  };
  for (const NodeId root : wanted) {
    for (visit(root); !path.empty();) {
      const auto [node, position] = path.back();
      if (position == graph.operands(node).size()) {
        order.push_back(node);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      if (const NodeId operand = graph.linkAt(node, position); graph.parent(operand) == block && needs(node, operand))
        visit(operand);
    }
  }
  graph.setChildren(block, std::move(order));
}

} // namespace

void shuffleMetadata(Graph &graph, Random &random) {
  std::vector<bool> seen(graph.size());
  for (const NodeId block : blocksOfKind(graph, Kind::MetadataBlock)) {
    // The upgrades of older forms look at their operands as they go.
    const auto isOld = [&](NodeId node) { return graph.row(node).is(trait::Node) && graph.row(node).until != NoEnd; };
    if (std::ranges::any_of(graph.children(block), isOld))
      continue;
    shuffleKind(graph, block, Kind::MdString, random);
    shuffleAmong(graph, block, random, [&](NodeId node) {
      return graph.row(node).is(trait::Node | trait::ValueAsMetadata | trait::ArgList);
    });
    placeAfterNeeds(graph, block, copyOfChildren(graph, block), seen, [&](NodeId user, NodeId operand) {
      return graph.kind(user) == Kind::DIArgList || graph.row(operand).is(trait::String) ||
             isFileOfImport(graph, user, operand);
    });
  }
}

void shuffleConstants(Graph &graph, Random &random) {
  for (const NodeId block : blocksOfKind(graph, Kind::ConstantsBlock))
    shuffleAmong(graph, block, random, [](NodeId) { return true; });
}

void shuffleTypes(Graph &graph, Random &random) {
  std::vector<bool> seen(graph.size());
  for (const NodeId block : blocksOfKind(graph, Kind::TypesBlock)) {
    std::vector<NodeId> wanted = copyOfChildren(graph, block);
    random.shuffle(wanted);
    // With typed pointers a struct can reach a function type that takes it, and then neither can wait for the other.
    const bool acyclic = graph.child(block, Kind::TypeTypedPointer) == NodeId::None;
    placeAfterNeeds(graph, block, wanted, seen, [&](NodeId user, NodeId part) {
      const bool isNamed = graph.kind(part) == Kind::TypeNamedStruct || graph.kind(part) == Kind::TypeOpaque;
      return !isNamed || (acyclic && graph.row(user).is(trait::FunctionType));
    });
  }
}

void shuffleGlobals(Graph &graph, Random &random) {
  // The module keeps a list of each kind, in the order of the records. A summary would not survive new ids.
  const NodeId module = graph.module();
  if (firstOf(graph, module, {Kind::SummaryBlock, Kind::FullLtoSummaryBlock}) != graph.children(module).size())
    return;
  std::vector<NodeId> children = copyOfChildren(graph, module);
  const auto isGlobal = [&](NodeId node) { return graph.row(node).is(trait::Global); };
  for (auto first = children.begin(); (first = std::find_if(first, children.end(), isGlobal)) != children.end();) {
    const std::span run(first, std::find_if_not(first, children.end(), isGlobal));
    first += run.size();
    const auto listOf = [&](NodeId node) {
      return graph.kind(node) == Kind::AliasOld ? Kind::Alias : graph.kind(node);
    };
    std::map<Kind, std::vector<NodeId>> lists;
    for (std::size_t i = run.size(); i-- > 0;)
      lists[listOf(run[i])].push_back(run[i]);
    random.shuffle(run);
    for (NodeId &place : run) {
      std::vector<NodeId> &list = lists[listOf(place)];
      place = list.back();
      list.pop_back();
    }
  }
  graph.setChildren(module, std::move(children));
}

void shuffleTables(Graph &graph, Random &random) {
  const NodeId module = graph.module();
  // Each must be defined before the global that names it, so only those before every global may trade places.
  const std::size_t firstGlobal = firstOf(graph, module, {Kind::GlobalVariable, Kind::Function});
  std::vector<bool> early(graph.size());
  for (const NodeId node : graph.children(module).first(firstGlobal))
    early[index(node)] = true;
  for (const Kind kind : {Kind::SectionName, Kind::GcName, Kind::Comdat})
    shuffleAmong(graph, module, random, [&](NodeId node) { return graph.kind(node) == kind && early[index(node)]; });

  std::vector<bool> used(graph.size());
  std::vector<NodeId> tables;
  graph.forEach([&](NodeId node) {
    for (const Operand &operand : graph.operands(node))
      used[index(operand.node())] = true;
    const Kind kind = graph.kind(node);
    if (kind == Kind::AttributeGroupsBlock || kind == Kind::AttributeListsBlock || kind == Kind::BundleTagsBlock ||
        kind == Kind::ValueSymbolsBlock || kind == Kind::AttachmentsBlock)
      tables.push_back(node);
  });
  for (const NodeId table : tables)
    shuffleAmong(graph, table, random, [](NodeId) { return true; });
  // The order of the kinds decides that of an instruction's attachments, so their ids change only by gaps closing.
  graph.removeIf(
      [&](NodeId node) { return graph.kind(node) == Kind::MdKind && !used[index(node)] && random.oneIn(2); });
}

} // namespace bitwring::records
