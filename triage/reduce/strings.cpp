// The strings of assembly, of a graph, of a tree of records, and of mere bytes.
#include "triage/reduce/strings.h"

#include "inputs/inputs.h"
#include "oracle/module_assembly.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bitwring::triage {
namespace {

using llvm::StringRef;
using records::Kind;
using Change = StringForm::Change;

constexpr std::size_t ShortestGuess = 4;

bool isLlvmsOwn(StringRef text) { return text.starts_with("llvm."); }

bool isInName(char c) { return llvm::isAlnum(c) || StringRef("-$._\\").contains(c); }

std::string changeEscaped(StringRef written, const Change &change) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printEscapedString(change(oracle::unescaped(written)), stream);
  return escaped;
}

std::string editText(const std::string &input, const Change &change) {
  std::string result;
  for (StringRef rest = input, line; !rest.empty();) {
    const std::size_t at = input.size() - rest.size();
    if (at == 0 || input[at - 1] == '\n')
      line = rest;
    const bool opensLine = line.data() == rest.data();
    const char first = rest.front();
    const bool hasSigil = StringRef("@%$!").contains(first);
    if (first == ';' || first == '"' || hasSigil) {
      result += first;
      rest = rest.drop_front();
    }
    const StringRef part = first == ';'   ? rest.take_front(rest.find_first_of("\r\n"))
                           : first == '"' ? rest.split('"').first
                                          : rest.take_while(isInName);
    rest = rest.drop_front(part.size());
    const bool isNumber = part.find_first_not_of("0123456789") == StringRef::npos;
    const bool isName = hasSigil ? first != '!' || !rest.starts_with("(") : opensLine && rest.starts_with(":");
    const bool isOwn = first == ';' || (first == '"' ? !line.starts_with("target ") : isName && !isNumber);
    result += isOwn && !isLlvmsOwn(part) ? changeEscaped(part, change) : part.str();
    if (first == '"' || (part.empty() && first != ';' && !hasSigil)) {
      result += rest.take_front();
      rest = rest.substr(1);
    }
  }
  return result;
}

std::string editGraph(const std::string &input, const Change &change) {
  records::Graph graph = records::link(input).graph;
  if (graph.module() == records::NodeId::None)
    return {};
  graph.forEach([&](records::NodeId node) {
    if (llvm::is_contained({Kind::Producer, Kind::Triple, Kind::DataLayout}, graph.kind(node)))
      return;
    for (std::size_t position = 0; position < graph.operands(node).size(); ++position) {
      const records::Operand operand = graph.operands(node)[position];
      if (const std::string_view text = graph.text(operand); !text.empty() && !isLlvmsOwn(text)) {
        const records::Operand changed = graph.addText(operand.field(), change(text));
        graph.operands(node)[position] = changed;
      }
    }
  });
  return records::encode(graph).value_or("");
}

/// Changes each run of `items` that reads as a word.
template <typename Item> void changeRuns(std::span<Item> items, const Change &change) {
  const auto isLetter = [](Item item) { return item > 0 && item < 0x7F && isInWord(static_cast<char>(item)); };
  for (auto begin = items.begin(), end = begin; (begin = std::find_if(end, items.end(), isLetter)) != items.end();) {
    end = std::find_if_not(begin, items.end(), isLetter);
    if (const std::string word(begin, end); word.size() >= ShortestGuess)
      std::ranges::copy(change(word), begin);
  }
}

std::string editTree(const std::string &input, const Change &change) {
  records::Stream stream = records::decode(input).stream;
  bool identifies = false;
  for (records::Entry &entry : stream.entries) {
    if (entry.type == records::Entry::Type::EnterBlock)
      identifies = static_cast<records::BlockId>(entry.code) == records::BlockId::Identification;
    if (entry.type != records::Entry::Type::Record || identifies)
      continue;
    changeRuns(stream.operands(entry), change);
    if (std::string blob(entry.hasBlob ? stream.blob(entry) : ""); !blob.empty()) {
      changeRuns(std::span(blob), change);
      const bool pinned = entry.pinned;
      entry = stream.record(entry.code, stream.operands(entry), entry.abbrev, blob);
      entry.pinned = pinned;
    }
  }
  return records::encode(stream);
}

/// The magic number stays.
std::string editBytes(const std::string &input, const Change &change) {
  std::string bytes = input;
  changeRuns(std::span(bytes).subspan(std::min<std::size_t>(bytes.size(), 4)), change);
  return bytes;
}

} // namespace

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

std::vector<StringForm> stringFormsOf(std::string_view input) {
  const StringForm bytes = {editBytes, true, ShortestGuess};
  if (inputs::isBitcode(input))
    return {{editGraph}, {editTree, true, ShortestGuess}, bytes};
  return {inputs::looksLikeAssembly(input) ? StringForm{editText} : bytes};
}

} // namespace bitwring::triage
