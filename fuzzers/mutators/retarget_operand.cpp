// Mutators that change what a record refers to, or make it refer to one thing more.
#include "fuzzers/mutators/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {
namespace {

/// The kind of node that the verifier expects in a list of debug information.
Kind elementKindOf(Mutation &m, Kind owner, std::string_view list) {
  if (list == "templateParams")
    return m.random.oneIn(2) ? Kind::DITemplateTypeParameter : Kind::DITemplateValueParameter;
  if (list == "macros" || list == "nodes")
    return m.random.oneIn(2) ? Kind::DIMacro : Kind::DIMacroFile;
  if (list == "globals")
    return Kind::DIGlobalVariableExpression;
  if (list == "imports" || owner == Kind::DIImportedEntity)
    return Kind::DIImportedEntity;
  if (list == "elements")
    return m.random.pick({Kind::DIDerivedType, Kind::DIEnumerator, Kind::DISubrange, Kind::DISubprogram});
  if (list == "enums" || list == "retainedNodes")
    return Kind::UnknownMetadata;
  return m.random.pick({Kind::DIBasicType, Kind::DIDerivedType, Kind::DICompositeType});
}

/// An old or new node of the kind, or None.
NodeId chooseOfKind(Mutation &m, Kind kind, NodeId body) {
  if (const NodeId old = m.random.oneIn(3) ? None : m.pickKind(kind);
      old != None && (m.canSee(body, old) || m.hoist(old)))
    return old;
  for (const Row &row : rowsOf(kind))
    if (m.writes(row) && kind != Kind::UnknownMetadata && row.is(trait::Node) && !row.is(trait::Tuple))
      return m.createMetadata(row, body);
  return None;
}

/// Something that may stand beside `sibling` in a tuple of debug information.
NodeId chooseSibling(Mutation &m, NodeId sibling, NodeId body) {
  const Graph &graph = m.graph;
  const NodeId chosen = chooseOfKind(m, graph.kind(sibling), body);
  const bool isAlike = graph.numberOf(chosen, "tag") == graph.numberOf(sibling, "tag") &&
                       subprogramOf(graph, chosen) == subprogramOf(graph, sibling);
  return chosen != None && isAlike ? chosen : sibling;
}

NodeId chooseList(Mutation &m, NodeId owner, std::string_view field, NodeId body) {
  Givens givens;
  for (std::uint64_t left = m.random.below(3); left > 0; --left)
    if (const NodeId element = chooseOfKind(m, elementKindOf(m, m.graph.kind(owner), field), body); element != None)
      givens.emplace_back("operands", element);
  return m.place(m.make(m.random.oneIn(5) ? Kind::MdDistinctTuple : Kind::MdTuple, givens), body);
}

bool isMetadataLink(Mutation &m, NodeId node, std::size_t position) {
  const Field &field = m.graph.field(node, m.graph.operands(node)[position]);
  const Row &row = m.graph.row(node);
  return field.space == Space::Metadata && !field.unused &&
         (row.is(trait::Node | trait::Trailer) || row.kind == Kind::MdNamed) && m.guardOf(node) != Guard::Pinned &&
         field.name != "checksum" && field.name != "assignId";
}

/// The instruction that a bundle, a trailer or an instruction stands for.
NodeId instructionOf(const Graph &graph, NodeId node) {
  const std::span<const NodeId> siblings = graph.children(graph.parent(node));
  const int step = graph.kind(node) == Kind::OperandBundle ? 1 : -1;
  std::size_t position = graph.position(node);
  while (position < siblings.size() && !graph.row(siblings[position]).is(trait::Instruction))
    position += step;
  return position < siblings.size() ? siblings[position] : None;
}

/// Two edges from one block bring the same value.
bool setIncoming(Mutation &m, NodeId phi, NodeId from, NodeId value) {
  return m.tryEdit(phi, [&] {
    for (std::size_t i = 1; i + 1 < m.graph.operands(phi).size(); i += 2)
      if (m.graph.linkAt(phi, i + 1) == from)
        m.graph.operands(phi)[i].setLink(value);
  });
}

bool retargetIncoming(Mutation &m, NodeId phi, std::size_t position) {
  const NodeId from = m.graph.linkAt(phi, position + 1);
  const NodeId terminator = Flow(m.graph, m.graph.parent(phi)).terminatorOf(from);
  return terminator != None && setIncoming(m, phi, from, m.chooseValue(m.graph.type(phi), terminator));
}

bool addCase(Mutation &m, NodeId node) {
  Graph &graph = m.graph;
  const NodeId type = graph.linkAt(node, 0);
  const std::uint64_t width = scalarBits(graph, type);
  const std::int64_t value =
      chooseNumber(m.random, (std::uint64_t{1} << (std::clamp<std::uint64_t>(width, 1, 64) - 1)) - 1);
  const auto isTaken = [&](const Operand &operand) { return integerValue(graph, operand.node()) == value; };
  if (width > 64 || &graph.row(node) != &rowOf(Kind::Switch) || std::ranges::any_of(graph.operands(node), isTaken))
    return false;
  m.extend(node, {{"cases", m.integer(type, value)}, {"targets", graph.operands(node).back().node()}});
  mendPhis(m, graph.parent(node));
  return true;
}

} // namespace

bool Mutation::varyLink(NodeId node, std::size_t position) {
  if (!isMetadataLink(*this, node, position))
    return false;
  const Field &field = graph.field(node, graph.operands(node)[position]);
  const NodeId body = graph.enclosingBody(node), old = graph.linkAt(node, position);
  NodeId target = None;
  if (guardOf(node) == Guard::Listed)
    target = old == None ? None : chooseSibling(*this, old, body);
  else if (field.coding == Coding::PlusOne && old != None && random.oneIn(5))
    target = None;
  else if (field.wants == trait::Tuple)
    target = chooseList(*this, node, field.name, body);
  else if (field.wants == 0 && graph.row(node).is(trait::Node) && random.oneIn(8))
    target = node;
  else if (target = chooseMetadata(graph.row(node).is(trait::Trailer) && (field.wants & trait::Tuple) != 0
                                       ? trait::ValueAsMetadata
                                       : field.wants,
                                   body);
           target == None)
    return false;
  return tryEdit(node, [&] { graph.operands(node)[position].setLink(target); });
}

bool retargetMetadata(Mutation &m) {
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) { return isMetadataLink(m, user, i); });
  return node != None && m.varyLink(node, position);
}

bool retargetValue(Mutation &m) {
  Graph &graph = m.graph;
  const auto [user, position] = m.pickOperand([&](NodeId node, std::size_t i) {
    return graph.row(graph.linkAt(node, i)).defines == Space::Value && !isBlock(graph.kind(node)) &&
           m.isOrdinaryUse(node, i);
  });
  const NodeId type = graph.type(graph.linkAt(user, position));
  if (user == None || type == None)
    return false;
  if (graph.kind(user) == Kind::Phi)
    return retargetIncoming(m, user, position);

  const bool inCode = graph.kind(graph.parent(user)) == Kind::FunctionBlock && !graph.row(user).is(trait::Trailer);
  const NodeId instruction = inCode ? instructionOf(graph, user) : None;
  const NodeId value = instruction != None ? m.chooseValue(type, instruction) : m.chooseConstant(type);
  // Metadata that wraps a local value is of another class than that which wraps a constant.
  if (value == None || value == user ||
      (graph.kind(user) == Kind::MdValue && isLocal(graph, graph.linkAt(user, position))))
    return false;
  return m.tryEdit(user, [&] { graph.operands(user)[position].setLink(value); });
}

bool retireOperand(Mutation &m) {
  Graph &graph = m.graph;
  const auto [user, position] = m.pickOperand([&](NodeId node, std::size_t i) {
    // Readers expand these nowhere but in instructions, and cannot put one before a pad.
    return graph.row(node).is(trait::Instruction) && !isPad(graph.kind(node)) && graph.kind(node) != Kind::Alloca &&
           graph.isValue(graph.linkAt(node, i)) && isPlain(graph, graph.type(graph.linkAt(node, i))) &&
           m.isOrdinaryUse(node, i);
  });
  const NodeId global =
      m.pick([&](NodeId node) { return graph.row(node).is(trait::Global) && m.isOrdinaryValue(node); });
  const NodeId body = graph.parent(user), type = graph.type(graph.linkAt(user, position));
  if (user == None || global == None || std::ranges::any_of(graph.children(body), [&](NodeId node) {
        return graph.kind(user) == Kind::Phi && (isPad(graph.kind(node)) || graph.kind(node) == Kind::CallBr);
      }))
    return false;

  const NodeId home = m.random.oneIn(2) ? body : None, word = m.integerType(64);
  const auto add = [&](Kind kind, const Givens &givens, NodeId result) {
    return m.place(m.make(kind, givens, result), home);
  };
  const std::uint64_t toInteger = valueOf(rowOf(Kind::ConstCast), "opcode", "ptrtoint");
  NodeId number =
      add(Kind::ConstCast, {{"opcode", toInteger}, {"valueType", graph.type(global)}, {"value", global}}, word);
  if (m.random.oneIn(2))
    number =
        add(Kind::ConstBinop, {{"opcode", m.random.below(13)}, {"lhs", number}, {"rhs", m.integer(word, 7)}}, word);
  const std::uint64_t predicate =
      valueOf(rowOf(Kind::ConstCompare), "predicate", m.random.pick({"eq", "ne", "ult", "sge"}));
  const NodeId condition = add(
      Kind::ConstCompare, {{"valueType", word}, {"lhs", number}, {"rhs", m.integer(word, 3)}, {"predicate", predicate}},
      m.integerType(1));
  const NodeId value =
      add(Kind::ConstSelect,
          {{"condition", condition}, {"ifTrue", m.chooseConstant(type)}, {"ifFalse", m.chooseConstant(type)}}, type);
  return graph.kind(user) == Kind::Phi ? setIncoming(m, user, graph.linkAt(user, position + 1), value)
                                       : m.tryEdit(user, [&] { graph.operands(user)[position].setLink(value); });
}

bool retargetEntry(Mutation &m) {
  Graph &graph = m.graph;
  const auto isEntry = [&](const Field &field) {
    return field.since <= m.release() &&
           (isAnyOf(field.space, {Space::Section, Space::Gc, Space::Comdat, Space::SyncScope}) ||
            (field.space == Space::Value && field.optional && field.coding == Coding::PlusOne));
  };
  const NodeId node = m.pick([&](NodeId candidate) {
    return std::ranges::any_of(graph.row(candidate).fields, isEntry) && !isReserved(graph, candidate);
  });
  if (node == None)
    return false;
  const Field *field = nullptr;
  while (field == nullptr || !isEntry(*field))
    field = &graph.row(node).fields[m.random.below(graph.row(node).fields.size())];
  // Pads and intrinsics rely on the personality and the collector that they have.
  if ((graph.linkOf(node, field->name) != None && (field->name == "personality" || field->space == Space::Gc)) ||
      (field->space == Space::SyncScope && !m.writes(rowOf(Kind::SyncScope))))
    return false;

  NodeId target =
      m.random.oneIn(2) ? m.pick([&](NodeId entry) { return graph.row(entry).defines == field->space; }) : None;
  if (field->space == Space::Value) {
    target = m.chooseConstant(field->name == "personality" ? m.pointerType(m.integerType(8)) : m.chooseType());
  } else if (target == None && field->space == Space::Comdat) {
    const Operand name = m.freshName(Kind::Comdat);
    target = m.place(m.make(Kind::Comdat, {{"name", name}, {"selection", m.random.between(1, 5)}, {"oldName", name}}));
  } else if (target == None) {
    const Kind kind = field->space == Space::Section ? Kind::SectionName
                      : field->space == Space::Gc    ? Kind::GcName
                                                     : Kind::SyncScope;
    target = m.tableEntry(kind, chooseName(m.random));
  }
  return m.tryEdit(node, [&] { m.set(node, {field->name, target}); });
}

bool extendList(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    const Kind kind = graph.kind(candidate);
    if (isCall(kind))
      return m.isFree(candidate) && calleeSignature(graph, candidate).value_or(Signature{}).variadic;
    return isAnyOf(kind, {Kind::MdTuple, Kind::MdDistinctTuple, Kind::GenericDINode, Kind::MdNamed, Kind::DIArgList,
                          Kind::OperandBundle, Kind::CatchPad, Kind::CleanupPad, Kind::Switch, Kind::LandingPad}) &&
           m.guardOf(candidate) != Guard::Pinned;
  });
  if (node == None)
    return false;
  if (graph.kind(node) == Kind::Switch)
    return addCase(m, node);
  if (graph.kind(node) == Kind::LandingPad) {
    const bool isFilter = m.random.oneIn(2);
    const NodeId pointer = m.pointerType(m.integerType(8));
    const NodeId type =
        isFilter ? m.type(Kind::TypeArray, {{"length", m.random.below(3)}, {"element", pointer}}) : pointer;
    const NodeId clause = m.chooseConstant(type, graph.parent(node));
    const bool isUndefined = isAnyOf(graph.kind(clause), {Kind::ConstUndef, Kind::ConstPoison});
    m.extend(node, {{"clauseKinds", isFilter}, {"clauses", isUndefined ? m.constant(type) : clause}});
    return true;
  }

  const Field &field = graph.row(node).fields.back();
  const NodeId body = graph.enclosingBody(node);
  NodeId element = None;
  if (field.space == Space::Value)
    element = m.chooseAnyValue(instructionOf(graph, node));
  else if (graph.kind(node) == Kind::DIArgList)
    element = graph.linkAt(node, m.random.below(graph.operands(node).size()));
  else if (m.guardOf(node) == Guard::Listed)
    element = graph.operands(node).size() < 2 ? None : chooseSibling(m, graph.operands(node).back().node(), body);
  else
    element = m.chooseMetadata(field.wants, body);
  if (element == None || element == node)
    return false;
  m.extend(node, {{field.name, element}});
  return true;
}

} // namespace bitwring::mutators
