// Mutators that add metadata: a node of any kind, another use of a node, or debug information for an instruction.
#include "fuzzers/mutators/mutation.h"

namespace bitwring::mutators {
namespace {

/// The record that holds what is attached to an instruction, a function's block or a global, made if need be.
NodeId attachmentsOf(Mutation &m, NodeId subject) {
  const Graph &graph = m.graph;
  if (graph.row(subject).is(trait::Global))
    return m.place(m.make(Kind::GlobalAttachment, {{"global", subject}}));
  const NodeId body = graph.enclosingBody(subject);
  const Row &row = rowsOf(Kind::Attachment)[subject == body];
  for (const NodeId node : graph.children(graph.child(body, Kind::AttachmentsBlock)))
    if (&graph.row(node) == &row && (subject == body || graph.linkAt(node, 0) == subject))
      return node;
  return m.place(m.make(row, {{"instruction", subject}}), body);
}

/// Makes a node reachable from an instruction or a function in `body`, or from anything if that is None.
void attach(Mutation &m, NodeId node, NodeId body) {
  const Graph &graph = m.graph;
  const NodeId subject = body == None && m.random.oneIn(3)
                             ? None
                             : m.pick(
                                   [&](NodeId candidate) {
                                     const Kind kind = graph.kind(candidate);
                                     // A function with a body has its attachments there.
                                     return graph.row(candidate).is(trait::Instruction) ||
                                            kind == Kind::FunctionBlock ||
                                            ((kind == Kind::GlobalVariable ||
                                              (kind == Kind::Function && isDeclaration(graph, candidate))) &&
                                             !isReserved(graph, candidate));
                                   },
                                   body == None ? graph.root() : body);
  if (subject == None)
    return m.addNamed(m.random.oneIn(2) ? "_keep" : graph.text(m.freshName(Kind::MdNamed)), node);
  const NodeId kind = m.tableEntry(Kind::MdKind, std::string(graph.text(m.freshName(Kind::MdKind))));
  m.extend(attachmentsOf(m, subject), {{"kinds", kind}, {"nodes", node}});
}

void vary(Mutation &m, NodeId node) {
  for (std::uint64_t left = m.random.below(m.graph.operands(node).size() + 1); left > 0; --left)
    if (m.random.oneIn(2))
      m.varyField(node);
    else
      m.varyLink(node, m.random.below(m.graph.operands(node).size()));
}

/// The subprogram that is attached to a function, which gets one if it has none.
NodeId subprogramFor(Mutation &m, NodeId body) {
  Graph &graph = m.graph;
  if (const NodeId attached = attachedSubprogram(graph, body); attached != None)
    return attached;
  if (m.release() < rowOf(Kind::DISubprogram).since || graph.child(body, Kind::DebugLoc) != None)
    return None;
  const NodeId subprogram = m.createMetadata(rowOf(Kind::DISubprogram), m.random.oneIn(2) ? body : None);
  if (!graph.isDistinct(subprogram))
    return None;
  m.extend(attachmentsOf(m, body), {{"kinds", m.tableEntry(Kind::MdKind, "dbg")}, {"nodes", subprogram}});
  for (const NodeId node : std::vector(graph.children(body).begin(), graph.children(body).end()))
    if (isCall(graph.kind(node)))
      graph.insert(body, graph.position(node) + 1, m.make(Kind::DebugLoc, {{"scope", subprogram}}));
  return subprogram;
}

/// A new node of the kind, in the scope.
NodeId makeIn(Mutation &m, Kind kind, NodeId scope, NodeId body) {
  const NodeId node = m.place(m.make(kind, {{"header", rowOf(kind).selector.value}, {"scope", scope}}), body);
  vary(m, node);
  return node;
}

NodeId chooseDescribed(Mutation &m, NodeId instruction, bool isAddress) {
  const NodeId body = m.graph.parent(instruction);
  // Metadata may name any value of the function, however late it comes.
  const auto value = [&] {
    const NodeId local = m.pick([&](NodeId node) { return isLocal(m.graph, node) && m.isOrdinaryValue(node); }, body);
    const NodeId type = m.pointerType(m.integerType(8));
    const bool suits = local != None && (!isAddress || addressSpace(m.graph, m.graph.type(local)));
    return m.metadataValue(suits && !m.random.oneIn(3) ? local : m.chooseConstant(isAddress ? type : m.chooseType()));
  };
  if (isAddress || !m.random.oneIn(3))
    return m.random.oneIn(10) ? m.place(m.make(Kind::MdTuple)) : value();
  Givens givens;
  for (std::uint64_t left = m.random.below(4); left > 0; --left)
    givens.emplace_back("arguments", value());
  return m.place(m.make(Kind::DIArgList, givens), body);
}

NodeId makeRecord(Mutation &m, const Row &row, NodeId instruction, NodeId scope) {
  const NodeId body = m.graph.parent(instruction);
  Givens givens;
  for (const Field &field : row.fields) {
    if (field.wants == trait::Expression || field.wants == trait::AssignId)
      givens.emplace_back(
          field.name,
          m.createMetadata(rowOf(field.wants == trait::AssignId ? Kind::DIAssignID : Kind::DIExpression), body));
    else if ((field.wants & trait::ValueAsMetadata) != 0)
      givens.emplace_back(
          field.name, chooseDescribed(m, instruction, field.name == "address" || row.name.starts_with("dbg_declare")));
    else
      givens.emplace_back(field.name, makeIn(m,
                                             field.wants == trait::Location ? Kind::DILocation
                                             : field.wants == trait::Label  ? Kind::DILabel
                                                                            : Kind::DILocalVariable,
                                             scope, body));
  }
  return m.make(row, givens);
}

} // namespace

NodeId attachedSubprogram(const Graph &graph, NodeId body) {
  for (const NodeId record : graph.children(graph.child(body, Kind::AttachmentsBlock)))
    if (&graph.row(record) != &rowOf(Kind::Attachment))
      for (std::size_t i = 0; i < graph.operands(record).size(); i += 2)
        if (firstText(graph, graph.linkAt(record, i)) == "dbg")
          return graph.linkAt(record, i + 1);
  return None;
}

bool addMetadata(Mutation &m) {
  std::vector<const Row *> candidates;
  for (const Row &row : rows())
    if (row.is(trait::Node) && m.writes(row) && row.kind != Kind::UnknownMetadata)
      candidates.insert(candidates.end(), row.is(trait::Tuple) ? 3 : 1, &row);
  if (m.release() < Release{3, 9})
    return false;
  const Row &row = *m.random.pick(candidates);
  const NodeId node = m.createMetadata(row, m.random.oneIn(3) ? m.pickKind(Kind::FunctionBlock) : None);
  if (node == None)
    return false;
  const NodeId body = m.graph.enclosingBody(node);
  if (row.fields.back().group != 0 && row.fields.back().space == Space::Metadata)
    while (!m.random.oneIn(3))
      m.extend(node, {{"operands", m.chooseMetadata(0, body)}});
  vary(m, node);
  attach(m, node, m.graph.enclosingBody(node));
  return true;
}

bool attachMetadata(Mutation &m) {
  const NodeId node = m.pick([&](NodeId candidate) { return m.graph.row(candidate).is(trait::Node); });
  if (node == None || m.release() < Release{3, 9} || !m.hoist(node))
    return false;
  attach(m, node, None);
  return true;
}

bool addDebugInfo(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId instruction = m.pickPlace(), body = graph.parent(instruction);
  NodeId scope = instruction == None ? None : subprogramFor(m, body);
  if (!graph.row(scope).is(trait::Subprogram))
    return false;
  if (m.random.oneIn(3))
    scope = makeIn(m, m.random.oneIn(2) ? Kind::DILexicalBlock : Kind::DILexicalBlockFile, scope, body);

  const Row &row = rowOf(m.random.pick({Kind::DebugValue, Kind::DebugValue, Kind::DebugDeclare, Kind::DebugDeclareValue,
                                        Kind::DebugAssign, Kind::DebugLabel}));
  if (m.writes(row) && !m.random.oneIn(3)) {
    m.placeAfter(instruction, makeRecord(m, row, instruction, scope));
    return true;
  }
  const NodeId inlinedAt = m.random.oneIn(3) ? makeIn(m, Kind::DILocation, scope, body) : None;
  const NodeId inlined = inlinedAt != None ? m.chooseMetadata(trait::LocalScope, body) : None;
  const NodeId location =
      m.make(Kind::DebugLoc, {{"scope", inlined != None ? inlined : scope}, {"inlinedAt", inlinedAt}});
  const std::size_t position = graph.position(instruction) + 1;
  if (position < graph.children(body).size() &&
      isAnyOf(graph.kind(graph.children(body)[position]), {Kind::DebugLoc, Kind::DebugLocAgain}))
    graph.remove(graph.children(body)[position]);
  graph.insert(body, position, location);
  for (std::uint64_t left = m.random.between(1, 3); left > 0; --left)
    m.varyField(location);
  return true;
}

} // namespace bitwring::mutators
