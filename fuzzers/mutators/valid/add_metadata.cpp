// Makes a metadata node of any kind, and attaches it.
#include "fuzzers/mutators/support/attachments.h"

namespace bitwring::mutators {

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
      m.extend(node, {{FieldId::Operands, m.chooseMetadata(0, body)}});
  vary(m, node);
  attach(m, node, m.graph.enclosingBody(node));
  return true;
}

} // namespace bitwring::mutators
