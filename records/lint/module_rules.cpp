// The module's own records and their order, its globals, names and summary.
#include "records/lint/checker.h"
#include "records/lint/strings.h"

#include <algorithm>
#include <array>
#include <utility>

namespace bitwring::records::rules {
namespace {

void checkLayout(Checker &check, At text) {
  const std::string_view layout = text.operand ? check.graph.text(*text.operand) : "";
  // The releases in which the language changed.
  constexpr Release Grammars[] = {OldestRelease, {16}, {18}, {20}, {22}};
  std::array<LayoutFault, std::size(Grammars)> faults;
  std::ranges::transform(Grammars, faults.begin(), [&](Release release) { return checkDataLayout(layout, release); });
  const auto parses = [](const LayoutFault &fault) { return fault.why.empty(); };
  const auto *first = std::ranges::find_if(faults, parses);
  if (first == faults.end())
    return check.unknown("data-layout", text, "\"{}\" {}", {faults.back().specification, faults.back().why});
  if (first != faults.begin())
    check.since(Grammars[first - faults.begin()], text, "the data layout's \"{}\"", {first[-1].specification});
  if (const auto *past = std::find_if_not(first, faults.cend(), parses); past != faults.end()) {
    const Release last = {static_cast<std::uint8_t>(Grammars[past - faults.begin()].major - 1)};
    past->why == MisalignedByte ? check.withdrawnAfter(last, text, "the data layout's \"{}\"", {past->specification})
                                : check.until(last, text, "the data layout's \"{}\"", {past->specification});
  }
  constexpr std::pair<std::string_view, Release> Additions[] = {
      {"-ni:", {4}}, {"-A", {5}}, {"-P", {7}}, {"-F", {9}}, {"-m:a", {11}}, {"-G", {12}}, {"-m:l", {13}}};
  for (const auto &[start, release] : Additions)
    if (layout.starts_with(start.substr(1)) || layout.find(start) != std::string_view::npos)
      check.since(release, text, "the data layout's '{}'", {start.substr(1)});
}

void checkSummary(Checker &check, NodeId block) {
  // The first release that reads each version.
  constexpr Release Readers[] = {{3, 9}, {4}, {4}, {6}, {8}, {8}, {9}, {10}, {11}, {19}, {20}, {20}};
  const std::span<const NodeId> records = check.graph.children(block);
  if (records.empty() || check.graph.kind(records[0]) != Kind::SummaryVersion)
    return check.error("misplaced-record", {block}, "the summary does not begin with its version");
  const At version = check.field(records[0], FieldId::Version);
  if (version.number() - 1 < std::size(Readers))
    check.since(Readers[version.number() - 1], version, "summary version {}", {version.number()});
  else if (version.operand)
    check.unknown("operand-range", version, "is {}, and the versions are 1 to {}",
                  {version.number(), std::size(Readers)});
  for (const NodeId record : records) {
    const auto count = [&](FieldId id) { return check.graph.numberOf(record, id); };
    if (count(FieldId::ReadOnly) > count(FieldId::ReferenceCount) ||
        count(FieldId::WriteOnly) > count(FieldId::ReferenceCount) - count(FieldId::ReadOnly))
      check.error("operand-range", check.field(record, FieldId::ReadOnly),
                  "{} read-only and {} write-only references are more than the {} listed",
                  {count(FieldId::ReadOnly), count(FieldId::WriteOnly), count(FieldId::ReferenceCount)});
  }
}

class Global {
public:
  Global(Checker &checker, NodeId subject)
      : check(checker), graph(checker.graph), node(subject), type(field(FieldId::Type)) {
    const At at = field(FieldId::Linkage);
    if (at.operand && at.number() <= graph.field(node, *at.operand).max)
      linkage = graph.field(node, *at.operand).values[at.number()].name;
  }

  void run() {
    checkName(check, node);
    for (const Operand &operand : graph.operands(node))
      if (graph.row(operand.node()).defines == Space::Value)
        requireTrueConstant(check, {node, &operand});
    if (graph.kind(node) == Kind::GlobalVariable)
      variable();
    else if (graph.kind(node) == Kind::Function)
      function();
    else
      indirect();
  }

private:
  At field(FieldId id) const { return check.field(node, id); }

  /// What the stated type is, or in an older record what it points to.
  NodeId valueType(bool isExplicit) {
    if (isExplicit)
      return type.target();
    check.expect(graph.kind(type.target()) == Kind::TypeTypedPointer, type, type.target(), "a typed pointer");
    return pointee(graph, type.target());
  }

  void variable() {
    const At initializer = field(FieldId::Initializer);
    const bool isExplicit = (graph.numberOf(node, FieldId::Flags) & 2) != 0;
    const NodeId held = valueType(isExplicit);
    if (isExplicit)
      check.since({3, 7}, field(FieldId::Flags), "an explicit type");
    if (check.expect(isStorable(graph.kind(held)) && graph.kind(held) != Kind::TypeX86Amx, type, held,
                     "a type that memory can hold"))
      check.expectType(initializer, held);
    if (!initializer.operand)
      return;
    declaration(initializer.operand->is() == Operand::Is::Null);
    if ((linkage == "appending" && graph.kind(held) != Kind::TypeArray) ||
        (linkage == "common" && (graph.numberOf(node, FieldId::Flags) & 1) != 0))
      badLinkage("this variable");
  }

  void function() {
    const std::optional<Signature> signature = signatureOf(graph, type.target());
    if (!check.expect(signature || graph.row(type.target()).is(trait::FunctionType), type, type.target(),
                      "a function type") ||
        !signature)
      return;
    checkAttributeUse(check, node, signature->parameters);
    const bool isDeclaration = graph.numberOf(node, FieldId::Declaration) != 0;
    declaration(isDeclaration);
    if (linkage == "common" || linkage == "appending")
      badLinkage("a function");
    if (const At personality = field(FieldId::Personality); isDeclaration && personality.target() != NodeId::None)
      check.invalid("global", personality, "a declaration cannot have a personality");
  }

  void indirect() {
    valueType(graph.kind(node) != Kind::AliasOld);
    const At resolver = field(FieldId::Resolver);
    check.expectType(field(FieldId::Aliasee), graph.type(node));
    check.expect(isPointer(graph.kind(check.typeOf(resolver))), resolver, check.typeOf(resolver), "a pointer");
    if (linkage == "common" || linkage == "appending" || linkage == "extern_weak")
      badLinkage("an alias or ifunc");
  }

  void declaration(bool isDeclaration) {
    if (!isDeclaration)
      return;
    if (linkage != "external" && linkage != "extern_weak" && !linkage.starts_with("dll") &&
        !linkage.ends_with("auto_hide"))
      badLinkage("a declaration");
    if (const At comdat = field(FieldId::Comdat); comdat.target() != NodeId::None)
      check.invalid("global", comdat, "a declaration cannot be in {}", {comdat.target()});
  }

  void badLinkage(std::string_view what) {
    check.invalid("global", field(FieldId::Linkage), "{} cannot be '{}'", {what, linkage});
  }

  Checker &check;
  const Graph &graph;
  NodeId node;
  At type;
  std::string_view linkage = "external";
};

} // namespace

void checkGlobal(Checker &check, NodeId global) { Global(check, global).run(); }

void checkName(Checker &check, NodeId named) {
  if (const At name = check.field(named, FieldId::Name);
      name.operand && check.graph.text(*name.operand).find('\0') != std::string_view::npos)
    check.error("bad-text", name, "a name cannot hold a zero byte");
  const Graph &graph = check.graph;
  if (!graph.row(graph.linkAt(named, 0)).is(trait::Global))
    return;
  if (graph.enclosingBody(named) != NodeId::None)
    check.warning("stray-name", {named}, "a function's own table renames a global");
  else if (graph.textOf(named, FieldId::Name).empty())
    check.warning("stray-name", {named}, "gives a global an empty name");
}

void checkModule(Checker &check, NodeId module) {
  const Graph &graph = check.graph;
  bool layoutSettled = false, hasSymbols = false;
  std::vector<Kind> tables;
  for (const NodeId node : graph.children(module)) {
    switch (const Kind kind = graph.kind(node)) {
    case Kind::Version:
      if (const std::uint64_t version = graph.numberAt(node, 0); version == 1 || version == 2)
        check.since(version == 1 ? Release{3, 2} : Release{5}, check.field(node, FieldId::Version), "module version {}",
                    {version});
      break;
    case Kind::DataLayout:
      checkLayout(check, check.field(node, FieldId::Text));
      [[fallthrough]];
    case Kind::Triple:
      if (layoutSettled)
        check.error("misplaced-record", {node}, "must come before the first function");
      break;
    case Kind::Function:
    case Kind::FunctionBlock:
      layoutSettled = true;
      break;
    case Kind::SyncScopesBlock:
      if (graph.children(node).empty())
        check.error("operand-count", {node}, "the table is empty");
      [[fallthrough]];
    case Kind::TypesBlock:
    case Kind::AttributeGroupsBlock:
    case Kind::AttributeListsBlock:
    case Kind::BundleTagsBlock:
      if (std::ranges::find(tables, kind) != tables.end())
        check.error("misplaced-record", {node}, "a module has only one such table");
      else if (!graph.children(node).empty())
        tables.push_back(kind);
      break;
    case Kind::ValueSymbolsBlock:
      if (std::exchange(hasSymbols, true))
        check.error("misplaced-record", {node}, "a module has only one such table");
      break;
    case Kind::SummaryBlock:
    case Kind::FullLtoSummaryBlock:
      checkSummary(check, node);
      break;
    default:
      break;
    }
  }
}

} // namespace bitwring::records::rules
