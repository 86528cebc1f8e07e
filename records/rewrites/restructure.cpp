// Changes which blocks and optional records a file has.
#include "records/rewrites/blocks.h"
#include "records/rewrites/rewrite.h"

namespace bitwring::records {
namespace {

/// The places between children that no forward reference crosses: a reader settles those at the end of each block.
std::vector<std::size_t> cuts(const Graph &graph, NodeId block, std::vector<std::uint32_t> &positions) {
  const auto children = graph.children(block);
  for (std::size_t i = 0; i < children.size(); ++i)
    positions[index(children[i])] = i;
  std::vector<std::size_t> found;
  std::size_t reach = 0;
  for (std::size_t i = 0; i <= children.size(); ++i) {
    if (reach <= i)
      found.push_back(i);
    if (i == children.size())
      break;
    for (const Operand &operand : graph.operands(children[i]))
      if (graph.parent(operand.node()) == block)
        reach = std::max<std::size_t>(reach, positions[index(operand.node())] + 1);
  }
  return found;
}

bool maySplit(const Graph &graph, NodeId block) {
  const Kind kind = graph.kind(block);
  if (kind == Kind::MetadataBlock)
    // The upgrades of older forms run at the end of each block, on what has been read by then.
    return !hasOldTypeRefs(graph, block) && std::ranges::none_of(graph.children(block), [&](NodeId node) {
      return graph.row(node).is(trait::Node) && graph.row(node).until != NoEnd;
    });
  return kind == Kind::ConstantsBlock || kind == Kind::MetadataKindsBlock || kind == Kind::AttachmentsBlock ||
         kind == Kind::UseListsBlock || (kind == Kind::ValueSymbolsBlock && graph.enclosingBody(block) != NodeId::None);
}

NodeId unknownBlock(Graph &graph, Random &random, unsigned depth = 0) {
  // Clear of the ids that releases to come will take, and of every length of number.
  const NodeId block = graph.add(Kind::UnknownBlock,
                                 {Operand::makeNumber(0, random.between(100, random.pick({127U, 20000U, 1U << 30})))});
  for (std::uint64_t left = random.below(4); left > 0; --left) {
    std::vector<Operand> operands = {Operand::makeNumber(0, random.below(70))};
    for (std::uint64_t more = random.below(5); more > 0; --more) {
      const std::uint64_t bits = random.next();
      operands.push_back(Operand::makeNumber(1, bits >> random.below(64)));
    }
    graph.append(block, depth < 2 && random.oneIn(4) ? unknownBlock(graph, random, depth + 1)
                                                     : graph.add(rowOf(Kind::UnknownRecord), operands));
  }
  return block;
}

} // namespace

void splitBlocks(Graph &graph, Random &random) {
  std::vector<std::uint32_t> positions(graph.size());
  std::vector<NodeId> parents = blocksOfKind(graph, Kind::FunctionBlock);
  parents.push_back(graph.module());
  for (const NodeId parent : parents) {
    std::vector<NodeId> siblings;
    for (const NodeId block : copyOfChildren(graph, parent)) {
      siblings.push_back(block);
      if (!maySplit(graph, block) || random.oneIn(3))
        continue;
      const std::vector<NodeId> children = copyOfChildren(graph, block);
      const auto cut = children.begin() + random.pick(cuts(graph, block, positions));
      siblings.push_back(graph.add(graph.kind(block), {}));
      graph.setChildren(block, {children.begin(), cut});
      graph.setChildren(siblings.back(), {cut, children.end()});
    }
    graph.setChildren(parent, std::move(siblings));
  }
}

void addUnknownBlocks(Graph &graph, Random &random) {
  std::vector<NodeId> hosts;
  graph.forEach([&](NodeId node) {
    if (isBlock(graph.kind(node)) && graph.kind(node) != Kind::IdentificationBlock && random.oneIn(4))
      hosts.push_back(node);
  });
  for (const NodeId host : hosts) {
    // A reader that looks for the next body expects nothing else between bodies.
    const std::size_t position = random.between(0, firstOf(graph, host, {Kind::FunctionBlock}));
    graph.insert(host, position, unknownBlock(graph, random));
  }
}

void useLongForms(Graph &graph, Random &random) {
  const bool oldStrings = random.oneIn(2);
  NodeId lastLocation = NodeId::None;
  graph.forEach([&](NodeId node) {
    const Kind kind = graph.kind(node);
    // In a record of its own, such a string asks for the upgrade of loop hints.
    if (kind == Kind::MdString && oldStrings && !graph.textOf(node, FieldId::Text).starts_with("llvm.vectorizer."))
      graph.setRow(node, rowOf(Kind::MdStringOld));
    if (kind == Kind::DebugLoc || kind == Kind::FunctionBlock)
      lastLocation = kind == Kind::DebugLoc ? node : NodeId::None;
    if (kind == Kind::DebugLocAgain && lastLocation != NodeId::None) {
      graph.setRow(node, rowOf(Kind::DebugLoc));
      graph.setOperands(node, graph.operands(lastLocation));
    }
  });
}

void dropOffsets(Graph &graph, Random &) { graph.layout.functionOffsets = graph.layout.metadataIndex = false; }

void chooseMetadataIndex(Graph &graph, Random &random) {
  graph.layout.metadataIndex = (!graph.layout.metadataIndex || random.oneIn(2)) &&
                               !hasOldTypeRefs(graph, graph.child(graph.module(), Kind::MetadataBlock));
}

void chooseFunctionOffsets(Graph &graph, Random &random) {
  // Releases before 3.8, which wrote no identification, cannot read the offsets.
  graph.layout.functionOffsets = !graph.producer().empty() && random.oneIn(2);
}

void chooseWrapper(Graph &graph, Random &random) {
  constexpr std::uint32_t Arm64 = 0x0100000C, ApiLevel = 24, CompilerVersion = 2400;
  graph.layout.wrapper = random.pick<std::optional<Wrapper>>(
      {std::nullopt, Wrapper::darwin(Arm64), Wrapper::android(ApiLevel, CompilerVersion, 3)});
}

} // namespace bitwring::records
