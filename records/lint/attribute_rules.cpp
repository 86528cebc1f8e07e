// Attribute groups, and their fit to the functions and calls that use them.
#include "records/bitstream/bits.h"
#include "records/lint/checker.h"
#include "records/lint/strings.h"

#include <algorithm>
#include <bit>

namespace bitwring::records::rules {
namespace {

constexpr std::uint64_t FunctionSlot = 0xFFFFFFFF;
/// The reader makes an array as long as the slot is high, used or not.
constexpr std::uint64_t HighestSlot = 1U << 24;

void checkSlot(Checker &check, At slot) {
  if (slot.number() > HighestSlot && slot.number() != FunctionSlot)
    check.error("operand-range", slot, "is {}, which is neither a parameter's number nor {}",
                {slot.number(), FunctionSlot});
}

/// The operands of one attribute, from its form on.
class Attribute {
public:
  Attribute(Checker &checker, NodeId owner, std::span<const Operand> own)
      : check(checker), group(owner), operands(own), form(static_cast<AttributeForm>(own[0].number())),
        key(own[1].number()), name(checker.graph.field(owner, own[1]).values[key - 1].name) {}

  void run() {
    const AttributeForm usual = *formOfAttribute(key);
    const bool wasFlag = name == "byval" || name == "sret" || name == "inalloca";
    const bool typeless = (form == AttributeForm::Flag && wasFlag) ||
                          (form == AttributeForm::TypeMissing && usual == AttributeForm::Type);
    if (form != usual && !typeless && !(form == AttributeForm::Flag && isFlagIn(key, OldestRelease)))
      return check.error("attribute", at(0), "'{}' cannot have the form '{}'", {name, formName()});
    if (form == usual && isFlagIn(key, {22}))
      check.since({23}, at(0), "'dead_on_return' with a size");
    check.facts(group).wantsPointee |= typeless;
    check.facts(group).givesElementType |= name == "elementtype";
    place();
    if (operands.size() < 3)
      return;
    if (form == AttributeForm::Integer)
      integer(operands[2].number());
    else if (form == AttributeForm::Range)
      range();
    else if (form == AttributeForm::RangeList)
      rangeList();
    else if (wasFlag && name != "byval")
      check.since(name == "sret" ? Release{12} : Release{13}, at(1), "'{}' with a type", {name});
  }

private:
  At at(std::size_t position) const { return {group, &operands[position]}; }
  std::string_view formName() const {
    return std::ranges::find(check.graph.field(group, operands[0]).values, operands[0].number(), &Enumerator::value)
        ->name;
  }

  void place() {
    const std::uint64_t slot = check.graph.numberAt(group, 1);
    const AttributePlace here = slot == FunctionSlot ? OnFunction : slot == 0 ? OnResult : OnParameter;
    if ((placesOfAttribute(key) & here) != 0)
      return;
    const std::string_view what = here == OnFunction ? "function" : here == OnResult ? "result" : "parameter";
    // The reader knows the attributes that "memory" replaced only where they belonged.
    if (name.ends_with("memonly"))
      check.error("attribute", at(1), "'{}' does not apply to a {}", {name, what});
    else
      check.invalid("attribute", at(1), "'{}' does not apply to a {}", {name, what});
  }

  void integer(std::uint64_t value) {
    const std::uint64_t most = name == "align" ? std::uint64_t{1} << 32 : 256;
    if ((name == "align" || name == "alignstack") && value != 0 && (!std::has_single_bit(value) || value > most))
      check.error("attribute", at(2), "'{}' is {}, and must be a power of two up to {}", {name, value, most});
    if (name == "uwtable")
      check.since({15}, at(1), "'uwtable' with a kind");
  }

  void range() {
    const std::uint64_t bits = operands[2].number();
    if (bits == 0 || bits > 1U << 23)
      return check.error("attribute", at(2), "a range cannot be {} bits wide", {bits});
    if (bits > 64 || operands.size() < 5)
      return;
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits), lower = bound(3) & mask, upper = bound(4) & mask;
    if (lower == upper && lower != 0)
      check.error("attribute", at(3), "both bounds of the range are {}", {lower});
  }

  void rangeList() {
    if (operands.size() > 3 && operands[3].number() != 64)
      return check.error("attribute", at(3), "the ranges are {} bits wide, not 64", {operands[3].number()});
    for (std::size_t i = 5; i < operands.size(); ++i)
      if (bound(i) <= bound(i - 1))
        return check.error("attribute", at(i), "bound {} of '{}' is not above the one before it", {i - 4, name});
  }

  std::int64_t bound(std::size_t position) const { return unpackSigned(operands[position].number()); }

  Checker &check;
  NodeId group;
  std::span<const Operand> operands;
  AttributeForm form;
  std::uint64_t key;
  std::string_view name;
};

void checkGroup(Checker &check, NodeId group) {
  checkSlot(check, check.field(group, FieldId::Slot));
  std::span<const Operand> rest = check.from(group, FieldId::Form);
  if (rest.empty() && check.graph.operands(group).size() == 2)
    check.error("operand-count", {group}, "has no attributes");
  while (!rest.empty()) {
    const auto next = std::ranges::find(rest.subspan(1), rest[0].field(), &Operand::field);
    const std::span own(rest.begin(), next);
    if (own.size() > 1 && own[1].is() == Operand::Is::Number && formOfAttribute(own[1].number()))
      Attribute(check, group, own).run();
    rest = rest.subspan(own.size());
  }
}

/// An operand of inline assembly that is the address of the real one must say what it points to.
void checkIndirectOperands(Checker &check, NodeId call, std::span<const Operand> groups,
                           std::span<const Operand> arguments) {
  const Graph &graph = check.graph;
  const NodeId callee = graph.linkOf(call, FieldId::Callee);
  if (graph.kind(callee) != Kind::ConstAsm)
    return;
  std::vector<bool> lacking = parseConstraints(graph.textOf(callee, FieldId::Constraints)).indirect;
  if (lacking.size() != arguments.size())
    return check.error("inline-asm", check.field(call, FieldId::Callee), "takes {} arguments, and is given {}",
                       {lacking.size(), arguments.size()});
  for (const Operand &group : groups)
    if (const std::uint64_t position = graph.numberAt(group.node(), 1) - 1;
        position < lacking.size() && check.facts(group.node()).givesElementType)
      lacking[position] = false;
  for (std::size_t i = 0; i < lacking.size(); ++i)
    if (lacking[i] && graph.kind(graph.type(arguments[i].node())) != Kind::TypeTypedPointer)
      check.error("inline-asm", check.field(call, FieldId::Attributes),
                  "argument {} is indirect, and has no 'elementtype'", {i});
}

} // namespace

void checkAttributes(Checker &check, NodeId groupOrList) {
  if (check.graph.kind(groupOrList) == Kind::AttributeGroup)
    return checkGroup(check, groupOrList);
  const std::span<const Operand> pairs = check.graph.operands(groupOrList);
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    checkSlot(check, {groupOrList, &pairs[i]});
    if (const std::uint64_t alignment = pairs[i + 1].number() >> 16 & 0xFFFF;
        alignment != 0 && !std::has_single_bit(alignment))
      check.error("attribute", {groupOrList, &pairs[i + 1]}, "holds the alignment {}, which is not a power of two",
                  {alignment});
  }
}

void checkAttributeUse(Checker &check, NodeId user, std::span<const Operand> arguments) {
  const Graph &graph = check.graph;
  const At list = check.field(user, FieldId::Attributes);
  // Looking no further keeps a long list with many users from taking quadratic time.
  constexpr std::size_t MostGroups = 512;
  std::span<const Operand> groups =
      graph.kind(list.target()) == Kind::AttributeList ? graph.operands(list.target()) : std::span<const Operand>();
  groups = groups.first(std::min(groups.size(), MostGroups));
  for (const Operand &group : groups) {
    const std::uint64_t slot = graph.numberAt(group.node(), 1);
    if (slot == 0 || slot > HighestSlot)
      continue;
    if (slot > arguments.size())
      check.invalid("attribute", list, "{} is for parameter {}, and there are {}",
                    {group.node(), slot, arguments.size()});
    else if (const NodeId type = graph.type(arguments[slot - 1].node()); check.facts(group.node()).wantsPointee)
      check.expect(graph.kind(type) == Kind::TypeTypedPointer, list, type,
                   "a typed pointer, for an attribute that lacks its type,");
  }
  checkIndirectOperands(check, user, groups, arguments);
}

} // namespace bitwring::records::rules
