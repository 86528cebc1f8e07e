// Usage: freeze_intrinsics CANDIDATES > retired.inc
// Gives each of list_retired.py's candidates to every installed release, and writes down what they make of it.
#include "corpus/intrinsics/native.h"
#include "implementations/catalogue.h"
#include "oracle/input_vs_output/compare_records.h"
#include "records/edits/facts.h"
#include "records/graph/describe.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "support/reading.h"
#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <atomic>
#include <bit>

namespace bitwring::corpus {
namespace {

using namespace records;

struct Stock {
  const oracle::Implementation *llvm;
  std::string lli;
};
using Stocks = std::map<Release, Stock>;

/// The module that the release writes for the probe, if it verifies.
std::optional<Graph> readBy(const Stock &stock, const Graph &probe) {
  const oracle::Answer answer = stock.llvm->take(encode(probe).value_or(""), {.write = true});
  return answer.isValid() ? std::optional(link(answer.bitcode).graph) : std::nullopt;
}

/// The complaint is not that the intrinsic has other types now, but of how the probe uses it, or of the types that it
/// chose. An old verifier only missed that, so the probe shows no fault.
bool isMisused(const oracle::Answer &failure) {
  static const llvm::Regex OfTypes(
      "incorrect|expected|not match|after last|variable arguments|for select|immarg operand"),
      OfChoice("expected any|must have floating|must match pointer");
  return !failure.died() && (!OfTypes.match(failure.message) || OfChoice.match(failure.message));
}

std::vector<NodeId> callsIn(const Graph &graph, unsigned variant) {
  std::vector<NodeId> calls;
  std::ranges::copy_if(graph.children(oracle::bodyOfVariant(graph, variant)), std::back_inserter(calls),
                       [&](NodeId node) { return graph.kind(node) == Kind::Call; });
  return calls;
}

class Freezer {
public:
  Freezer(const Stocks &all, std::string_view candidate) : stocks(all), line(candidate), row(parseRetired(line)) {}

  /// Keeps the variants that differ from one another, and that the releases verify.
  bool chooseVariants() {
    std::set<std::vector<std::uint64_t>> seen;
    unsigned distinct = 0;
    for (unsigned variant = 0; variant < TrimmedVariant; ++variant)
      distinct |= unsigned{seen.insert(immediatesOf(row, variant)).second} << variant;
    if (!verifies(distinct, 0, row.last))
      distinct = verifiedOf(distinct, row.last);
    row.variants = distinct;
    // An old verifier took immediates that had no meaning, and a later reader may refuse or die of just those.
    bool wasValid = true;
    for (auto later = stocks.upper_bound(row.last); later != stocks.end() && distinct != 0; ++later) {
      const bool isValid = verifies(row.variants, 0, later->first);
      const unsigned taken = !isValid && wasValid ? verifiedOf(row.variants, later->first) : 0;
      row.variants = taken != 0 ? taken : row.variants;
      wasValid = isValid || taken != 0;
    }
    return distinct != 0;
  }

  /// By the next release and the newest: how many upgrade it. Nothing if they both take it as it is.
  std::optional<unsigned> merit() const {
    const Graph probe = makeProbe(row);
    unsigned upgraded = 0, untouched = 0;
    for (const auto &[release, stock] : {*stocks.upper_bound(row.last), *stocks.rbegin()})
      if (const std::optional<Graph> read = readBy(stock, probe))
        (isUntouched(probe, *read) ? untouched : upgraded) += !isLeftAsCall(*read, release);
    return untouched == 2 ? std::nullopt : std::optional(upgraded);
  }

  std::string freeze() {
    const Graph probe = makeProbe(row);
    std::map<Release, std::string> readings;
    for (const auto &[release, stock] : llvm::make_range(stocks.upper_bound(row.last), stocks.end())) {
      const std::optional<Graph> read = readBy(stock, probe);
      if (!read && isMisused(stock.llvm->take(encode(probe).value_or(""), {})))
        return {};
      if (!read || isLeftAsCall(*read, release))
        readings[release] = read ? "call" : "broken";
      else
        readings[release] = (upgrades[release] = oracle::behaviourOf(*read)).form;
    }
    const std::string results = chooseResults();
    std::vector<std::string> changes;
    for (std::string_view before; const auto &[release, reading] : readings)
      if (std::exchange(before, reading) != reading)
        changes.push_back(release.text() + (miscomputes(release) ? "=!" : "=") + reading);
    row.kept = findKept();
    return llvm::formatv("{0} {1:x-} {2:x-} {3} {4}\n", line, row.variants | unsigned{row.kept != 0} << TrimmedVariant,
                         row.kept, results, llvm::join(changes, ","));
  }

private:
  bool verifies(unsigned variants, unsigned trimmings, Release reader) const {
    RetiredIntrinsic tried = row;
    std::tie(tried.variants, tried.kept) = std::pair(variants, trimmings);
    return stocks.at(reader).llvm->take(encode(makeProbe(tried)).value_or(""), {}).isValid();
  }

  unsigned verifiedOf(unsigned variants, Release reader) const {
    for (unsigned variant = 0; variant < TrimmedVariant; ++variant)
      if ((variants >> variant & 1) != 0 && !verifies(1U << variant, 0, reader))
        variants &= ~(1U << variant);
    return variants;
  }

  bool isLeftAsCall(const Graph &read, Release release) const {
    return row.isMissingFrom(release) && llvm::any_of(callsIn(read, std::countr_zero(row.variants)), [&](NodeId call) {
             return nameOfGlobal(read, read.linkOf(call, FieldId::Callee)) == row.name;
           });
  }

  bool isUntouched(const Graph &probe, const Graph &read) const {
    const auto outline = [&](const Graph &graph) {
      const unsigned variant = std::countr_zero(row.variants);
      const std::vector<NodeId> calls = callsIn(graph, variant);
      const NodeId call = calls.empty() ? NodeId::None : calls.front();
      return std::tuple(llvm::count_if(graph.children(oracle::bodyOfVariant(graph, variant)),
                                       [&](NodeId node) { return graph.row(node).is(trait::Instruction); }),
                        graph.operandsOf(call, FieldId::Arguments).size(),
                        nameOfGlobal(graph, graph.linkOf(call, FieldId::Callee)).starts_with(row.base));
    };
    return outline(probe) == outline(read);
  }

  /// One old back end may itself be wrong. So a native result stands if the release before agrees, or an upgrade does.
  /// Where none stands, the upgrades vote.
  std::string chooseResults() {
    const auto own = stocks.find(row.last);
    const Results native = upgrades.empty() ? Results() : runNatively(own->second.lli, row);
    std::optional<Results> earlier;
    std::string digests;
    bool isNative = false;
    for (unsigned variant = 0; variant < TrimmedVariant; ++variant) {
      std::map<std::string, unsigned> votes;
      for (const auto &[release, behaviour] : upgrades)
        if (!behaviour.results[variant].empty())
          ++votes[behaviour.results[variant]];
      const bool needsSecond = !native[variant].empty() && !votes.contains(native[variant]);
      if (needsSecond && !earlier && row.first < row.last)
        earlier = runNatively(std::prev(own)->second.lli, row);
      const bool stands =
          !native[variant].empty() && (!needsSecond || (earlier && (*earlier)[variant] == native[variant]));
      isNative |= stands;
      if (stands)
        trusted[variant] = native[variant];
      if ((row.variants >> variant & 1) != 0)
        digests += stands          ? native[variant]
                   : votes.empty() ? "---"
                                   : llvm::max_element(votes, llvm::less_second())->first;
    }
    if (digests.find_first_not_of('-') == std::string::npos)
      return "-";
    return (isNative ? row.last.text() : "vote") + ":" + digests;
  }

  /// Of an upgrade that still calls a target's intrinsics, only the processor can tell.
  bool miscomputes(Release release) const {
    const auto upgrade = upgrades.find(release);
    if (upgrade == upgrades.end() || upgrade->second.calls.empty() || trusted == Results())
      return false;
    // A new back end may be wrong too, so the first and the last release with this form must agree.
    std::vector<Release> alike;
    for (const auto &[each, behaviour] : upgrades)
      if (behaviour.form == upgrade->second.form && !stocks.at(each).lli.empty())
        alike.push_back(each);
    const auto differsIn = [&](Release each) {
      const Results ran = runNatively(stocks.at(each).lli, row);
      // Back ends differ on immediates that mean nothing, such as most rounding modes. So the plainest call decides.
      const unsigned plainest = (row.variants >> 4 & 1) != 0 ? 4 : std::countr_zero(row.variants);
      return !ran[plainest].empty() && !trusted[plainest].empty() && ran[plainest] != trusted[plainest];
    };
    return !alike.empty() && differsIn(alike.back()) && differsIn(alike.front());
  }

  unsigned findKept() const {
    RetiredIntrinsic trimmed = row;
    std::tie(trimmed.variants, trimmed.kept) = std::pair(1U << TrimmedVariant, trimming::All);
    if (upgrades.empty() || !verifies(trimmed.variants, trimmed.kept, row.last))
      return 0;
    const Graph probe = makeProbe(trimmed);
    unsigned kept = trimming::All;
    if (probe.find(callsIn(probe, TrimmedVariant).front(), FieldId::FastMath) == nullptr)
      kept &= ~trimming::FastMath;
    for (const auto &[release, behaviour] : upgrades) {
      const std::optional<Graph> read = readBy(stocks.at(release), probe);
      if (!read || callsIn(*read, TrimmedVariant).size() != 1)
        return 0;
      oracle::intended::Exemptions exemptions(release);
      for (const oracle::Loss &loss : oracle::compareRecords(probe, *read, exemptions))
        kept &= loss.trimming != 0 || loss.symptom.starts_with("stray-") ? ~loss.trimming : 0;
      if (kept == 0)
        break;
    }
    return kept;
  }

  const Stocks &stocks;
  std::string_view line;
  RetiredIntrinsic row;
  std::map<Release, oracle::Behaviour> upgrades;
  Results trusted;
};

/// The line of the alternative that is upgraded best. Empty if none verifies, or the intrinsic is not retired after
/// all.
std::string freezeBest(const Stocks &stocks, const std::vector<std::string_view> &alternatives) {
  std::optional<Freezer> best;
  unsigned most = 0;
  for (const std::string_view line : alternatives) {
    Freezer tried(stocks, line);
    if (most == 2 || !tried.chooseVariants())
      continue;
    const std::optional<unsigned> merit = tried.merit();
    if (!merit)
      return {};
    if (!best || *merit > most) {
      best.emplace(tried);
      most = *merit;
    }
  }
  return best ? best->freeze() : "";
}

void freezeAll(llvm::StringRef candidates) {
  implementations::Catalogue catalogue({}, {});
  Stocks stocks;
  for (const implementations::Entry &entry : catalogue.entries())
    if (entry.isInstalled)
      stocks[*entry.release] = {&catalogue.named(entry.name), entry.bin.empty() ? "" : entry.tool("lli")};

  std::map<std::pair<std::string_view, Release>, std::vector<std::string_view>> byIntrinsic;
  for (const llvm::StringRef line : llvm::split(candidates.trim(), '\n')) {
    const RetiredIntrinsic row = parseRetired(line);
    if (!stocks.contains(row.last) || row.last == stocks.rbegin()->first)
      throw support::CouldNotRun("LLVM " + row.last.text() + " and a later release must be installed");
    byIntrinsic[{row.base, row.last}].push_back(line);
  }
  const auto groups = llvm::to_vector(llvm::make_second_range(byIntrinsic));
  std::vector<std::string> lines(groups.size());
  std::atomic<std::size_t> done = 0;
  support::inParallel(groups.size(), 0, [&](std::size_t i) {
    lines[i] = freezeBest(stocks, groups[i]);
    if (const std::size_t count = ++done; count % 500 == 0)
      std::fprintf(stderr, "%zu of %zu\n", count, groups.size());
  });
  llvm::outs() << "// Written by scripts/freeze-intrinsics. docs/intrinsics.md explains the columns.\nR\"table(\n"
               << llvm::join(lines, "") << ")table\"\n";
}

} // namespace
} // namespace bitwring::corpus

int main(int argc, char **argv) try {
  using namespace bitwring;
  if (argc != 2)
    throw support::CouldNotRun("usage: freeze_intrinsics CANDIDATES");
  corpus::freezeAll(support::require(support::readFile(argv[1])));
} catch (const std::exception &trouble) {
  std::fprintf(stderr, "freeze_intrinsics: %s\n", trouble.what());
  return 2;
}
