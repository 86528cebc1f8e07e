// The built-in seeds, compiled into the program so that it needs no files beside it.
#pragma once

#include "support/embedded_file.h"

#include <span>

namespace bitwring::corpus {

/// Bitcode that the LLVM under test reads, named "TOPIC/STEM.bc". No two stems are alike.
std::span<const EmbeddedFile> seeds();

/// Whether the bytes are one of those or the probe of an intrinsic, which a stock release has written or read, and
/// verified.
bool isSeed(std::string_view bytes);

/// Whether it is kept as an older release wrote it.
bool isOld(const EmbeddedFile &seed);

/// The text of every seed, named "TOPIC/STEM.ll", those in another release's syntax included.
std::span<const EmbeddedFile> seedSources();

} // namespace bitwring::corpus
