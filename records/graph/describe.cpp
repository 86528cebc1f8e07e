// Words for a graph's nodes, types and places.
#include "records/graph/describe.h"

#include <algorithm>
#include <utility>

namespace bitwring::records {
namespace {

/// Keeps messages short, and bounds the recursion through types and names of any size.
constexpr std::size_t LongestText = 120;

std::string clipped(std::string_view text) {
  return text.size() <= LongestText ? std::string(text) : std::string(text.substr(0, LongestText)) + "...";
}

class TypePrinter {
public:
  explicit TypePrinter(const Graph &subject) : graph(subject) {}

  std::string run(NodeId type) {
    print(type);
    return clipped(out);
  }

private:
  void print(NodeId type) {
    if (out.size() > LongestText || ++visited > LongestText)
      out += "...";
    else if (graph.row(type).defines != Space::Type)
      out += '?';
    else
      printKnown(type);
  }

  void printKnown(NodeId type) {
    switch (graph.kind(type)) {
    case Kind::TypeInteger:
      out += "i" + number(type, FieldId::Width);
      return;
    case Kind::TypeByte:
      out += "b" + number(type, FieldId::Width);
      return;
    case Kind::TypePointer:
      out += "ptr" + space(type);
      return;
    case Kind::TypeTypedPointer:
      print(graph.linkOf(type, FieldId::Pointee));
      out += space(type) + "*";
      return;
    case Kind::TypeArray:
      return sequence(type, "[", ']');
    case Kind::TypeVector:
      return sequence(type, graph.numberOf(type, FieldId::Scalable) != 0 ? "<vscale x " : "<", '>');
    case Kind::TypeStruct:
      return graph.numberOf(type, FieldId::Packed) != 0 ? list(type, FieldId::Members, "<{", "}>")
                                                        : list(type, FieldId::Members, "{", "}");
    case Kind::TypeNamedStruct:
    case Kind::TypeOpaque: {
      const std::string_view name = graph.textOf(type, FieldId::Name);
      out += "%" + (name.empty() ? std::to_string(graph.number(type)) : clipped(name));
      return;
    }
    case Kind::TypeFunction:
    case Kind::TypeFunctionOld:
      print(graph.linkOf(type, FieldId::Result));
      list(type, FieldId::Parameters, " (", "");
      out += graph.numberOf(type, FieldId::Variadic) == 0 ? ")" : out.ends_with('(') ? "...)" : ", ...)";
      return;
    case Kind::TypeTarget:
      out += "target(\"" + clipped(graph.textOf(type, FieldId::Name)) + "\")";
      return;
    default:
      out += graph.row(type).name;
    }
  }

  void sequence(NodeId type, std::string_view open, char close) {
    out.append(open).append(number(type, FieldId::Length)).append(" x ");
    print(graph.linkOf(type, FieldId::Element));
    out += close;
  }

  void list(NodeId type, FieldId id, std::string_view open, std::string_view close) {
    out += open;
    bool first = true;
    for (const Operand &operand : graph.operands(type)) {
      if (out.size() > LongestText)
        break;
      if (graph.field(type, operand).id != id)
        continue;
      out += std::exchange(first, false) ? "" : ", ";
      print(operand.node());
    }
    out += close;
  }

  std::string number(NodeId type, FieldId id) const { return std::to_string(graph.numberOf(type, id)); }
  std::string space(NodeId pointer) const {
    return graph.numberOf(pointer, FieldId::AddressSpace) == 0
               ? ""
               : " addrspace(" + number(pointer, FieldId::AddressSpace) + ")";
  }

  const Graph &graph;
  std::string out;
  std::size_t visited = 0;
};

std::string describeGlobal(const Graph &graph, NodeId global) {
  const std::string_view name = nameOfGlobal(graph, global);
  return name.empty() ? "#" + std::to_string(graph.number(global)) : "@" + clipped(name);
}

} // namespace

std::string Place::text() const {
  std::string words = blocks;
  if (!function.empty())
    words += " in " + function;
  if (!record.empty())
    words.append(words.empty() ? "" : ", ").append(record);
  if (!operand.empty())
    words.append(", operand '").append(operand).append("'");
  return words;
}

Place placeOf(const Graph &graph, NodeId node, const Field *field) {
  Place place{.bit = graph.bit(node), .operand = field ? field->name : ""};
  if (node == NodeId::None)
    return place;
  const bool block = isBlock(graph.kind(node));
  if (!block)
    place.record = graph.row(node).name;
  for (NodeId outer = block ? node : graph.parent(node); outer != NodeId::None && outer != graph.root();
       outer = graph.parent(outer))
    place.blocks.insert(0, std::string(graph.row(outer).name) + (place.blocks.empty() ? "" : "/"));
  const NodeId function = graph.kind(node) == Kind::Function ? node : graph.linkAt(graph.enclosingBody(node), 0);
  if (function != NodeId::None)
    place.function = describeGlobal(graph, function);
  return place;
}

std::string_view nameOfGlobal(const Graph &graph, NodeId global) {
  if (const Operand *name = graph.find(global, FieldId::Name))
    return graph.text(*name);
  for (const NodeId entry : graph.children(graph.child(graph.module(), Kind::ValueSymbolsBlock)))
    if (graph.kind(entry) == Kind::ValueName && graph.linkAt(entry, 0) == global)
      return graph.textOf(entry, FieldId::Name);
  return {};
}

std::string describeType(const Graph &graph, NodeId type) { return TypePrinter(graph).run(type); }

std::string describeNode(const Graph &graph, NodeId node) {
  if (node == NodeId::None)
    return "nothing";
  const Row &row = graph.row(node);
  if (row.defines == Space::None || graph.number(node) == Graph::NoNumber)
    return row.defines == Space::Type ? describeType(graph, node) : std::string(row.name);
  std::string id = std::string(name(row.defines)) + " " + std::to_string(graph.number(node));
  switch (row.defines) {
  case Space::Type:
    return id + " (" + describeType(graph, node) + ")";
  case Space::Value:
    return id + " (" + (row.is(trait::Global) ? describeGlobal(graph, node) : std::string(row.name)) + ", " +
           describeType(graph, graph.type(node)) + ")";
  case Space::Metadata:
    return id + " (" + std::string(row.name) + ")";
  default:
    return id;
  }
}

} // namespace bitwring::records
