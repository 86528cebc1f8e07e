// Pairs the instructions of two bodies, of which the second may have others in place of a call, or before a use of a
// constant expression.
//
// Between those places lie runs that must come back in order. They are found from the last to the first, so that a
// value's users tell where it went. A run that fits in two places is left uncompared.
#include "oracle/input_vs_output/record_comparer.h"

#include "records/edits/facts.h"

namespace bitwring::oracle {

using namespace records;

class RecordComparer::Aligner {
public:
  Aligner(RecordComparer &owner, const Body &before, const Body &after, PairedBody &result)
      : comparer(owner), in(owner.in), out(owner.out), a(before.steps), b(after.steps), paired(result) {}

  bool run() {
    std::size_t kept = std::ranges::count_if(a, [&](const Step &step) { return !isReplaced(step); });
    if (kept > b.size())
      return false;
    mayExpand = kept < b.size();
    for (std::size_t end = a.size(), limit = b.size();;) {
      const std::size_t gapEnd = end;
      while (end != 0 && isReplaced(a[end - 1]))
        --end;
      const bool isFree = end != gapEnd || (end != a.size() && hasPrefix(a[end]));
      std::size_t begin = end;
      while (begin != 0 && !isReplaced(a[begin - 1]) && (begin == end || !hasPrefix(a[begin])))
        --begin;
      const Steps stretch = a.subspan(begin, end - begin);
      kept -= stretch.size();
      const bool isFirst = begin == 0 && (stretch.empty() || !hasPrefix(a[0]));
      const std::size_t latest = limit - stretch.size();
      if (isFirst && !isFree && latest != 0)
        return false;
      const Place place = isFirst ? Place{0} : isFree ? find(stretch, kept, latest) : Place{latest};
      const Steps replaced = a.subspan(end, gapEnd - end),
                  made = b.subspan(place.at + stretch.size(), latest - place.at);
      if (place.isSure && wasSure)
        pairCalls(replaced, made);
      if (wasSure && !paired.steps.empty())
        gatherRecords(replaced, made, place.isSure);
      if ((wasSure = place.isSure))
        pairRun(stretch, b.subspan(place.at));
      if (isFirst)
        break;
      std::tie(end, limit) = std::pair(begin, place.at);
    }
    std::ranges::reverse(paired.steps);
    return true;
  }

private:
  using Steps = std::span<const Step>;
  struct Place {
    std::size_t at;
    bool isSure = true;
  };

  bool isReplaced(const Step &step) { return comparer.isReplacedCall(step.instruction); }
  bool hasPrefix(const Step &step) {
    const auto expands = [&](NodeId user) { return comparer.isIntended({.of = Of::Step, .record = {user}}); };
    return mayExpand && in.kind(step.instruction) != Kind::Phi &&
           (expands(step.instruction) || std::ranges::any_of(step.bundles, expands));
  }

  static std::vector<NodeId> valuesOf(const Graph &graph, NodeId instruction) {
    std::vector<NodeId> values;
    for (const Operand &operand : graph.operands(instruction))
      if (graph.field(instruction, operand).space == Space::Value && graph.kind(instruction) != Kind::Phi)
        values.push_back(operand.node());
    return values;
  }

  bool mayBe(NodeId value, NodeId other) {
    if (const NodeId mate = comparer.mateOf(value); mate != NodeId::None)
      return mate == other;
    if (const std::optional<std::int64_t> number = integerValue(in, value); number && integerValue(out, other))
      return number == integerValue(out, other);
    return !in.row(value).is(trait::Instruction) || comparer.isReplacedCall(value) || in.kind(value) == out.kind(other);
  }

  /// Goes only by what no reader means to change.
  unsigned distance(NodeId x, NodeId y) {
    const std::vector<NodeId> before = valuesOf(in, x), after = valuesOf(out, y);
    unsigned count = !mayBe(x, y) + (before.size() != after.size());
    for (const FieldId field : {FieldId::Opcode, FieldId::Predicate})
      count += in.numberOf(x, field) != out.numberOf(y, field);
    for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i)
      count += !mayBe(before[i], after[i]);
    return count + (in.kind(x) != out.kind(y));
  }

  Place find(Steps stretch, std::size_t earliest, std::size_t latest) {
    // No upgrade makes more of one call than `Rivals`, so beyond that a run's likeness is an earlier run.
    constexpr std::size_t Farthest = 4096, Rivals = 64;
    Place best = {latest};
    unsigned least = ~0U;
    for (std::size_t back = 0; back <= std::min(latest - earliest, Farthest); ++back) {
      const std::size_t at = latest - back;
      if (least == 0 && (!best.isSure || best.at - at > Rivals))
        break;
      unsigned sum = 0;
      for (std::size_t i = 0; i < stretch.size() && sum <= least; ++i)
        sum += distance(stretch[i].instruction, b[at + i].instruction);
      if (sum < least)
        std::tie(best, least) = std::pair(Place{at}, sum);
      else if (sum == least)
        best.isSure = false;
    }
    return best;
  }

  void pairRun(Steps stretch, Steps found) {
    for (std::size_t i = stretch.size(); i-- != 0;) {
      const NodeId x = stretch[i].instruction, y = found[i].instruction;
      comparer.mateOf(x) = y;
      paired.steps.emplace_back(stretch[i], found[i]);
      if (a.size() == stretch.size())
        continue;
      // Until its own run is placed, an operand is taken to be where this use says.
      const std::vector<NodeId> before = valuesOf(in, x), after = valuesOf(out, y);
      for (std::size_t k = 0; k < std::min(before.size(), after.size()); ++k)
        if (in.row(before[k]).is(trait::Instruction) && comparer.mateOf(before[k]) == NodeId::None)
          comparer.mateOf(before[k]) = after[k];
    }
  }

  /// A debug record may stand on any instruction of a gap, so all count with the one that follows it.
  void gatherRecords(Steps replaced, Steps made, bool isSure) {
    for (const auto &[next, gap] :
         {std::pair(&paired.steps.back().first, replaced), {&paired.steps.back().second, made}}) {
      std::vector<NodeId> records;
      for (const Step &step : gap)
        records.insert(records.end(), step.debugRecords.begin(), step.debugRecords.end());
      next->debugRecords.insert(next->debugRecords.begin(), records.begin(), records.end());
      if (!isSure)
        next->debugRecords.clear();
    }
  }

  void pairCalls(Steps replaced, Steps made) {
    std::vector<const Step *> calls;
    for (const Step &step : made)
      if (out.kind(step.instruction) == Kind::Call)
        calls.push_back(&step);
    const bool hasPlace = std::ranges::any_of(made, [](const Step &step) { return step.location != NodeId::None; });
    for (std::size_t i = 0; i < replaced.size(); ++i) {
      const auto giver = std::ranges::find(calls, comparer.mateOf(replaced[i].instruction), &Step::instruction);
      const Step *successor = giver != calls.end() ? *giver : calls.size() == replaced.size() ? calls[i] : nullptr;
      paired.replaced.push_back({replaced[i], successor ? std::optional(*successor) : std::nullopt,
                                 replaced.size() == 1 && !calls.empty() && !hasPlace});
    }
  }

  RecordComparer &comparer;
  const Graph &in, &out;
  const Steps a, b;
  PairedBody &paired;
  bool mayExpand = false, wasSure = true;
};

bool RecordComparer::isReplacedCall(NodeId instruction) {
  const NodeId callee = in.kind(instruction) == Kind::Call ? in.linkOf(instruction, FieldId::Callee) : NodeId::None;
  return in.kind(callee) == Kind::Function && mateOf(callee) == NodeId::None;
}

bool RecordComparer::alignSteps(const Body &a, const Body &b, PairedBody &paired) {
  return Aligner(*this, a, b, paired).run();
}

} // namespace bitwring::oracle
