// Changes a number.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool respellNumber(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) { return module.at(i).is == Is::Number; });
  if (chosen == Nowhere)
    return false;
  // The parser spells a splat out, so a few more digits would make a module of gigabytes.
  if (module.at(chosen - 1) == "<") {
    module.tokens[chosen].text = pickAlternative(module.random, "1|2|3|8|63|64|65|255|256|1025");
    return true;
  }
  const bool aligns = module.at(chosen - 1) == "align" || module.at(chosen - 2) == "alignstack";
  module.tokens[chosen].text = expand(module, chosen, aligns ? "`A" : module.random.oneIn(8) ? "-`N" : "`N");
  return true;
}

} // namespace bitwring::mutators
