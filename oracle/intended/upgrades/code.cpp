// What a release owes for older globals, types, constants and instructions.
#include "oracle/intended/upgrades/upgrade.h"

#include "oracle/intended/targets.h"

namespace bitwring::oracle::intended {

using namespace records;

namespace {

bool hasComdats(std::string_view triple) {
  return std::ranges::none_of(split(triple, '-'), [](std::string_view part) {
    return startsWithAny(part, "darwin macos ios tvos watchos xros driverkit macho aix xcoff dxil");
  });
}

NodeId comdatNamed(Upgrade &upgrade, std::map<std::string, NodeId> &comdats, NodeId global) {
  const std::string name(upgrade.graph.textOf(global, FieldId::Name));
  NodeId &comdat = comdats[name];
  if (comdat == NodeId::None)
    comdat = upgrade.add(Kind::Comdat, {{FieldId::Name, upgrade.text(name)}, {FieldId::Selection, 1}});
  return comdat;
}

} // namespace

bool keepFirstIncoming(Upgrade &upgrade) {
  bool isChanged = false;
  for (const NodeId phi : upgrade.all(Kind::Phi)) {
    std::map<NodeId, NodeId> first;
    const std::span<Operand> operands = upgrade.graph.operands(phi);
    for (std::size_t i = 1; i + 1 < operands.size(); i += 2)
      if (const NodeId value = first.try_emplace(operands[i + 1].node(), operands[i].node()).first->second;
          value != operands[i].node()) {
        operands[i].setLink(value);
        isChanged = true;
      }
  }
  return isChanged;
}

bool renewLinkages(Upgrade &upgrade) {
  const Graph &graph = upgrade.graph;
  std::map<std::string, NodeId> comdats;
  bool isChanged = false;
  for (const Kind kind : {Kind::GlobalVariable, Kind::Function, Kind::Alias, Kind::IFunc})
    for (const NodeId global : upgrade.all(kind)) {
      const std::string_view old = enumeratorOf(graph, global, FieldId::Linkage);
      const bool isWeak = old.ends_with("_old"), isDll = old.starts_with("dll");
      const std::string_view linkage = isWeak                                 ? old.substr(0, old.size() - 4)
                                       : old.starts_with("linker_")           ? "private"
                                       : isDll || old.ends_with("_auto_hide") ? "external"
                                                                              : "";
      if (linkage.empty())
        continue;
      if (!std::exchange(isChanged, true))
        for (const NodeId comdat : upgrade.all(Kind::Comdat))
          comdats.emplace(graph.textOf(comdat, FieldId::Name), comdat);
      Givens changes = {{FieldId::Linkage, valueOf(graph.row(global), FieldId::Linkage, linkage)}};
      if (isDll && !graph.find(global, FieldId::DllStorage))
        changes.emplace_back(FieldId::DllStorage, old == "dllimport" ? 1 : 2);
      // The reader makes the comdat as it meets the name in the symbol table, which a later file lacks.
      if (isWeak && !graph.find(global, FieldId::Comdat) && graph.version() < 2 && hasComdats(upgrade.triple) &&
          !graph.textOf(global, FieldId::Name).empty())
        changes.emplace_back(FieldId::Comdat, comdatNamed(upgrade, comdats, global));
      upgrade.set(global, changes);
    }
  return isChanged;
}

bool widenConstructorLists(Upgrade &upgrade) {
  Graph &graph = upgrade.graph;
  bool isChanged = false;
  for (const NodeId list : upgrade.all(Kind::GlobalVariable)) {
    const NodeId array = graph.linkOf(list, FieldId::Type), entry = elementType(graph, array);
    const NodeId entries = graph.linkOf(list, FieldId::Initializer);
    const auto isSpeltOut = [&](const Operand &each) { return graph.kind(each.node()) == Kind::ConstAggregate; };
    if (!isAnyOf<std::string_view>(graph.textOf(list, FieldId::Name), {"llvm.global_ctors", "llvm.global_dtors"}) ||
        lengthOf(graph, entry) != 2 || graph.kind(entries) != Kind::ConstAggregate ||
        !std::ranges::all_of(graph.operands(entries), isSpeltOut))
      continue;
    const NodeId data = upgrade.all(Kind::TypeTypedPointer).empty()
                            ? upgrade.add(Kind::TypePointer, {{FieldId::AddressSpace, 0}})
                            : upgrade.add(Kind::TypeTypedPointer, {{FieldId::Pointee, upgrade.integerType(8)}});
    const NodeId wide = upgrade.add(Kind::TypeStruct, {{FieldId::Packed, 0},
                                                       {FieldId::Members, elementType(graph, entry, 0)},
                                                       {FieldId::Members, elementType(graph, entry, 1)},
                                                       {FieldId::Members, data}});
    Givens widened;
    for (std::size_t i = 0; i < graph.operands(entries).size(); ++i) {
      const NodeId old = graph.linkAt(entries, i);
      widened.emplace_back(FieldId::Elements, upgrade.add(Kind::ConstAggregate,
                                                          {{FieldId::Elements, graph.linkAt(old, 0)},
                                                           {FieldId::Elements, graph.linkAt(old, 1)},
                                                           {FieldId::Elements, upgrade.add(Kind::ConstNull, {}, data)}},
                                                          wide));
    }
    const NodeId type = upgrade.add(Kind::TypeArray, {{FieldId::Length, widened.size()}, {FieldId::Element, wide}});
    // It is made afresh, since nothing else about such a list has a meaning.
    const Givens fresh = {{FieldId::Name, *graph.find(list, FieldId::Name)},
                          {FieldId::Type, type},
                          {FieldId::Initializer, upgrade.add(Kind::ConstAggregate, widened, type)},
                          {FieldId::Linkage, graph.numberOf(list, FieldId::Linkage)}};
    graph.setOperands(list, {});
    upgrade.set(list, fresh);
    isChanged = true;
  }
  return isChanged;
}

bool splitAddressSpaceCasts(Upgrade &upgrade) {
  const Graph &graph = upgrade.graph;
  const auto opcode = [](std::string_view name) { return valueOf(rowOf(Kind::Cast), FieldId::Opcode, name); };
  std::map<NodeId, NodeId> added;
  for (const NodeId cast : upgrade.all(Kind::Cast)) {
    const NodeId value = graph.linkOf(cast, FieldId::Value);
    const auto from = addressSpace(graph, graph.type(value)), to = addressSpace(graph, graph.type(cast));
    if (!from || !to || from == to || enumeratorOf(graph, cast, FieldId::Opcode) != "bitcast")
      continue;
    const NodeId word = upgrade.integerType(64);
    added[cast] = upgrade.add(
        Kind::Cast, {{FieldId::Value, value}, {FieldId::Type, word}, {FieldId::Opcode, opcode("ptrtoint")}}, word);
    upgrade.set(cast, {{FieldId::Value, added[cast]}, {FieldId::Opcode, opcode("inttoptr")}});
  }
  upgrade.insertBefore(added);
  return !added.empty();
}

bool poisonMasks(Upgrade &upgrade) {
  Graph &graph = upgrade.graph;
  const auto poisoned = [&](NodeId constant) {
    return graph.kind(constant) == Kind::ConstUndef ? upgrade.add(Kind::ConstPoison, {}, graph.type(constant))
                                                    : constant;
  };
  const std::size_t nodes = graph.size();
  for (const Kind kind : {Kind::Shuffle, Kind::ConstShuffle, Kind::ConstShuffleEx})
    for (const NodeId shuffle : upgrade.all(kind)) {
      NodeId mask = poisoned(graph.linkOf(shuffle, FieldId::Mask));
      if (graph.kind(mask) == Kind::ConstAggregate &&
          std::ranges::any_of(graph.operands(mask),
                              [&](const Operand &lane) { return graph.kind(lane.node()) == Kind::ConstUndef; })) {
        std::vector<NodeId> lanes;
        for (std::size_t i = 0; i < graph.operands(mask).size(); ++i)
          lanes.push_back(poisoned(graph.linkAt(mask, i)));
        upgrade.setList(mask = upgrade.add(Kind::ConstAggregate, {}, graph.type(mask)), FieldId::Elements, lanes);
      }
      graph.find(shuffle, FieldId::Mask)->setLink(mask);
    }
  return graph.size() != nodes;
}

bool retypeMmx(Upgrade &upgrade) {
  for (const NodeId type : upgrade.all(Kind::TypeX86Mmx))
    upgrade.reshape(type, Kind::TypeVector, {{FieldId::Length, 1}, {FieldId::Element, upgrade.integerType(64)}});
  return !upgrade.all(Kind::TypeX86Mmx).empty();
}

bool dropOldRanges(Upgrade &upgrade) {
  for (const NodeId address : upgrade.all(Kind::ConstGepInRangeOld))
    upgrade.reshape(address, Kind::ConstGep, {{FieldId::Flags, upgrade.graph.numberOf(address, FieldId::Flags) & 1}});
  return !upgrade.all(Kind::ConstGepInRangeOld).empty();
}

} // namespace bitwring::oracle::intended
