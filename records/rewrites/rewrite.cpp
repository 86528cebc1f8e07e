// The list of rewrites, and how they compose.
#include "records/rewrites/rewrite.h"

#include "records/graph/encode.h"

#include <algorithm>

namespace bitwring::records {
namespace {

constexpr Rewrite All[] = {
#define BITWRING_GRAPH_REWRITE(name, function, summary) {name, summary, function},
#define BITWRING_STREAM_REWRITE(name, function, summary) {name, summary, nullptr, function},
#include "records/rewrites/rewrites.def"
};

/// By name and not by position, so that a new rewrite leaves the others' draws alone.
Random randomFor(const Rewrite &rewrite, std::uint64_t seed) {
  for (const char letter : rewrite.name)
    seed = scramble(seed + letter);
  return Random(seed);
}

} // namespace

std::span<const Rewrite> rewrites() { return All; }

const Rewrite *findRewrite(std::string_view name) {
  const auto *found = std::ranges::find(All, name, &Rewrite::name);
  return found == std::end(All) ? nullptr : found;
}

Rewrites chooseRewrites(std::uint64_t seed) {
  Rewrites chosen;
  for (const Rewrite &one : All)
    if (!randomFor(one, ~seed).oneIn(3))
      chosen.push_back(&one);
  return chosen;
}

std::string names(const Rewrites &chosen) {
  std::string list;
  for (const Rewrite *one : chosen)
    list.append(list.empty() ? "" : ",").append(one->name);
  return list;
}

std::optional<std::string> rewrite(Graph graph, const Rewrites &chosen, std::uint64_t seed) {
  const auto apply = [&](auto step, auto &subject) {
    for (const Rewrite &one : All) {
      if (!(one.*step) || std::ranges::find(chosen, &one) == chosen.end())
        continue;
      Random random = randomFor(one, seed);
      (one.*step)(subject, random);
    }
  };
  apply(&Rewrite::onGraph, graph);
  Encoded encoded = toStream(graph);
  if (encoded.stray != NodeId::None)
    return std::nullopt;
  apply(&Rewrite::onStream, encoded.stream);
  return encode(encoded.stream);
}

} // namespace bitwring::records
