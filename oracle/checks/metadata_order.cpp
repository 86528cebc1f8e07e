// `metadata-order`: B's metadata is where our model of the enumerator says, and writing M' puts it there again. These
// are promises of LLVM's writer and not of the format, so the input's own order is never looked at.
#include "oracle/record_vs_module/order_model.h"
#include "oracle/record_vs_module/written.h"

#include "oracle/exchange.h"
#include "records/graph/describe.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Metadata.h"

namespace bitwring::oracle {
namespace {

using records::FieldId;
using records::Graph;
using records::Kind;
using records::NodeId;
namespace trait = records::trait;

MetadataClass classOf(const Graph &graph, NodeId node) {
  const records::Row &row = graph.row(node);
  if (row.is(trait::ValueAsMetadata))
    // The writer gives a label its block's number, which links to whichever value has that id.
    return graph.row(graph.linkOf(node, FieldId::Value)).is(trait::Constant) &&
                   graph.kind(graph.linkOf(node, FieldId::Type)) != Kind::TypeLabel
               ? MetadataClass::Constant
               : MetadataClass::Local;
  return row.is(trait::String)    ? MetadataClass::String
         : row.is(trait::ArgList) ? MetadataClass::ArgList
         : graph.isDistinct(node) ? MetadataClass::Distinct
                                  : MetadataClass::Uniqued;
}

/// The module's metadata and then each function's.
std::vector<NodeId> metadataOf(const Graph &graph) {
  std::vector<NodeId> nodes;
  const auto addFrom = [&](NodeId owner) {
    for (const NodeId node : graph.children(graph.child(owner, Kind::MetadataBlock)))
      if (graph.row(node).defines == records::Space::Metadata)
        nodes.push_back(node);
  };
  addFrom(graph.module());
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == Kind::FunctionBlock)
      addFrom(node);
  return nodes;
}

/// Needs nothing but the file.
void checkClasses(Trip &trip, const Graph &graph, std::span<const NodeId> nodes) {
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const MetadataClass before = classOf(graph, nodes[i - 1]), sort = classOf(graph, nodes[i]);
    if (sort < before && graph.parent(nodes[i - 1]) == graph.parent(nodes[i]))
      return trip.report("classes/" + llvm::Twine(name(before)) + "-before-" + name(sort),
                         llvm::Twine(locate(graph, nodes[i])) + " is " + name(sort) + " metadata, and follows " +
                             name(before) + " metadata");
  }
}

class ModelCheck {
public:
  ModelCheck(RoundTrip &running, const Graph &written)
      : trip(running), graph(written), pairing(trip.shared<OriginalPairing>()),
        model(predictMetadataOrder(trip.original())), ranks(graph.size()) {}

  void run(std::span<const NodeId> nodes) {
    bool arePlaced = true;
    for (const NodeId node : nodes)
      arePlaced &= checkBlock(node);
    if (!arePlaced)
      return;
    // Ranks are told apart class by class, so that a class out of place is not reported here again.
    for (const NodeId node : nodes)
      if (!checkOperands(node))
        return;
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      const NodeId before = nodes[i - 1], node = nodes[i];
      const MetadataClass sort = classOf(graph, node);
      if (rank(before) > rank(node) && graph.parent(before) == graph.parent(node) && classOf(graph, before) == sort)
        return trip.report("sequence/" + llvm::Twine(name(sort)),
                           locate(graph, node) + " should come before " + describeNode(graph, before));
    }
  }

private:
  std::uint32_t rank(NodeId node) const { return ranks[index(node)]; }

  bool checkBlock(NodeId node) {
    const auto *metadata = pairing.object<llvm::Metadata>(node);
    const auto *owner = llvm::cast_or_null<llvm::Function>(pairing.object<llvm::Value>(graph.enclosingBody(node)));
    if (const auto list = model.argListRanks.find({owner, metadata}); list != model.argListRanks.end()) {
      ranks[index(node)] = list->second;
      return true;
    }
    const auto place = model.places.find(metadata);
    if (place == model.places.end()) {
      trip.report("block/unreached", locate(graph, node) + " is written, though nothing there reaches it");
      return false;
    }
    ranks[index(node)] = place->second.rank;
    if (const llvm::Function *predicted = place->second.owner; predicted != owner) {
      trip.report(owner ? "block/not-its-function" : "block/needlessly-global",
                  locate(graph, node) + " belongs in the block of " +
                      (predicted ? "function " + inQuotes(predicted->getName()) : "the module"));
      return false;
    }
    return true;
  }

  /// The model ranks a uniqued operand after its uniqued user only to break a cycle.
  bool checkOperands(NodeId node) {
    for (const records::Operand &operand : graph.operands(node)) {
      const NodeId target = operand.node();
      if (operand.forward() && graph.row(target).is(trait::Node) && rank(target) < rank(node) &&
          !graph.isDistinct(target) && !graph.isDistinct(node)) {
        trip.report("operand-after-user",
                    locate(graph, node) + " comes before its uniqued operand, " + describeNode(graph, target));
        return false;
      }
    }
    return true;
  }

  RoundTrip &trip;
  const Graph &graph;
  const Pairing &pairing;
  const MetadataOrder model;
  std::vector<std::uint32_t> ranks;
};

/// Whether two nodes of two files have the same id, fields and metadata operands.
bool standAlike(const Graph &first, NodeId a, const Graph &second, NodeId b) {
  using records::Operand;
  return first.kind(a) == second.kind(b) && first.number(a) == second.number(b) &&
         std::ranges::equal(first.operands(a), second.operands(b), [&](const Operand &x, const Operand &y) {
           if (x.is() != y.is() || x.is() == Operand::Is::Text)
             return x.is() == y.is() && first.text(x) == second.text(y);
           if (!x.isLink())
             return x.number() == y.number();
           return first.row(x.node()).defines != records::Space::Metadata ||
                  first.number(x.node()) == second.number(y.node());
         });
}

void checkSecondWriting(Trip &trip, const Graph &graph, std::span<const NodeId> nodes, std::string_view bitcode,
                        const Cause &cause) {
  if (bitcode == trip.bitcode())
    return;
  const Graph again = records::link(bitcode).graph;
  const std::vector<NodeId> others = metadataOf(again);
  const auto [node, other] =
      std::ranges::mismatch(nodes, others, [&](NodeId a, NodeId b) { return standAlike(graph, a, again, b); });
  if (node != nodes.end() || other != others.end())
    trip.report("second-writing",
                "the first writing has " + (node == nodes.end() ? "no more metadata" : locate(graph, *node)) +
                    "\n  where the second has " +
                    (other == others.end() ? "no more" : "another " + describeNode(again, *other)),
                cause);
}

} // namespace

void checkMetadataOrder(RoundTrip &trip) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);
  const std::vector<NodeId> nodes = metadataOf(written.graph);
  if (nodes.empty())
    return;
  checkClasses(trip, written.graph, nodes);
  if (trip.shared<OriginalPairing>().metadataInDoubt)
    return trip.skip("the written records could not all be paired with the module's metadata");
  ModelCheck(trip, written.graph).run(nodes);
  const bool isInOrder = std::ranges::count(trip.result().findings, "metadata-order", &Finding::check) == 0;
  if (isInOrder && trip.has(Needs::VerifiedReread) && trip.shared<OriginalPairing>().mismatches.empty() &&
      trip.shared<RereadPairing>().mismatches.empty())
    checkSecondWriting(trip, written.graph, nodes, trip.write(trip.reread()),
                       {Cause::Kind::ModulesDiffer, &trip.original()});
}

void checkMetadataOrder(Exchange &trip) {
  if (trip.subject().release < records::Release{3, 9})
    return trip.skip("before LLVM 3.9 the writer kept another order");
  const Graph *graph = trip.writtenGraph();
  if (!graph)
    return;
  const std::vector<NodeId> nodes = metadataOf(*graph);
  checkClasses(trip, *graph, nodes);
  const std::string &again = trip.secondAnswer().bitcode;
  if (!nodes.empty() && !again.empty() && again != trip.bitcode() && trip.losses().all.empty() &&
      !trip.losses().upgradesOwnOutput)
    checkSecondWriting(trip, *graph, nodes, again, {Cause::Kind::ModulesDiffer});
}

} // namespace bitwring::oracle
