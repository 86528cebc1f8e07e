// The built-in seeds.
#include "corpus/corpus.h"

namespace bitwring {
std::span<const EmbeddedFile> embeddedSeeds();
std::span<const EmbeddedFile> embeddedSeedSources();
} // namespace bitwring

namespace bitwring::corpus {

std::span<const EmbeddedFile> seeds() { return embeddedSeeds(); }

std::span<const EmbeddedFile> seedSources() { return embeddedSeedSources(); }

} // namespace bitwring::corpus
