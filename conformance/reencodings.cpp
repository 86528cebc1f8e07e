// The legal re-encodings that every reader is given. Each costs a reading for every case and reader, so the rewrites
// are gathered into four writers.
#include "conformance/lineup.h"
#include "oracle/known/screens.h"
#include "records/graph/link.h"
#include "records/rewrites/rewrite.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace bitwring::conformance {
namespace {

std::string writerOf(llvm::StringRef rewrite) {
  if (rewrite == "no-abbreviations" || rewrite == "long-forms" || rewrite == "old-type-refs")
    return "reencoded-plain";
  if (rewrite.starts_with("old-"))
    return "reencoded-old";
  if (rewrite.starts_with("shuffle-") || rewrite.starts_with("hoist-") || rewrite.starts_with("sink-"))
    return "reencoded-order";
  return "reencoded-stream";
}

} // namespace

std::vector<Entrant> reencodings() {
  std::map<std::string, records::Rewrites> groups;
  for (const records::Rewrite &rewrite : records::rewrites())
    groups[writerOf(rewrite.name)].push_back(&rewrite);
  std::vector<Entrant> writers;
  for (const auto &[writer, chosen] : groups) {
    const auto reencode = [chosen](std::string_view bitcode) -> std::optional<std::string> {
      records::Linked linked = records::link(bitcode);
      // What has records that we do not know cannot be renumbered safely.
      if (!linked.problems.empty())
        return std::nullopt;
      const unsigned oldest =
          records::releaseOfProducer(linked.graph.producer()).value_or(records::OldestRelease).major;
      const oracle::Readers readers = {oldest, std::max(oldest, oracle::NewestTriedRelease) + 1};
      records::Rewrites legal = chosen;
      std::erase_if(legal, [&](const records::Rewrite *rewrite) {
        return oracle::isHeldBack(rewrite->name, linked.graph, readers);
      });
      return records::rewrite(std::move(linked.graph), legal, llvm::xxh3_64bits(llvm::StringRef(bitcode)));
    };
    writers.push_back({{.name = writer}, Entrant::Role::Reencoding});
    writers.back().reencode = reencode;
  }
  return writers;
}

} // namespace bitwring::conformance
