// Gives pointers the types that they point to: `ptr` becomes i8*, and a global, an alloca or an address has its own.
//
// Constants are cast where a use needs another type, and a reader folds those casts away. A cast instruction would
// stay, so a module that needs one is left as it is.
#include "records/rewrites/blocks.h"
#include "records/rewrites/older.h"
#include "records/rewrites/rewrite.h"

namespace bitwring::records {
namespace {

class PointerTyper {
public:
  explicit PointerTyper(Graph &subject) : graph(subject), builder(subject) {}

  bool run() {
    std::vector<NodeId> nodes;
    graph.forEach([&](NodeId node) { nodes.push_back(node); });
    if (std::ranges::any_of(nodes, [&](NodeId node) { return spellsPointers(node); }) || !retype(nodes))
      return false;
    const Graph before = graph;
    for (const NodeId node : nodes)
      if (const NodeId own = ownTypeOf(node); own != NodeId::None)
        graph.setType(node, own);
    return std::ranges::all_of(nodes, [&](NodeId node) { return castOperands(node, before); });
  }

private:
  /// In an intrinsic's name or an attribute, or in a way that no typed module had.
  bool spellsPointers(NodeId node) const {
    const Kind held = graph.kind(graph.row(node).is(trait::Global) ? graph.linkOf(node, FieldId::Type) : NodeId::None);
    return isAnyOf(held, {Kind::TypeToken, Kind::TypeVoid, Kind::TypeLabel, Kind::TypeMetadata}) ||
           isReserved(graph, node) || (graph.kind(node) == Kind::AttributeGroup && graph.find(node, FieldId::Type)) ||
           isAnyOf(graph.kind(node),
                   {Kind::IFunc, Kind::UseList, Kind::ConstDsoLocalEquivalent, Kind::ConstNoCfi, Kind::ConstPtrAuth,
                    Kind::ConstPtrAuth2, Kind::TypeTypedPointer, Kind::TypeX86Amx, Kind::CallBr, Kind::ConstGepInRange,
                    Kind::SummaryBlock, Kind::FullLtoSummaryBlock});
  }

  bool retype(const std::vector<NodeId> &nodes) {
    const NodeId table = graph.child(graph.module(), Kind::TypesBlock);
    if (table == NodeId::None)
      return false;
    const NodeId byte = Builder(graph).integerType(8);
    bool hasPointers = false;
    for (const NodeId node : nodes)
      for (const NodeId type : {node, graph.type(node)})
        if (graph.kind(type) == Kind::TypePointer) {
          hasPointers = true;
          graph.setOperands(type,
                            std::array{Operand::makeLink(0, byte), Operand::makeNumber(1, graph.numberAt(type, 0))});
          graph.setRow(type, rowOf(Kind::TypeTypedPointer));
          graph.insert(table, 0, type);
        }
    graph.insert(table, 0, byte);
    return hasPointers;
  }

  NodeId pointerTo(NodeId type, NodeId like) {
    return builder.pointerType(type, addressSpace(graph, like).value_or(0));
  }

  /// None where it stays i8*.
  NodeId ownTypeOf(NodeId node) {
    const Kind kind = graph.kind(node);
    if (graph.row(node).is(trait::Global) || kind == Kind::Alloca || kind == Kind::ConstAsm)
      return pointerTo(graph.linkOf(node, kind == Kind::ConstAsm ? FieldId::FunctionType : FieldId::Type),
                       graph.type(node));
    if (!graph.find(node, FieldId::SourceType))
      return NodeId::None;
    NodeId reached = graph.linkOf(node, FieldId::SourceType);
    unsigned values = 0;
    for (const Operand &operand : graph.operands(node))
      if (graph.field(node, operand).space == Space::Value && ++values > 2)
        reached = elementType(graph, reached, integerValue(graph, operand.node()).value_or(0));
    return builder.types().shapedLike(graph.type(node), pointerTo(reached, scalarType(graph, graph.type(node))));
  }

  /// The type that a use needs, or None if any will do.
  NodeId neededAt(NodeId user, std::size_t position, const Graph &before) {
    const NodeId value = graph.linkAt(user, position), plain = before.type(value);
    const FieldId field = graph.field(user, graph.operands(user)[position]).id;
    const auto stated = [&](FieldId id) { return graph.linkOf(user, id); };
    if (graph.row(user).is(trait::Annotation) || isBlock(graph.kind(user)) ||
        isAnyOf(graph.kind(user),
                {Kind::MdValue, Kind::DebugValueSimple, Kind::ConstBlockAddress, Kind::Cast, Kind::ConstCast}))
      return NodeId::None;
    if (graph.find(user, FieldId::SourceType) && isPointer(graph, plain))
      return builder.types().shapedLike(plain, pointerTo(stated(FieldId::SourceType), scalarType(graph, plain)));
    if (field == FieldId::Callee)
      return pointerTo(stated(FieldId::FunctionType), plain);
    if (field == FieldId::Aliasee || field == FieldId::Pointer)
      return pointerTo(graph.find(user, FieldId::Type) ? stated(FieldId::Type) : before.type(stated(FieldId::Value)),
                       plain);
    return plain;
  }

  bool castOperands(NodeId user, const Graph &before) {
    for (std::size_t i = 0; i < graph.operands(user).size(); ++i) {
      NodeId value = graph.linkAt(user, i);
      if (!graph.isValue(value) || !isPointer(graph, graph.type(value)))
        continue;
      if (const NodeId needed = neededAt(user, i, before);
          needed != NodeId::None && !sameType(graph, needed, graph.type(value))) {
        if (!graph.row(value).is(trait::Constant) || scalarType(graph, needed) != needed)
          return false;
        const Givens cast = {{FieldId::Opcode, valueOf(rowOf(Kind::ConstCast), FieldId::Opcode, "bitcast")},
                             {FieldId::ValueType, graph.type(value)},
                             {FieldId::Value, value}};
        value = builder.place(builder.make(Kind::ConstCast, cast, needed), graph.enclosingBody(value));
        graph.operands(user)[i].setLink(value);
      }
      // These records state the type of the operand after.
      if (i != 0 && graph.field(user, graph.operands(user)[i - 1]).space == Space::Type &&
          !graph.row(user).is(trait::Instruction | trait::Global))
        graph.operands(user)[i - 1].setLink(graph.type(value));
    }
    return true;
  }

  Graph &graph;
  Builder builder;
};

} // namespace

void useTypedPointers(Graph &graph, Random &) {
  // Earlier readers would keep the types, and so read another module.
  if (Graph typed = graph; Release{17} <= Builder(graph).release() && PointerTyper(typed).run())
    graph = std::move(typed);
}

} // namespace bitwring::records
