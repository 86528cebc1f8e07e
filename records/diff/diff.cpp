// Walks two graphs in step, from their globals and named metadata. Globals are matched by name and code by position;
// distinct nodes and named structs by where they are first met, one to one. All else is equal if its parts are. Pairs
// under comparison are merged into classes, so cycles end and the work is nearly linear.
#include "records/diff/diff.h"

#include "records/diff/outline.h"
#include "records/graph/types.h"

#include <algorithm>
#include <deque>
#include <numeric>

namespace bitwring::records {
namespace diffing {
namespace {

using What = Difference::What;
constexpr NodeId None = NodeId::None;

/// Matched before any link to it is followed.
bool hasPlace(const Row &row) {
  return row.is(trait::Global | trait::Instruction) || row.kind == Kind::Argument || row.kind == Kind::BasicBlock;
}

/// Says how the record is laid out, or is compared in another way.
bool isIgnored(const Row &row, const Field &field) {
  return field.unused || field.role == Role::OwnId || field.role == Role::Count ||
         (field.role == Role::Text &&
          (field.id == FieldId::OldName ||
           (field.id == FieldId::Name && !row.is(trait::Annotation) && blockOf(row.kind) != BlockId::Summary)));
}

/// The number of an operand, less the bits that only tell the record's layout.
std::uint64_t meaning(const Field &field, const Operand &operand) {
  std::uint64_t value = operand.number();
  for (const Part &part : field.parts)
    value &= part.form ? ~part.mask() : ~std::uint64_t{0};
  return value;
}

/// Before sync scopes had a table, there were two, and they went by number.
std::string_view scopeName(const Graph &graph, const Operand &scope) {
  return scope.isLink() ? graph.textOf(scope.node(), FieldId::Name) : scope.number() == 0 ? "singlethread" : "";
}

class Differ {
public:
  Differ(const Graph &first, const Graph &second, const DiffOptions &diffOptions)
      : a(first), b(second), options(diffOptions), partner(first.size()), taken(second.size()),
        classes(first.size() + second.size()) {
    std::iota(classes.begin(), classes.end(), 0);
  }

  std::vector<Difference> run() {
    const Pairs globals = matchByName(a.globals, b.globals), named = matchByName(a.namedMetadata, b.namedMetadata);
    // A block address may lead into any function, so all code is matched before any is compared.
    std::vector<Pairs> code;
    for (const auto &[x, y] : globals)
      code.push_back(matchCode(a.notesOn(x).body, b.notesOn(y).body));
    compareOthers();
    for (std::size_t i = 0; i < globals.size() && !full(); ++i) {
      compareRoot(globals[i]);
      std::ranges::for_each(code[i], [&](Pair records) { compareRoot(records); });
    }
    std::ranges::for_each(named, [&](Pair records) { compareRoot(records); });
    if (found.empty())
      compareOrders();
    return std::move(found);
  }

private:
  /// Either may be None.
  using Pair = std::pair<NodeId, NodeId>;
  using Pairs = std::vector<Pair>;

  bool full() const { return found.size() >= options.limit; }

  void report(What what, Pair records, std::string_view field, std::string inFirst, std::string inSecond) {
    if (full())
      return;
    const auto [x, y] = records;
    std::string place = root.first != None ? a.place(root.first) : b.place(root.second);
    if (records != root && x != None && !isBlock(a.graph.kind(x)) && a.graph.row(x).defines != Space::None)
      place += ", " + a.describe(x);
    found.push_back({what, x != None ? &a.graph.row(x) : &b.graph.row(y), field, x, y, std::move(place),
                     std::move(inFirst), std::move(inSecond)});
  }

  static What change(bool inFirst, bool inSecond) {
    return inFirst == inSecond ? What::Changed : inFirst ? What::Dropped : What::Added;
  }

  void reportTargets(Pair users, std::string_view field, NodeId x, NodeId y) {
    if (full())
      return;
    const std::string first = a.describe(x), second = b.describe(y);
    report(change(x != None, y != None), users, field, first, first == second ? "another " + second : second);
  }

  void pair(NodeId x, NodeId y) {
    partner[index(x)] = y;
    taken[index(y)] = true;
  }

  /// Those of one name, or of one kind and no name, are matched in order.
  Pairs matchByName(const std::vector<NodeId> &first, const std::vector<NodeId> &second) {
    const auto keyOf = [](const Outline &side, NodeId node) {
      return std::pair(side.nameOf(node), side.nameOf(node).empty() ? familyOf(side.graph.row(node)) : "");
    };
    std::map<std::pair<std::string_view, std::string_view>, std::vector<NodeId>> byName;
    for (auto y = second.rbegin(); y != second.rend(); ++y)
      byName[keyOf(b, *y)].push_back(*y);
    Pairs pairs;
    for (const NodeId x : first) {
      std::vector<NodeId> &candidates = byName[keyOf(a, x)];
      pairs.emplace_back(x, candidates.empty() ? None : candidates.back());
      if (!candidates.empty()) {
        pair(x, candidates.back());
        candidates.pop_back();
      }
    }
    // What is left at the same place on both sides was renamed, and its uses are no further differences.
    for (std::size_t i = 0; i < second.size(); ++i) {
      if (taken[index(second[i])])
        continue;
      if (i < first.size() && pairs[i].second == None && a.graph.kind(first[i]) == b.graph.kind(second[i]))
        pair(first[i], pairs[i].second = second[i]);
      else
        pairs.emplace_back(None, second[i]);
    }
    return pairs;
  }

  /// Judges by the records alone, and by the constants that they use.
  bool lookAlike(NodeId x, NodeId y) const {
    const auto alike = [&](const Operand &p, const Operand &q) {
      return p.is() == q.is() && (p.is() != Operand::Is::Number || p.number() == q.number()) &&
             a.graph.kind(p.node()) == b.graph.kind(q.node()) &&
             integerValue(a.graph, p.node()) == integerValue(b.graph, q.node()) &&
             (!a.graph.row(p.node()).is(trait::Global) || partner[index(p.node())] == q.node());
    };
    return a.graph.kind(x) == b.graph.kind(y) && std::ranges::equal(a.graph.operands(x), b.graph.operands(y), alike);
  }

  bool sameFamily(NodeId x, NodeId y) const {
    const Row &first = a.graph.row(x), &second = b.graph.row(y);
    return &first == &second || (first.defines == second.defines && familyOf(first) == familyOf(second));
  }

  /// How many records, up to a few, agree from these positions on. The ends of both agree.
  std::size_t agreement(std::span<const NodeId> first, std::span<const NodeId> second) const {
    constexpr std::size_t Enough = 4;
    for (std::size_t i = 0; i < Enough; ++i)
      if (i >= first.size() || i >= second.size() || !lookAlike(first[i], second[i]))
        return i >= first.size() && i >= second.size() ? Enough : i;
    return Enough;
  }

  /// Where two lists of different lengths disagree, looks a bounded way ahead in the longer for where they agree again.
  Pairs matchCode(NodeId firstBody, NodeId secondBody) {
    constexpr std::size_t Lookahead = 32;
    const std::vector<NodeId> xs = a.codeOf(firstBody), ys = b.codeOf(secondBody);
    Pairs pairs;
    if (firstBody == None || secondBody == None)
      return pairs;
    for (std::span<const NodeId> first = xs, second = ys; !first.empty() || !second.empty();) {
      const bool firstLonger = first.size() > second.size();
      std::span<const NodeId> &longer = firstLonger ? first : second;
      const std::size_t surplus = longer.size() - (firstLonger ? second : first).size();
      std::size_t skip = surplus == longer.size() ? surplus : 0;
      if (skip == 0 && surplus != 0 && !lookAlike(first[0], second[0])) {
        std::size_t best = agreement(first.subspan(1), second.subspan(1));
        for (std::size_t step = 1; step <= std::min(surplus, Lookahead + 1); ++step) {
          const std::size_t ahead = step > Lookahead ? surplus : step;
          const std::size_t score =
              agreement(first.subspan(firstLonger ? ahead : 0), second.subspan(firstLonger ? 0 : ahead));
          if (score > best || (score == best && score != 0 && skip == 0 && !sameFamily(first[0], second[0])))
            std::tie(best, skip) = std::pair(score, ahead);
        }
      }
      for (const NodeId extra : longer.first(skip))
        pairs.push_back(firstLonger ? Pair(extra, None) : Pair(None, extra));
      longer = longer.subspan(skip);
      if (skip != 0)
        continue;
      pair(first[0], second[0]);
      pairs.emplace_back(first[0], second[0]);
      first = first.subspan(1);
      second = second.subspan(1);
    }
    return pairs;
  }

  void compareOthers() {
    auto first = a.others, second = b.others;
    for (const auto &[kind, nodes] : second)
      first[kind];
    for (const auto &[kind, nodes] : first)
      forPairs(nodes, second[kind], [&](Pair records) { compareRoot(records); });
  }

  static void forPairs(std::span<const NodeId> first, std::span<const NodeId> second, const auto &visit) {
    for (std::size_t i = 0; i < std::max(first.size(), second.size()); ++i)
      visit(Pair(i < first.size() ? first[i] : None, i < second.size() ? second[i] : None));
  }

  void compareRoot(Pair records) {
    root = records;
    compareOrReport(records);
    for (; !waiting.empty() && !full(); waiting.pop_front())
      compareRecords(waiting.front());
  }

  void compareOrReport(Pair records) {
    const auto [x, y] = records;
    if (x == None || y == None || !sameFamily(x, y))
      reportTargets(records, {}, x, y);
    else if (!full())
      compareRecords(records);
  }

  void compareRecords(Pair records) {
    const auto [x, y] = records;
    const Row &row = a.graph.row(x), &other = b.graph.row(y);
    if (const std::string_view first = a.nameOf(x), second = b.nameOf(y); first != second)
      reportTexts(records, "name", first, second);
    if (row.kind == Kind::Argument || blockOf(row.kind) == BlockId::Constants)
      compareLinks(records, "type", a.graph.type(x), b.graph.type(y));
    for (const Field &field : row.fields)
      compareField(records, field);
    for (const Field &field : other.fields)
      if (&row != &other && !row.fieldIndex(field.id))
        compareField(records, field);
    compareField(records, extraField());
    if (row.is(trait::Global | trait::Instruction))
      compareNotes(records);
    forPairs(a.codeOf(x), b.codeOf(y), [&](Pair children) { compareOrReport(children); });
  }

  void reportTexts(Pair records, std::string_view field, std::string_view first, std::string_view second) {
    const std::size_t focus = std::ranges::mismatch(first, second).in1 - first.begin();
    report(change(!first.empty(), !second.empty()), records, field, excerpt(first, focus), excerpt(second, focus));
  }

  static std::vector<Operand> valuesOf(const Graph &graph, NodeId node, const Field &field) {
    std::vector<Operand> values;
    const std::optional<std::uint8_t> wanted =
        &field == &extraField() ? Operand::Extra : graph.row(node).fieldIndex(field.id);
    for (const Operand &operand : graph.operands(node))
      if (operand.field() == wanted)
        values.push_back(operand);
    return values;
  }

  void compareField(Pair records, const Field &field) {
    const auto [x, y] = records;
    if (isIgnored(a.graph.row(x), field))
      return;
    const std::vector<Operand> first = valuesOf(a.graph, x, field), second = valuesOf(b.graph, y, field);
    // An older layout leaves a type to be worked out from the operands.
    if (field.space == Space::Type && field.group == 0 && first.empty() != second.empty())
      return;
    const bool repeats = first.size() > 1 || second.size() > 1 || field.group != 0;
    if (repeats && first.size() != second.size())
      return report(first.size() > second.size() ? What::Dropped : What::Added, records, field.name,
                    "a list of " + std::to_string(first.size()), "a list of " + std::to_string(second.size()));
    // What a record ends without is null, empty or the schema's default.
    const Operand absent = field.role == Role::Id ? Operand::makeLink(0, None) : Operand::makeNumber(0, field.absent);
    const std::size_t before = found.size();
    for (std::size_t i = 0; i < std::max(first.size(), second.size()) && found.size() == before; ++i) {
      compareOperands(records, field, i < first.size() ? first[i] : absent, i < second.size() ? second[i] : absent);
      if (repeats && found.size() != before && found.back().field == field.name)
        found.back().inFirst += " at index " + std::to_string(i);
    }
  }

  void compareOperands(Pair records, const Field &field, const Operand &p, const Operand &q) {
    const auto isNumber = [](const Operand &operand) { return operand.is() == Operand::Is::Number; };
    if (field.role == Role::Text) {
      if (a.graph.text(p) != b.graph.text(q))
        reportTexts(records, field.name, a.graph.text(p), b.graph.text(q));
    } else if (field.space == Space::SyncScope && isNumber(p) != isNumber(q)) {
      if (scopeName(a.graph, p) != scopeName(b.graph, q))
        reportTexts(records, field.name, scopeName(a.graph, p), scopeName(b.graph, q));
    } else if (!isNumber(p) && !isNumber(q)) {
      compareLinks(records, field.name, p.node(), q.node());
    } else if (field.role == Role::Id ? p.is() != q.is() || p.number() != q.number()
                                      : meaning(field, p) != meaning(field, q)) {
      // Flags are dropped if the second has no bit that the first lacks.
      const std::uint64_t first = meaning(field, p), second = meaning(field, q);
      const bool bits = field.role == Role::Flags || field.id == FieldId::Flags;
      const What what = field.role == Role::Id || (field.role == Role::Enum && !field.optional) ? What::Changed
                        : bits ? change((first & ~second) != 0, (second & ~first) != 0)
                               : change(first != 0, second != 0);
      report(what, records, field.name, a.describe(field, p), b.describe(field, q));
    }
  }

  std::uint32_t classOf(std::uint32_t member) {
    while (classes[member] != member)
      member = classes[member] = classes[classes[member]];
    return member;
  }

  /// False if they were in one class already.
  bool merge(NodeId x, NodeId y) {
    const std::uint32_t first = classOf(index(x)), second = classOf(a.graph.size() + index(y));
    classes[first] = second;
    if (partner[index(x)] == None)
      partner[index(x)] = y;
    return first != second;
  }

  static bool hasIdentity(const Graph &graph, NodeId node) {
    return graph.isDistinct(node) || graph.kind(node) == Kind::TypeNamedStruct || graph.kind(node) == Kind::TypeOpaque;
  }

  /// Small and much shared, so that a difference is better told where it is used. Nothing for other nodes.
  std::optional<bool> equalAtSight(NodeId x, NodeId y) const {
    const Row &row = a.graph.row(x);
    const auto first = integerValue(a.graph, x), second = integerValue(b.graph, y);
    if (first && second)
      return first == second;
    if (!sameFamily(x, y))
      return false;
    if (row.is(trait::String))
      return a.graph.textOf(x, FieldId::Text) == b.graph.textOf(y, FieldId::Text);
    if (row.kind == Kind::TypeInteger || row.kind == Kind::TypePointer || row.kind == Kind::ConstFloat)
      return a.graph.numberAt(x, 0) == b.graph.numberAt(y, 0) && a.graph.numberAt(x, 1) == b.graph.numberAt(y, 1);
    return std::nullopt;
  }

  void compareLinks(Pair users, std::string_view field, NodeId x, NodeId y) {
    const Row &row = x != None ? a.graph.row(x) : b.graph.row(y);
    if (x == None && y == None)
      return;
    if (row.defines == Space::AttributeList && (x == None || y == None || b.graph.row(y).defines == row.defines))
      return compareAttributes(users, field, x, y);
    if (x == None || y == None || hasPlace(row) || hasPlace(b.graph.row(y))) {
      if (x == None || y == None || partner[index(x)] != y)
        reportTargets(users, field, x, y);
      return;
    }
    if (const std::optional<bool> equal = equalAtSight(x, y)) {
      if (!*equal)
        return reportTargets(users, field, x, y);
      if (partner[index(x)] == None)
        partner[index(x)] = y;
      if (row.defines == Space::Value)
        compareLinks(users, field, a.graph.type(x), b.graph.type(y));
      return;
    }
    if (hasIdentity(a.graph, x) && hasIdentity(b.graph, y) && partner[index(x)] != y) {
      if (partner[index(x)] != None || taken[index(y)])
        return reportTargets(users, field, x, y);
      pair(x, y);
    }
    if (!merge(x, y))
      return;
    if (a.graph.isDistinct(x) != b.graph.isDistinct(y) && row.is(trait::Tuple))
      reportTargets({x, y}, "distinct", x, y);
    waiting.emplace_back(x, y);
  }

  void compareAttributes(Pair users, std::string_view field, NodeId x, NodeId y) {
    if (!listsSeen.emplace(x, y).second)
      return;
    const auto first = a.attributesOf(x), second = b.attributesOf(y);
    auto all = first;
    all.insert(second.begin(), second.end());
    for (const auto &entry : all) {
      const AttributeKey &key = entry.first;
      const auto words = [&](const std::map<AttributeKey, std::string> &attributes) -> std::string {
        const auto one = attributes.find(key);
        if (one == attributes.end())
          return "nothing";
        return key.second + (one->second.empty() ? "" : "=" + one->second) +
               (key.first == UINT32_MAX ? ""
                : key.first == 0        ? " on the result"
                                        : " on parameter " + std::to_string(key.first - 1));
      };
      if (words(first) != words(second))
        report(change(first.contains(key), second.contains(key)), users, field, words(first), words(second));
    }
  }

  void compareNotes(Pair records) {
    const Outline::Notes &first = a.notesOn(records.first), &second = b.notesOn(records.second);
    if (first.location != None || second.location != None)
      compareOrReport({first.location, second.location});
    forPairs(first.debugRecords, second.debugRecords, [&](Pair both) { compareOrReport(both); });
    auto p = first.attachments.begin(), q = second.attachments.begin();
    while (p != first.attachments.end() || q != second.attachments.end()) {
      const bool inFirst = q == second.attachments.end() || (p != first.attachments.end() && p->first <= q->first);
      const bool inSecond = p == first.attachments.end() || (q != second.attachments.end() && q->first <= p->first);
      const std::string_view kind = inFirst ? p->first : q->first;
      const std::size_t before = found.size();
      compareLinks(records, "attachments", inFirst ? p++->second : None, inSecond ? q++->second : None);
      if (found.size() != before)
        (inFirst ? found.back().inFirst : found.back().inSecond) += " as " + excerpt(kind);
    }
  }

  void compareOrders() {
    compareOrder(a.graph.module());
    a.graph.forEach([&](NodeId block) {
      if (a.graph.kind(block) == Kind::MetadataBlock || a.graph.kind(block) == Kind::ConstantsBlock)
        compareOrder(block);
    });
    compareUseLists();
  }

  /// Reports the first of a block's records that the second module has earlier than the one before it, or elsewhere.
  void compareOrder(NodeId block) {
    root = {block, None};
    const auto ownerIn = [](const Graph &graph, NodeId node) { return graph.linkAt(graph.enclosingBody(node), 0); };
    NodeId previous = None;
    for (const NodeId x : a.graph.children(block)) {
      const NodeId y = partner[index(x)];
      if (y == None || (block == a.graph.module() && !a.graph.row(x).is(trait::Global)))
        continue;
      if (partner[index(ownerIn(a.graph, x))] != ownerIn(b.graph, y))
        return report(What::Order, root, {}, a.describe(x) + " is in the block of " + a.place(block),
                      "in that of " + b.place(b.graph.parent(y)));
      if (previous != None && b.rank(y) < b.rank(partner[index(previous)]))
        return report(What::Order, root, {}, a.describe(previous) + " comes before " + a.describe(x), "after it");
      previous = x;
    }
  }

  void compareUseLists() {
    // A constant that nothing reaches is no part of the module, whatever the order of its uses.
    std::vector<bool> reached(b.graph.size());
    for (const NodeId y : partner)
      reached[index(y)] = y != None;
    const auto ordersOf = [&](const Outline &side, bool translate) {
      std::map<Pair, std::vector<std::uint64_t>> orders;
      for (const NodeId list : side.useLists) {
        const auto operands = side.graph.operands(list);
        const NodeId owner = side.graph.linkAt(side.graph.enclosingBody(list), 0);
        const NodeId value = operands.empty() ? None : operands.back().node();
        if (!reached[index(translate ? partner[index(value)] : value)])
          continue;
        auto &order = orders[translate ? Pair(partner[index(owner)], partner[index(value)]) : Pair(owner, value)];
        for (std::size_t i = 0; i + 1 < operands.size(); ++i)
          order.push_back(operands[i].number());
      }
      return orders;
    };
    const auto first = ordersOf(a, true), second = ordersOf(b, false);
    if (first == second || full())
      return;
    const auto [p, q] = std::ranges::mismatch(first, second);
    const NodeId value = (q == second.end() || (p != first.end() && p->first < q->first) ? p : q)->first.second;
    found.push_back({What::Order,
                     &rowOf(Kind::UseListsBlock),
                     {},
                     None,
                     value,
                     b.place(value),
                     "the uses of " + b.describe(value) + " have one order",
                     "another"});
  }

  const Outline a, b;
  const DiffOptions &options;
  std::vector<Difference> found;
  /// For each node of the first graph, the one of the second that it was first matched with.
  std::vector<NodeId> partner;
  /// The nodes of the second graph that may have only one partner, and have it.
  std::vector<bool> taken;
  /// A union-find forest over the nodes of the first graph and then the second.
  std::vector<std::uint32_t> classes;
  std::set<Pair> listsSeen;
  std::deque<Pair> waiting;
  /// The global, instruction or named metadata from which the walk set out.
  Pair root;
};

} // namespace
} // namespace diffing

std::string Difference::text() const {
  if (what == What::Order)
    return place + ": only the order of " + std::string(row->kind == Kind::ModuleBlock ? "globals" : row->name) +
           " differs: " + inFirst + " in the first, and " + inSecond + " in the second";
  const std::string subject = std::string(row->name) + (field.empty() ? "" : "." + std::string(field));
  const std::string_view verb = what == What::Changed ? "changed" : what == What::Dropped ? "dropped" : "added";
  return place + ": " + subject + " " + std::string(verb) + ": " + inFirst + " -> " + inSecond;
}

std::vector<Difference> diff(const Graph &first, const Graph &second, const DiffOptions &options) {
  return diffing::Differ(first, second, options).run();
}

} // namespace bitwring::records
