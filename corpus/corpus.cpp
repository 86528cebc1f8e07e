// The built-in seeds.
#include "corpus/corpus.h"

#include <algorithm>

namespace bitwring {
std::span<const EmbeddedFile> embeddedSeeds();
std::span<const EmbeddedFile> embeddedSeedSources();
} // namespace bitwring

namespace bitwring::corpus {

std::span<const EmbeddedFile> seeds() { return embeddedSeeds(); }

std::span<const EmbeddedFile> seedSources() { return embeddedSeedSources(); }

bool isSeed(std::string_view bytes) { return std::ranges::count(seeds(), bytes, &EmbeddedFile::contents) != 0; }

} // namespace bitwring::corpus
