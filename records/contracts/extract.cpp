// Reads a module's named metadata as a contract's consumer would, noting each shape that the consumer does not expect.
#include "records/contracts/contract.h"

#include "records/bitstream/android.h"
#include "records/graph/types.h"
#include "records/text/fields.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <set>

namespace bitwring::records {
namespace {

using std::to_string;
using text::quote;
constexpr NodeId None = NodeId::None;
constexpr std::size_t MaxShown = 200;

struct NamedList {
  NodeId record = None;
  std::vector<NodeId> entries;
};
using NamedLists = std::map<std::string_view, NamedList>;

NamedLists namedListsOf(const Graph &graph) {
  NamedLists lists;
  for (const NodeId block : graph.children(graph.module()))
    for (const NodeId node : graph.children(graph.kind(block) == Kind::MetadataBlock ? block : None)) {
      if (graph.kind(node) != Kind::MdNamed)
        continue;
      // Records of one name add up.
      NamedList &list = lists[graph.textOf(node, FieldId::Name)];
      list.record = node;
      for (const Operand &operand : graph.operands(node))
        if (operand.is() != Operand::Is::Text)
          list.entries.push_back(operand.node());
    }
  return lists;
}

/// Many entries can share one long string, so only its start is shown.
std::string shown(std::string_view text) {
  if (text.size() <= MaxShown)
    return quote(text);
  return quote(text.substr(0, MaxShown)) + "...(" + to_string(text.size()) + " bytes)";
}

class Extractor {
public:
  Extractor(const Graph &subject, const NamedLists &named, const Contract &table)
      : graph(subject), lists(named), contract(table), result{&table} {
    graph.forEach([&](NodeId node) {
      const NodeId bearer = graph.kind(node) == Kind::ValueName ? graph.linkAt(node, 0) : node;
      if (const std::string_view name = graph.textOf(node, FieldId::Name);
          graph.row(bearer).is(trait::Global) && !name.empty())
        globals.emplace(name, bearer);
    });
  }

  Extraction run() {
    for (const ContractList &one : contract.lists)
      readList(one);
    for (const Setting &setting : contract.settings)
      readSetting(setting);
    return std::move(result);
  }

private:
  const NamedList &entriesOf(std::string_view key) const {
    static const NamedList Missing;
    const auto found = lists.find(key);
    return found == lists.end() ? Missing : found->second;
  }

  /// An old node has a type before each operand.
  std::size_t countOf(NodeId node) const {
    return graph.row(node).is(trait::Tuple)
               ? graph.operands(node).size() / (graph.kind(node) == Kind::MdOldNode ? 2 : 1)
               : 0;
  }
  NodeId operandOf(NodeId node, std::size_t i) const {
    return i >= countOf(node) ? None : graph.linkAt(node, graph.kind(node) == Kind::MdOldNode ? 2 * i + 1 : i);
  }
  std::string_view textOf(NodeId node) const {
    return graph.row(node).is(trait::String) ? graph.textOf(node, FieldId::Text) : "";
  }

  NodeId globalNamed(std::string_view name, Kind kind) const {
    const auto found = globals.find(name);
    // LLVM renames intrinsics and changes their types as it reads them.
    return found != globals.end() && graph.kind(found->second) == kind && !name.starts_with("llvm.") ? found->second
                                                                                                     : None;
  }

  void breach(std::string_view rule, Reaction reaction, const std::string &what, std::string_view consequence = {}) {
    const std::string_view verb = reaction == Reaction::Refuses ? "refuses the script" : consequence;
    result.breaches.push_back(
        {rule, reaction, entry != None ? entry : entriesOf(list->key).record,
         "'" + std::string(list->key) + "'" + where + " " + what +
             (verb.empty() ? "" : "; " + std::string(contract.consumer) + " " + std::string(verb))});
  }

  void readList(const ContractList &one) {
    list = &one;
    entry = None;
    where.clear();
    const NamedList &own = entriesOf(one.key);
    if (one.single && own.record != None && own.entries.size() != 1)
      breach("contract-entry-count", own.entries.empty() ? Reaction::Misbehaves : Reaction::Accepts,
             "has " + to_string(own.entries.size()) + " entries, not one",
             own.entries.empty() ? "reads the first all the same" : "reads only the first");
    if (!one.namedBy.empty())
      checkNames();
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < own.entries.size() && (i == 0 || !one.single); ++i) {
      entry = own.entries[i];
      where = " entry " + to_string(i);
      value.clear();
      function = None;
      if (!one.namedBy.empty())
        takeName(i);
      if (const std::size_t count = countOf(entry); count < one.least || count > one.most)
        breach("contract-operand-count", one.toOtherCounts,
               "has " + to_string(count) + " operands, and needs " + (one.least == one.most ? "" : "at least ") +
                   to_string(one.least),
               "goes on with values that it never set");
      else
        readCells(entry, one.cells);
      if (const std::string_view first = textOf(operandOf(entry, 0)); one.unique && !seen.insert(first).second)
        breach("contract-duplicate", Reaction::Accepts, "repeats " + shown(first), "exports it twice");
      addItem();
    }
  }

  void addItem() {
    if (!list->title.empty())
      result.items.push_back({list->title, value.empty() ? "(nothing)" : value.substr(1)});
  }

  void checkNames() {
    const NamedList &own = entriesOf(list->key), &names = entriesOf(list->namedBy);
    const std::string counts = "has " + to_string(own.entries.size()) + " entries, and '" + std::string(list->namedBy) +
                               "' has " + to_string(names.entries.size());
    if (own.entries.size() > (names.record == None ? 1 : names.entries.size())) {
      breach("contract-list-length", Reaction::Misbehaves, counts,
             names.record == None ? "leaves the other names unset" : "reads names past the end");
    } else if (own.entries.size() < names.entries.size()) {
      entry = names.record;
      breach("contract-list-length", Reaction::Accepts, counts, "ignores the other names");
    }
    const auto android = androidFields(graph.layout.wrapper);
    if (!list->assumed || own.record != None || names.record != None || (android && android->compilerVersion != 0))
      return;
    value.clear();
    takeName(0);
    put(list->cells[0].name, spellBits(list->cells[0], *list->assumed) + " (assumed)");
    addItem();
  }

  void takeName(std::size_t position) {
    const NamedList &names = entriesOf(list->namedBy);
    const Cell &cell = std::ranges::find(contract.lists, list->namedBy, &ContractList::key)->cells[0];
    const std::string_view name = position < names.entries.size() ? textOf(operandOf(names.entries[position], 0))
                                  : position == 0                 ? cell.standIn
                                                                  : "";
    function = globalNamed(name, Kind::Function);
    put(cell.name, shown(name));
  }

  void put(std::string_view name, const std::string &words) {
    value.append(" ").append(name).append("=").append(words);
  }

  void readCells(NodeId node, std::span<const Cell> cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const NodeId operand = operandOf(node, i);
      if (cells[i].optional && operand == None)
        continue;
      if (cells[i].is == Cell::Is::Text)
        readText(cells[i], operand);
      else if (cells[i].is == Cell::Is::Number)
        readNumber(cells[i], operand);
      else if (operand == None)
        breach("contract-null", Reaction::Misbehaves, "has null for its " + std::string(cells[i].name),
               "casts it without asking");
      else if (countOf(operand) != cells[i].inner.size())
        breach("contract-operand-count", Reaction::Refuses,
               "has no node of " + to_string(cells[i].inner.size()) + " operands for its " +
                   std::string(cells[i].name));
      else
        readCells(operand, cells[i].inner);
    }
  }

  void readText(const Cell &cell, NodeId operand) {
    const std::string_view text = textOf(operand);
    put(cell.name, shown(text));
    const NodeId global = cell.names ? globalNamed(text, *cell.names) : None;
    if (cell.names == Kind::Function)
      function = global;
    if (!graph.row(operand).is(trait::String))
      breach("contract-not-text", Reaction::Accepts, "has no string for its " + std::string(cell.name),
             "does not notice");
    else if (cell.names && global == None && (text.empty() || text != cell.standIn))
      breach("contract-missing-global", Reaction::Accepts,
             "names " + shown(text) + ", and the module has no such " + std::string(rowOf(*cell.names).name),
             "does not notice");
  }

  static std::string spellBits(const Cell &cell, std::uint64_t number) {
    return text::spell({.parts = cell.bits}, number);
  }

  void readNumber(const Cell &cell, NodeId operand) {
    const std::string_view digits = textOf(operand);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      put(cell.name, shown(digits));
      return breach("contract-number", Reaction::Refuses,
                    "has " + (digits.empty() ? "no digits" : shown(digits)) + " for its " + std::string(cell.name) +
                        ", which must be a decimal string that fits 32 bits");
    }
    put(cell.name, spellBits(cell, number));
    std::uint64_t unknown = cell.bits.empty() ? 0 : number;
    for (const Part &part : cell.bits)
      unknown &= ~part.mask();
    if (unknown != 0)
      breach("contract-unknown-bits", Reaction::Accepts,
             "has bits " + text::hexText(unknown) + " in its " + std::string(cell.name), "passes them on");
    if (cell.parameters)
      countInputs(*cell.parameters, number);
    if (!cell.indexes.empty())
      followIndex(cell.indexes, number);
  }

  void countInputs(const ParameterRule &rule, std::uint64_t bits) {
    const auto signature = signatureOf(graph, graph.linkOf(function, FieldId::Type));
    std::int64_t left = 0;
    if (signature) {
      const bool returnsNothing = graph.kind(signature->result) == Kind::TypeVoid;
      left = static_cast<std::int64_t>(signature->parameters.size()) -
             std::popcount(bits & (rule.oneEach | (returnsNothing ? rule.output : 0)));
    }
    const bool hasInputs = (bits & rule.input) != 0;
    const std::int64_t inputs = (hasInputs ? left : 0) - static_cast<std::int64_t>(rule.implicit);
    put("inputs", to_string(static_cast<std::uint32_t>(inputs)));
    const std::string count = signature ? to_string(signature->parameters.size()) : "no";
    if (inputs < 0)
      breach("contract-parameters", Reaction::Misbehaves,
             hasInputs ? "has a signature that needs more than the function's " + count + " parameters"
                       : "has a signature without the input bit",
             "counts " + to_string(static_cast<std::uint32_t>(inputs)) + " inputs");
    // A signature of zero marks a function that is no kernel at all.
    else if (signature && bits != 0 && (hasInputs ? inputs == 0 : left != 0))
      breach("contract-parameters", Reaction::Accepts,
             "has a signature that does not fit the function's " + count + " parameters", "does not notice");
  }

  void followIndex(std::string_view key, std::uint64_t position) {
    const std::vector<NodeId> &entries = entriesOf(key).entries;
    if (position >= entries.size())
      return breach("contract-index", Reaction::Misbehaves,
                    "is " + to_string(position) + ", and '" + std::string(key) + "' has " + to_string(entries.size()) +
                        " entries",
                    "hands the runtime a slot past the end");
    const std::string_view name = textOf(operandOf(entries[position], 0));
    const NodeId variable = globalNamed(name, Kind::GlobalVariable);
    // An older record gives the variable's own type, which points to what it holds.
    NodeId type = graph.linkOf(variable, FieldId::Type);
    if (type == graph.type(variable) || sameType(graph, type, graph.type(variable)))
      type = pointee(graph, type) == None ? type : pointee(graph, type);
    if (const Kind kind = graph.kind(type);
        variable != None && kind != Kind::TypeNamedStruct && kind != Kind::TypeStruct && kind != Kind::TypeArray)
      breach("contract-not-object", Reaction::Accepts, "is the slot of " + shown(name) + ", which holds no object",
             "has the runtime release it as one");
  }

  void readSetting(const Setting &setting) {
    const NamedList &own = entriesOf(setting.key);
    const auto table = std::ranges::find(contract.lists, setting.key, &ContractList::key);
    const bool single = table != contract.lists.end() && table->single;
    bool holds = setting.words.empty() && own.record != None;
    entry = None;
    for (const NodeId one :
         std::span(own.entries).first(single ? std::min<std::size_t>(own.entries.size(), 1) : own.entries.size())) {
      const std::string_view word = textOf(operandOf(one, 0));
      holds |= std::ranges::find(setting.words, word) != setting.words.end();
      entry = !word.empty() && word == setting.opposite ? one : entry;
    }
    result.items.push_back({setting.title, std::string(holds ? setting.value : setting.otherwise), setting.mayChange});
    if (!holds || entry == None)
      return;
    list = &*table;
    where.clear();
    breach("contract-conflict", Reaction::Accepts,
           "asks for both " + std::string(setting.otherwise) + " and " + std::string(setting.value) + " " +
               std::string(setting.title),
           "takes " + std::string(setting.value));
  }

  const Graph &graph;
  const NamedLists &lists;
  const Contract &contract;
  Extraction result;
  std::map<std::string_view, NodeId> globals;

  // The entry being read.
  const ContractList *list = nullptr;
  NodeId entry = None, function = None;
  std::string where, value;
};

} // namespace

std::vector<Extraction> extractAll(const Graph &graph) {
  const NamedLists lists = namedListsOf(graph);
  std::vector<Extraction> all;
  for (const Contract &contract : contracts())
    if (std::ranges::any_of(contract.lists, [&](const ContractList &list) { return lists.contains(list.key); }))
      all.push_back(Extractor(graph, lists, contract).run());
  return all;
}

std::optional<ExtractionChange> firstChange(std::span<const Extraction> before, std::span<const Extraction> after) {
  // Each item as its subject and its words.
  const auto flatten = [](std::span<const Extraction> all) {
    std::vector<std::pair<std::string, std::string>> items;
    for (const Extraction &extraction : all)
      for (const Extraction::Item &item : extraction.items)
        if (std::string title(item.title); !item.mayChange)
          items.emplace_back(std::string(extraction.contract->name) + "/" + title, title + " " + item.value);
    return items;
  };
  const auto first = flatten(before), second = flatten(after);
  const auto [was, is] = std::ranges::mismatch(first, second);
  if (was == first.end() && is == second.end())
    return std::nullopt;
  std::string subject = (was == first.end() ? is : was)->first;
  std::ranges::replace(subject, ' ', '-');
  return ExtractionChange{subject, "expected " + (was == first.end() ? "nothing" : was->second) + ", got " +
                                       (is == second.end() ? "nothing" : is->second)};
}

} // namespace bitwring::records
