// Parses a TOML file's bytes.
#include "support/toml.h"

#include "support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace bitwring::support {

llvm::Expected<toml::table> parseToml(std::string_view bytes, std::string_view path) {
  // toml++ recurses once for each part of a dotted key, and has no limit of its own.
  constexpr std::size_t MaxDots = 10000;
  const auto mistake = [&](std::size_t line, const llvm::Twine &what) {
    return llvm::createStringError(llvm::Twine(path) + ":" + llvm::Twine(line) + ": " + what);
  };
  const std::string text = decodeText(bytes);
  std::size_t dots = 0;
  for (const auto &[index, line] : llvm::enumerate(splitLines(text)))
    if ((dots += std::ranges::count(line, '.')) > MaxDots)
      return mistake(index + 1, "the file may hold at most " + llvm::Twine(MaxDots) + " dots, as each can nest a key");
  toml::parse_result parsed = toml::parse(text);
  if (!parsed)
    return mistake(parsed.error().source().begin.line, parsed.error().description());
  return std::move(parsed).table();
}

} // namespace bitwring::support
