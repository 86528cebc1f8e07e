// Sets a number, an enumerator or a flag.
#include "fuzzers/mutators/support/fields.h"

namespace bitwring::mutators {
namespace {

bool hasFields(Mutation &m, NodeId node) {
  const Row &row = m.graph.row(node);
  const bool isEditable = row.is(trait::Instruction | trait::Constant | trait::Node | trait::Trailer) ||
                          row.kind == Kind::Comdat || isAssembly(m.graph, node);
  return isEditable && codeOf(row.kind) < 0xF0 && !isReserved(m.graph, node) &&
         std::ranges::any_of(row.fields, [&](const Field &field) { return isSettable(m, node, field); });
}

} // namespace

bool setField(Mutation &m) {
  const NodeId node = m.pick([&](NodeId candidate) { return hasFields(m, candidate); });
  for (int tries = 0; tries < 6 && node != None; ++tries)
    if (m.varyField(node)) {
      // Fields of one record meet in one piece of a reader or writer, and a later edit would rarely come back to it.
      while (m.random.oneIn(2))
        m.varyField(node);
      return true;
    }
  return false;
}

} // namespace bitwring::mutators
