// Drops a keyword, an element, a line or a function.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool dropTokens(Assembly &module) {
  if (module.tokens.empty())
    return false;
  const std::size_t chosen = module.random.below(module.tokens.size());
  const TokenRange line = module.lineOf(chosen), function = module.functionOf(chosen);
  if (function.end && (line.begin == function.begin || module.at(line.begin) == "}"))
    module.replace(function, "");
  else if (module.at(chosen) == ",")
    module.replace({chosen, module.elementAt(chosen + 1).end}, "");
  else if (module.at(chosen).is == Is::Word && module.at(chosen + 1).is == Is::Word)
    module.replace({chosen, chosen + 1}, "");
  else
    module.replace({line.begin, std::min(line.end + 1, module.tokens.size())}, "");
  return true;
}

} // namespace bitwring::mutators
