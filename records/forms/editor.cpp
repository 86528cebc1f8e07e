// Lays operands out by a row's order of fields, and makes the small nodes that forms need.
#include "records/forms/editor.h"

#include "records/bitstream/bits.h"

#include <numeric>
#include <set>

namespace bitwring::records {
namespace {

/// The fields of a repeating group interleave, so they all sort as its first does.
std::size_t rankOf(const Row &row, std::size_t field) {
  for (std::size_t first = 0; first < field && field != Operand::Extra; ++first)
    if (first + row.fields[first].group > field)
      return first;
  return field;
}

} // namespace

const Row &rowIn(Kind kind, Release release) {
  const std::span<const Row> candidates = rowsOf(kind);
  const auto written = std::ranges::find_if(candidates, [&](const Row &row) { return row.isIn(release); });
  return written == candidates.end() ? candidates.front() : *written;
}

NodeId unwrapped(const Graph &graph, NodeId node) {
  return graph.kind(node) == Kind::MdValue ? graph.linkOf(node, FieldId::Value) : node;
}

std::vector<NodeId> elementsOf(const Graph &graph, NodeId tuple) {
  std::vector<NodeId> elements;
  if (graph.row(tuple).is(trait::Tuple) || graph.kind(tuple) == Kind::MdNamed)
    for (const Operand &operand : graph.operands(tuple))
      if (graph.field(tuple, operand).id == FieldId::Operands)
        elements.push_back(unwrapped(graph, operand.node()));
  return elements;
}

std::string_view stringOf(const Graph &graph, NodeId node) {
  return graph.row(node).is(trait::String) ? graph.textOf(node, FieldId::Text) : "";
}

Editor::Editor(Graph &subject, Release target) : graph(subject), release(target) {
  // A counting sort by row, which is also one by kind.
  std::vector<std::uint32_t> starts(rows().size() + 1);
  graph.forEach([&](NodeId node) { ++starts[graph.row(node).index + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  byKind.resize(starts.back());
  firsts = starts;
  graph.forEach([&](NodeId node) { byKind[starts[graph.row(node).index]++] = node; });
}

std::span<const NodeId> Editor::all(Kind kind) const {
  const std::span<const Row> forms = rowsOf(kind);
  return {byKind.data() + firsts[forms.front().index], byKind.data() + firsts[forms.back().index + 1]};
}

NodeId Editor::named(std::string_view name) const {
  for (const NodeId list : all(Kind::MdNamed))
    if (graph.textOf(list, FieldId::Name) == name)
      return list;
  return NodeId::None;
}

void Editor::reshape(NodeId node, const Row &row, const Givens &changes) {
  std::vector<Operand> operands;
  const auto put = [&](FieldId id, Operand operand) {
    if (const std::optional<std::uint8_t> field = row.fieldIndex(id)) {
      operand.setField(*field);
      const auto rank = [&](const Operand &each) { return rankOf(row, each.field()); };
      operands.insert(std::ranges::upper_bound(operands, rank(operand), {}, rank), operand);
    }
  };
  for (const Operand &operand : graph.operands(node))
    if (operand.field() == Operand::Extra)
      operands.push_back(operand);
    else if (const FieldId id = graph.field(node, operand).id; std::ranges::count(changes, id, &Given::field) == 0)
      put(id, operand);
  for (const Given &change : changes)
    put(change.field, change.operand);
  graph.setOperands(node, operands);
  graph.setRow(node, row);
}

void Editor::reshape(NodeId node, Kind kind, const Givens &changes) { reshape(node, rowIn(kind, release), changes); }

void Editor::setList(NodeId node, FieldId field, std::span<const NodeId> links) {
  std::vector<Operand> kept;
  const std::uint8_t position = *graph.row(node).fieldIndex(field);
  std::ranges::copy_if(graph.operands(node), std::back_inserter(kept),
                       [&](const Operand &operand) { return operand.field() < position; });
  for (const NodeId link : links)
    kept.push_back(Operand::makeLink(position, link));
  graph.setOperands(node, kept);
}

NodeId Editor::add(Kind kind, const Givens &givens, NodeId type) {
  const NodeId node = graph.add(rowIn(kind, release), {}, type);
  set(node, givens);
  if (graph.row(node).defines == Space::Type)
    graph.setType(node, node);
  return node;
}

NodeId Editor::integerType(unsigned bits) {
  NodeId &type = integerTypes[bits];
  if (type == NodeId::None)
    type = add(Kind::TypeInteger, {{FieldId::Width, bits}});
  return type;
}

NodeId Editor::integer(unsigned bits, std::int64_t value) {
  return add(Kind::ConstInteger, {{FieldId::Value, packSigned(value)}}, integerType(bits));
}

NodeId Editor::number(unsigned bits, std::int64_t value) {
  return add(Kind::MdValue, {{FieldId::Type, integerType(bits)}, {FieldId::Value, integer(bits, value)}});
}

NodeId Editor::tuple(std::span<const NodeId> elements) {
  const NodeId node = add(Kind::MdTuple, {});
  setList(node, FieldId::Operands, elements);
  return node;
}

void Editor::attach(NodeId global, std::string_view kind, NodeId node) {
  const NodeId name = add(Kind::MdKind, {{FieldId::Name, text(kind)}});
  graph.append(graph.module(), add(Kind::GlobalAttachment,
                                   {{FieldId::Global, global}, {FieldId::Kinds, name}, {FieldId::Nodes, node}}));
}

void Editor::insertBefore(const std::map<NodeId, NodeId> &added) {
  std::set<NodeId> bodies;
  for (const auto &[instruction, before] : added)
    bodies.insert(graph.parent(instruction));
  for (const NodeId body : bodies) {
    std::vector<NodeId> children;
    for (const NodeId node : graph.children(body)) {
      if (const auto found = added.find(node); found != added.end())
        children.push_back(found->second);
      children.push_back(node);
    }
    graph.setChildren(body, std::move(children));
  }
}

} // namespace bitwring::records
