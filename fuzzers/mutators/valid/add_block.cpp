// Adds an unreachable block or a funclet.
#include "fuzzers/mutators/support/blocks.h"

namespace bitwring::mutators {

bool addBlock(Mutation &m) {
  const NodeId body = pickBody(m);
  if (body == None)
    return false;
  const NodeId mark = m.make(Kind::BasicBlock);
  if (m.random.oneIn(2) || !admitsPad(m, body)) {
    insertBlock(m, body, mark,
                {m.random.oneIn(2) ? m.make(Kind::Unreachable) : m.make(Kind::Br, {{FieldId::Target, mark}})});
    return true;
  }
  const NodeId none = m.constant(m.type(Kind::TypeToken));
  if (m.random.oneIn(2)) {
    const NodeId pad = m.make(Kind::CleanupPad, {{FieldId::Parent, none}});
    insertBlock(m, body, mark, {pad, m.make(Kind::CleanupRet, {{FieldId::Pad, pad}})});
    return true;
  }
  const NodeId handler = m.make(Kind::BasicBlock),
               after = insertBlock(m, body, m.make(Kind::BasicBlock), {m.make(Kind::Unreachable)});
  const NodeId dispatch = m.make(Kind::CatchSwitch, {{FieldId::Parent, none}, {FieldId::Handlers, handler}}),
               pad = m.make(Kind::CatchPad, {{FieldId::Parent, dispatch}});
  insertBlock(m, body, mark, {dispatch});
  insertBlock(m, body, handler, {pad, m.make(Kind::CatchRet, {{FieldId::Pad, pad}, {FieldId::Target, after}})});
  return true;
}

} // namespace bitwring::mutators
