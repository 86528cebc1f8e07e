// Walks two printed modules together, matching their metadata graphs one to one.
#include "conformance/compare.h"

#include "conformance/local_imports.h"
#include "conformance/printed.h"
#include "records/graph/link.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <deque>
#include <set>

namespace bitwring::conformance {
namespace {

using llvm::StringRef;

constexpr unsigned MostShown = 3;
constexpr std::size_t MostCharacters = 400;

/// What a module stays correct without.
constexpr StringRef Hints[] = {"nuw",
                               "nsw",
                               "exact",
                               "inbounds",
                               "nusw",
                               "inrange",
                               "disjoint",
                               "nneg",
                               "samesign",
                               "fast",
                               "nnan",
                               "ninf",
                               "nsz",
                               "arcp",
                               "contract",
                               "afn",
                               "reassoc",
                               "tail",
                               "nonnull",
                               "noundef",
                               "noalias",
                               "nofree",
                               "nocapture",
                               "captures",
                               "readonly",
                               "readnone",
                               "returned",
                               "writeonly",
                               "range",
                               "nofpclass",
                               "writable",
                               "dso_local",
                               "initializes",
                               "dereferenceable",
                               "dereferenceable_or_null",
                               "dead_on_unwind",
                               "dead_on_return",
                               "unnamed_addr",
                               "local_unnamed_addr"};

/// The parts of a data layout that the bitcode reader adds or rewrites for some target, and the text parser does not.
constexpr StringRef UpgradedLayoutParts[] = {"p270:",  "p271:", "p272:", "i128:128", "f80:", "Fn32",
                                             "G1",     "ni:",   "p7:",   "p8:",      "p9:",  "n64",
                                             "n32:64", "m:e",   "S64",   "f64:32:64"};

bool has(const Line &line, StringRef word) {
  return llvm::any_of(line, [&](const Token &token) { return token.text == word; });
}

bool isDebugLine(const Line &line) {
  return llvm::any_of(
      line, [](const Token &token) { return token.text.starts_with("#dbg_") || token.text.starts_with("@llvm.dbg."); });
}

/// Upgrades rename intrinsics and drop their declarations. Any use shows the change.
bool isIntrinsic(StringRef key, const std::vector<Line> &lines) {
  return (key.starts_with("@llvm.") || key.starts_with("@\"llvm.")) && lines.front().front().text == "declare";
}

bool isSymbol(StringRef key) { return key.starts_with("@") || key.starts_with("!"); }

bool areHints(const Line &missing) {
  unsigned depth = 0;
  return llvm::all_of(missing, [&](const Token &token) {
    if (token.text == "(" || (token.text == ")" && depth > 0))
      depth += token.text == "(" ? 1 : -1;
    return depth > 0 || token.fromGroup || token.text.starts_with("!") || token.text == "," || token.text == ")" ||
           llvm::is_contained(Hints, token.text);
  });
}

std::string textOf(const Line &line, std::size_t from) {
  std::string text = from > 0 ? "..." : "";
  StringRef last = "(";
  for (const Token &token : llvm::drop_begin(line, std::min(from, line.size()))) {
    if (text.size() > MostCharacters)
      return text.substr(0, MostCharacters) + "...";
    const bool tight = StringRef(",:)]>*").contains(token.text) || StringRef("([<!").contains(last) ||
                       (token.text == "(" && last.size() > 1);
    text += (tight ? "" : " ") + token.text.str();
    last = token.text;
  }
  return text;
}

/// The names that the bitcode itself gives to values.
std::set<std::string> valueNamesOf(std::string_view bitcode) {
  const records::Graph graph = records::link(bitcode).graph;
  std::set<std::string> names;
  graph.forEach([&](records::NodeId node) {
    if (graph.kind(node) == records::Kind::ValueName)
      names.emplace(graph.textOf(node, "name"));
  });
  return names;
}

class TextComparer {
public:
  TextComparer(std::string_view expectedText, std::string_view actualText)
      : expected(expectedText), actual(actualText) {
    moveLocalImports(expected);
    moveLocalImports(actual);
  }

  void compareSymbols() {
    for (const auto &[key, lines] : expected.definitions)
      if (isSymbol(key) && !isIntrinsic(key, lines) && !actual.definitions.count(key))
        note(key.starts_with("!") ? Status::Dropped : Status::Changed, key, lines.front(), {});
    for (const auto &[key, lines] : actual.definitions)
      if (isSymbol(key) && !isIntrinsic(key, lines) && !expected.definitions.count(key))
        note(Status::Changed, key, {}, lines.front());
  }

  void leaveOutExpansions(std::string_view bitcode) {
    static const llvm::Regex Expansion("^%constexpr(\\.[a-z]+)?[0-9]*$");
    std::optional<std::set<std::string>> own;
    for (Printed *side : {&expected, &actual})
      for (const auto &[key, lines] : side->definitions)
        for (const Line &line : lines)
          if (const StringRef value = line.front().text; value.starts_with("%constexpr") && Expansion.match(value)) {
            if (!own)
              own = valueNamesOf(bitcode);
            if (!own->contains(value.drop_front().str()))
              expanded.insert(key);
          }
    if (!expanded.empty())
      result.leftOut =
          "the reader expands a constant expression in " + expanded.begin()->str() + ", so no such body was compared";
  }

  void compareDefinitions() {
    for (const StringRef setting : {"triple", "asm", "source_filename"})
      compareLines(setting, expected.definitions.lookup(setting), actual.definitions.lookup(setting));
    compareLayouts();
    // A type or comdat that only one side has is unused, or shows where it is used.
    for (const auto &[key, lines] : expected.definitions)
      if (const auto *other = actual.definitions.find(key); other != actual.definitions.end() && !llvm::isAlpha(key[0]))
        compareLines(key, withoutExpanded(key, lines), withoutExpanded(key, other->second));
    for (; !pending.empty(); pending.pop_front()) {
      const auto [before, after] = pending.front();
      compareLine(before, expected.nodes.lookup(before), actual.nodes.lookup(after), true);
    }
  }

  TextDiff result;

private:
  llvm::ArrayRef<Line> withoutExpanded(StringRef key, llvm::ArrayRef<Line> lines) const {
    return expanded.contains(key) ? lines.take_front() : lines;
  }

  void compareLayouts() {
    const auto lineOf = [](const Printed &printed) {
      const std::vector<Line> lines = printed.definitions.lookup("datalayout");
      return lines.empty() ? Line{{""}} : lines.front();
    };
    const Line before = lineOf(expected), after = lineOf(actual);
    const auto partsOf = [](const Line &line) {
      llvm::SmallVector<StringRef> parts;
      line.back().text.trim('"').split(parts, '-', -1, false);
      return parts;
    };
    const auto isUpgraded = [](StringRef part) {
      return llvm::any_of(UpgradedLayoutParts, [&](StringRef start) { return part.starts_with(start); });
    };
    const auto old = partsOf(before), now = partsOf(after);
    const auto stays = [&](StringRef part) {
      return llvm::is_contained(now, part) ||
             (isUpgraded(part) && llvm::any_of(now, [&](StringRef other) {
                return other[0] == part[0] && isUpgraded(other) && !llvm::is_contained(old, other);
              }));
    };
    if (!llvm::all_of(old, stays) ||
        !llvm::all_of(now, [&](StringRef part) { return llvm::is_contained(old, part) || isUpgraded(part); }))
      note(Status::Changed, "datalayout", before, after);
  }

  void compareLines(StringRef place, llvm::ArrayRef<Line> before, llvm::ArrayRef<Line> after) {
    auto next = after.begin();
    for (const Line &line : before) {
      if (isDebugLine(line) && line.front().text != "declare" && (next == after.end() || !isDebugLine(*next))) {
        note(Status::Dropped, place, line, {});
        continue;
      }
      if (next == after.end()) {
        note(Status::Changed, place, line, {});
        return;
      }
      Line old = line, now = *next++;
      // The reader turns a call's strictfp into nobuiltin in a function that is not strictfp itself.
      if (has(old, "strictfp") && !has(before.front(), "strictfp") && has(now, "nobuiltin"))
        for (Line *side : {&old, &now})
          std::erase_if(*side,
                        [](const Token &token) { return token.text == "strictfp" || token.text == "nobuiltin"; });
      if (!compareLine(place, old, now, place.starts_with("!")) && before.size() != after.size())
        return;
    }
    if (next != after.end())
      note(Status::Changed, place, {}, *next);
  }

  /// False if the line has changed, in which case the nodes that it names are not followed.
  bool compareLine(StringRef place, const Line &before, const Line &after, bool isMetadata) {
    Line missing;
    std::vector<std::pair<StringRef, StringRef>> links;
    auto next = after.begin();
    for (const Token &token : before) {
      if (next != after.end() && token.isNodeId() && next->isNodeId()) {
        links.emplace_back(token.text, (next++)->text);
      } else if (next != after.end() && token.text == next->text) {
        ++next;
      } else {
        missing.push_back(token);
        if (isMetadata && token.isNodeId() && next != after.end() && next->text == "null")
          ++next;
      }
    }
    if (next != after.end() || (isMetadata ? has(missing, "distinct") : !areHints(missing))) {
      note(Status::Changed, place, before, after);
      return false;
    }
    if (!missing.empty())
      note(Status::Dropped, place, before, after);
    for (const auto &[old, now] : links) {
      const auto [forth, isNew] = forward.try_emplace(old, now);
      // Uniqued nodes become one when what told them apart is dropped.
      const bool merged =
          backward.try_emplace(now, old).first->second != old && has(expected.nodes.lookup(old), "distinct");
      if (forth->second != now || (isNew && merged))
        note(Status::Changed, (place + ", where " + old + " is no longer one node of its own").str(), before, after);
      if (isNew)
        pending.emplace_back(old, now);
    }
    return true;
  }

  void note(Status status, StringRef place, const Line &before, const Line &after) {
    const bool isWorse = status > result.status;
    result.status = std::max(result.status, status);
    if (++noted > MostShown && !isWorse)
      return;
    const std::size_t common =
        std::ranges::mismatch(before, after, {}, &Token::text, &Token::text).in1 - before.begin();
    const std::size_t from = common > 40 ? common - 12 : 0;
    result.detail += (result.detail.empty() ? "in " : "\nin ") + place.str() + ":";
    if (!before.empty())
      result.detail += "\n- " + textOf(before, from);
    if (!after.empty())
      result.detail += "\n+ " + textOf(after, from);
  }

  Printed expected, actual;
  std::set<StringRef> expanded;
  llvm::DenseMap<StringRef, StringRef> forward, backward;
  std::deque<std::pair<StringRef, StringRef>> pending;
  unsigned noted = 0;
};

} // namespace

TextDiff compareModules(std::string_view expected, std::string_view actual, std::string_view bitcode) {
  if (expected == actual)
    return {};
  TextComparer comparer(expected, actual);
  if (!bitcode.empty())
    comparer.leaveOutExpansions(bitcode);
  comparer.compareSymbols();
  comparer.compareDefinitions();
  return comparer.result;
}

TextDiff compareSymbols(std::string_view expected, std::string_view actual) {
  TextComparer comparer(expected, actual);
  comparer.compareSymbols();
  comparer.result.leftOut = "the reader parses no text of the module, so only the names of globals were compared";
  return comparer.result;
}

} // namespace bitwring::conformance
