// Compares attribute lists as sets of (slot, attribute), since the reader merges groups and the writer sorts them.
#include "oracle/graph/survival.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

#include <bit>
#include <map>

namespace bitwring::oracle {

using namespace records;

namespace {

constexpr std::uint64_t FunctionSlot = 0xFFFFFFFF;

struct Attribute {
  /// The operands after the key or name.
  std::span<const Operand> value;
  /// The reader has no rule of its own for this spelling and value, and the list has the attribute once.
  bool isPlain = true;
};
/// The slot, whether it is a string attribute, and its name.
using AttributeKey = std::tuple<std::uint64_t, bool, std::string_view>;
using Attributes = std::map<AttributeKey, Attribute>;

/// Older spellings, and the attribute that each becomes.
constexpr std::pair<std::string_view, std::string_view> Successors[] = {
    {"no-frame-pointer-elim", "frame-pointer"},
    {"no-frame-pointer-elim-non-leaf", "frame-pointer"},
    {"null-pointer-is-valid", "null_pointer_is_valid"},
    {"implicit-section-name", ""},
    {"readnone", "memory"},
    {"readonly", "memory"},
    {"writeonly", "memory"},
    {"argmemonly", "memory"},
    {"inaccessiblememonly", "memory"},
    {"inaccessiblemem_or_argmemonly", "memory"},
    {"nocapture", "captures"},
    {"strictfp", "nobuiltin"}};

/// From LLVM 22, the reader copies module flags into these.
bool isBranchProtection(std::string_view name) {
  return linkedRelease() >= Release{22} &&
         (name.starts_with("sign-return-address") || name == "branch-target-enforcement" ||
          name == "branch-protection-pauth-lr" || name == "guarded-control-stack");
}

/// Whether the reader keeps this number as it stands. For most attributes, zero means that there is none.
bool isPlainInteger(std::string_view key, std::uint64_t value) {
  if (key == "memory")
    return (value ^ compat::MemoryAttributeVersion) >> compat::MemoryAttributeBits == 0;
  if (key == "captures")
    return value <= 0xFF;
  if (key == "align" || key == "alignstack")
    return std::has_single_bit(value);
  return value != 0 && (key != "nofpclass" || value <= 0x3FF) && (key != "uwtable" || value <= 2);
}

bool isPlain(const Field &keys, AttributeForm form, std::uint64_t key, std::string_view name,
             std::span<const Operand> value) {
  if (!isDeclared(keys, key) || formOfAttribute(key) != form)
    return false;
  if (form == AttributeForm::Range) // A full range says nothing, and is dropped.
    return value.size() > 2 && (value[0].number() > 64 || wideInteger(value.subspan(1, 1), value[0].number()) !=
                                                              wideInteger(value.subspan(2, 1), value[0].number()));
  if (form == AttributeForm::RangeList)
    return value.size() > 2 && value[1].number() == 64;
  return form != AttributeForm::Integer || (!value.empty() && isPlainInteger(name, value[0].number()));
}

Attributes attributesOf(const Graph &graph, NodeId list) {
  Attributes attributes;
  for (const Operand &link : graph.operands(list)) {
    const NodeId group = link.node();
    std::span<const Operand> rest =
        graph.operands(group).subspan(std::min<std::size_t>(2, graph.operands(group).size()));
    while (rest.size() >= 2) {
      const auto form = static_cast<AttributeForm>(rest[0].number());
      const auto end = std::ranges::find(rest.subspan(1), rest[0].field(), &Operand::field);
      std::span<const Operand> value(rest.begin() + 2, std::max(end, rest.begin() + 2));
      const bool isString = rest[1].is() == Operand::Is::Text;
      const Field &keys = graph.field(group, rest[1]);
      const auto key = std::ranges::find(keys.values, rest[1].number(), &Enumerator::value);
      const std::string_view name = isString ? graph.text(rest[1]) : key == keys.values.end() ? "" : key->name;
      if (isString && !value.empty() && graph.text(value[0]).empty())
        value = {};
      const Attribute attribute{value, isString || isPlain(keys, form, rest[1].number(), name, value)};
      if (const auto [entry, isNew] =
              attributes.try_emplace({graph.numberOf(group, "slot") & FunctionSlot, isString, name}, attribute);
          !isNew)
        entry->second.isPlain = false;
      rest = {end, rest.end()};
    }
  }
  return attributes;
}

} // namespace

/// The reader removes from a parameter or result the attributes that its type cannot have.
bool Survival::cannotCarry(NodeId user, std::uint64_t slot, std::string_view attribute) const {
  const auto *value = trip.shared<OriginalPairing>().object<llvm::Value>(user);
  if (slot == FunctionSlot || !value)
    return !value;
  llvm::Type *type = nullptr;
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(value); call && slot <= call->arg_size())
    type = slot == 0 ? call->getType() : call->getArgOperand(slot - 1)->getType();
  else if (const auto *function = llvm::dyn_cast<llvm::Function>(value); function && slot <= function->arg_size())
    type = slot == 0 ? function->getReturnType() : function->getArg(slot - 1)->getType();
  return !type || compat::incompatibleAttributes(type).contains(llvm::Attribute::getAttrKindFromName(attribute));
}

void Survival::compareAttributes(Pair user, Pair lists) {
  if ((mateOf(lists.in) == lists.out && (lists.in == NodeId::None || lists.out != NodeId::None)) ||
      in.kind(lists.in) == Kind::AttributeListOld)
    return;
  const Attributes before = attributesOf(in, lists.in), after = attributesOf(out, lists.out);
  const bool isCall = in.row(user.in).is(trait::Instruction);
  const auto isRewritten = [&](const AttributeKey &key) {
    const auto &[slot, isString, name] = key;
    if (isString && (isBranchProtection(name) || (folds.hasFastAtomicsAttribute && name == "amdgpu-unsafe-fp-atomics")))
      return true;
    // A call is also strictfp when its callee is, and outside such a function the reader makes it nobuiltin.
    if (const auto *call =
            llvm::dyn_cast_if_present<llvm::CallBase>(trip.shared<OriginalPairing>().object<llvm::Value>(user.out));
        call && !isString && name == "nobuiltin" && !before.contains(key) && call->isStrictFP() &&
        !call->getFunction()->hasFnAttribute(llvm::Attribute::StrictFP))
      return true;
    return llvm::any_of(Successors, [&](const auto &upgrade) {
      const auto &[old, successor] = upgrade;
      const bool applies = old == "nocapture"  ? linkedRelease() >= Release{21}
                           : old == "strictfp" ? isCall
                                               : successor != "memory" || slot == FunctionSlot;
      return applies && (name == old || name == successor) &&
             (before.contains({slot, true, old}) || before.contains({slot, false, old}));
    });
  };
  const auto report = [&](const AttributeKey &key, std::string_view had, std::string_view has) {
    const auto &[slot, isString, name] = key;
    const std::string where = slot == FunctionSlot ? "the function"
                              : slot == 0          ? "the result"
                                                   : "parameter " + std::to_string(slot);
    // A fault in one attribute has one signature, whatever carries it. A number that was cut short is a fault apart.
    const auto given = before.find(key);
    const bool isWide = !isString && name != "memory" && given != before.end() && given->second.value.size() == 1 &&
                        given->second.value[0].number() >> 32 != 0;
    if (!trip.isBlamed(trip.shared<OriginalPairing>().objects[index(user.out)]))
      trip.report("attribute/" + llvm::Twine(isString ? "string" : name) + (isWide ? "/past-32-bits" : ""),
                  llvm::Twine(locate(in, user.in)) + " of the input, attribute " + inQuotes(name) + " of " + where +
                      ":\n  the input has " + had + "\n  it is written back " + has);
  };

  bool areAlike = before.size() == after.size();
  for (const auto &[key, attribute] : before) {
    const auto found = after.find(key);
    const auto sameOperand = [&](const Operand &a, const Operand &b) {
      if (a.isLink() && b.isLink())
        follow(user, "attributes", {a.node(), b.node()});
      return a.is() == b.is() &&
             (a.isLink() || (a.is() == Operand::Is::Text ? in.text(a) == out.text(b) : a.number() == b.number()));
    };
    const bool isRange = std::get<2>(key) == "range" && !std::get<1>(key);
    if (found != after.end() &&
        (!attribute.isPlain || (isRange ? sameRange(attribute.value, found->second.value)
                                        : std::ranges::equal(attribute.value, found->second.value, sameOperand))))
      continue;
    areAlike = false;
    if (!attribute.isPlain || isRewritten(key))
      continue;
    if (found != after.end())
      report(key, "one value", "with another");
    else if (!cannotCarry(user.out, std::get<0>(key), std::get<2>(key)) && !(isRange && linkedRelease() > Release{19}))
      report(key, "it", "without it");
  }
  for (const auto &[key, attribute] : after) {
    // With typed pointers, the reader spells out the types that some attributes used to imply.
    const bool isImplied = folds.hasTypedPointers && !attribute.value.empty() && attribute.value[0].isLink();
    if (!before.contains(key) && !isRewritten(key) && !isImplied)
      report(key, "no such attribute", "with it");
  }
  if (areAlike && lists.in != NodeId::None)
    mateOf(lists.in) = lists.out;
}

} // namespace bitwring::oracle
