// The built-in seeds.
#include "corpus/corpus.h"

#include "corpus/probes.h"
#include "records/graph/link.h"
#include "records/intrinsics/probe.h"

#include <algorithm>

namespace bitwring {
std::span<const EmbeddedFile> embeddedSeeds();
std::span<const EmbeddedFile> embeddedSeedSources();
} // namespace bitwring

namespace bitwring::corpus {

std::span<const EmbeddedFile> seeds() { return embeddedSeeds(); }

std::span<const EmbeddedFile> seedSources() { return embeddedSeedSources(); }

bool isSeed(std::string_view bytes) {
  if (std::ranges::count(seeds(), bytes, &EmbeddedFile::contents) != 0)
    return true;
  const records::RetiredIntrinsic *probed = records::probedBy(records::link(bytes).graph);
  return probed && bytes == probeOf(*probed);
}

bool isOld(const EmbeddedFile &seed) { return seed.name.starts_with("legacy/") || seed.name.starts_with("frozen/"); }

} // namespace bitwring::corpus
