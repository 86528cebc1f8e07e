// Puts one family of a module's records into an older release's forms.
#include "fuzzers/mutators/support/mutation.h"
#include "records/graph/encode.h"
#include "records/rewrites/rewrite.h"

namespace bitwring::mutators {

bool ageModule(Mutation &m) {
  const std::optional<std::string> before = encode(m.graph);
  m.random.pick({useOldRecords, useOldAttributes, useOldDebugInfo})(m.graph, m.random);
  m.forgetTypes();
  return encode(m.graph) != before;
}

} // namespace bitwring::mutators
