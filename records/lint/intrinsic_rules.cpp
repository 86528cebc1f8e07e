// Which releases understand the intrinsics that a module calls: those that have them, and later ones that upgrade them.
#include "records/intrinsics/declared.h"
#include "records/intrinsics/retired.h"
#include "records/lint/checker.h"

#include <algorithm>
#include <unordered_map>

namespace bitwring::records::rules {
namespace {

struct Range {
  Release first, last;
};

/// A later release is taken to upgrade a call, as LLVM promises, unless it has been seen not to.
bool isUpgraded(std::string_view name, Release from, Release by) {
  const RetiredIntrinsic *retired = findRetired(name, from);
  const StockReading::Is reading = retired ? retired->readingBy(by).is : StockReading::Is::Untried;
  return reading != StockReading::Is::LeftAsCall && reading != StockReading::Is::Broken;
}

std::vector<Range> rangesOf(const Graph &graph, std::string_view name, NodeId type) {
  std::vector<Range> ranges;
  std::optional<Release> native;
  bool isOpen = false;
  for (const Release release : Releases) {
    if (acquaintanceWith(graph, name, type, release) == Acquaintance::Native)
      native = release;
    const bool isUnderstood = native && (native == release || isUpgraded(name, *native, release));
    if (isUnderstood && !isOpen)
      ranges.push_back({release, release});
    if (isOpen = isUnderstood; isOpen)
      ranges.back().last = release == NewestRelease ? NoEnd : release;
  }
  return ranges;
}

void reportUnknown(Checker &check, At call, std::string_view name, NodeId type) {
  const bool hasName = std::ranges::any_of(Releases, [&](Release release) {
    return acquaintanceWith(check.graph, name, type, release) != Acquaintance::None;
  });
  const std::string_view format = hasName ? "no release since 3.8 has the intrinsic {} with the type {}"
                                          : "no release since 3.8 has the intrinsic {}";
  const auto say = [&](void (Checker::*how)(std::string_view, At, std::string_view, Words)) {
    hasName ? (check.*how)("intrinsic", call, format, {name, type}) : (check.*how)("intrinsic", call, format, {name});
  };
  // The table knows neither what came after it, nor what the releases before it had and later ones upgrade.
  if (check.graph.producer().empty() || (check.fromFuture() && check.reader.value_or(NoEnd) > NewestRelease))
    say(&Checker::warning);
  else
    say(check.reader ? &Checker::error : hasName ? &Checker::invalid : &Checker::warning);
}

void checkCall(Checker &check, At call, std::string_view name) {
  const NodeId type = check.graph.linkOf(call.target(), FieldId::Type);
  const std::vector<Range> ranges = rangesOf(check.graph, name, type);
  if (ranges.empty())
    return reportUnknown(check, call, name, type);
  const Release wanted = check.reader.value_or(check.producer.value_or(NoEnd));
  const auto [first, last] =
      *std::find_if(ranges.begin(), ranges.end() - 1, [&](Range one) { return wanted <= one.last; });
  if (!check.leaves(first, last) && !check.reader)
    return check.warning("intrinsic", call, "the intrinsic {} needs {}, and the rest of the module another release",
                         {name, describeReleases(first, last)});
  const auto bound = [&](void (Checker::*how)(Release, At, std::string_view, Words), Release inside, Release outside) {
    if (acquaintanceWith(check.graph, name, type, outside) == Acquaintance::None)
      (check.*how)(inside, call, "the intrinsic {}", {name});
    else
      (check.*how)(inside, call, "the intrinsic {} with the type {}", {name, type});
  };
  if (first != OldestRelease)
    bound(&Checker::since, first, std::ranges::find(Releases, first)[-1]);
  if (last != NoEnd)
    bound(&Checker::until, last, std::ranges::find(Releases, last)[1]);
}

} // namespace

void checkIntrinsics(Checker &check) {
  const Graph &graph = check.graph;
  std::unordered_map<NodeId, std::string_view> uncalled = reservedGlobals(graph);
  graph.forEach([&](NodeId node) {
    const At callee = graph.row(node).is(trait::Instruction) ? check.field(node, FieldId::Callee) : At{node};
    if (const auto found = uncalled.extract(callee.target()))
      checkCall(check, callee, found.mapped());
  });
}

} // namespace bitwring::records::rules
