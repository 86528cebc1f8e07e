// Makes probes on demand: there are thousands.
#include "corpus/probes.h"

#include "records/graph/encode.h"
#include "records/intrinsics/probe.h"

namespace bitwring::corpus {

using namespace records;

Release seedsRelease() { return {BITWRING_LLVM_MAJOR}; }

std::string probeOf(const RetiredIntrinsic &intrinsic) { return encode(makeProbe(intrinsic)).value_or(""); }

std::vector<const RetiredIntrinsic *> upgradedBy(Release release) {
  std::vector<const RetiredIntrinsic *> upgraded;
  for (const RetiredIntrinsic &intrinsic : retiredIntrinsics())
    if (intrinsic.readingBy(release).is == StockReading::Is::Upgraded)
      upgraded.push_back(&intrinsic);
  return upgraded;
}

} // namespace bitwring::corpus
