// The mutators that make ThinLTO split a unit, and that lead from one half into the other.
#include "fuzzers/mutators/support/attachments.h"

namespace bitwring::mutators {
namespace {

/// The first with a string table, and with split units.
constexpr Release Oldest{5};

NodeId pickGlobal(Mutation &m, std::initializer_list<Kind> kinds, bool mustBeDefined = false) {
  const Graph &graph = m.graph;
  return m.release() < Oldest ? None : m.pick([&](NodeId node) {
    return isAnyOf(graph.kind(node), kinds) && !isReserved(graph, node) &&
           !(mustBeDefined && (isDeclaration(graph, node) || isAnyOf(enumeratorOf(graph, node, FieldId::Linkage),
                                                                     {"available_externally", "common"})));
  });
}

NodeId pickAnyGlobal(Mutation &m) {
  return pickGlobal(m, {Kind::GlobalVariable, Kind::Function, Kind::Alias, Kind::IFunc});
}

/// A function with a body has its attachments there.
NodeId holderOf(const Graph &graph, NodeId global) {
  const NodeId body = bodyOf(graph, global);
  return body == None ? global : body;
}

bool giveType(Mutation &m, NodeId global) {
  // A type that no other module can name is a distinct node.
  const NodeId id = m.random.oneIn(4) ? m.place(m.make(Kind::MdDistinctTuple))
                                      : m.metadataString(m.random.pick({"_ZTS1A", "_ZTS1B", "_ZTSFvvE"}));
  const std::uint64_t offset = m.graph.kind(global) == Kind::Function ? 0 : 8 * m.random.below(3);
  return attachAs(m, holderOf(m.graph, global), "type", tupleOf(m, {numberOf(m, 64, offset), id}));
}

bool shareComdat(Mutation &m) {
  const NodeId first = pickGlobal(m, {Kind::GlobalVariable}, true),
               second = pickGlobal(m, {Kind::GlobalVariable, Kind::Function}, true);
  if (first == None || m.graph.textOf(first, FieldId::Name).empty())
    return false;
  NodeId comdat = m.graph.linkOf(first, FieldId::Comdat);
  if (comdat == None) {
    const Operand name = m.text(m.graph.textOf(first, FieldId::Name));
    if (m.pick([&](NodeId node) {
          return m.graph.kind(node) == Kind::Comdat && m.graph.textOf(node, FieldId::Name) == m.graph.text(name);
        }) != None ||
        enumeratorOf(m.graph, first, FieldId::Linkage) == "private")
      return false;
    comdat = m.place(m.make(Kind::Comdat, {{FieldId::Name, name}, {FieldId::Selection, m.random.between(1, 5)}}));
  }
  const auto join = [&](NodeId global) { return m.tryEdit(global, [&] { m.set(global, {FieldId::Comdat, comdat}); }); };
  const bool isJoined = join(first);
  return join(second) || isJoined;
}

bool mentionInAssembly(Mutation &m, NodeId global) {
  const std::string name(m.graph.textOf(global, FieldId::Name));
  if (name.empty() || m.graph.child(m.graph.module(), Kind::ModuleAsm) != None)
    return false;
  const std::string line = m.random.oneIn(2) ? ".symver " + name + ", " + name + "@V1\n" : ".quad " + name + "\n";
  m.place(m.make(Kind::ModuleAsm, {{FieldId::Text, m.text(line)}}));
  return true;
}

} // namespace

bool addTypeMetadata(Mutation &m) {
  const NodeId global = pickGlobal(m, {Kind::GlobalVariable, Kind::Function});
  return global != None && giveType(m, global);
}

bool addVirtualTable(Mutation &m) {
  if (m.release() < Oldest)
    return false;
  Givens types, entries;
  for (std::uint64_t left = m.random.between(1, 3); left > 0; --left) {
    NodeId entry = m.random.oneIn(3) ? None : pickAnyGlobal(m);
    if (entry == None)
      entry = m.chooseConstant(m.pointerType(m.integerType(8)));
    types.emplace_back(FieldId::Members, m.graph.type(entry));
    entries.emplace_back(FieldId::Elements, entry);
  }
  constexpr std::uint64_t Constant = 1, ExplicitType = 2;
  const NodeId type = m.type(Kind::TypeStruct, types), contents = m.place(m.make(Kind::ConstAggregate, entries, type));
  const NodeId table = m.place(m.make(Kind::GlobalVariable, {{FieldId::Name, m.freshName(Kind::GlobalVariable)},
                                                             {FieldId::Type, type},
                                                             {FieldId::Flags, Constant | ExplicitType},
                                                             {FieldId::Initializer, contents}}));
  for (std::uint64_t left = m.random.below(3); left > 0; --left)
    m.varyField(table);
  if (m.release() >= Release{10} && m.random.oneIn(3))
    attachAs(m, table, "vcall_visibility", tupleOf(m, {numberOf(m, 64, m.random.below(3))}));
  return giveType(m, table);
}

bool tieGlobals(Mutation &m) {
  const NodeId target = pickAnyGlobal(m);
  if (target == None)
    return false;
  switch (m.random.below(6)) {
  case 0:
    return mentionInAssembly(m, target);
  case 1: {
    const NodeId variable = pickGlobal(m, {Kind::GlobalVariable}, true);
    const bool hasOne = m.pick([&](NodeId node) {
      return m.graph.kind(node) == Kind::GlobalAttachment && m.graph.linkAt(node, 0) == variable;
    }) != None;
    return variable != None && variable != target && !hasOne && m.graph.kind(target) != Kind::Alias &&
           attachAs(m, variable, "associated", tupleOf(m, {m.metadataValue(target)}));
  }
  case 2:
  case 3: {
    const NodeId function = pickGlobal(m, {Kind::Function}, true);
    const FieldId field = m.random.pick({FieldId::Prefix, FieldId::Prologue});
    return function != None && m.tryEdit(function, [&] { m.set(function, {field, target}); });
  }
  default:
    return shareComdat(m);
  }
}

} // namespace bitwring::mutators
