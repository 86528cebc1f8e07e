// The older forms of metadata.
#include "records/forms/steps.h"

#include "records/bitstream/bits.h"
#include "records/graph/integers.h"

namespace bitwring::records {
namespace {

/// Older metadata records keep a negative number as its complement, and not as its magnitude.
std::int64_t unrotateSign(std::uint64_t operand) {
  return static_cast<std::int64_t>(operand & 1 ? ~(operand >> 1) : operand >> 1);
}

std::uint64_t versionOf(const Graph &graph, NodeId node) {
  return partOf(graph, node, FieldId::Header, FieldId::Version);
}

/// The schema says where each field went: to a constant, to a field of another name, or to some bits of one.
void takeLaterLayout(Editor &editor, NodeId node) {
  const Graph &graph = editor.graph;
  const Row &row = graph.row(node), &later = row.until < editor.release ? rowIn(row.kind, editor.release) : row;
  Givens moved;
  std::vector<Operand> kept;
  for (std::size_t i = 0; i < graph.operands(node).size(); ++i) {
    const Operand operand = graph.operands(node)[i];
    const Field &field = graph.field(node, operand);
    const bool hasMoved = field.later != FieldId::None && (&later != &row || field.until < editor.release);
    const FieldId id = hasMoved && !(&later != &row && later.fieldIndex(field.id)) ? field.later : field.id;
    const std::optional<std::uint8_t> position = later.fieldIndex(id);
    if (position && field.role != Role::Id && later.fields[*position].role == Role::Id)
      moved.emplace_back(id,
                         editor.number(64, field.role == Role::Signed ? unrotateSign(operand.number())
                                                                      : static_cast<std::int64_t>(operand.number())));
    else if (position || !hasMoved)
      kept.push_back(operand);
    else
      for (const Field &flags : later.fields)
        if (const auto part = std::ranges::find(flags.parts, id, &Part::id); part != flags.parts.end()) {
          if (moved.empty())
            moved.emplace_back(flags.id, 0);
          const std::uint64_t bits = part->width == 1 ? operand.number() != 0 : operand.number();
          moved.back().operand.setNumber(moved.back().operand.number() | (bits << part->shift & part->mask()));
        }
  }
  if (&later == &row && moved.empty())
    return;
  editor.graph.setOperands(node, kept);
  editor.reshape(node, later, moved);
}

/// A size or offset of zero and a missing one are the same.
void dropZeroSizes(Graph &graph, NodeId type) {
  for (const FieldId field : {FieldId::SizeNode, FieldId::OffsetNode})
    if (const NodeId size = unwrapped(graph, graph.linkOf(type, field));
        integerValue(graph, size) == 0 && scalarBits(graph, graph.type(size)) == 64)
      graph.find(type, field)->setLink(NodeId::None);
}

/// Version 1 renamed a piece, 2 moved a leading deref to the end, and 3 made plus and minus take from the stack.
void moderniseExpression(Editor &editor, NodeId node) {
  const std::uint64_t version = versionOf(editor.graph, node);
  const unsigned wanted = editor.release < Release{4} ? 0 : editor.release < Release{5} ? 1 : 3;
  if (version >= wanted)
    return;
  std::vector<std::uint64_t> old = operatorsOf(editor.graph, node), operators;
  const auto endsWith = [&](std::uint64_t piece) { return old.size() >= 3 && old.end()[-3] == piece; };
  if (version < 1 && endsWith(dwarf::BitPiece))
    old.end()[-3] = dwarf::Fragment;
  if (wanted == 1)
    return setOperators(editor, node, wanted, old);
  if (version < 2 && !old.empty() && old.front() == dwarf::Deref)
    std::rotate(old.begin(), old.begin() + 1, old.end() - (endsWith(dwarf::Fragment) ? 3 : 0));
  for (std::size_t at = 0; at < old.size();) {
    const std::uint64_t code = old[at++];
    operators.push_back(code == dwarf::Plus ? dwarf::PlusUconst : code == dwarf::Minus ? dwarf::Constu : code);
    unsigned operands = code == dwarf::Fragment ? 2 : isAnyOf(code, {dwarf::Constu, dwarf::Plus, dwarf::Minus});
    for (; operands != 0 && at < old.size(); --operands)
      operators.push_back(old[at++]);
    if (code == dwarf::Minus)
      operators.push_back(code);
  }
  setOperators(editor, node, wanted, operators);
}

/// A compile unit once listed its subprograms, and each named its function.
void turnSubprogramLinks(Editor &editor) {
  const Graph &graph = editor.graph;
  std::map<NodeId, NodeId> subprogramOf;
  for (const NodeId subprogram : editor.all(Kind::DISubprogram)) {
    const NodeId function = unwrapped(graph, graph.linkOf(subprogram, FieldId::Function));
    if (graph.kind(function) == Kind::Function && !isDeclaration(graph, function))
      subprogramOf[function] = subprogram;
    takeLaterLayout(editor, subprogram);
  }
  for (const auto &[function, subprogram] : subprogramOf)
    editor.attach(function, "dbg", subprogram);
  for (const NodeId unit : editor.all(Kind::DICompileUnit))
    for (const NodeId subprogram : elementsOf(graph, graph.linkOf(unit, FieldId::Subprograms)))
      if (graph.kind(subprogram) == Kind::DISubprogram && Release{3, 9} <= editor.release)
        editor.set(subprogram, {{FieldId::Unit, unit}});
}

/// An integer constant without its sign, unless that takes over 64 bits.
std::optional<std::uint64_t> asOneWord(const Graph &graph, NodeId constant) {
  if (graph.kind(graph.type(constant)) != Kind::TypeInteger)
    return std::nullopt;
  const std::uint64_t bits = scalarBits(graph, graph.type(constant));
  const std::optional<std::int64_t> narrow = integerValue(graph, constant);
  if (!narrow && graph.kind(constant) != Kind::ConstWideInteger)
    return std::nullopt;
  const Words words =
      narrow ? cutTo({static_cast<std::uint64_t>(*narrow)}, bits) : wideInteger(graph.operands(constant), bits);
  return words.size() > 1 ? std::nullopt : std::optional(words.empty() ? 0 : words[0]);
}

/// A variable once named its global or its constant value itself, and stood where its expression now does.
void wrapVariables(Editor &editor) {
  Graph &graph = editor.graph;
  const auto wrap = [&](NodeId variable, NodeId expression = NodeId::None) {
    return Givens{{FieldId::Header, 1}, {FieldId::Var, variable}, {FieldId::Expr, expression}};
  };
  bool hasOld = false;
  for (const NodeId node : editor.all(Kind::DIGlobalVariable)) {
    const bool isOld = versionOf(graph, node) == 0 && Release{4} <= editor.release;
    NodeId value = unwrapped(graph, graph.linkOf(node, FieldId::Variable));
    takeLaterLayout(editor, node);
    if (Operand *left = graph.find(node, FieldId::Variable); left && Release{4} <= editor.release)
      left->setLink(NodeId::None);
    if (hasOld |= isOld; !isOld)
      continue;
    if (graph.kind(value) == Kind::GlobalVariable)
      editor.attach(value, "dbg", editor.add(Kind::DIGlobalVariableExpression, wrap(node)));
    if (const std::optional<std::uint64_t> constant = asOneWord(graph, value))
      setOperators(editor, value = editor.add(Kind::DIExpression, {}), 3,
                   std::array{dwarf::Constu, *constant, dwarf::StackValue});
    if (graph.row(value).is(trait::Node))
      editor.reshape(node, Kind::DIGlobalVariableExpression, wrap(editor.clone(node), value));
  }
  const auto wrapAllIn = [&](NodeId list) {
    for (std::size_t i = 0; hasOld && i < graph.operands(list).size(); ++i)
      if (const NodeId variable = graph.linkAt(list, i); graph.kind(variable) == Kind::DIGlobalVariable) {
        const NodeId wrapper = editor.add(Kind::DIGlobalVariableExpression, wrap(variable));
        graph.operands(list)[i].setLink(wrapper);
      }
  };
  // Uniqued tuples with the same elements are one node, wherever else it is used. A function's own are read too late
  // for that.
  std::map<std::vector<NodeId>, NodeId> lists;
  for (const NodeId unit : elementsOf(graph, hasOld ? editor.named("llvm.dbg.cu") : NodeId::None)) {
    const NodeId list = graph.linkOf(unit, FieldId::Globals);
    if (graph.kind(list) == Kind::MdTuple)
      lists.emplace(elementsOf(graph, list), list);
    wrapAllIn(list);
  }
  for (const NodeId tuple : lists.empty() ? std::span<const NodeId>() : editor.all(Kind::MdTuple))
    if (const auto twin = lists.find(elementsOf(graph, tuple));
        twin != lists.end() && graph.enclosingBody(tuple) == NodeId::None)
      graph.setOperands(tuple, graph.operands(twin->second));
  for (const NodeId attachment : editor.all(Kind::GlobalAttachment))
    if (graph.textOf(graph.linkOf(attachment, FieldId::Kinds), FieldId::Name) == "dbg")
      wrapAllIn(attachment);
}

/// Named lists of one name are one list. The first gets all the operands.
void joinNamedLists(Editor &editor) {
  Graph &graph = editor.graph;
  std::map<std::string_view, std::vector<NodeId>> byName;
  for (const NodeId list : editor.all(Kind::MdNamed))
    byName[graph.textOf(list, FieldId::Name)].push_back(list);
  for (const auto &[name, lists] : byName) {
    if (lists.size() == 1)
      continue;
    std::vector<NodeId> joined;
    for (const NodeId list : lists) {
      for (const Operand &operand : graph.operandsOf(list, FieldId::Operands))
        joined.push_back(operand.node());
      editor.setList(list, FieldId::Operands, {});
    }
    editor.setList(lists.front(), FieldId::Operands, joined);
  }
}

} // namespace

std::vector<std::uint64_t> operatorsOf(const Graph &graph, NodeId expression) {
  std::vector<std::uint64_t> operators;
  for (const Operand &operand : graph.operandsOf(expression, FieldId::Elements))
    operators.push_back(operand.number());
  return operators;
}

void setOperators(Editor &editor, NodeId expression, unsigned version, std::span<const std::uint64_t> operators) {
  std::vector operands{Operand::makeNumber(0, version << 1 | unsigned{editor.graph.isDistinct(expression)})};
  for (const std::uint64_t each : operators)
    operands.push_back(Operand::makeNumber(1, each));
  editor.graph.setOperands(expression, operands);
}

void moderniseMetadata(Editor &editor) {
  Graph &graph = editor.graph;
  joinNamedLists(editor);
  for (const NodeId node : editor.all(Kind::DIExpression))
    moderniseExpression(editor, node);
  turnSubprogramLinks(editor);
  wrapVariables(editor);
  for (const Kind kind : {Kind::DISubrange, Kind::DINamespace, Kind::DIModule, Kind::DILocalVariable})
    for (const NodeId node : editor.all(kind))
      takeLaterLayout(editor, node);
  for (const NodeId node : editor.all(Kind::DIEnumerator))
    if (graph.row(node).until < editor.release)
      editor.reshape(
          node, Kind::DIEnumerator,
          {{FieldId::BitWidth, 64}, {FieldId::Value, packSigned(unrotateSign(graph.numberOf(node, FieldId::Value)))}});
  if (Release{21} <= editor.release)
    for (const Kind kind : {Kind::DIBasicType, Kind::DIFixedPointType, Kind::DIStringType, Kind::DIDerivedType,
                            Kind::DICompositeType, Kind::DISubrangeType})
      for (const NodeId node : editor.all(kind)) {
        takeLaterLayout(editor, node);
        dropZeroSizes(graph, node);
      }
  for (const NodeId node : editor.all(Kind::MdOldNode))
    editor.reshape(node, Kind::MdTuple);
  for (const NodeId node : editor.all(Kind::MdOldFunctionNode))
    if (const NodeId value = graph.linkAt(node, 1); graph.operands(node).size() == 2 && graph.isValue(value))
      editor.reshape(node, Kind::MdValue, {{FieldId::Type, graph.type(value)}, {FieldId::Value, value}});
    else
      graph.setOperands(node, {}), graph.setRow(node, rowOf(Kind::MdTuple));
}

} // namespace bitwring::records
