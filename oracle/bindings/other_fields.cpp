// Where LLVM keeps the fields of attributes, comdats, bundles, attachments, names and the module's own records.
#include "oracle/bindings/table.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

std::string_view formOf(Attribute attribute) {
  return attribute.isStringAttribute()              ? (attribute.getValueAsString().empty() ? "string" : "pair")
         : attribute.isIntAttribute()               ? "integer"
         : attribute.isTypeAttribute()              ? (attribute.getValueAsType() ? "type" : "no_type")
         : attribute.isConstantRangeAttribute()     ? "range"
         : attribute.isConstantRangeListAttribute() ? "range_list"
                                                    : "flag";
}

/// The attributes of these forms, each as `get` gives it.
template <typename Get> HeldList each(AttributeSet group, std::initializer_list<std::string_view> forms, Get get) {
  HeldList held;
  for (const Attribute attribute : group)
    if (is_contained(forms, formOf(attribute)))
      holdAny(held, std::invoke(get, attribute));
  return held;
}

StringRef keyOf(Attribute attribute) { return Attribute::getNameFromAttrKind(attribute.getKindAsEnum()); }

std::uint64_t integerOf(Attribute attribute) {
  return attribute.getValueAsInt() |
         (attribute.hasAttribute(Attribute::Memory) ? records::memoryAttributeVersion(compat::LinkedRelease) : 0);
}

HeldList rangesOf(Attribute attribute) {
  const ArrayRef<ConstantRange> ranges = attribute.getValueAsConstantRangeList();
  HeldList held{{.number = ranges.size()}, {.number = ranges.empty() ? 0 : ranges.front().getBitWidth()}};
  for (const ConstantRange &range : ranges)
    holdBounds(held, range);
  return held;
}

auto groupsOf(const AttributeList &list) { return make_filter_range(list, std::mem_fn(&AttributeSet::hasAttributes)); }

/// For a class that has no relatives.
template <typename Class> auto alone(Table &table, std::initializer_list<Kind> kinds) {
  return Family(table, Is<Class>{}, Is<Class>(kinds));
}

void bindAttributes(Table &table) {
  auto family = alone<AttributeSet>(table, {Kind::AttributeGroup});
  BIND(AttributeSet, Form, map_range(it, formOf));
  BIND(AttributeSet, Key, each(it, {"flag", "integer", "type", "no_type", "range", "range_list"}, keyOf));
  BIND(AttributeSet, Integer, each(it, {"integer"}, integerOf));
  BIND(AttributeSet, Name, each(it, {"string", "pair"}, &Attribute::getKindAsString));
  BIND(AttributeSet, Text, each(it, {"pair"}, &Attribute::getValueAsString));
  BIND(AttributeSet, Type, each(it, {"type"}, &Attribute::getValueAsType));
  BIND(AttributeSet, Range, each(it, {"range"}, &Attribute::getValueAsConstantRange));
  BIND(AttributeSet, Ranges, each(it, {"range_list"}, rangesOf));
}

} // namespace

void bindOthers(Table &table) {
  bindAttributes(table);
  {
    auto family = alone<AttributeList>(table, {Kind::AttributeList});
    BIND(AttributeList, Groups, groupsOf(it));
  }
  {
    auto family = alone<Comdat>(table, {Kind::Comdat});
    BIND(Comdat, Name, it.getName());
    BIND(Comdat, Selection,
         nameAt(it.getSelectionKind(), {"any", "exactmatch", "largest", "nodeduplicate", "samesize"}));
  }
  {
    auto family = alone<OperandBundleUse>(table, {Kind::OperandBundle});
    BIND(OperandBundleUse, Tag, it.getTagName());
    BIND(OperandBundleUse, Inputs, ArrayRef(it.Inputs));
  }
  {
    auto family = alone<Attachments>(table, {Kind::Attachment, Kind::GlobalAttachment});
    BIND(Attachments, Kinds, make_first_range(it));
    BIND(Attachments, Nodes, make_second_range(it));
  }
  {
    auto family = alone<NamedMDNode>(table, {Kind::MdNamed});
    BIND(NamedMDNode, Name, it.getName());
    BIND(NamedMDNode, Operands, it.operands());
  }
  {
    auto family = alone<Value>(table, {Kind::ValueName, Kind::BasicBlockName});
    BIND(Value, Name, it.getName());
  }
  {
    auto family = alone<Module>(table, {Kind::Triple});
    BIND(Module, Text, compat::tripleOf(it));
  }
  {
    auto family = alone<Module>(table, {Kind::DataLayout});
    BIND(Module, Text, it.getDataLayoutStr());
  }
  {
    auto family = alone<Module>(table, {Kind::ModuleAsm});
    BIND(Module, Text, it.getModuleInlineAsm());
  }
  {
    auto family = alone<Module>(table, {Kind::SourceFilename});
    BIND(Module, Text, it.getSourceFileName());
  }
}

} // namespace bitwring::oracle::bindings
