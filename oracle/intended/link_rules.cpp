// The rules that exemptions.def names for a link.
#include "oracle/intended/link_rules.h"

#include "records/edits/facts.h"

namespace bitwring::oracle::intended {
namespace {

using namespace records;

bool dropsNoCallback(const Graph & /*module*/, const Difference &difference) {
  return difference.what == Difference::What::Dropped && difference.field == "attributes" &&
         difference.inFirst == "nocallback";
}

bool dropsDataOfDeclaration(const Graph &module, const Difference &difference) {
  return difference.what == Difference::What::Dropped && module.kind(difference.first) == Kind::Function &&
         isDeclaration(module, difference.first) && isAnyOf(difference.field, {"prefix", "prologue"});
}

} // namespace

bool linkerMeans(Exemptions &table, const Graph &module, const Difference &difference) {
  bool isMeant = false;
  std::size_t place = 0;
#define BITWRING_EXEMPTION(name, releases, reason, rules) rules++ place;
#define ON_LINK(rule) isMeant |= table.tryRule(place, [&] { return rule(module, difference); });
#include "oracle/intended/exemptions.def"
  return isMeant;
}

} // namespace bitwring::oracle::intended
