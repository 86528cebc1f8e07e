// Mutators of control flow: new blocks, new edges, and blocks in an order that makes references point forward.
#include "fuzzers/mutators/mutation.h"
#include "records/edits/flow.h"
#include "records/edits/remove.h"

namespace bitwring::mutators {
namespace {

/// Funclets, callbr and tokens put rules on control flow beyond dominance, as do some intrinsics on the entry block.
bool hasPlainFlow(Mutation &m, NodeId body) {
  const Graph &graph = m.graph;
  return graph.kind(body) == Kind::FunctionBlock && std::ranges::none_of(graph.children(body), [&](NodeId node) {
           return graph.kind(node) == Kind::CallBr || graph.kind(graph.type(node)) == Kind::TypeToken ||
                  (graph.kind(node) == Kind::Call && !m.isFree(node) &&
                   firstText(graph, graph.linkOf(node, "callee")) == "llvm.localescape");
         });
}

NodeId pickBody(Mutation &m) {
  const NodeId body = m.pickKind(Kind::FunctionBlock);
  return hasPlainFlow(m, body) ? body : None;
}

/// Where the next basic block would begin.
std::size_t endOfBlock(const Graph &graph, const Flow &flow, NodeId block) {
  return extentOf(graph, flow.terminatorOf(block)).second;
}

/// Adds a basic block of these instructions after any of the function's.
NodeId insertBlock(Mutation &m, NodeId body, NodeId mark, std::initializer_list<NodeId> instructions) {
  const NodeId terminator = m.pick([&](NodeId node) { return m.graph.row(node).is(trait::Terminator); }, body);
  std::size_t position = extentOf(m.graph, terminator).second;
  m.graph.insert(body, position, mark);
  for (const NodeId instruction : instructions)
    m.graph.insert(body, ++position, instruction);
  return mark;
}

/// Whether a function can have another landing pad, or a first funclet. Gives it a personality if it lacks one.
bool admitsPad(Mutation &m, NodeId body) {
  const NodeId function = m.graph.linkAt(body, 0);
  if (m.graph.linkOf(function, "personality") != None || m.release() < Release{3, 8} ||
      m.graph.child(body, Kind::Resume) != None)
    return false;
  m.set(function, {"personality", m.constant(m.pointerType(m.integerType(8)))});
  m.settle(function);
  return true;
}

NodeId addLandingPad(Mutation &m, NodeId body) {
  const NodeId other = m.graph.child(body, Kind::LandingPad);
  if (other == None && !admitsPad(m, body))
    return None;
  const NodeId pad =
      m.make(Kind::LandingPad, {{"type", other == None ? m.chooseType() : m.graph.type(other)}, {"cleanup", 1}});
  return insertBlock(m, body, m.make(Kind::BasicBlock), {pad, m.make(Kind::Resume, {{"value", pad}})});
}

bool startsWithPad(const Graph &graph, NodeId block) {
  const std::span<const NodeId> rest = graph.children(graph.parent(block)).subspan(graph.position(block));
  const auto first = std::ranges::find_if(
      rest, [&](NodeId node) { return graph.row(node).is(trait::Instruction) && graph.kind(node) != Kind::Phi; });
  return first != rest.end() && isPad(graph.kind(*first));
}

} // namespace

bool splitBlock(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId body = pickBody(m), place = body == None ? None : m.pickPlace(body);
  if (place == None)
    return false;
  const NodeId first = Flow(graph, body).blockOf(place), second = m.make(Kind::BasicBlock);
  for (const NodeId node : graph.children(body))
    if (graph.kind(node) == Kind::Phi)
      for (Operand &operand : graph.operands(node))
        if (operand.node() == first)
          operand.setLink(second);

  const bool canInvoke =
      graph.kind(place) == Kind::Call && m.isFree(place) && partOf(graph, place, "flags", "explicitType") != 0;
  if (const NodeId unwind = canInvoke ? addLandingPad(m, body) : None; unwind != None) {
    constexpr std::uint64_t ExplicitInvokeType = 1U << 13;
    Givens givens = m.givensOf(place);
    std::erase_if(givens, [](const Given &given) { return given.field == "flags"; });
    givens.insert(givens.end(), {{"flags", partOf(graph, place, "flags", "callingConvention") | ExplicitInvokeType},
                                 {"normal", second},
                                 {"unwind", unwind}});
    m.remake(place, rowOf(Kind::Invoke), givens);
    m.placeAfter(place, second);
    return true;
  }
  m.placeBefore(place, m.make(Kind::Br, {{"target", second}}));
  m.placeBefore(place, second);
  if (m.random.oneIn(2)) {
    const NodeId branch = graph.children(body)[graph.position(second) - 1], value = m.chooseAnyValue(branch);
    m.placeBefore(place, m.make(Kind::Phi, {{"type", graph.type(value)}, {"values", value}, {"blocks", first}}));
  }
  return true;
}

bool addEdge(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId body = pickBody(m);
  const auto isPlainBranch = [&](NodeId node) {
    return m.isFree(node) && isAnyOf(graph.kind(node), {Kind::Br, Kind::Unreachable, Kind::Ret, Kind::IndirectBr});
  };
  const auto pickTarget = [&] { return m.pick([&](NodeId node) { return isLaterBlock(graph, node); }, body); };
  const NodeId terminator = body == None ? None : m.pick(isPlainBranch, body),
               target = body == None ? None : pickTarget();
  if (terminator == None || target == None || startsWithPad(graph, target))
    return false;
  const NodeId kept = graph.kind(terminator) == Kind::Br ? graph.linkAt(terminator, 0) : target;

  const Kind kind = m.random.pick({Kind::Br, Kind::Br, Kind::Switch, Kind::IndirectBr});
  const NodeId type = kind == Kind::IndirectBr ? m.pointerType(m.integerType(8))
                                               : m.integerType(kind == Kind::Br ? 1 : m.random.pick({2, 32, 64}));
  const NodeId value = m.chooseValue(type, terminator);
  Givens givens{{"type", type},   {"condition", value}, {"address", value},
                {"target", kept}, {"default", kept},    {"otherwise", target}};
  givens.push_back(kind == Kind::Switch ? Given("cases", m.integer(type, -1)) : Given("targets", kept));
  givens.emplace_back("targets", target);

  const Row &oldRow = graph.row(terminator);
  const Givens old = m.givensOf(terminator);
  m.remake(terminator, rowOf(kind), givens);
  if (!Flow(graph, body).definitionsDominateUses()) {
    m.remake(terminator, oldRow, old);
    return false;
  }
  mendPhis(m, body);
  // Branch weights must match the successors.
  graph.remove(m.pick(
      [&](NodeId node) { return graph.kind(node) == Kind::Attachment && graph.linkAt(node, 0) == terminator; }, body));
  return true;
}

bool addBlock(Mutation &m) {
  const NodeId body = pickBody(m);
  if (body == None)
    return false;
  const NodeId mark = m.make(Kind::BasicBlock);
  if (m.random.oneIn(2) || !admitsPad(m, body)) {
    insertBlock(m, body, mark, {m.random.oneIn(2) ? m.make(Kind::Unreachable) : m.make(Kind::Br, {{"target", mark}})});
    return true;
  }
  const NodeId none = m.constant(m.type(Kind::TypeToken));
  if (m.random.oneIn(2)) {
    const NodeId pad = m.make(Kind::CleanupPad, {{"parent", none}});
    insertBlock(m, body, mark, {pad, m.make(Kind::CleanupRet, {{"pad", pad}})});
    return true;
  }
  const NodeId handler = m.make(Kind::BasicBlock),
               after = insertBlock(m, body, m.make(Kind::BasicBlock), {m.make(Kind::Unreachable)});
  const NodeId dispatch = m.make(Kind::CatchSwitch, {{"parent", none}, {"handlers", handler}}),
               pad = m.make(Kind::CatchPad, {{"parent", dispatch}});
  insertBlock(m, body, mark, {dispatch});
  insertBlock(m, body, handler, {pad, m.make(Kind::CatchRet, {{"pad", pad}, {"target", after}})});
  return true;
}

bool moveBlock(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId block = m.pick([&](NodeId node) { return isLaterBlock(graph, node); }), body = graph.parent(block);
  if (block == None)
    return false;
  const Flow flow(graph, body);
  const NodeId other = m.random.pick(flow.blocks());
  if (flow.terminatorOf(block) == None || flow.terminatorOf(other) == None)
    return false;
  const std::size_t begin = graph.position(block), end = endOfBlock(graph, flow, block),
                    to = endOfBlock(graph, flow, other);
  if (to == begin || to == end)
    return false;

  // "The same location again" would come to mean another.
  std::vector<NodeId> nodes(graph.children(body).begin(), graph.children(body).end());
  NodeId location = None;
  for (const NodeId node : nodes)
    if (graph.kind(node) == Kind::DebugLoc)
      location = node;
    else if (graph.kind(node) == Kind::DebugLocAgain && location != None)
      m.remake(node, graph.row(location), m.givensOf(location));
  const auto at = [&](std::size_t position) { return nodes.begin() + position; };
  if (to < begin)
    std::rotate(at(to), at(begin), at(end));
  else
    std::rotate(at(begin), at(end), at(to));
  graph.setChildren(body, std::move(nodes));
  return true;
}

} // namespace bitwring::mutators
