// The words for verdicts, effects and symptoms.
#include "oracle/finding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace bitwring::oracle {

std::string_view name(Verdict verdict) {
  constexpr std::array<std::string_view, 8> Names{"pass",       "skipped", "rejected", "invalid",
                                                  "divergence", "crash",   "timeout",  "out-of-memory"};
  return Names.at(static_cast<std::size_t>(verdict));
}

std::string_view name(Effect effect) {
  constexpr std::array<std::string_view, 6> Names{"dropped", "changed", "rejected", "invalid", "crash", "timeout"};
  return Names.at(static_cast<std::size_t>(effect));
}

Effect effectOf(std::string_view signature) {
  const auto [first, rest] = llvm::StringRef(signature).split('/');
  if (first == "crash" || first == "out-of-memory" || first == "timeout")
    return first == "timeout" ? Effect::Timeout : Effect::Crash;
  if (llvm::is_contained(llvm::split(rest, '/'), "invalid"))
    return Effect::Invalid;
  return first == "reread" || llvm::is_contained(llvm::split(rest, '/'), "rejected") ? Effect::Rejected
                                                                                     : Effect::Changed;
}

std::string symptomOf(std::string_view llvmMessage) {
  llvm::StringRef line = llvm::StringRef(llvmMessage).split('\n').first.split(" (Producer:").first;
  // Names follow a colon, or stand in quotes or after a sigil.
  line = line.split(": ").first;
  std::string unquoted;
  for (std::size_t at = 0; at < line.size(); ++at) {
    bool opensQuote = line[at] == '"' || (line[at] == '\'' && (at == 0 || !llvm::isAlpha(line[at - 1])));
    if (opensQuote)
      at = std::min(line.find(line[at], at + 1), line.size());
    else if (line[at] == '@' || line[at] == '%')
      at = std::min(line.find(' ', at), line.size()) - 1;
    else if (line[at] != '\'')
      unquoted += llvm::isAlnum(line[at]) ? llvm::toLower(line[at]) : ' ';
  }
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(unquoted, words);
  llvm::erase_if(words, [](llvm::StringRef word) { return llvm::any_of(word, llvm::isDigit); });
  constexpr std::size_t MostWords = 10;
  words.truncate(std::min(words.size(), MostWords));
  return words.empty() ? "error" : llvm::join(words, "-");
}

} // namespace bitwring::oracle
