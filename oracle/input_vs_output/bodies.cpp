// Pairs the arguments, blocks and instructions of two bodies, and compares all that hangs from them.
#include "oracle/input_vs_output/record_comparer.h"

#include <algorithm>
#include <utility>

namespace bitwring::oracle {

using namespace records;

namespace {

std::unordered_map<NodeId, std::string_view> namesIn(const Graph &graph, NodeId body) {
  std::unordered_map<NodeId, std::string_view> names;
  for (const NodeId block : graph.children(body))
    if (graph.kind(block) == Kind::ValueSymbolsBlock)
      for (const NodeId entry : graph.children(block))
        names[graph.linkAt(entry, 0)] = graph.textOf(entry, FieldId::Name);
  return names;
}

} // namespace

RecordComparer::Body RecordComparer::readBody(const Graph &graph, NodeId block) {
  Body body;
  Step next;
  NodeId location = NodeId::None;
  for (const NodeId node : graph.children(block)) {
    const Row &row = graph.row(node);
    if (row.kind == Kind::Argument) {
      body.arguments.push_back(node);
    } else if (row.kind == Kind::BasicBlock) {
      body.blocks.push_back(node);
    } else if (row.kind == Kind::OperandBundle) {
      next.bundles.push_back(node);
    } else if (row.is(trait::Instruction)) {
      next.instruction = node;
      body.steps.push_back(std::exchange(next, {}));
    } else if (row.is(trait::Trailer) && !body.steps.empty()) {
      if (row.kind == Kind::DebugLoc)
        location = node;
      if (row.kind == Kind::DebugLoc || row.kind == Kind::DebugLocAgain)
        body.steps.back().location = location;
      else
        body.steps.back().debugRecords.push_back(node);
    }
  }
  return body;
}

void RecordComparer::takeOutEdgeBlocks(NodeId block, Body &body, std::size_t surplus) {
  auto names = namesIn(out, block);
  const auto isEdge = [&](NodeId mark) { return names[mark].starts_with("phi.constexpr"); };
  if (std::ranges::count_if(body.blocks, isEdge) != static_cast<std::ptrdiff_t>(surplus))
    return;
  std::vector<Step> kept;
  auto current = body.blocks.begin();
  for (Step &step : body.steps) {
    const NodeId instruction = step.instruction;
    if (!isEdge(*current))
      kept.push_back(std::move(step));
    if (!out.row(instruction).is(trait::Terminator))
      continue;
    for (const Operand &operand : out.operands(instruction))
      if (isEdge(*current))
        edgeBlocks[*current].second = operand.node();
      else if (out.kind(operand.node()) == Kind::BasicBlock && isEdge(operand.node()))
        edgeBlocks[operand.node()].first = *current;
    ++current;
  }
  body.steps = std::move(kept);
  std::erase_if(body.blocks, isEdge);
}

RecordComparer::PairedBody RecordComparer::pairBody(Pair pair) {
  const Body a = readBody(in, pair.in);
  Body b = readBody(out, pair.out);
  const auto expandsOnEdge = [&](const Step &step) {
    return in.kind(step.instruction) == Kind::Phi && isIntended({.of = Of::Step, .record = {step.instruction}});
  };
  if (b.blocks.size() > a.blocks.size() && std::ranges::any_of(a.steps, expandsOnEdge)) {
    takeOutEdgeBlocks(pair.out, b, b.blocks.size() - a.blocks.size());
    // The input's own blocks may have the name that tells those apart.
    if (a.blocks.size() != b.blocks.size())
      return {};
  }
  PairedBody paired = {pair};
  if (a.arguments.size() == b.arguments.size() && a.blocks.size() == b.blocks.size()) {
    for (std::size_t i = 0; i < a.arguments.size(); ++i)
      mateOf(a.arguments[i]) = b.arguments[i];
    for (std::size_t i = 0; i < a.blocks.size(); ++i)
      mateOf(a.blocks[i]) = b.blocks[i];
    if (alignSteps(a, b, paired))
      return paired;
  }
  const auto size = [](const Body &body) {
    return std::to_string(body.steps.size()) + " in " + std::to_string(body.blocks.size()) + " blocks";
  };
  lose(pair, "instructions", size(a), size(b));
  return {};
}

void RecordComparer::compareBody(const PairedBody &body) {
  for (const auto &[a, b] : body.steps) {
    compareStep(a, b);
    drain();
  }
  for (const Replacement &replacement : body.replaced)
    compareReplacement(replacement);
  compareNames(body.blocks);
}

void RecordComparer::compareStep(const Step &a, const Step &b) {
  const Pair pair{a.instruction, b.instruction};
  if (in.kind(pair.in) != out.kind(pair.out))
    return loseLink(pair, "kind", pair);
  if (!isReplaced(pair)) {
    compareFields(pair);
    if (in.kind(pair.in) == Kind::Alloca)
      follow(pair, FieldId::AddressSpace, {in.type(pair.in), out.type(pair.out)});
  }
  std::vector<NodeId> bundles = a.bundles;
  std::erase_if(bundles, [&](NodeId bundle) { return isReplaced({bundle}); });
  compareLists(pair, "bundles", bundles, b.bundles);
  compareAttachments(pair);
  compareTrailers(a, b);
}

void RecordComparer::compareTrailers(const Step &a, const Step &b) {
  const Pair pair{a.instruction, b.instruction};
  const auto mayChange = [&](std::string_view what, std::size_t before, std::size_t after) {
    return before + after == 0 ||
           isIntended({.of = Of::Trailers, .record = pair, .before = before, .after = after, .name = what});
  };
  if (!mayChange("debug-records", a.debugRecords.size(), b.debugRecords.size()))
    compareLists(pair, "debug-records", a.debugRecords, b.debugRecords);
  const bool had = a.location != NodeId::None, has = b.location != NodeId::None;
  if (mayChange("location", had, has))
    return;
  if (had != has)
    lose({pair.in, had ? pair.out : b.location}, "location", had ? "one" : "none", has ? "one" : "none", had);
  else if (std::exchange(mateOf(a.location), b.location) != b.location && !isReplaced({a.location, b.location}))
    compareFields({a.location, b.location});
}

void RecordComparer::compareLists(Pair owner, std::string_view what, std::span<const NodeId> before,
                                  std::span<const NodeId> after) {
  if (before.size() != after.size())
    return lose(owner, what, std::to_string(before.size()), std::to_string(after.size()), after.size() < before.size());
  const auto family = [](Kind kind) { return kind == Kind::DebugValueSimple ? Kind::DebugValue : kind; };
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Pair pair{before[i], after[i]};
    if (family(in.kind(pair.in)) != family(out.kind(pair.out)))
      lose(pair, "kind", std::string(in.row(pair.in).name), std::string(out.row(pair.out).name));
    else if (!isReplaced(pair))
      compareFields(pair);
  }
}

void RecordComparer::compareNames(Pair body) {
  auto before = namesIn(in, body.in), after = namesIn(out, body.out);
  if (before.empty() && after.empty())
    return;
  for (const NodeId node : in.children(body.in))
    if (mateOf(node) != NodeId::None && !isReplacedCall(node))
      compareTexts({node, body.out}, FieldId::Name, "names", before[node], after[mateOf(node)]);
}

} // namespace bitwring::oracle
