// The rules that exemptions.def names for printed modules. Each returns whether it changed anything.
#include "oracle/intended/printed_rules.h"

#include "oracle/intended/data_layout.h"
#include "records/graph/link.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace bitwring::oracle::intended {
namespace {

using llvm::StringRef;

/// The names that the bitcode itself gives to values.
std::set<std::string> valueNamesOf(std::string_view bitcode) {
  const records::Graph graph = records::link(bitcode).graph;
  std::set<std::string> names;
  graph.forEach([&](records::NodeId node) {
    if (graph.kind(node) == records::Kind::ValueName)
      names.emplace(graph.textOf(node, records::FieldId::Name));
  });
  return names;
}

/// Each release expands a constant expression in its own order, so only the head of such a function is kept.
bool leaveOutExpansions(BothTexts &texts, records::Release /*reader*/) {
  static const llvm::Regex Expansion("^%constexpr(\\.[a-z]+)?[0-9]*$");
  std::optional<std::set<std::string>> own;
  std::set<StringRef> expanded;
  for (const Printed *side : {&texts.expected, &texts.actual})
    for (const auto &[key, lines] : side->definitions)
      for (const Line &line : lines)
        if (const StringRef value = line.front().text;
            !texts.bitcode.empty() && value.starts_with("%constexpr") && Expansion.match(value)) {
          if (!own)
            own = valueNamesOf(texts.bitcode);
          if (!own->contains(value.drop_front().str()))
            expanded.insert(key);
        }
  for (Printed *side : {&texts.expected, &texts.actual})
    for (auto &[key, lines] : side->definitions)
      if (expanded.contains(key))
        lines.resize(1);
  if (!expanded.empty())
    texts.leftOut =
        "the reader expands a constant expression in " + expanded.begin()->str() + ", so no such body was compared";
  return !expanded.empty();
}

StringRef settingOf(const Printed &printed, StringRef setting) {
  const auto *found = printed.definitions.find(setting);
  return found == printed.definitions.end() ? "" : found->second.front().back().text.trim('"');
}

bool adoptUpgradedLayout(BothTexts &texts, records::Release reader) {
  const StringRef before = settingOf(texts.expected, "datalayout"), after = settingOf(texts.actual, "datalayout");
  if (before == after || !isLayoutUpgrade(settingOf(texts.expected, "triple"), before, after, reader))
    return false;
  texts.expected.definitions["datalayout"] = texts.actual.definitions.lookup("datalayout");
  return true;
}

/// Any use of one shows the change.
bool dropUnmatchedIntrinsics(BothTexts &texts, records::Release /*reader*/) {
  const std::size_t before = texts.expected.definitions.size() + texts.actual.definitions.size();
  for (const auto &[side, other] : {std::pair(&texts.expected, &texts.actual), {&texts.actual, &texts.expected}})
    side->definitions.remove_if([&](const auto &definition) {
      const auto &[key, lines] = definition;
      return (key.starts_with("@llvm.") || key.starts_with("@\"llvm.")) && lines.front().front().text == "declare" &&
             other->definitions.count(key) == 0;
    });
  return before != texts.expected.definitions.size() + texts.actual.definitions.size();
}

bool upgradeStrictFpCalls(BothTexts &texts, records::Release /*reader*/) {
  bool changed = false;
  for (auto &[key, lines] : texts.expected.definitions) {
    auto *other = texts.actual.definitions.find(key);
    if (other == texts.actual.definitions.end() || has(lines.front(), "strictfp"))
      continue;
    for (auto [old, now] : llvm::zip(llvm::make_filter_range(lines, std::not_fn(isDebugLine)),
                                     llvm::make_filter_range(other->second, std::not_fn(isDebugLine))))
      if (has(old, "strictfp") && has(now, "nobuiltin") && !has(now, "strictfp")) {
        for (Line *side : {&old, &now})
          std::erase_if(*side,
                        [](const Token &token) { return token.text == "strictfp" || token.text == "nobuiltin"; });
        changed = true;
      }
  }
  return changed;
}

bool adoptImplicitSections(BothTexts &texts, records::Release /*reader*/) {
  bool changed = false;
  for (auto &[key, lines] : texts.expected.definitions) {
    auto *other = texts.actual.definitions.find(key);
    if (other == texts.actual.definitions.end())
      continue;
    Line &old = lines.front(), &now = other->second.front();
    const auto attribute = std::ranges::find(old, StringRef("\"implicit-section-name\""), &Token::text),
               section = std::ranges::find(now, StringRef("section"), &Token::text);
    if (old.end() - attribute < 3 || now.end() - section < 2 || attribute[2].text != section[1].text)
      continue;
    old.erase(attribute, attribute + 3);
    now.erase(section, section + 2);
    changed = true;
  }
  return changed;
}

bool moveLocalImports(BothTexts &texts, records::Release /*reader*/) {
  const bool inExpected = moveImportsOf(texts.expected);
  return moveImportsOf(texts.actual) || inExpected;
}

} // namespace

void applyPrintedRules(Exemptions &table, BothTexts &texts) {
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_PRINTED(rule) table.tryRule(place, [&] { return rule(texts, table.release); });
#include "oracle/intended/exemptions.def"
}

} // namespace bitwring::oracle::intended
