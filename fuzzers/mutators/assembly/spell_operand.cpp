// Puts a value of any kind in a call, pad, bundle or tuple.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool spellOperand(Assembly &module) {
  // Any type goes in the arguments of a call or a pad, in a bundle and in a tuple.
  const std::size_t open = module.pick([&](std::size_t i) {
    const Token &before = module.at(i - 1);
    return (module.at(i) == "(" && (before.is == Is::Name || before.is == Is::String || before == "!DIArgList") &&
            module.at(module.lineOf(i).begin).spaced) ||
           (module.at(i) == "[" && module.at(i - 2) == "within") || (module.at(i) == "{" && before == "!");
  });
  if (open == Nowhere)
    return false;
  TokenRange element = module.elementAt(open + 1);
  while (module.at(element.end) == "," && !module.random.oneIn(3))
    element = module.elementAt(element.end + 1);
  const std::string value = chooseValue(module, open).text();
  if (element.begin == element.end || module.random.oneIn(2))
    module.replace(element, value);
  else
    module.insert(element.end, ", " + value);
  return true;
}

} // namespace bitwring::mutators
