// Grafting: marks what the root needs in the donor, makes a node for each, then turns their links to the copies.
#include "records/edits/copy.h"

#include "records/edits/facts.h"

#include <unordered_map>
#include <utility>

namespace bitwring::records {
namespace {

/// The kind that stands for all whose names may not collide with this one's.
Kind namespaceOf(Kind kind) {
  if (rowOf(kind).is(trait::Global) || kind == Kind::BasicBlockName)
    return Kind::ValueName;
  return kind == Kind::TypeOpaque ? Kind::TypeNamedStruct : kind == Kind::MdKindOld ? Kind::MdKind : kind;
}

bool isTableEntry(const Row &row) {
  return isAnyOf(row.defines, {Space::MetadataKind, Space::BundleTag, Space::SyncScope, Space::Section, Space::Gc});
}

/// The parts of a data layout that decide the types of allocas and functions.
std::string addressSpacesOf(const Graph &graph) {
  const std::string_view layout = firstText(graph, graph.child(graph.module(), Kind::DataLayout));
  std::string spaces;
  for (std::size_t i = layout.find_first_of("AP"); i != std::string_view::npos; i = layout.find_first_of("AP", i + 1))
    spaces += layout.substr(i, layout.find('-', i) - i);
  return spaces;
}

class Graft {
public:
  Graft(Builder &target, const Graph &source)
      : builder(target), graph(target.graph), donor(source), copies(source.size()) {}

  NodeId run(NodeId root, std::size_t maxNodes) {
    if (graph.version() < 2 || donor.version() < 2 || addressSpacesOf(graph) != addressSpacesOf(donor) ||
        !mark(root, maxNodes))
      return NodeId::None;
    // The donor's order is one that a reader accepts.
    std::vector<NodeId> order;
    donor.forEach([&](NodeId node) {
      if (std::exchange(isNeeded[index(node)], false))
        order.push_back(node);
    });
    std::ranges::copy_if(needed, std::back_inserter(order), [&](NodeId node) { return isNeeded[index(node)]; });

    std::erase_if(order, [&](NodeId node) { return (copies[index(node)] = findEqual(node)) != NodeId::None; });
    for (const NodeId node : order)
      copies[index(node)] = graph.add(donor.row(node));
    for (const NodeId node : order)
      fill(node);
    for (const NodeId node : order)
      if (donor.row(node).defines == Space::Type)
        builder.types().note(copies[index(node)]);
    for (const NodeId node : order)
      if (donor.kind(node) == Kind::DICompileUnit)
        builder.addUnit(copies[index(node)]);
    return copies[index(root)];
  }

private:
  bool mark(NodeId root, std::size_t maxNodes) {
    // A body and an attachment link to their global, and not the other way.
    std::unordered_multimap<NodeId, NodeId> belongings;
    donor.forEach([&](NodeId node) {
      if (isAnyOf(donor.kind(node), {Kind::FunctionBlock, Kind::GlobalAttachment}))
        belongings.emplace(donor.linkAt(node, 0), node);
    });
    isNeeded.assign(donor.size(), false);
    const auto need = [&](NodeId node) {
      if (node != NodeId::None && !isNeeded[index(node)]) {
        isNeeded[index(node)] = true;
        needed.push_back(node);
      }
    };
    const Kind foreignPointer = builder.hasTypedPointers() ? Kind::TypePointer : Kind::TypeTypedPointer;
    need(root);
    for (std::size_t next = 0; next < needed.size(); ++next) {
      const NodeId node = needed[next];
      if (needed.size() > maxNodes || donor.kind(node) == foreignPointer || !isOldEnough(node) ||
          (donor.kind(node) != Kind::Function && isReserved(donor, node)))
        return false;
      need(donor.type(node));
      for (const Operand &operand : donor.operands(node))
        need(operand.node());
      for (const NodeId child : donor.children(node))
        need(child);
      for (auto [belonging, end] = belongings.equal_range(node); belonging != end; ++belonging)
        need(belonging->second);
    }
    return true;
  }

  bool isOldEnough(NodeId node) {
    return donor.row(node).since <= builder.release() &&
           std::ranges::all_of(donor.operands(node), [&](const Operand &operand) {
             return donor.field(node, operand).since <= builder.release();
           });
  }

  /// What the module already has, or must have only one of.
  NodeId findEqual(NodeId node) {
    if (isTableEntry(donor.row(node)))
      return builder.tableEntry(donor.kind(node), firstText(donor, node));
    if (isReserved(donor, node))
      for (const NodeId global : graph.children(graph.module()))
        if (graph.kind(global) == Kind::Function && firstText(graph, global) == firstText(donor, node))
          return global;
    return NodeId::None;
  }

  void fill(NodeId node) {
    const NodeId copy = copies[index(node)];
    const Row &row = donor.row(node);
    const bool hasUniqueName =
        row.is(trait::Global) || isAnyOf(row.kind, {Kind::Comdat, Kind::TypeNamedStruct, Kind::TypeOpaque});
    std::vector<Operand> operands(donor.operands(node).begin(), donor.operands(node).end());
    for (Operand &operand : operands) {
      if (operand.isLink()) {
        operand.setLink(copies[index(operand.node())]);
      } else if (operand.is() == Operand::Is::Text) {
        std::string text(donor.text(operand));
        while (hasUniqueName && operand.field() == 0 && isNameTaken(graph, row.kind, text))
          text += "." + std::to_string(index(copy));
        operand = graph.addText(operand.field(), text);
      }
    }
    graph.setOperands(copy, operands);
    graph.setType(copy, copies[index(donor.type(node))]);
    if (const NodeId parent = copies[index(donor.parent(node))]; parent != NodeId::None)
      graph.append(parent, copy);
    else if (donor.parent(node) != NodeId::None)
      builder.place(copy);
  }

  Builder &builder;
  Graph &graph;
  const Graph &donor;
  std::vector<NodeId> copies, needed;
  std::vector<std::uint8_t> isNeeded;
};

} // namespace

NodeId cloneNode(Graph &graph, NodeId node) {
  return graph.add(graph.row(node), graph.operands(node), graph.type(node));
}

NodeId graft(Builder &builder, const Graph &donor, NodeId root, std::size_t maxNodes) {
  return Graft(builder, donor).run(root, maxNodes);
}

bool isNameTaken(const Graph &graph, Kind kind, std::string_view name, NodeId body) {
  const Kind wanted = namespaceOf(kind);
  const auto holdsName = [&](NodeId block) {
    return std::ranges::any_of(graph.children(block), [&](NodeId node) {
      return firstText(graph, node) == name && namespaceOf(graph.kind(node)) == wanted;
    });
  };
  const NodeId scope = body == NodeId::None ? graph.module() : body;
  return !name.empty() && (holdsName(scope) || std::ranges::any_of(graph.children(scope), [&](NodeId block) {
                             return blockOf(graph.kind(block)) == blockOf(wanted) && holdsName(block);
                           }));
}

} // namespace bitwring::records
