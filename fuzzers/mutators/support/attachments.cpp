// Attaches and varies metadata nodes.
#include "fuzzers/mutators/support/attachments.h"

namespace bitwring::mutators {

NodeId attachmentsOf(Mutation &m, NodeId subject) {
  const Graph &graph = m.graph;
  if (graph.row(subject).is(trait::Global))
    return m.place(m.make(Kind::GlobalAttachment, {{FieldId::Global, subject}}));
  const NodeId body = graph.enclosingBody(subject);
  const Row &row = rowsOf(Kind::Attachment)[subject == body];
  for (const NodeId node : graph.children(graph.child(body, Kind::AttachmentsBlock)))
    if (&graph.row(node) == &row && (subject == body || graph.linkAt(node, 0) == subject))
      return node;
  return m.place(m.make(row, {{FieldId::Instruction, subject}}), body);
}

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
  m.extend(attachmentsOf(m, subject), {{FieldId::Kinds, kind}, {FieldId::Nodes, node}});
}

bool attachAs(Mutation &m, NodeId subject, std::string_view kind, NodeId node) {
  const NodeId entry = m.tableEntry(Kind::MdKind, kind), record = attachmentsOf(m, subject);
  if (std::ranges::count(m.graph.operands(record), entry, &Operand::node) != 0)
    return false;
  m.extend(record, {{FieldId::Kinds, entry}, {FieldId::Nodes, node}});
  return true;
}

NodeId numberOf(Mutation &m, unsigned bits, std::uint64_t value) {
  return m.metadataValue(m.integer(m.integerType(bits), static_cast<std::int64_t>(value)));
}

NodeId tupleOf(Mutation &m, const std::vector<NodeId> &elements) {
  Givens operands;
  for (const NodeId element : elements)
    operands.emplace_back(FieldId::Operands, element);
  return m.place(m.make(Kind::MdTuple, operands));
}

void vary(Mutation &m, NodeId node) {
  for (std::uint64_t left = m.random.below(m.graph.operands(node).size() + 1); left > 0; --left)
    if (m.random.oneIn(2))
      m.varyField(node);
    else
      m.varyLink(node, m.random.below(m.graph.operands(node).size()));
}

NodeId attachedSubprogram(const Graph &graph, NodeId body) {
  for (const NodeId record : graph.children(graph.child(body, Kind::AttachmentsBlock)))
    if (&graph.row(record) != &rowOf(Kind::Attachment))
      for (std::size_t i = 0; i < graph.operands(record).size(); i += 2)
        if (firstText(graph, graph.linkAt(record, i)) == "dbg")
          return graph.linkAt(record, i + 1);
  return None;
}

} // namespace bitwring::mutators
