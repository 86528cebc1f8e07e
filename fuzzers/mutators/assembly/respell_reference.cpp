// Points a reference at something else.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool respellReference(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    return (module.at(i).is == Is::Name || module.at(i).is == Is::NodeNumber) && module.at(i + 1) != "=" &&
           !isAmong(module.at(module.lineOf(i).begin), {"define", "declare"});
  });
  if (chosen == Nowhere)
    return false;
  const char sigil = module.at(chosen).text[0];
  if (sigil == '!' && module.random.oneIn(2))
    module.replace({chosen, chosen + 1},
                   expand(module, chosen, pickAlternative(module.random, "null|!`S|!{}|`V|!{`V}")));
  else
    module.tokens[chosen].text =
        someToken(module, sigil, "undef", sigil == '%' ? module.functionOf(chosen) : TokenRange{0, Nowhere});
  return true;
}

} // namespace bitwring::mutators
