// Chooses the labels that `dump` gives.
#include "records/text/labels.h"

#include "records/text/syntax.h"

#include <algorithm>

namespace bitwring::records::text {
namespace {

/// A label is repeated at each use.
constexpr std::size_t MaxNameLength = 80;

bool isUsable(std::string_view name) {
  return !name.empty() && name.size() <= MaxNameLength && (name[0] < '0' || name[0] > '9') &&
         std::ranges::all_of(name, isLabelCharacter);
}

std::string usable(std::string_view name) { return std::string(isUsable(name) ? name : ""); }

} // namespace

Labeller::Labeller(const Graph &subject) : graph(subject) {
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    if (row.kind == Kind::ValueName || row.kind == Kind::BasicBlockName || row.kind == Kind::TypeNameEntry)
      symbols[graph.linkAt(node, 0)] = graph.textOf(node, FieldId::Name);
    else if (row.kind == Kind::Attachment)
      attached.insert(graph.linkOf(node, FieldId::Instruction));
  });
  symbols.erase(NodeId::None);
  attached.erase(NodeId::None);
}

std::string Labeller::nameOfType(NodeId type, std::uint64_t id) const {
  const Row &row = graph.row(type);
  const std::uint64_t first = graph.numberAt(type, 0);
  if (row.fields.empty())
    return std::string(row.name);
  if (row.kind == Kind::TypeInteger)
    return "i" + std::to_string(first);
  if (row.kind == Kind::TypePointer)
    return first == 0 ? "ptr" : "ptr" + std::to_string(first);
  if (row.kind == Kind::TypeTypedPointer) {
    const auto pointee = typeNames.find(graph.linkAt(type, 0));
    return pointee != typeNames.end() ? pointee->second + "*" : "pointer" + std::to_string(id);
  }
  return std::string(row.is(trait::FunctionType) ? "function" : row.name) + std::to_string(id);
}

std::string Labeller::nameOf(NodeId node, std::uint64_t id) const {
  if (const auto symbol = symbols.find(node); symbol != symbols.end() && isUsable(symbol->second))
    return std::string(symbol->second);
  const Row &row = graph.row(node);
  if (row.kind == Kind::AttributeGroup)
    return "group" + std::to_string(id);
  if (std::string own = usable(graph.textOf(node, FieldId::Name)); !own.empty())
    return own;
  return row.defines == Space::Type ? usable(nameOfType(node, id)) : "";
}

std::string Labeller::label(NodeId node, Space space, std::uint64_t id) {
  const bool global = graph.row(node).is(trait::Global);
  const char sigil = global ? '@' : sigilOf(space);
  const std::string name = space == Space::Metadata || space == Space::Instruction ? "" : nameOf(node, id);
  const bool local = graph.enclosingBody(node) != NodeId::None && isGivenBack(Dialect::Modern, space);
  if (!name.empty() && !(local && taken.contains({space, sigil + name})) &&
      (local ? takenInBody : taken).emplace(space, sigil + name).second) {
    if (space == Space::Type)
      typeNames[node] = name;
    return sigil + name;
  }
  std::string numbered = sigil + std::to_string(id);
  // Only records that state their own ids can share one.
  if ((space == Space::AttributeGroup || space == Space::MetadataKind) && !taken.emplace(space, numbered).second)
    return {};
  return numbered;
}

} // namespace bitwring::records::text
