// Changes a scalar type, wherever it stands.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool respellType(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) { return isScalarType(module.at(i)); });
  if (chosen == Nowhere)
    return false;
  const std::string old = module.at(chosen).text;
  const std::string fresh = expand(module, chosen,
                                   pickAlternative(module.random, old == "ptr"    ? "ptr addrspace(`N)|<2 x ptr>|`T"
                                                                  : old[0] == 'i' ? "i1|i7|i64|i65|i128|i`N|`T"
                                                                                  : "half|bfloat|float|double|`T"));
  for (Token &token : module.tokens)
    if (token == old)
      token.text = fresh;
  return true;
}

} // namespace bitwring::mutators
