// Calls of llvm.dbg.*, which from LLVM 19 are debug records of the instruction after them.
#include "records/forms/steps.h"

#include <set>

namespace bitwring::records {
namespace {

/// "value" for a call of llvm.dbg.value. Empty for anything else.
std::string_view debugCallOf(const Graph &graph, NodeId node) {
  constexpr std::string_view Prefix = "llvm.dbg.";
  const std::string_view name =
      graph.kind(node) == Kind::Call ? graph.textOf(graph.linkOf(node, FieldId::Callee), FieldId::Name) : "";
  return name.starts_with(Prefix) &&
                 isAnyOf<std::string_view>(name.substr(Prefix.size()), {"value", "declare", "assign", "label", "addr"})
             ? name.substr(Prefix.size())
             : "";
}

NodeId argumentOf(const Graph &graph, NodeId call, std::size_t position) {
  const std::span<const Operand> arguments = graph.operandsOf(call, FieldId::Arguments);
  return position < arguments.size() ? arguments[position].node() : NodeId::None;
}

NodeId withOperators(Editor &editor, NodeId expression, std::span<const std::uint64_t> operators) {
  const NodeId changed = editor.add(Kind::DIExpression, {});
  setOperators(editor, changed, partOf(editor.graph, expression, FieldId::Header, FieldId::Version), operators);
  return changed;
}

/// While a deref stood first, a declared argument had one that it no longer needs.
void dropDerefs(Editor &editor) {
  Graph &graph = editor.graph;
  const auto isOld = [&](NodeId expression) {
    return partOf(graph, expression, FieldId::Header, FieldId::Version) < 2;
  };
  if (editor.release < Release{5} || std::ranges::none_of(editor.all(Kind::DIExpression), isOld))
    return;
  const auto drop = [&](NodeId user, NodeId address, const Operand *link) {
    const std::size_t position = link - graph.operands(user).data();
    const std::vector<std::uint64_t> operators = operatorsOf(graph, link->node());
    // By then an old expression's deref has moved behind all but a piece.
    const bool leads =
        !isOld(link->node()) || operators.size() == 1 ||
        (operators.size() > 1 && isAnyOf(operators[1], {dwarf::Deref, dwarf::BitPiece, dwarf::Fragment}));
    if (graph.kind(link->node()) != Kind::DIExpression || operators.empty() || operators[0] != dwarf::Deref || !leads ||
        graph.kind(unwrapped(graph, address)) != Kind::Argument)
      return;
    const NodeId shorter = withOperators(editor, link->node(), std::span(operators).subspan(1));
    graph.operands(user)[position].setLink(shorter);
  };
  for (const NodeId record : editor.all(Kind::DebugDeclare))
    drop(record, graph.linkOf(record, FieldId::Value), graph.find(record, FieldId::Expression));
  for (const NodeId call : editor.all(Kind::Call))
    if (debugCallOf(graph, call) == "declare" && graph.operandsOf(call, FieldId::Arguments).size() == 3)
      drop(call, argumentOf(graph, call, 0), &graph.operandsOf(call, FieldId::Arguments)[2]);
}

/// The deref goes before a final stack_value or fragment.
NodeId dereferenced(Editor &editor, NodeId expression) {
  std::vector<std::uint64_t> operators = operatorsOf(editor.graph, expression);
  auto end = operators.end() - (operators.size() >= 3 && operators.end()[-3] == dwarf::Fragment ? 3 : 0);
  end -= end != operators.begin() && end[-1] == dwarf::StackValue;
  operators.insert(end, dwarf::Deref);
  return withOperators(editor, expression, operators);
}

/// None for a value at an offset, which nothing can say any more.
NodeId recordFor(Editor &editor, NodeId call, NodeId location) {
  const Graph &graph = editor.graph;
  const std::string what(debugCallOf(graph, call));
  const auto argument = [&](std::size_t position) { return argumentOf(graph, call, position); };
  const bool hasOffset = what == "value" && graph.operandsOf(call, FieldId::Arguments).size() == 4;
  if (hasOffset && integerValue(graph, argument(1)) != 0)
    return NodeId::None;
  NodeId place = NodeId::None;
  if (location != NodeId::None)
    editor.reshape(place = editor.clone(location), Kind::DILocation, {{FieldId::Header, 0}});
  const NodeId expression = argument(2 + hasOffset);
  return editor.add(what == "label"     ? Kind::DebugLabel
                    : what == "declare" ? Kind::DebugDeclare
                    : what == "assign"  ? Kind::DebugAssign
                                        : Kind::DebugValue,
                    {{FieldId::Location, place},
                     {FieldId::Label, argument(0)},
                     {FieldId::Value, argument(0)},
                     {FieldId::Variable, argument(1 + hasOffset)},
                     {FieldId::Expression, what == "addr" ? dereferenced(editor, expression) : expression},
                     {FieldId::AssignId, argument(3)},
                     {FieldId::Address, argument(4)},
                     {FieldId::AddressExpression, argument(5)}});
}

void makeRecords(Editor &editor, NodeId body) {
  Graph &graph = editor.graph;
  const std::vector<NodeId> old(graph.children(body).begin(), graph.children(body).end());
  std::vector<NodeId> children, waiting;
  NodeId lastLocation = NodeId::None;
  for (std::size_t at = 0; at < old.size();) {
    const NodeId node = old[at++];
    NodeId location = NodeId::None;
    for (; at < old.size() && graph.row(old[at]).is(trait::Trailer); ++at)
      if (graph.kind(old[at]) == Kind::DebugLoc)
        location = lastLocation = old[at];
      else if (graph.kind(old[at]) == Kind::DebugLocAgain)
        location = lastLocation;
      else
        waiting.push_back(old[at]);
    if (!debugCallOf(graph, node).empty()) {
      while (graph.kind(children.back()) == Kind::OperandBundle)
        children.pop_back();
      if (const NodeId record = recordFor(editor, node, location); record != NodeId::None)
        waiting.push_back(record);
      continue;
    }
    children.push_back(node);
    if (location != NodeId::None)
      children.push_back(location == old[at - 1] ? location : editor.clone(location));
    if (graph.row(node).is(trait::Instruction)) {
      children.insert(children.end(), waiting.begin(), waiting.end());
      waiting.clear();
    }
  }
  graph.setChildren(body, std::move(children));
}

} // namespace

void moderniseDebugCalls(Editor &editor) {
  dropDerefs(editor);
  std::set<NodeId> bodies;
  for (const NodeId call : editor.all(Kind::Call))
    if (rowOf(Kind::DebugValue).isIn(editor.release) && !debugCallOf(editor.graph, call).empty())
      bodies.insert(editor.graph.parent(call));
  for (const NodeId body : bodies)
    makeRecords(editor, body);
}

} // namespace bitwring::records
