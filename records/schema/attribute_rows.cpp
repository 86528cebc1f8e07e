// Attribute groups and lists, and the keys of the attributes.
#include "records/schema/table.h"

#include <algorithm>
#include <array>

namespace bitwring::records {
namespace {

using enum AttributeForm;

struct Attribute {
  Enumerator key;
  AttributeForm form = Flag;
  unsigned places = OnFunction;
  AttributeTypes types = AttributeTypes::Any;
};
constexpr unsigned OnValue = OnParameter | OnResult;
using Of = AttributeTypes;

constexpr Attribute Attributes[] = {
    {{1, "align", {3, 3}}, Integer, OnValue, Of::PointerOrVector},
    {{2, "alwaysinline", {3, 3}}},
    {{3, "byval", {3, 3}}, Type, OnParameter, Of::Pointer},
    {{4, "inlinehint", {3, 3}}},
    {{5, "inreg", {3, 3}}, Flag, OnValue},
    {{6, "minsize", {3, 3}}},
    {{7, "naked", {3, 3}}},
    {{8, "nest", {3, 3}}, Flag, OnParameter, Of::Pointer},
    {{9, "noalias", {3, 3}}, Flag, OnValue, Of::Pointer},
    {{10, "nobuiltin", {3, 3}}},
    {{11, "nocapture", {3, 3}, {20}}, Flag, OnParameter, Of::Pointer},
    {{12, "noduplicate", {3, 3}}},
    {{13, "noimplicitfloat", {3, 3}}},
    {{14, "noinline", {3, 3}}},
    {{15, "nonlazybind", {3, 3}}},
    {{16, "noredzone", {3, 3}}},
    {{17, "noreturn", {3, 3}}},
    {{18, "nounwind", {3, 3}}},
    {{19, "optsize", {3, 3}}},
    {{20, "readnone", {3, 3}}, Flag, OnFunction | OnParameter, Of::Pointer},
    {{21, "readonly", {3, 3}}, Flag, OnFunction | OnParameter, Of::Pointer},
    {{22, "returned", {3, 3}}, Flag, OnParameter},
    {{23, "returns_twice", {3, 3}}},
    {{24, "signext", {3, 3}}, Flag, OnValue, Of::Integer},
    {{25, "alignstack", {3, 3}}, Integer, OnFunction | OnValue},
    {{26, "ssp", {3, 3}}},
    {{27, "sspreq", {3, 3}}},
    {{28, "sspstrong", {3, 3}}},
    {{29, "sret", {3, 3}}, Type, OnParameter, Of::Pointer},
    {{30, "sanitize_address", {3, 3}}},
    {{31, "sanitize_thread", {3, 3}}},
    {{32, "sanitize_memory", {3, 3}}},
    {{33, "uwtable", {3, 3}}, Integer},
    {{34, "zeroext", {3, 3}}, Flag, OnValue, Of::Integer},
    {{35, "builtin", {3, 4}}},
    {{36, "cold", {3, 4}}},
    {{37, "optnone", {3, 4}}},
    {{38, "inalloca", {3, 5}}, Type, OnParameter, Of::Pointer},
    {{39, "nonnull", {3, 5}}, Flag, OnValue, Of::Pointer},
    {{40, "jumptable", {3, 5}}},
    {{41, "dereferenceable", {3, 5}}, Integer, OnValue, Of::Pointer},
    {{42, "dereferenceable_or_null", {3, 7}}, Integer, OnValue, Of::Pointer},
    {{43, "convergent", {3, 7}}},
    {{44, "safestack", {3, 7}}},
    {{45, "argmemonly", {3, 7}, {15}}},
    {{46, "swiftself", {3, 9}}, Flag, OnParameter},
    {{47, "swifterror", {3, 9}}, Flag, OnParameter, Of::Pointer},
    {{48, "norecurse", {3, 8}}},
    {{49, "inaccessiblememonly", {3, 8}, {15}}},
    {{50, "inaccessiblemem_or_argmemonly", {3, 8}, {15}}},
    {{51, "allocsize", {3, 9}}, Integer},
    {{52, "writeonly", {3, 9}}, Flag, OnFunction | OnParameter},
    {{53, "speculatable", {5}}},
    {{54, "strictfp", {6}}},
    {{55, "sanitize_hwaddress", {6}}},
    {{56, "nocf_check", {7}}},
    {{57, "optforfuzzing", {7}}},
    {{58, "shadowcallstack", {7}}},
    {{59, "speculative_load_hardening", {8}}},
    {{60, "immarg", {9}}, Flag, OnParameter},
    {{61, "willreturn", {9}}},
    {{62, "nofree", {9}}, Flag, OnFunction | OnParameter},
    {{63, "nosync", {9}}},
    {{64, "sanitize_memtag", {9}}},
    {{65, "preallocated", {11}}, Type, OnFunction | OnParameter, Of::Pointer},
    {{66, "nomerge", {11}}},
    {{67, "null_pointer_is_valid", {11}}},
    {{68, "noundef", {11}}, Flag, OnValue, Of::NotVoid},
    {{69, "byref", {12}}, Type, OnParameter, Of::Pointer},
    {{70, "mustprogress", {12}}},
    {{71, "nocallback", {12}}},
    {{72, "hot", {12}}},
    {{73, "noprofile", {12}}},
    {{74, "vscale_range", {13}}, Integer},
    {{75, "swiftasync", {13}}, Flag, OnParameter},
    {{76, "nosanitize_coverage", {13}}},
    {{77, "elementtype", {13}}, Type, OnParameter, Of::Pointer},
    {{78, "disable_sanitizer_instrumentation", {14}}},
    {{79, "nosanitize_bounds", {15}}},
    {{80, "allocalign", {15}}, Flag, OnParameter, Of::Integer},
    {{81, "allocptr", {15}}, Flag, OnParameter, Of::Pointer},
    {{82, "allockind", {15}}, Integer},
    {{83, "presplitcoroutine", {15}}},
    {{84, "fn_ret_thunk_extern", {15}}},
    {{85, "skipprofile", {16}}},
    {{86, "memory", {16}}, Integer},
    {{87, "nofpclass", {17}}, Integer, OnValue, Of::Float},
    {{88, "optdebug", {18}}},
    {{89, "writable", {18}}, Flag, OnParameter, Of::Pointer},
    {{90, "coro_only_destroy_when_complete", {18}}},
    {{91, "dead_on_unwind", {18}}, Flag, OnParameter, Of::Pointer},
    {{92, "range", {19}}, Range, OnValue, Of::IntegerOrVector},
    {{93, "sanitize_numerical_stability", {19}}},
    {{94, "initializes", {19}}, RangeList, OnParameter, Of::Pointer},
    {{95, "hybrid_patchable", {19}}},
    {{96, "sanitize_realtime", {20}}},
    {{97, "sanitize_realtime_blocking", {20}}},
    {{98, "coro_elide_safe", {20}}},
    {{99, "noext", {20}}, Flag, OnValue},
    {{100, "nodivergencesource", {20}}},
    {{101, "sanitize_type", {20}}},
    {{102, "captures", {20}}, Integer, OnParameter, Of::Pointer},
    {{103, "dead_on_return", {21}}, Integer, OnParameter, Of::Pointer},
    {{104, "sanitize_alloc_token", {22}}},
    {{105, "nocreateundeforpoison", {22}}},
    {{106, "denormal_fpenv", {23}}, Integer},
    {{107, "nooutline", {23}}},
    {{108, "flatten", {23}}},
    {{109, "noipa", {23}}},
};

constexpr auto Keys = [] {
  std::array<Enumerator, std::size(Attributes)> keys{};
  std::ranges::transform(Attributes, keys.begin(), &Attribute::key);
  return keys;
}();

constexpr Enumerator Forms[] = {{0, "flag"},         {1, "integer"},   {3, "string"},      {4, "pair"},
                                {5, "no_type", {9}}, {6, "type", {9}}, {7, "range", {19}}, {8, "range_list", {19}}};

consteval spelling::Draft inForms(spelling::Draft draft, std::initializer_list<AttributeForm> forms) {
  std::uint64_t set = 0;
  for (const AttributeForm form : forms)
    set |= std::uint64_t{1} << static_cast<unsigned>(form);
  return draft.when(Condition::Test::OneOf, set, "form");
}

const Attribute *findAttribute(std::uint64_t key) {
  static_assert(Keys.back().value == Keys.size(), "the keys count up from 1");
  return key - 1 < Keys.size() ? &Attributes[key - 1] : nullptr;
}

} // namespace

std::optional<AttributeForm> formOfAttribute(std::uint64_t key) {
  return findAttribute(key) ? std::optional(findAttribute(key)->form) : std::nullopt;
}

unsigned placesOfAttribute(std::uint64_t key) { return findAttribute(key) ? findAttribute(key)->places : 0; }

AttributeTypes typesOfAttribute(std::uint64_t key) {
  return findAttribute(key) ? findAttribute(key)->types : AttributeTypes::Any;
}

void spelling::addAttributeRows(Table &table) {
  // A slot is 0 for the result, 1 and up for the parameters, and 2^32 - 1 for the function.
  table
      .add(Kind::AttributeGroup, "group",
           {ownId(), number("slot", Max32), choice("form", Forms).enforced().repeat(8),
            inForms(choice("key", Keys).enforced(), {Flag, Integer, TypeMissing, Type, Range, RangeList}),
            inForms(number("integer"), {Integer}), inForms(text("name", Coding::ZeroEnded), {String, StringPair}),
            inForms(text("text", Coding::ZeroEnded), {StringPair}), inForms(type(), {Type}),
            inForms(numbers("range", Coding::Range), {Range}),
            inForms(numbers("ranges", Coding::RangeList), {RangeList})})
      .defines(Space::AttributeGroup)
      .since(3, 3);
  table.add(Kind::AttributeList, "list", {id("groups", Space::AttributeGroup).repeat()})
      .defines(Space::AttributeList)
      .since(3, 3);
  table.add(Kind::AttributeListOld, "list_old", {number("slot", Max32).repeat(2), number("bits")})
      .defines(Space::AttributeList)
      .until(3, 2);
}

} // namespace bitwring::records
