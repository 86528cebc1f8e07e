// Re-encodings that are legal and mean the same, but that LLVM's writer never emits. docs/rewrites.md has their limits.
//
//   std::optional<std::string> bytes = rewrite(link(bitcode).graph, chooseRewrites(seed), seed);
#pragma once

#include "records/graph/graph.h"
#include "records/random.h"

namespace bitwring::records {

/// Changes either the graph or the stream that is made from it.
struct Rewrite {
  std::string_view name;
  std::string_view summary;
  void (*onGraph)(Graph &, Random &) = nullptr;
  void (*onStream)(Stream &, Random &) = nullptr;
};
using Rewrites = std::vector<const Rewrite *>;

/// In the order in which they apply.
std::span<const Rewrite> rewrites();
const Rewrite *findRewrite(std::string_view name);
/// About two thirds of them.
Rewrites chooseRewrites(std::uint64_t seed);
/// Their names, with commas between.
std::string names(const Rewrites &chosen);

/// `graph` linked without errors. The same arguments give the same bytes, and what one rewrite draws from the seed does
/// not depend on which others are chosen. With none chosen, the result has only the abbreviations that it cannot do
/// without. Nothing if the graph cannot be encoded.
std::optional<std::string> rewrite(Graph graph, const Rewrites &chosen, std::uint64_t seed);

#define BITWRING_GRAPH_REWRITE(name, function, summary) void function(Graph &graph, Random &random);
#define BITWRING_STREAM_REWRITE(name, function, summary) void function(Stream &stream, Random &random);
#include "records/rewrites/rewrites.def"

} // namespace bitwring::records
