// The attributes that a release owes for older ones.
#include "oracle/intended/upgrades/upgrade.h"

#include "oracle/intended/targets.h"
#include "records/forms/attribute_list.h"

namespace bitwring::oracle::intended {

using namespace records;

namespace {

/// Two bits for each kind of memory: read, and written.
struct Effects {
  unsigned arguments = 3, inaccessible = 3, other = 3;

  /// From 21 errno is apart from other memory, and from 22 a target's own state from the inaccessible.
  std::uint64_t in(Release release) const {
    const unsigned places = memoryAttributeBits(release) / 2;
    const std::uint64_t rest = places == 3 ? other : other * 5 | (places == 6 ? inaccessible * 5 << 4 : 0);
    return arguments | inaccessible << 2 | rest << 4 | memoryAttributeVersion(release);
  }
};
constexpr std::pair<std::string_view, Effects> OldEffects[] = {{"readnone", {0, 0, 0}},
                                                               {"readonly", {1, 1, 1}},
                                                               {"writeonly", {2, 2, 2}},
                                                               {"argmemonly", {3, 0, 0}},
                                                               {"inaccessiblememonly", {0, 3, 0}},
                                                               {"inaccessiblemem_or_argmemonly", {3, 3, 0}}};

class Respeller {
public:
  Respeller(Upgrade &context, LooseAttributes given) : upgrade(context), old(std::move(given)) {}

  /// Nothing if the list stays as it is.
  std::optional<LooseAttributes> run() {
    for (std::size_t first = 0, end = 0; first < old.size(); first = end) {
      effects.reset();
      framePointer = {};
      for (end = first; end < old.size() && old[end].group == old[first].group; ++end)
        if (respell(old[end]))
          isChanged = true;
        else
          made.push_back(old[end]);
      if (effects)
        addInteger(old[first], "memory", effects->in(upgrade.release));
      if (!framePointer.empty())
        made.push_back({old[first].group,
                        old[first].slot,
                        AttributeForm::StringPair,
                        "frame-pointer",
                        {{FieldId::Text, upgrade.text(framePointer)}}});
    }
    return isChanged ? std::optional(std::move(made)) : std::nullopt;
  }

private:
  bool from(std::uint8_t major) const { return Release{major} <= upgrade.release; }

  bool addInteger(const LooseAttribute &beside, const char *name, std::uint64_t value) {
    made.push_back({beside.group, beside.slot, AttributeForm::Integer, name, {{FieldId::Integer, value}}});
    return true;
  }

  bool respell(const LooseAttribute &attribute) {
    constexpr std::uint64_t AsynchronousTables = 2;
    if (attribute.isString())
      return respellString(attribute);
    if (attribute.form == AttributeForm::Integer && attribute.is("memory"))
      return widenEffects(attribute);
    if (attribute.form != AttributeForm::Flag)
      return false;
    if (attribute.is("uwtable") && from(15))
      return addInteger(attribute, "uwtable", AsynchronousTables);
    if (attribute.is("nocapture") && from(21))
      return addInteger(attribute, "captures", 0);
    const auto *limit = std::ranges::find(OldEffects, attribute.name, &std::pair<std::string_view, Effects>::first);
    if (limit == std::end(OldEffects) || attribute.slot != FunctionSlot || !from(16))
      return false;
    const Effects before = effects.value_or(Effects());
    effects = {before.arguments & limit->second.arguments, before.inaccessible & limit->second.inaccessible,
               before.other & limit->second.other};
    return true;
  }

  bool widenEffects(const LooseAttribute &attribute) {
    const std::uint64_t value = attribute.integer(), bits = value ^ memoryAttributeVersion({21});
    const auto at = [&](unsigned place) { return static_cast<unsigned>(value >> 2 * place & 3); };
    if (value >> 6 == 0 && from(21))
      return addInteger(attribute, "memory", Effects{at(0), at(1), at(2)}.in(upgrade.release));
    // LLVM 22 added its two places under the version number of 21.
    const bool lacksTargets = bits >> 8 == 0 && (from(23) || upgrade.producer == Release{21});
    if (from(22) && lacksTargets)
      return addInteger(attribute, "memory", bits | at(1) * 5 << 8 | memoryAttributeVersion(upgrade.release));
    return false;
  }

  bool respellString(const LooseAttribute &attribute) {
    const bool isTrue = !attribute.value.empty() && upgrade.graph.text(attribute.value[0].operand) == "true";
    if (attribute.name == "no-frame-pointer-elim" && from(10)) {
      framePointer = isTrue ? "all" : framePointer == "non-leaf" ? framePointer : "none";
    } else if (attribute.name == "no-frame-pointer-elim-non-leaf" && from(10)) {
      framePointer = framePointer == "all" ? framePointer : "non-leaf";
    } else if (attribute.name == "null-pointer-is-valid" && from(11)) {
      if (isTrue)
        made.push_back({attribute.group, attribute.slot, AttributeForm::Flag, "null_pointer_is_valid"});
    } else {
      return false;
    }
    return true;
  }

  Upgrade &upgrade;
  const LooseAttributes old;
  LooseAttributes made;
  bool isChanged = false;
  std::optional<Effects> effects;
  std::string_view framePointer;
};

/// The slots of the arguments that inline assembly takes by address.
std::vector<std::uint64_t> indirectOperands(std::string_view constraints) {
  std::vector<std::uint64_t> slots;
  std::uint64_t slot = 0;
  for (const std::string_view constraint : split(constraints, ',')) {
    const bool isOutput = constraint.starts_with('='), isIndirect = constraint.substr(isOutput).starts_with('*');
    slot += !constraint.starts_with('~') && !constraint.starts_with('!') && (!isOutput || isIndirect);
    if (isIndirect)
      slots.push_back(slot);
  }
  return slots;
}

std::vector<std::uint64_t> slotsWithElementType(const Upgrade &upgrade, NodeId call) {
  struct Needing {
    std::string_view names;
    std::uint64_t slot;
    Release since;
  };
  constexpr Needing Intrinsics[] = {
      {"llvm.preserve.array.access.index. llvm.preserve.struct.access.index.", 1, {13}},
      {"llvm.aarch64.ldaxr. llvm.aarch64.ldxr. llvm.arm.ldaex. llvm.arm.ldrex.", 1, {15}},
      {"llvm.aarch64.stlxr. llvm.aarch64.stxr. llvm.arm.stlex. llvm.arm.strex.", 2, {15}}};
  const Graph &graph = upgrade.graph;
  const NodeId callee = graph.linkOf(call, FieldId::Callee);
  if (isAssembly(graph, callee) && Release{14} <= upgrade.release)
    return indirectOperands(graph.textOf(callee, FieldId::Constraints));
  for (const Needing &each : Intrinsics)
    if (each.since <= upgrade.release && startsWithAny(graph.textOf(callee, FieldId::Name), each.names))
      return {each.slot};
  return {};
}

bool statePointees(Upgrade &upgrade, NodeId holder) {
  constexpr std::pair<std::string_view, Release> Typed[] = {{"byval", {9}}, {"sret", {12}}, {"inalloca", {13}}};
  constexpr std::uint64_t X86Interrupt = 83;
  const Graph &graph = upgrade.graph;
  const bool isFunction = graph.kind(holder) == Kind::Function;
  const auto pointeeAt = [&](std::uint64_t slot) {
    const NodeId type = graph.linkOf(holder, isFunction ? FieldId::Type : FieldId::FunctionType);
    if (const auto parameters = graph.operandsOf(type, FieldId::Parameters); slot - 1 < parameters.size())
      return pointee(graph, parameters[slot - 1].node());
    const std::span<const Operand> arguments = graph.operandsOf(holder, FieldId::Arguments);
    return slot - 1 < arguments.size() ? pointee(graph, graph.type(arguments[slot - 1].node())) : NodeId::None;
  };
  LooseAttributes attributes = readAttributes(graph, graph.linkOf(holder, FieldId::Attributes));
  const auto need = [&](std::uint64_t slot, const char *name) {
    if (std::ranges::none_of(attributes,
                             [&](const LooseAttribute &each) { return each.slot == slot && each.is(name); }))
      attributes.push_back({NodeId::None, slot, AttributeForm::TypeMissing, name});
  };
  if (!isFunction)
    for (const std::uint64_t slot : slotsWithElementType(upgrade, holder))
      need(slot, "elementtype");
  else if (graph.numberOf(holder, FieldId::CallingConvention) == X86Interrupt && Release{12} <= upgrade.release &&
           pointeeAt(1) != NodeId::None)
    need(1, "byval");
  bool isChanged = false;
  for (LooseAttribute &attribute : attributes) {
    const auto isDue = [&](const auto &typed) { return attribute.is(typed.first) && typed.second <= upgrade.release; };
    if (attribute.value.empty() && (attribute.is("elementtype") || std::ranges::any_of(Typed, isDue)) &&
        pointeeAt(attribute.slot) != NodeId::None) {
      attribute.form = AttributeForm::Type;
      attribute.value = {{FieldId::Type, pointeeAt(attribute.slot)}};
      isChanged = true;
    }
  }
  if (isChanged)
    setAttributes(upgrade, holder, attributes);
  return isChanged;
}

} // namespace

bool respellAttributes(Upgrade &upgrade) {
  bool isChanged = false;
  for (const NodeId list : upgrade.all(Kind::AttributeList))
    if (const std::optional<LooseAttributes> made = Respeller(upgrade, readAttributes(upgrade.graph, list)).run()) {
      upgrade.setList(list, FieldId::Groups, makeGroups(upgrade, *made));
      isChanged = true;
    }
  return isChanged;
}

bool statePointees(Upgrade &upgrade) {
  bool isChanged = false;
  if (!upgrade.all(Kind::TypeTypedPointer).empty())
    for (const Kind kind : {Kind::Function, Kind::Call, Kind::Invoke, Kind::CallBr})
      for (const NodeId holder : upgrade.all(kind))
        isChanged |= statePointees(upgrade, holder);
  return isChanged;
}

bool protectFunctions(Upgrade &upgrade) {
  const Graph &graph = upgrade.graph;
  if (!isArm(upgrade.triple) || upgrade.producer.value_or(NoEnd) >= Release{19})
    return false;
  const auto isSet = [&, flags = elementsOf(graph, upgrade.named("llvm.module.flags"))](std::string_view key) {
    return std::ranges::any_of(flags, [&](NodeId flag) {
      const std::vector<NodeId> parts = elementsOf(graph, flag);
      return parts.size() == 3 && stringOf(graph, parts[1]) == key && integerValue(graph, parts[2]) == 1;
    });
  };
  std::vector<std::pair<std::string, std::string_view>> owed;
  if (isSet("branch-target-enforcement"))
    owed.emplace_back("branch-target-enforcement", "");
  if (isSet("sign-return-address")) {
    owed.emplace_back("sign-return-address", isSet("sign-return-address-all") ? "all" : "non-leaf");
    owed.emplace_back("sign-return-address-key", isSet("sign-return-address-with-bkey") ? "b_key" : "a_key");
  }
  for (const NodeId function : upgrade.all(Kind::Function)) {
    if (owed.empty() || isDeclaration(graph, function))
      continue;
    LooseAttributes attributes = readAttributes(graph, graph.linkOf(function, FieldId::Attributes));
    for (const auto &[name, value] : owed)
      if (std::ranges::count(attributes, name, &LooseAttribute::name) == 0)
        attributes.push_back(
            {NodeId::None, FunctionSlot, AttributeForm::StringPair, name, {{FieldId::Text, upgrade.text(value)}}});
    setAttributes(upgrade, function, attributes);
  }
  return !owed.empty();
}

} // namespace bitwring::oracle::intended
