// Cuts printed LLVM assembly into definitions and tokens.
#include "oracle/text_diff/printed.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bitwring::oracle {
namespace {

Line tokensOf(llvm::StringRef text) {
  Line line;
  while (!(text = text.ltrim()).empty() && text.front() != ';') {
    std::size_t end = std::min(text.find_first_of(" \t\r\",:=()[]{}<>*;"), text.size());
    // A quoted part belongs to its sigil. The printer escapes quotes inside it.
    if (end < text.size() && text[end] == '"')
      end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
    end = std::max<std::size_t>(end, 1);
    line.push_back({text.take_front(end)});
    text = text.drop_front(end);
  }
  return line;
}

llvm::StringRef keyOf(const Line &line) {
  const llvm::StringRef first = line.front().text;
  if (first == "define" || first == "declare")
    for (const Token &token : line)
      if (token.text.starts_with("@"))
        return token.text;
  return (first == "target" || first == "module") && line.size() > 1 ? line[1].text : first;
}

} // namespace

bool has(const Line &line, llvm::StringRef word) {
  return llvm::any_of(line, [&](const Token &token) { return token.text == word; });
}

bool isDebugLine(const Line &line) {
  return llvm::any_of(
      line, [](const Token &token) { return token.text.starts_with("#dbg_") || token.text.starts_with("@llvm.dbg."); });
}

Printed::Printed(llvm::StringRef text) {
  llvm::DenseMap<llvm::StringRef, Line> groups;
  llvm::StringRef function;
  for (const llvm::StringRef raw : llvm::split(text, '\n')) {
    Line line = tokensOf(raw);
    if (line.empty() || line.front().text.starts_with("^"))
      continue;
    const llvm::StringRef first = line.front().text;
    if (raw.rtrim() == "}") {
      function = {};
    } else if (!function.empty()) {
      definitions[function].push_back(std::move(line));
    } else if (first == "attributes" && line.size() > 4) {
      groups[line[1].text] = Line(line.begin() + 4, line.end() - 1);
    } else if (line.front().isNodeId() && line.size() > 2) {
      nodes[first] = Line(line.begin() + 2, line.end());
    } else {
      const llvm::StringRef key = keyOf(line);
      function = first == "define" ? key : "";
      definitions[key].push_back(std::move(line));
    }
  }

  for (auto &definition : definitions)
    for (Line &line : definition.second)
      for (const Token &token : std::exchange(line, {})) {
        if (const auto group = groups.find(token.text); group == groups.end())
          line.push_back(token);
        else
          for (const Token &attribute : group->second)
            line.push_back({attribute.text, true});
      }
}

} // namespace bitwring::oracle
