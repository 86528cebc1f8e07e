// Reduction on the linked graph, where removing a record mends what referred to it and numbers the rest afresh.
#include "triage/reduce/passes.h"

#include "records/edits/remove.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"

#include <memory>

namespace bitwring::triage {
namespace {

using namespace records;

std::optional<std::string> finish(Graph &graph, bool tidy) {
  if (tidy) {
    dropBoilerplate(graph);
    removeUnused(graph);
  }
  return encode(graph);
}

/// `list(graph, node, items)` adds the items that a node offers, and `edit(graph, items)` makes a run of them.
template <typename Item, typename List, typename Edit>
Pass makePass(std::string_view name, bool tidy, List list, Edit edit) {
  return {name, [=](const std::string &input) {
            const auto graph = std::make_shared<const Graph>(link(input).graph);
            std::vector<Item> items;
            graph->forEach([&](NodeId node) { list(*graph, node, items); });
            return Edits{items.size(), [=](std::size_t begin, std::size_t end) {
                           Graph edited = *graph;
                           edit(edited, std::span(items).subspan(begin, end - begin));
                           return finish(edited, tidy);
                         }};
          }};
}

Pass removal(std::string_view name, bool tidy, bool (*wanted)(const Graph &, NodeId)) {
  return makePass<NodeId>(
      name, tidy,
      [wanted](const Graph &graph, NodeId node, std::vector<NodeId> &nodes) {
        if (wanted(graph, node) && isRemovable(graph, node))
          nodes.push_back(node);
      },
      removeNodes);
}

bool isGlobalOrName(const Graph &graph, NodeId node) {
  return graph.row(node).is(trait::Global) || graph.kind(node) == Kind::MdNamed;
}
bool isAnyBlock(const Graph &graph, NodeId node) { return isBlock(graph.kind(node)); }
bool isBasicBlock(const Graph &graph, NodeId node) { return graph.kind(node) == Kind::BasicBlock; }
bool isInBody(const Graph &graph, NodeId node) { return graph.kind(graph.parent(node)) == Kind::FunctionBlock; }
bool isMetadata(const Graph &graph, NodeId node) { return graph.row(node).defines == Space::Metadata; }
bool isOtherRecord(const Graph &graph, NodeId node) {
  return !isAnyBlock(graph, node) && !isInBody(graph, node) && !isMetadata(graph, node);
}

/// Some of one record's operands.
struct Operands {
  NodeId node;
  std::uint32_t first, count = 1;
};

/// Each repetition of a group of fields, and each optional field at the end.
void listElements(const Graph &graph, NodeId node, std::vector<Operands> &elements) {
  const std::span<const Operand> operands = graph.operands(node);
  const std::vector<Field> &fields = graph.row(node).fields;
  for (std::uint32_t first = 0; first < operands.size(); ++first) {
    const std::uint8_t leader = operands[first].field();
    if (leader == Operand::Extra || (fields[leader].optional && fields[leader].group == 0)) {
      elements.push_back({node, first, static_cast<std::uint32_t>(operands.size() - first)});
    } else if (fields[leader].group != 0) {
      std::uint32_t end = first + 1;
      while (end < operands.size() && operands[end].field() > leader &&
             operands[end].field() < leader + fields[leader].group)
        ++end;
      elements.push_back({node, first, end - first});
    }
  }
}

void dropElements(Graph &graph, std::span<const Operands> elements) {
  for (std::size_t i = 0; i < elements.size();) {
    const NodeId node = elements[i].node;
    const std::span<const Operand> old = graph.operands(node);
    std::vector<Operand> kept;
    std::size_t next = 0;
    for (; i < elements.size() && elements[i].node == node; ++i) {
      for (; next < elements[i].first; ++next)
        kept.push_back(old[next]);
      next = std::max<std::size_t>(next, elements[i].first + elements[i].count);
    }
    kept.insert(kept.end(), old.begin() + next, old.end());
    graph.setOperands(node, kept);
  }
}

/// An operand, and the bits of it to clear.
struct Simplification {
  NodeId node;
  std::uint32_t position;
  std::uint64_t bits = ~std::uint64_t{0};
};

void listSimplifications(const Graph &graph, NodeId node, std::vector<Simplification> &items) {
  for (std::uint32_t position = 0; const Operand &operand : graph.operands(node)) {
    const Field &field = graph.field(node, operand);
    const bool isNumber = operand.is() == Operand::Is::Number && operand.number() != 0;
    if (isNumber && field.role == Role::Flags) {
      for (const Part &part : field.parts)
        if (!part.form && (operand.number() & part.mask()) != 0)
          items.push_back({node, position, part.mask()});
    } else if ((isNumber && (field.role == Role::Number || field.role == Role::Signed || field.role == Role::Enum)) ||
               (operand.isLink() && field.coding == Coding::PlusOne) || graph.text(operand).size() > 1) {
      if (blockOf(graph.kind(node)) != BlockId::Identification && graph.kind(node) != Kind::Version)
        items.push_back({node, position});
    }
    ++position;
  }
}

void simplify(Graph &graph, std::span<const Simplification> items) {
  for (const Simplification &item : items) {
    Operand operand = graph.operands(item.node)[item.position];
    if (operand.isLink())
      operand.setLink(NodeId::None);
    else if (const std::string_view text = graph.text(operand); !text.empty())
      operand = graph.addText(operand.field(), text.substr(0, 1));
    else
      operand.setNumber(operand.number() & ~item.bits);
    graph.operands(item.node)[item.position] = operand;
  }
}

struct Shortcut {
  NodeId from, to;
};

/// A node may give way to one that it refers to, which takes a link out of a chain.
void listShortcuts(const Graph &graph, NodeId node, std::vector<Shortcut> &shortcuts) {
  const Space space = graph.row(node).defines;
  if (space != Space::Metadata && space != Space::Type && space != Space::Value)
    return;
  // Bitcode lets `void` stand where assembly would not.
  if (graph.row(node).is(trait::FunctionType))
    return;
  for (const Operand &operand : graph.operands(node))
    if (const NodeId target = operand.node(); target != node && graph.row(target).defines == space &&
                                              (space != Space::Value || graph.type(target) == graph.type(node)))
      shortcuts.push_back({node, target});
}

void takeShortcuts(Graph &graph, std::span<const Shortcut> shortcuts) {
  // Each costs a pass over the graph, and long runs of them never succeed.
  constexpr std::size_t MostAtOnce = 4;
  if (shortcuts.size() > MostAtOnce)
    return;
  for (const Shortcut &shortcut : shortcuts) {
    replaceUses(graph, shortcut.from, shortcut.to);
    if (isRemovable(graph, shortcut.from))
      removeNodes(graph, {&shortcut.from, 1});
  }
}

} // namespace

Level graphLevel(bool tidy) {
  return {.rewrite =
              [tidy](const std::string &input) {
                Graph graph = link(input).graph;
                return graph.module() == NodeId::None ? std::nullopt : finish(graph, tidy);
              },
          .passes = {removal("globals", tidy, isGlobalOrName), removal("blocks", tidy, isAnyBlock),
                     removal("basic blocks", tidy, isBasicBlock), removal("instructions", tidy, isInBody),
                     removal("metadata", tidy, isMetadata), removal("records", tidy, isOtherRecord),
                     makePass<Operands>("elements", tidy, listElements, dropElements),
                     makePass<Simplification>("fields", tidy, listSimplifications, simplify),
                     makePass<Shortcut>("links", tidy, listShortcuts, takeShortcuts)}};
}

} // namespace bitwring::triage
