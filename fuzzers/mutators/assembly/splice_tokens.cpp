// Copies tokens to a place with the same neighbours.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool spliceTokens(Assembly &module) {
  const Assembly source(module.donor ? *module.donor : module.tokens, module.random);
  // Two runs that lie between the same tokens are likely to be the same thing to the parser.
  for (int tries = 0; tries < 20 && !source.tokens.empty(); ++tries) {
    const std::size_t begin = module.random.below(source.tokens.size());
    const std::size_t end = module.random.oneIn(2) ? source.elementAt(begin).end : begin + module.random.between(1, 3);
    const std::size_t replaced = module.random.below(3);
    const auto endAt = [&](std::size_t i) { return replaced == 2 ? module.elementAt(i).end : i + replaced; };
    const auto alike = [](const Token &a, const Token &b) {
      return a.is == b.is && (a.is == Is::Word || a.is == Is::Mark ? a.text == b.text : a.text[0] == b.text[0]);
    };
    const std::size_t place = module.pick([&](std::size_t i) {
      return alike(module.at(i - 1), source.at(begin - 1)) && module.at(i) != source.at(begin).text &&
             endAt(i) < module.tokens.size() && alike(module.at(endAt(i)), source.at(end));
    });
    if (place != Nowhere && begin != end) {
      module.replace({place, endAt(place)}, source.text({begin, end}));
      return true;
    }
  }
  return false;
}

} // namespace bitwring::mutators
