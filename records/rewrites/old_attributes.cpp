// Spells attributes as older releases did: as flags and strings that have since been retired, or as bit masks.
#include "records/forms/attribute_list.h"
#include "records/rewrites/older.h"
#include "records/rewrites/rewrite.h"

#include <bit>

namespace bitwring::records {
namespace {

/// The flags that say the same as a `memory` attribute, or none. Releases differ on what inaccessible memory includes.
std::vector<std::string> flagsFor(std::uint64_t effects, Release writer) {
  switch (effects ^ memoryAttributeVersion(writer)) {
  case 0:
    return {"readnone"};
  case 1:
    return {"argmemonly", "readonly"};
  case 2:
    return {"argmemonly", "writeonly"};
  case 3:
    return {"argmemonly"};
  default:
    return {};
  }
}

LooseAttributes olderSpelling(Editor &editor, const LooseAttribute &attribute, Release writer) {
  const auto flag = [&](std::string name) {
    return LooseAttribute{attribute.group, attribute.slot, AttributeForm::Flag, std::move(name)};
  };
  const auto string = [&](std::string name, std::string_view value) {
    return LooseAttribute{attribute.group,
                          attribute.slot,
                          AttributeForm::StringPair,
                          std::move(name),
                          {{FieldId::Text, editor.text(value)}}};
  };
  const auto changedIn = [&](std::uint8_t major) {
    return editor.release < Release{major} && Release{major} <= writer;
  };
  LooseAttributes older;
  if (attribute.is("memory") && changedIn(16) && attribute.slot == FunctionSlot) {
    std::ranges::transform(flagsFor(attribute.integer(), writer), std::back_inserter(older), flag);
  } else if (attribute.is("captures") && attribute.integer() == 0 && changedIn(21)) {
    older = {flag("nocapture")};
  } else if (attribute.is("uwtable") && attribute.integer() == 2 && changedIn(15)) {
    older = {flag("uwtable")};
  } else if (attribute.is("null_pointer_is_valid") && changedIn(11)) {
    older = {string("null-pointer-is-valid", "true")};
  } else if (attribute.isNamed("frame-pointer") && !attribute.value.empty() && changedIn(10)) {
    const std::string kept(editor.graph.text(attribute.value[0].operand));
    if (kept == "all" || kept == "none" || kept == "non-leaf")
      older = {string("no-frame-pointer-elim", kept == "all" ? "true" : "false")};
    if (kept == "non-leaf")
      older.push_back(string("no-frame-pointer-elim-non-leaf", ""));
  }
  return older.empty() ? LooseAttributes{attribute} : older;
}

/// Nothing if a mask cannot say it.
std::optional<std::uint64_t> maskOf(const LooseAttribute &attribute) {
  const std::uint64_t value = attribute.integer();
  if (attribute.is("align") && std::has_single_bit(value) && value <= 0xFFFF)
    return value << MaskAlignShift;
  if (attribute.is("alignstack") && std::has_single_bit(value) && value <= 64)
    return static_cast<std::uint64_t>(std::bit_width(value)) << MaskStackAlignShift;
  const auto *found = std::ranges::find(MaskBits, attribute.name, &std::pair<unsigned, std::string_view>::second);
  // Readers lose this one from a mask: the known fault uwtable-mask-lost.
  if (attribute.form != AttributeForm::Flag || attribute.is("uwtable") || found == std::end(MaskBits))
    return std::nullopt;
  return std::uint64_t{1} << found->first;
}

bool useMasks(Editor &editor, NodeId list, const LooseAttributes &attributes) {
  std::map<std::uint64_t, std::uint64_t> masks;
  for (const LooseAttribute &attribute : attributes) {
    const std::optional<std::uint64_t> mask = maskOf(attribute);
    if (!mask)
      return false;
    masks[attribute.slot] |= *mask;
  }
  Givens pairs;
  for (const auto &[slot, mask] : masks)
    pairs.insert(pairs.end(), {{FieldId::Slot, slot}, {FieldId::Bits, mask}});
  editor.reshape(list, Kind::AttributeListOld, pairs);
  return true;
}

} // namespace

void useOldAttributes(Graph &graph, Random &random) {
  Builder builder(graph);
  Editor editor(graph, chooseOlderRelease(graph, random));
  for (const NodeId list : editor.all(Kind::AttributeList)) {
    LooseAttributes older;
    bool isChanged = false;
    for (const LooseAttribute &attribute : readAttributes(graph, list))
      for (LooseAttribute &each : olderSpelling(editor, attribute, builder.release())) {
        isChanged |= each.name != attribute.name || each.form != attribute.form;
        older.push_back(std::move(each));
      }
    if ((editor.release < rowOf(Kind::AttributeGroup).since && useMasks(editor, list, older)) || !isChanged)
      continue;
    const std::vector<NodeId> groups = makeGroups(editor, older);
    for (const NodeId group : groups)
      builder.place(group);
    editor.setList(list, FieldId::Groups, groups);
  }
}

} // namespace bitwring::records
