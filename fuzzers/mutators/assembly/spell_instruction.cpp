// Inserts an instruction on a value of any kind.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {

bool spellInstruction(Assembly &module) {
  const std::size_t before = module.pick([&](std::size_t i) { return startsInstruction(module, i); });
  if (before == Nowhere)
    return false;
  const std::string_view pattern = pickAlternative(
      module.random,
      "call void `G(`V)|call void (...) `G(`V)|call void `G() [ `S(`V) ]|`R = call `T `G()|call void asm `S, \"X\"(`V)|"
      "`R = freeze `V|`R = select i1 poison, `V, `V|`R = bitcast `V to `T|`R = icmp eq `V, `O|store `V, ptr `G|"
      "`R = load `T, ptr `G|`R = alloca `T|`R = alloca `T, i65 `N, addrspace(`N)|`R = va_arg `V, `T|"
      "`R = insertvalue { `T } poison, `V, 0|`R = getelementptr `T, ptr `G|fence syncscope(`S) acquire|"
      "`R = atomicrmw xchg ptr `G, `V syncscope(`S) seq_cst, align `A|#dbg_value(`V, `M, !DIExpression(), `M)");
  module.insert(before, expand(module, before, pattern) + "\n");
  return true;
}

} // namespace bitwring::mutators
