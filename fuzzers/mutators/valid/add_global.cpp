// The mutator that adds a variable, a function, an alias or an ifunc.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {
namespace {

void addBody(Mutation &m, NodeId function) {
  Graph &graph = m.graph;
  const NodeId type = graph.linkOf(function, FieldId::Type),
               body = m.place(m.make(Kind::FunctionBlock, {{FieldId::Function, function}}));
  for (std::size_t i = 0; i < signatureOf(graph, type)->parameters.size(); ++i)
    graph.append(body, graph.add(Kind::Argument, {}, signatureOf(graph, type)->parameters[i].node()));
  const NodeId result = signatureOf(graph, type)->result, ret = m.make(Kind::Ret);
  graph.append(body, m.make(Kind::BasicBlock));
  graph.append(body, ret);
  if (graph.kind(result) != Kind::TypeVoid)
    m.set(ret, {FieldId::Value, m.chooseValue(result, ret)});
}

/// An alias or an ifunc, or None if the module has nothing for it to stand for.
NodeId makeIndirect(Mutation &m, Kind kind, const Given &name) {
  const Graph &graph = m.graph;
  const NodeId target = m.pick([&](NodeId node) {
    if (!isAnyOf(graph.kind(node), {Kind::Function, Kind::GlobalVariable}) || isDeclaration(graph, node) ||
        isReserved(graph, node) || enumeratorOf(graph, node, FieldId::Linkage) == "available_externally")
      return false;
    const auto signature = signatureOf(graph, graph.linkOf(node, FieldId::Type));
    return kind == Kind::Alias ||
           (graph.kind(node) == Kind::Function && signature && graph.kind(signature->result) == Kind::TypePointer);
  });
  if (target == None)
    return None;
  const NodeId type = m.hasTypedPointers()  ? pointee(graph, graph.type(target))
                      : kind == Kind::IFunc ? m.chooseFunctionType()
                                            : m.chooseType();
  return m.make(kind, {name,
                       {FieldId::Type, type},
                       {FieldId::AddressSpace, *addressSpace(graph, graph.type(target))},
                       {FieldId::Aliasee, target},
                       {FieldId::Resolver, target}});
}

} // namespace

bool addGlobal(Mutation &m) {
  const Kind kind = m.random.pick(
      {Kind::GlobalVariable, Kind::GlobalVariable, Kind::Function, Kind::Function, Kind::Alias, Kind::IFunc});
  if (m.release() < std::max(rowOf(kind).since, Release{3, 7}))
    return false;
  const Given name(FieldId::Name, m.random.oneIn(10) ? m.text({}) : m.freshName(kind));
  const std::uint64_t space = m.random.oneIn(8) ? chooseNumber(m.random, 0xFFFFFF) : 0;
  const bool isDefinition = !m.random.oneIn(3);
  NodeId global = None;
  if (kind == Kind::GlobalVariable) {
    constexpr std::uint64_t ExplicitType = 2;
    const bool isOpaque = !isDefinition && m.random.oneIn(4);
    const NodeId type =
        isOpaque ? m.type(Kind::TypeOpaque, {{FieldId::Name, m.freshName(Kind::TypeOpaque)}}) : m.chooseType();
    global = m.make(kind, {name,
                           {FieldId::Type, type},
                           {FieldId::Flags, space << 2 | ExplicitType},
                           {FieldId::Initializer, isDefinition ? m.chooseConstant(type) : None}});
  } else if (kind == Kind::Function) {
    Givens givens{name, {FieldId::Type, m.chooseFunctionType()}, {FieldId::Declaration, !isDefinition}};
    if (m.release() >= Release{8})
      givens.emplace_back(FieldId::AddressSpace, space);
    global = m.make(kind, givens);
  } else if (global = makeIndirect(m, kind, name); global == None) {
    return false;
  }
  m.place(global);
  if (kind == Kind::Function && isDefinition)
    addBody(m, global);
  for (std::uint64_t left = m.random.below(6); left > 0; --left)
    m.varyField(global);
  return true;
}

} // namespace bitwring::mutators
