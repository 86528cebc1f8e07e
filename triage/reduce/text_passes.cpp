// Reduction of LLVM assembly as text, for what is no object in memory and for text that LLVM cannot parse.
#include "triage/reduce/passes.h"

#include <algorithm>
#include <cctype>

namespace bitwring::triage {
namespace {

struct Span {
  std::size_t begin, end;
};
using Spans = std::vector<Span>;

/// The spans come in the order of their beginnings, and may overlap.
Pass removal(std::string_view name, Spans (*list)(std::string_view text)) {
  return {name, [list](const std::string &input) {
            const Spans spans = list(input);
            return Edits{spans.size(), [spans, &input](std::size_t begin, std::size_t end) {
                           std::string kept;
                           std::size_t next = 0;
                           for (std::size_t i = begin; i < end; ++i) {
                             kept.append(input, next, std::max(spans[i].begin, next) - next);
                             next = std::max(next, spans[i].end);
                           }
                           return kept.append(input, next);
                         }};
          }};
}

Spans lines(std::string_view text) {
  Spans spans;
  for (std::size_t begin = 0; begin < text.size(); begin = spans.back().end)
    spans.push_back({begin, std::min(text.find('\n', begin), text.size() - 1) + 1});
  return spans;
}

/// Past the character at `at`, or past the string that it opens.
std::size_t step(std::string_view text, std::size_t at) {
  return text[at] == '"' ? std::min(text.find('"', at + 1), text.size() - 1) + 1 : at + 1;
}

/// The first of `stops`, or the bracket or line end that closes the present level, passing over nested brackets.
std::size_t skipTo(std::string_view text, std::size_t at, std::string_view stops) {
  for (int depth = 0; at < text.size() && text[at] != '\n'; at = step(text, at)) {
    if (depth == 0 && stops.find(text[at]) != stops.npos)
      break;
    if (std::string_view("([{<").find(text[at]) != stops.npos)
      ++depth;
    else if (std::string_view(")]}>").find(text[at]) != stops.npos && depth-- == 0)
      break;
  }
  return at;
}

/// Parameters, fields, alignments and attachments, each with a comma.
Spans listItems(std::string_view text) {
  Spans spans;
  for (std::size_t at = 0; at < text.size(); at = step(text, at)) {
    if (text[at] == ',') {
      spans.push_back({at, skipTo(text, at + 1, ",")});
    } else if (text[at] == '(' || text[at] == '{' || text[at] == '[') {
      std::size_t end = skipTo(text, at + 1, ",");
      end += text.substr(end).starts_with(", ") ? 2 : 0;
      if (end > at + 1)
        spans.push_back({at + 1, end});
    }
  }
  return spans;
}

/// Keywords and attributes with the space before them, `Count` at a time.
template <int Count> Spans words(std::string_view text) {
  Spans spans;
  for (std::size_t at = 0; at + 1 < text.size(); at = step(text, at)) {
    if (text[at] != ' ' || !(std::isalpha(static_cast<unsigned char>(text[at + 1])) || text[at + 1] == '"' ||
                             text[at + 1] == '#' || text[at + 1] == '!'))
      continue;
    std::size_t end = at;
    for (int word = 0; word < Count && text.substr(end).starts_with(' '); ++word)
      end = skipTo(text, end + 1, " ,");
    spans.push_back({at, end});
  }
  return spans;
}

Spans comments(std::string_view text) {
  Spans spans;
  for (std::size_t at = 0; at < text.size(); at = step(text, at))
    if (text[at] == ';') {
      const std::size_t end = std::min(text.find('\n', at), text.size());
      spans.push_back({at == 0 ? 0 : text.find_last_not_of(' ', at - 1) + 1, end});
      at = end - 1;
    }
  return spans;
}

} // namespace

Level textLevel() {
  return {.passes = {removal("lines", lines), removal("comments", comments), removal("list items", listItems),
                     removal("words", words<1>), removal("words", words<2>)}};
}

} // namespace bitwring::triage
