// Puts an odd byte in a string or a name, or changes its length.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool respellString(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    return module.at(i).is == Is::String && module.at(i).text.size() > 1 && module.at(i - 1) != "c" &&
           module.at(i - 2) != "datalayout";
  });
  if (chosen == Nowhere)
    return false;
  std::string &text = module.tokens[chosen].text;
  text = '"' + escaped(varyText(module.random, std::string_view(text).substr(1, text.size() - 2), true)) + '"';
  return true;
}

bool respellName(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    const Token &token = module.at(i);
    // The parser replaces a misspelt intrinsic in its calls, and leaves any other use dangling.
    return (token.is == Is::Name && token.text[0] != '#' && !token.text.starts_with("@llvm.")) ||
           (token.is == Is::NodeName && module.at(i + 1) != "(");
  });
  if (chosen == Nowhere)
    return false;
  const Token old = module.at(chosen);
  const std::string bare = old.text.substr(1);
  std::string fresh = escaped(varyText(module.random, bare.starts_with('"') ? "n" : bare, old.is == Is::NodeName));
  if (old.is == Is::Name)
    fresh = '"' + fresh + '"';
  for (Token &token : module.tokens)
    if (token == old.text)
      token.text = old.text[0] + fresh;
    else if (old.text[0] == '%' && token == bare + ":")
      token.text = fresh + ":";
  return true;
}

} // namespace bitwring::mutators
