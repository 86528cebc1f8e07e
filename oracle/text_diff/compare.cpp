// Walks two printed modules together, matching their metadata graphs one to one.
#include "oracle/text_diff/compare.h"

#include "oracle/intended/printed_rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

namespace bitwring::oracle {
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

/// Ids of nodes may differ.
std::size_t commonStart(const Line &before, const Line &after) {
  const auto alike = [](const Token &a, const Token &b) { return a.text == b.text || (a.isNodeId() && b.isNodeId()); };
  return std::ranges::mismatch(before, after, alike).in1 - before.begin();
}

bool isKeyword(StringRef word) { return llvm::isAlpha(word.front()) && !word.contains('"'); }

/// A node's class, an instruction's opcode, or what the line defines.
std::string kindOf(const Line &line) {
  if (line.empty())
    return "node";
  const StringRef first = line[line.size() > 1 && line[0].text == "distinct" ? 1 : 0].text;
  if (line.size() > 1 && line[1].text == ":")
    return "label";
  if (line.size() > 2 && line[1].text == "=")
    return first.starts_with("%")   ? (has(line, "call") ? "call" : line[2].text.str())
           : first.starts_with("@") ? (has(line, "ifunc")   ? "ifunc"
                                       : has(line, "alias") ? "alias"
                                                            : "variable")
           : first.starts_with("!") ? "named"
           : first.starts_with("$") ? "comdat"
                                    : first.str();
  if (first.ends_with("tail"))
    return "call";
  return first == "!"                                                       ? "tuple"
         : isKeyword(first.ltrim("!#").empty() ? first : first.ltrim("!#")) ? first.ltrim("!#").str()
                                                                            : "line";
}

/// The field or keyword at which two lines part.
std::string wordAt(const Line &before, const Line &after, std::size_t place) {
  if (before.empty() || after.empty())
    return before.empty() ? "added" : "missing";
  if (kindOf(before) == "label")
    return "name";
  const Line &longer = after.size() > before.size() ? after : before;
  if (place < longer.size() && longer[place].text == ",")
    ++place;
  for (std::size_t at =
           std::min(place + (place + 1 < longer.size() && longer[place + 1].text == ":"), longer.size() - 1);
       at > 0 && longer[at].text != ","; --at)
    if (longer[at].text == ":" && isKeyword(longer[at - 1].text))
      return longer[at - 1].text.str();
  const StringRef word = place < longer.size() ? longer[place].text : "";
  if (word.empty() || !isKeyword(word))
    return word.starts_with("!") ? "metadata" : word.starts_with("\"") ? "text" : "operand";
  const StringRef letters = word.take_until(llvm::isDigit);
  return letters == "i" ? "type" : letters.str();
}

/// The printer gives the address of a node or a type that it has no number for.
std::string withoutAddresses(StringRef text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("0x")) != StringRef::npos;) {
    plain += text.take_front(at + 2);
    text = text.drop_front(at + 2);
    if (plain.ends_with("<0x") || plain.ends_with("%\"type 0x"))
      text = text.drop_while(llvm::isHexDigit);
  }
  return plain + text.str();
}

class TextComparer {
public:
  TextComparer(std::string_view expectedText, std::string_view actualText, records::Release reader,
               std::string_view bitcode)
      : plain{withoutAddresses(expectedText), withoutAddresses(actualText)},
        texts{Printed(plain[0]), Printed(plain[1]), bitcode} {
    intended::Exemptions exemptions(reader);
    applyPrintedRules(exemptions, texts);
    result.leftOut = texts.leftOut;
  }

  void compareSymbols() {
    for (const auto &[key, lines] : expected.definitions)
      if (isSymbol(key) && !actual.definitions.count(key))
        note(key.starts_with("!") ? Effect::Dropped : Effect::Changed, key, lines.front(), {});
    for (const auto &[key, lines] : actual.definitions)
      if (isSymbol(key) && !expected.definitions.count(key))
        note(Effect::Changed, key, {}, lines.front());
  }

  void compareDefinitions() {
    for (const StringRef setting : {"triple", "datalayout", "asm", "source_filename"})
      compareLines(setting, expected.definitions.lookup(setting), actual.definitions.lookup(setting));
    // A type or comdat that only one side has is unused, or shows where it is used.
    for (const auto &[key, lines] : expected.definitions)
      if (const auto *other = actual.definitions.find(key); other != actual.definitions.end() && !llvm::isAlpha(key[0]))
        compareLines(key, lines, other->second);
    for (; !pending.empty(); pending.pop_front()) {
      const auto [before, after] = pending.front();
      compareLine(before, expected.nodes.lookup(before), actual.nodes.lookup(after), true);
    }
  }

  TextDiff result;

private:
  void compareLines(StringRef place, llvm::ArrayRef<Line> before, llvm::ArrayRef<Line> after) {
    auto next = after.begin();
    for (const Line &line : before) {
      if (isDebugLine(line) && line.front().text != "declare" && (next == after.end() || !isDebugLine(*next))) {
        note(Effect::Dropped, place, line, {});
        continue;
      }
      if (next == after.end()) {
        note(Effect::Changed, place, line, {});
        return;
      }
      if (!compareLine(place, line, *next++, place.starts_with("!")) && before.size() != after.size())
        return;
    }
    if (next != after.end())
      note(Effect::Changed, place, {}, *next);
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
      note(Effect::Changed, place, before, after);
      return false;
    }
    if (!missing.empty())
      note(Effect::Dropped, place, before, after);
    for (const auto &[old, now] : links) {
      // Enumerators that differ only in their width print alike, and are one node once the text is parsed.
      if (const Line node = expected.nodes.lookup(old);
          kindOf(node) == "DIEnumerator" && !has(node, "distinct") &&
          std::ranges::equal(node, actual.nodes.lookup(now), {}, &Token::text, &Token::text))
        continue;
      const auto [forth, isNew] = forward.try_emplace(old, now);
      // Uniqued nodes become one when what told them apart is dropped.
      const bool merged =
          backward.try_emplace(now, old).first->second != old && has(expected.nodes.lookup(old), "distinct");
      if (forth->second != now || (isNew && merged))
        note(Effect::Changed, (place + ", where " + old + " is no longer one node of its own").str(), before, after,
             kindOf(expected.nodes.lookup(old)) + "/merged");
      if (isNew)
        pending.emplace_back(old, now);
    }
    return true;
  }

  void note(Effect effect, StringRef place, const Line &before, const Line &after, std::string symptom = {}) {
    const bool isWorse = effect > result.effect;
    result.effect = std::max(result.effect, effect);
    const std::size_t common = commonStart(before, after), from = common > 40 ? common - 12 : 0;
    if (symptom.empty())
      symptom = kindOf(before.empty() ? after : before) + "/" + wordAt(before, after, common);
    const bool isShown = ++noted <= MostShown || isWorse;
    const bool isFirst = std::ranges::count(result.all, symptom, &TextDiff::One::symptom) == 0;
    if (!isShown && !isFirst)
      return;
    std::string message = "in " + place.str() + ":";
    if (!before.empty())
      message += "\n- " + textOf(before, from);
    if (!after.empty())
      message += "\n+ " + textOf(after, from);
    if (isShown)
      result.detail += (result.detail.empty() ? "" : "\n") + message;
    if (isFirst)
      result.all.push_back({std::move(symptom), std::move(message), effect});
  }

  std::array<std::string, 2> plain;
  intended::BothTexts texts;
  const Printed &expected = texts.expected, &actual = texts.actual;
  llvm::DenseMap<StringRef, StringRef> forward, backward;
  std::deque<std::pair<StringRef, StringRef>> pending;
  unsigned noted = 0;
};

} // namespace

TextDiff compareTexts(std::string_view expected, std::string_view actual, records::Release reader,
                      std::string_view bitcode) {
  if (expected == actual)
    return {};
  TextComparer comparer(expected, actual, reader, bitcode);
  comparer.compareSymbols();
  comparer.compareDefinitions();
  return comparer.result;
}

TextDiff compareSymbols(std::string_view expected, std::string_view actual, records::Release reader) {
  TextComparer comparer(expected, actual, reader, {});
  comparer.compareSymbols();
  comparer.result.leftOut = "the reader parses no text of the module, so only the names of globals were compared";
  return comparer.result;
}

} // namespace bitwring::oracle
