// The mutator that gives a function, a call or a variable one more attribute, of any key that the schema has.
#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/bits.h"

namespace bitwring::mutators {
namespace {

using Names = std::initializer_list<std::string_view>;
constexpr std::uint64_t FunctionSlot = 0xFFFFFFFF, ResultSlot = 0;

/// Whether the attribute may stand on a result or parameter of the type. Most are for pointers.
bool suitsType(const Graph &graph, std::string_view key, NodeId type) {
  if (isAnyOf<std::string_view>(key, {"noundef", "inreg", "alignstack"}))
    return graph.kind(type) != Kind::TypeVoid;
  if (isAnyOf<std::string_view>(key, {"signext", "zeroext", "noext", "range", "allocalign"}))
    return graph.kind(type) == Kind::TypeInteger && scalarBits(graph, type) <= 200;
  return key == "nofpclass" ? isFloat(graph, type) : addressSpace(graph, type).has_value();
}

/// These put demands on the rest of the function or of the call.
bool isDemanding(std::string_view key) {
  return isAnyOf<std::string_view>(key, {"immarg", "elementtype", "swifterror", "preallocated", "inalloca", "jumptable",
                                         "builtin", "speculatable", "optnone", "naked", "allocsize", "writable",
                                         "returned", "sret", "strictfp"});
}

/// A list has at most one attribute from each of these sets, which is stricter than the verifier.
bool conflicts(const Graph &graph, NodeId list, std::string_view key) {
  static constexpr Names Passing = {"byval", "byref", "sret", "inreg", "nest", "inalloca", "preallocated", "immarg"};
  static constexpr Names Access = {"readnone", "readonly",   "writeonly",           "writable",
                                   "memory",   "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"};
  static constexpr Names Extension = {"signext", "zeroext", "noext"}, Inlining = {"noinline", "alwaysinline"};
  static constexpr Names Size = {"optnone", "optsize", "minsize", "optdebug"},
                         Realtime = {"sanitize_realtime", "sanitize_realtime_blocking"};
  return hasAttribute(graph, list, {key}) ||
         std::ranges::any_of(std::array{Passing, Access, Extension, Inlining, Size, Realtime},
                             [&](Names set) { return isAnyOf(key, set) && hasAttribute(graph, list, set); });
}

std::uint64_t chooseInteger(Mutation &m, std::string_view key) {
  Random &random = m.random;
  if (key == "align" || key == "alignstack")
    return std::uint64_t{1} << chooseNumber(random, key == "alignstack" ? 8 : m.release() < Release{14} ? 29 : 32);
  if (key == "vscale_range") {
    const std::uint64_t least = std::uint64_t{1} << chooseNumber(random, 30);
    return least << 32 | least * random.below(3);
  }
  if (key == "allockind")
    return random.pick({1, 2, 4, 9, 17, 33});
  if (key == "captures")
    return random.pick({0, 1, 3, 4, 12, 15}) << 4 | random.pick({3, 15});
  if (key == "denormal_fpenv")
    return random.between(1, 0xFF);
  if (key == "memory")
    return random.below(m.release() < Release{21} ? 64 : 256);
  return key == "uwtable" ? random.between(1, 2)
                          : std::max<std::uint64_t>(chooseNumber(random, key == "nofpclass" ? 0x3FF : ~0ULL), 1);
}

void addRange(Mutation &m, Givens &givens, std::uint64_t width) {
  givens.emplace_back(FieldId::Range, width);
  if (width <= 64) {
    const std::int64_t lower = static_cast<std::int64_t>(m.random.next()) >> (64 - width);
    givens.insert(givens.end(), {{FieldId::Range, packSigned(lower)}, {FieldId::Range, packSigned(~lower)}});
    return;
  }
  std::vector<std::uint64_t> lower = m.chooseWords(width), upper = m.chooseWords(width);
  upper[0] = lower == upper ? upper[0] ^ 2 : upper[0];
  givens.emplace_back(FieldId::Range, lower.size() | upper.size() << 32);
  lower.insert(lower.end(), upper.begin(), upper.end());
  for (const std::uint64_t word : lower)
    givens.emplace_back(FieldId::Range, word);
}

/// The operands of one attribute for a slot whose value has the type, or nothing.
Givens chooseAttribute(Mutation &m, NodeId list, std::uint64_t slot, NodeId type) {
  const Row &row = rowOf(Kind::AttributeGroup);
  const Enumerator key = m.random.pick(row.fields[*row.fieldIndex(FieldId::Key)].values);
  const unsigned place = slot == FunctionSlot ? OnFunction : slot == ResultSlot ? OnResult : OnParameter;
  if (!m.writes(key) || isDemanding(key.name) || (placesOfAttribute(key.value) & place) == 0 ||
      (place != OnFunction && !suitsType(m.graph, key.name, type)) || conflicts(m.graph, list, key.name))
    return {};

  const AttributeForm form = isFlagIn(key.value, m.release()) ? AttributeForm::Flag : *formOfAttribute(key.value);
  Givens givens{{FieldId::Form, static_cast<unsigned>(form)}, {FieldId::Key, key.value}};
  if (form == AttributeForm::Integer) {
    givens.emplace_back(FieldId::Integer, chooseInteger(m, key.name));
  } else if (form == AttributeForm::Type) {
    if (m.hasTypedPointers())
      return {};
    givens.emplace_back(FieldId::Type, m.type(Kind::TypeStruct, {{FieldId::Members, m.chooseFloatType()}}));
  } else if (form == AttributeForm::Range) {
    addRange(m, givens, scalarBits(m.graph, type));
  } else if (form == AttributeForm::RangeList) {
    const std::int64_t lower = static_cast<std::int64_t>(m.random.next()) >> m.random.between(2, 63);
    givens.insert(givens.end(), {{FieldId::Ranges, 1},
                                 {FieldId::Ranges, 64},
                                 {FieldId::Ranges, packSigned(lower)},
                                 {FieldId::Ranges, packSigned(lower + 1 + chooseNumber(m.random, 1ULL << 40))}});
  }
  return givens;
}

Givens chooseStringAttribute(Mutation &m) {
  const std::string value = varyText(m.random, "v", false);
  Givens givens{
      {FieldId::Form, static_cast<unsigned>(value.empty() ? AttributeForm::String : AttributeForm::StringPair)},
      {FieldId::Name, m.freshName(Kind::AttributeGroup)}};
  if (!value.empty())
    givens.emplace_back(FieldId::Text, m.text(value));
  return givens;
}

} // namespace

bool editAttributes(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId user = m.pick([&](NodeId node) {
    const Kind kind = graph.kind(node);
    return (isCall(kind) || kind == Kind::Function || (kind == Kind::GlobalVariable && m.release() >= Release{5})) &&
           m.isFree(node);
  });
  const NodeId list = graph.linkOf(user, FieldId::Attributes);
  if (user == None || !m.writes(rowOf(Kind::AttributeGroup)) || graph.kind(list) == Kind::AttributeListOld)
    return false;
  const auto signature = isCall(graph.kind(user))             ? calleeSignature(graph, user)
                         : graph.kind(user) == Kind::Function ? signatureOf(graph, graph.linkOf(user, FieldId::Type))
                                                              : std::nullopt;
  const std::uint64_t slot =
      signature && !m.random.oneIn(3) ? m.random.below(signature->parameters.size() + 1) : FunctionSlot;
  const NodeId type = slot == FunctionSlot ? None
                      : slot == ResultSlot ? signature->result
                                           : signature->parameters[slot - 1].node();

  Givens attribute;
  for (int tries = signature && !m.random.oneIn(5) ? 30 : 0; tries > 0 && attribute.empty(); --tries)
    attribute = chooseAttribute(m, list, slot, type);
  if (attribute.empty())
    attribute = chooseStringAttribute(m);

  // Others may share the list and its groups, so both are copied.
  Givens groups = m.givensOf(list), group{{FieldId::Slot, slot}};
  const auto same = std::ranges::find(
      groups, slot, [&](const Given &given) { return graph.numberOf(given.operand.node(), FieldId::Slot); });
  if (same != groups.end()) {
    group = m.givensOf(same->operand.node());
    groups.erase(same);
  }
  group.insert(group.end(), attribute.begin(), attribute.end());
  groups.emplace_back(FieldId::Groups, m.place(m.make(Kind::AttributeGroup, group)));
  m.set(user, {FieldId::Attributes, m.place(m.make(Kind::AttributeList, groups))});
  m.settle(user);
  return true;
}

} // namespace bitwring::mutators
