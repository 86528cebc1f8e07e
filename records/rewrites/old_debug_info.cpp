// Gives debug info the layouts of an older release, and makes calls of debug records.
#include "records/bitstream/bits.h"
#include "records/rewrites/blocks.h"
#include "records/rewrites/older.h"
#include "records/rewrites/rewrite.h"

namespace bitwring::records {
namespace {

/// The 64-bit constant that a field holds as metadata.
std::optional<std::int64_t> constantIn(const Graph &graph, NodeId node, FieldId field) {
  const NodeId value = unwrapped(graph, graph.linkOf(node, field));
  return scalarBits(graph, graph.type(value)) == 64 ? integerValue(graph, value) : std::nullopt;
}

std::uint64_t rotateSign(std::int64_t value) {
  const std::uint64_t shifted = static_cast<std::uint64_t>(value) << 1;
  return value < 0 ? ~shifted : shifted;
}

/// Takes the older row, unless that has no place for something that the node says. `moved` is in `changes`.
void takeRow(Editor &editor, NodeId node, const Row &older, Givens changes, std::initializer_list<FieldId> moved = {}) {
  const Graph &graph = editor.graph;
  for (const Operand &operand : graph.operands(node))
    if (const FieldId id = graph.field(node, operand).id;
        operand.number() != 0 && !older.fieldIndex(id) && std::ranges::count(moved, id) == 0)
      return;
  const std::uint64_t header = graph.numberOf(node, FieldId::Header);
  if (std::ranges::count(changes, FieldId::Header, &Given::field) == 0)
    changes.emplace_back(FieldId::Header, (header & ~older.selector.mask) | older.selector.value);
  for (const Field &field : older.fields)
    if (!field.optional && field.condition.test == Condition::Test::Always && !graph.find(node, field.id) &&
        std::ranges::count(changes, field.id, &Given::field) == 0)
      changes.push_back(field.role == Role::Id ? Given(field.id, NodeId::None) : Given(field.id, 0));
  editor.reshape(node, older, changes);
}

void ageSubprogram(Editor &editor, NodeId node) {
  const Graph &graph = editor.graph;
  constexpr std::uint64_t OldFlags = 0x1F, HasUnit = 2;
  const Row &older = rowIn(Kind::DISubprogram, {7});
  Givens flags = {{FieldId::Header, HasUnit | unsigned{graph.isDistinct(node)}}};
  for (const Field &field : older.fields)
    if (field.later != FieldId::None)
      flags.emplace_back(field.id, partOf(graph, node, FieldId::SpFlags, field.later));
  if (graph.numberOf(node, FieldId::SpFlags) <= OldFlags)
    takeRow(editor, node, older, flags, {FieldId::SpFlags});
}

void ageSubrange(Editor &editor, NodeId node, const Row &older) {
  const Graph &graph = editor.graph;
  const bool hasCountNode = older.fields[1].role == Role::Id;
  const auto count = constantIn(graph, node, FieldId::Count), lower = constantIn(graph, node, FieldId::LowerBound);
  Givens bounds = {{FieldId::LowerBound, rotateSign(lower.value_or(0))}};
  if (!hasCountNode)
    bounds.emplace_back(FieldId::Count, count.value_or(0));
  if (lower && (count || hasCountNode))
    takeRow(editor, node, older, bounds);
}

void ageLayout(Editor &editor, NodeId node) {
  const Graph &graph = editor.graph;
  const Row &row = graph.row(node), &older = rowIn(row.kind, std::max(editor.release, {3, 9}));
  const std::uint64_t distinct = graph.isDistinct(node);
  if (older.until >= row.since || row.until != NoEnd)
    return;
  if (row.kind == Kind::DISubprogram)
    ageSubprogram(editor, node);
  else if (row.kind == Kind::DISubrange)
    ageSubrange(editor, node, older);
  else if (row.kind == Kind::DIGlobalVariable) // Version 0 would be wrapped anew.
    takeRow(editor, node, older, {{FieldId::Header, distinct | 2}});
  else if (row.kind == Kind::DILocalVariable)
    takeRow(editor, node, older, {{FieldId::Header, distinct}});
  else if (row.kind != Kind::DIEnumerator)
    takeRow(editor, node, older, {});
  else if (graph.numberOf(node, FieldId::BitWidth) == 64 && graph.operandsOf(node, FieldId::Value).size() == 1)
    takeRow(editor, node, older,
            {{FieldId::Header, graph.numberOf(node, FieldId::Header) & 3},
             {FieldId::Value, rotateSign(unpackSigned(graph.numberOf(node, FieldId::Value)))}},
            {FieldId::BitWidth});
}

void ageSizes(Editor &editor, NodeId node) {
  Graph &graph = editor.graph;
  Givens numbers;
  std::vector<Operand> kept;
  for (const Operand &operand : graph.operands(node)) {
    const FieldId id = graph.field(node, operand).id;
    if (id != FieldId::SizeNode && id != FieldId::OffsetNode)
      kept.push_back(operand);
    else if (const std::optional<std::int64_t> value = constantIn(graph, node, id))
      numbers.emplace_back(id == FieldId::SizeNode ? FieldId::Size : FieldId::Offset, *value);
    else
      return;
  }
  if (numbers.empty())
    return;
  const std::uint64_t mask =
      std::ranges::find(graph.row(node).fields[0].parts, FieldId::SizeIsMetadata, &Part::id)->mask();
  numbers.emplace_back(FieldId::Header, graph.numberOf(node, FieldId::Header) & ~mask);
  graph.setOperands(node, kept);
  editor.set(node, numbers);
}

/// Version 2 had its operand after plus and minus. The versions before would change how arguments are declared.
void ageExpression(Editor &editor, NodeId node) {
  const std::vector<std::uint64_t> now = operatorsOf(editor.graph, node);
  std::vector<std::uint64_t> older;
  for (auto at = now.begin(); at != now.end();) {
    const auto left = now.end() - at;
    const std::ptrdiff_t length = *at == dwarf::Fragment ? 3
                                  : isAnyOf(*at, {dwarf::PlusUconst, dwarf::Constu})
                                      ? 2
                                      : isAnyOf(*at, {dwarf::Deref, dwarf::StackValue});
    if (length == 0 || length > left)
      return;
    const bool subtracts = *at == dwarf::Constu && left > 2 && at[2] == dwarf::Minus;
    older.push_back(subtracts ? dwarf::Minus : *at == dwarf::PlusUconst ? dwarf::Plus : *at);
    older.insert(older.end(), at + 1, at + length);
    at += length + subtracts;
  }
  if (partOf(editor.graph, node, FieldId::Header, FieldId::Version) == 3)
    setOperators(editor, node, 2, older);
}

class CallMaker {
public:
  explicit CallMaker(Editor &edits) : editor(edits), graph(edits.graph), builder(graph) {}

  void run() {
    bool isPossible = graph.version() == 2 && graph.child(graph.module(), Kind::SummaryBlock) == NodeId::None;
    // A module has records or calls, never both.
    graph.forEach([&](NodeId node) {
      const NodeId place = graph.linkOf(node, FieldId::Location);
      if (isRecord(node))
        isPossible &= graph.kind(node) != Kind::DebugDeclareValue && graph.kind(place) == Kind::DILocation &&
                      !graph.isDistinct(place);
      isPossible &= !graph.textOf(node, FieldId::Name).starts_with("llvm.dbg.") || !graph.row(node).is(trait::Global);
    });
    for (const NodeId body : editor.all(Kind::FunctionBlock))
      if (isPossible && std::ranges::any_of(graph.children(body), [&](NodeId node) { return isRecord(node); }))
        makeCalls(body);
  }

private:
  bool isRecord(NodeId node) const { return graph.row(node).is(trait::Trailer) && graph.find(node, FieldId::Location); }

  NodeId callFor(NodeId record) {
    const Kind kind = graph.kind(record);
    Givens call, signature = {{FieldId::Result, builder.type(Kind::TypeVoid)}};
    for (const FieldId field : {FieldId::Label, FieldId::Value, FieldId::Variable, FieldId::Expression,
                                FieldId::AssignId, FieldId::Address, FieldId::AddressExpression})
      if (const NodeId operand = graph.linkOf(record, field); operand != NodeId::None) {
        call.emplace_back(FieldId::Arguments, graph.isValue(operand) ? builder.metadataValue(operand) : operand);
        signature.emplace_back(FieldId::Parameters, builder.type(Kind::TypeMetadata));
      }
    const std::string name =
        "llvm.dbg." + std::string(kind == Kind::DebugValueSimple ? "value" : graph.row(record).name.substr(4));
    const NodeId type = builder.type(Kind::TypeFunction, signature);
    NodeId &callee = declared[name];
    if (callee == NodeId::None)
      callee = builder.place(builder.make(
          Kind::Function, {{FieldId::Name, builder.text(name)}, {FieldId::Type, type}, {FieldId::Declaration, 1}}));
    call.insert(call.end(), {{FieldId::Flags, 1U << 15}, {FieldId::FunctionType, type}, {FieldId::Callee, callee}});
    return builder.make(Kind::Call, call);
  }

  void makeCalls(NodeId body) {
    std::map<NodeId, NodeId> calls;
    for (const NodeId node : copyOfChildren(graph, body))
      if (isRecord(node))
        calls[node] = callFor(node);
    std::vector<NodeId> children;
    std::size_t place = 0;
    NodeId location = NodeId::None;
    for (const NodeId node : copyOfChildren(graph, body)) {
      const bool followsBundle = !children.empty() && graph.kind(children.back()) == Kind::OperandBundle;
      if (!graph.row(node).is(trait::Trailer) && !followsBundle)
        place = children.size();
      location = graph.kind(node) == Kind::DebugLoc ? node : location;
      if (!calls.contains(node)) {
        children.push_back(graph.kind(node) == Kind::DebugLocAgain ? editor.clone(location) : node);
        continue;
      }
      const NodeId own = editor.clone(graph.linkOf(node, FieldId::Location));
      editor.reshape(own, Kind::DebugLoc);
      children.insert(children.begin() + static_cast<std::ptrdiff_t>(std::exchange(place, place + 2)),
                      {calls[node], own});
    }
    graph.setChildren(body, std::move(children));
  }

  Editor &editor;
  Graph &graph;
  Builder builder;
  std::map<std::string, NodeId> declared;
};

} // namespace

void useOldDebugInfo(Graph &graph, Random &random) {
  Editor editor(graph, chooseOlderRelease(graph, random));
  graph.forEach([&](NodeId node) {
    if (!graph.row(node).is(trait::Node) || graph.row(node).is(trait::Tuple))
      return;
    if (editor.release < Release{21})
      ageSizes(editor, node);
    if (graph.kind(node) == Kind::DIExpression && editor.release < Release{5})
      ageExpression(editor, node);
    cutLaterFields(editor, node);
    ageLayout(editor, node);
  });
  if (editor.release < rowOf(Kind::DebugValue).since)
    CallMaker(editor).run();
}

} // namespace bitwring::records
