// Reads constructs off a module's text, which is much the same in every release.
#include "triage/report/constructs.h"

#include "records/forms/modernise.h"
#include "records/graph/link.h"
#include "records/intrinsics/retired.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <utility>

namespace bitwring::triage {
namespace {

using Test = records::Condition::Test;

/// `\1` stands for the first group. What a pattern matches is gone for those after it.
struct Phrase {
  const char *pattern, *words;
};

/// They see the text with its strings emptied, but for `\00`, and with no comments.
constexpr Phrase Phrases[] = {
    {"source_filename = \"\"", "an empty `source_filename`"},
    {"source_filename = \"0\"", "a zero byte in `source_filename`"},
    {"\"0\"", "a zero byte in a string"},
    {"(call|invoke) [^@\n]*%[-a-zA-Z0-9_.$]+\\(\\)", "an indirect call with no arguments"},
    {"= [a-z_ ]*ifunc ", "an ifunc"},
    {"= [a-z_ ]*alias ", "an alias"},
    {"blockaddress\\(", "a `blockaddress`"},
    {"module asm", "module-level assembly"},
    {"\\[ \"s?\"\\(", "an operand bundle"},
    {"distinct (!DI[A-Za-z]+)", "a distinct `\\1`"},
    {"@(llvm\\.[a-zA-Z0-9_.]+)", "`\\1`"},
    {"(#dbg_[a-z_]+)", "a `\\1` record"},
    {"(!DI[A-Za-z]+)", "a `\\1`"},
    {" (![a-z][a-z_.]*) !", "`\\1` metadata"},
    {"[ (]target\\(", "a target extension type"},
    {"comdat( any)?", "a comdat"},
    {"\"s?\"=\"s?\"", "a string attribute"},

};

constexpr Phrase Commonplace[] = {
    {"(call|invoke) [^\n]*\\(\\)", "a call with no arguments"},
    {"(call|invoke) ", "a call"},
    {"target datalayout", "a data layout"},
    {"target triple", "a target triple"},
    {"define ", "a function"},
    {"declare ", "a declaration"},
    {"= [a-z_ ]*(global|constant) ", "a global variable"},
    {"![-a-zA-Z_.][-a-zA-Z0-9_.]* = ", "named metadata"},
};

std::string skeletonOf(llvm::StringRef text) {
  std::string skeleton;
  while (!text.empty()) {
    const char c = text.front();
    text = text.drop_front();
    if (c == ';') {
      text = text.drop_until([](char each) { return each == '\n'; });
    } else if (c == '"') {
      const auto [string, rest] = text.split('"');
      const bool isData = skeleton.ends_with(" c");
      skeleton += string.empty() ? "\"\"" : string.contains("\\00") && !isData ? "\"0\"" : "\"s\"";
      text = rest;
    } else {
      skeleton += c;
    }
  }
  return skeleton;
}

void add(std::vector<std::string> &found, std::string words) {
  if (!llvm::is_contained(found, words))
    found.push_back(std::move(words));
}

void takeAll(std::vector<std::string> &found, std::string &text, const Phrase &phrase) {
  const llvm::Regex pattern(phrase.pattern);
  std::string left;
  llvm::StringRef rest = text;
  for (llvm::SmallVector<llvm::StringRef> match; pattern.match(rest, &match);
       rest = rest.drop_front(match[0].end() - rest.begin())) {
    add(found, pattern.sub(phrase.words, match[0]));
    left.append(rest.begin(), match[0].begin()).append(" ");
  }
  text = left + rest.str();
}

/// Instructions, attributes, linkages and the like: each word that is no name, label, field or plain type.
void addKeywords(std::vector<std::string> &found, llvm::StringRef text) {
  static const llvm::Regex Keyword("^[a-z][a-z0-9_]+$"),
      Scaffolding(
          "^(i[0-9]+|float|double|datalayout|ptr|void|label|metadata|null|undef|poison|zeroinitializer|true|false|none|"
          "to|type|ret|br|"
          "unreachable|external|attributes|define|declare|call|global|constant|target|triple|source_filename)$");
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, " \n\t,()[]{}<>*=");
  for (const llvm::StringRef word : words)
    if (Keyword.match(word) && !Scaffolding.match(word))
      add(found, "`" + word.str() + "`");
}

} // namespace

Constructs constructsOf(std::string_view assembly, std::string_view finding) {
  std::string text = skeletonOf(assembly);
  std::vector<std::string> found, others;
  for (const Phrase &phrase : Phrases)
    takeAll(found, text, phrase);
  addKeywords(found, text);
  Constructs constructs;
  for (const Phrase &phrase : Commonplace)
    takeAll(constructs.commonplace, text, phrase);
  for (const llvm::StringRef words : found) {
    const llvm::StringRef key =
        words.contains('`') ? words.split('`').second.split('`').first.ltrim('!') : words.rsplit(' ').second;
    (key.size() > 3 && llvm::StringRef(finding).contains_insensitive(key) ? constructs.unusual : others)
        .push_back(words.str());
  }
  llvm::append_range(constructs.unusual, others);
  return constructs;
}

std::vector<std::string> upgradedAway(std::string_view bitcode, std::string_view printed) {
  using namespace records;
  static const llvm::Regex Intrinsic("^llvm\\.[a-zA-Z0-9_.]+$");
  Graph graph = link(bitcode).graph;
  gatherNames(graph);
  std::vector<std::string> found;
  graph.forEachOf(Kind::Function, [&](NodeId function) {
    const std::string_view name = graph.textOf(function, FieldId::Name);
    if (Intrinsic.match(name) && !llvm::StringRef(printed).contains(withoutTypes(name)))
      add(found, "`" + std::string(name) + "`");
  });
  if (!found.empty())
    graph.forEachOf(Kind::OperandBundle, [&](NodeId) { add(found, "an operand bundle"); });
  return found;
}

NamedField fieldOf(std::string_view signature) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(signature).split(parts, '/');
  if (parts.size() < 3 || !llvm::is_contained({"module", "records", "values"}, parts[0]))
    return {};
  // The comparison in memory has LLVM's names for classes.
  llvm::StringRef kind = parts[1];
  kind.consume_front("Global");
  for (const records::Row &row : records::rows()) {
    // Other blocks have rows of the same names.
    const records::BlockId block = blockOf(row.kind);
    if (isBlock(row.kind) || !kind.equals_insensitive(row.name) ||
        (block != records::BlockId::Module && block != records::BlockId::Function && !kind.starts_with("DI")))
      continue;
    const std::string field = llvm::join(llvm::split(parts[2], '-'), "");
    NamedField named = {.record = &row, .code = static_cast<unsigned>(row.kind) & 0xFFU};
    bool isFixed = block == records::BlockId::Metadata;
    std::size_t operands = 0;
    Test before = Test::Always;
    for (const records::Field &each : row.fields) {
      // A bit of the header may choose between two forms of one operand.
      const Test test = each.condition.test;
      const bool isOtherForm = std::exchange(before, test) == Test::BitsClear && test == Test::BitsSet;
      operands += !isOtherForm;
      isFixed &= (each.coding == records::Coding::Plain || each.coding == records::Coding::PlusOne) &&
                 each.group == 0 && (test == Test::Always || test == Test::BitsClear || isOtherForm);
      const auto isIt = [&](const auto &other) { return llvm::StringRef(field).equals_insensitive(other.name); };
      const auto part = llvm::find_if(each.parts, isIt);
      if (!isIt(each) && part == each.parts.end())
        continue;
      named.field = isIt(each) ? each.name : part->name;
      if (isFixed && each.role != records::Role::Id)
        named.operand = operands - 1;
      break;
    }
    return named;
  }
  return {};
}

} // namespace bitwring::triage
