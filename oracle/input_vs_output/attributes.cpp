// Compares attribute lists as sets of (slot, attribute), since the reader merges groups and the writer sorts them.
#include "oracle/input_vs_output/record_comparer.h"

#include "oracle/intended/targets.h"
#include "records/graph/integers.h"

#include <algorithm>

namespace bitwring::oracle {

using namespace records;

namespace {

/// It only allows an optimisation.
bool isHint(const ListedAttribute &attribute) {
  constexpr std::string_view Hints[] = {
      "align",      "argmemonly",  "captures",     "cold",       "dereferenceable", "dereferenceable_or_null",
      "hot",        "initializes", "inlinehint",   "memory",     "mustprogress",    "noalias",
      "nocallback", "nocapture",   "nofpclass",    "nofree",     "nonnull",         "norecurse",
      "noreturn",   "nosync",      "noundef",      "nounwind",   "range",           "readnone",
      "readonly",   "returned",    "speculatable", "willreturn", "writable",        "writeonly"};
  return !attribute.isString && std::ranges::count(Hints, attribute.name) != 0;
}

/// An ending for the symptom of a loss that is a fault apart, so that it hides no other. Else empty.
std::string_view faultApart(const ListedAttribute *had, const ListedAttribute *has) {
  constexpr std::uint64_t TargetMemory = 0xF00;
  if (!had || had->form != AttributeForm::Integer)
    return had && !has && intended::protectsBranches(had->name) ? "/branch-protection" : "";
  const std::uint64_t value = had->value[0].number();
  if (had->name == "uwtable" && has && !has->value.empty() && has->value[0].number() == 0)
    return "/zero";
  if (had->name != "memory")
    return value >> 32 != 0 ? "/past-32-bits" : "";
  return has && !has->value.empty() && has->value[0].number() == (value & ~TargetMemory) ? "/target-memory" : "";
}

} // namespace

void RecordComparer::compareAttributes(Pair user, Pair lists) {
  if ((mateOf(lists.in) == lists.out && (lists.in == NodeId::None || lists.out != NodeId::None)) ||
      (lists.in != NodeId::None && isReplaced(lists)))
    return;
  const AttributeSet before(in, lists.in), after(out, lists.out);
  bool areAlike = true;
  const auto differs = [&](const ListedAttribute *had, const ListedAttribute *has) {
    areAlike = false;
    if (isIntended({.of = Of::Attribute, .record = user, .given = &before, .had = had, .has = has}))
      return;
    const ListedAttribute &attribute = had ? *had : *has;
    const std::string where = attribute.slot == FunctionSlot ? "the function"
                              : attribute.slot == 0          ? "the result"
                                                             : "parameter " + std::to_string(attribute.slot);
    // A fault in one attribute has one signature, whatever carries it.
    addLoss({user.in, user.out,
             "attribute/" + std::string(attribute.isString ? "string" : attribute.name).append(faultApart(had, has)),
             "attribute " + inQuotes(attribute.name) + " of " + where + ":\n  the input has " +
                 (had && has ? "one value\n  it is written back with another"
                  : had      ? "it\n  it is written back without it"
                             : "no such attribute\n  it is written back with it"),
             !has && isHint(attribute)});
  };
  const auto sameOperand = [&](const Operand &a, const Operand &b) {
    if (a.isLink() && b.isLink())
      follow(user, FieldId::Attributes, {a.node(), b.node()});
    return a.is() == b.is() &&
           (a.isLink() || (a.is() == Operand::Is::Text ? in.text(a) == out.text(b) : a.number() == b.number()));
  };

  for (const ListedAttribute &had : before.all) {
    const ListedAttribute *has = after.find(had.slot, had.isString, had.name);
    // Of two values, either may have been kept, and the wrong pair of types must not be followed.
    if (!has || had.isRepeated ||
        !(had.form == AttributeForm::Range ? sameRange(had.value, has->value)
                                           : std::ranges::equal(had.value, has->value, sameOperand)))
      differs(&had, has);
  }
  for (const ListedAttribute &has : after.all)
    if (!before.find(has.slot, has.isString, has.name))
      differs(nullptr, &has);
  if (areAlike && lists.in != NodeId::None)
    mateOf(lists.in) = lists.out;
}

} // namespace bitwring::oracle
