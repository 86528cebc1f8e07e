// Walks the input's graph beside B's, and reports each reachable field that did not come back. The schema drives the
// comparison, so a new row or field is covered with no new code; folds.h has the exceptions.
#pragma once

#include "oracle/graph/folds.h"
#include "oracle/record_vs_module/written.h"

#include "llvm/ADT/DenseMap.h"

namespace bitwring::oracle {

class Survival {
public:
  Survival(RoundTrip &running, const records::Graph &input);
  void run();

private:
  using NodeId = records::NodeId;
  /// A node of the input and what it came back as.
  struct Pair {
    NodeId in = NodeId::None, out = NodeId::None;
  };
  /// An instruction and the records around it.
  struct Step {
    NodeId instruction = NodeId::None, location = NodeId::None;
    llvm::SmallVector<NodeId, 0> bundles, debugRecords;
  };
  struct Body {
    std::vector<NodeId> arguments, blocks;
    std::vector<Step> steps;
  };
  /// Kinds by name and their nodes, for each instruction or global that has any.
  using AttachmentMap = llvm::DenseMap<NodeId, llvm::SmallVector<std::pair<std::string_view, NodeId>, 2>>;

  // survival.cpp: any record.
  void compareFields(Pair pair);
  void compareField(Pair pair, std::uint8_t field, bool repeats);
  void compareOperands(Pair pair, const records::Field &field, const records::Operand *a, const records::Operand *b);
  void compareNumbers(Pair pair, const records::Field &field, std::uint64_t a, std::uint64_t b);
  void compareMetadata(Pair pair);
  void follow(Pair user, std::string_view field, Pair target);
  void followMetadata(Pair user, std::string_view field, Pair target);
  void drain();
  void lose(Pair pair, std::string_view what, const llvm::Twine &inInput, const llvm::Twine &cameBack);
  void loseLink(Pair user, std::string_view field, Pair target);

  // survival_constants.cpp
  void compareConstants(Pair user, std::string_view field, Pair target);
  void compareElements(Pair pair);
  /// False if the values differ. True also where that cannot be told.
  bool sameScalar(Pair pair) const;

  // survival_attributes.cpp
  void compareAttributes(Pair user, Pair lists);
  bool cannotCarry(NodeId user, std::uint64_t slot, std::string_view attribute) const;

  // survival_module.cpp
  void pairGlobals(records::Kind kind, std::string_view what);
  void compareTexts();
  void compareNamedMetadata();
  static Body readBody(const records::Graph &graph, NodeId body);
  static AttachmentMap readAttachments(const records::Graph &graph);
  bool pairBody(Pair pair, const Body &a, const Body &b);
  void compareBody(Pair pair, const Body &a, const Body &b);
  void compareStep(const Step &a, const Step &b);
  void comparePhi(Pair pair);
  void compareAttachments(Pair owner);
  void compareNames(Pair body);

  NodeId &mateOf(NodeId node) { return mates[records::index(node)]; }

  RoundTrip &trip;
  const records::Graph &in, &out;
  const Folds folds;
  /// What each node of the input came back as. A constant or a tuple may come back several times, and is in `seen`.
  std::vector<NodeId> mates;
  /// For a distinct node of B, the one of the input that it came from.
  std::vector<NodeId> origins;
  llvm::DenseSet<std::pair<NodeId, NodeId>> seen;
  std::vector<Pair> pending;
  std::vector<Pair> globals;
  AttachmentMap attachedIn, attachedOut;
  bool keepsTypeTags = false;
  std::size_t losses = 0;
};

/// Whether a name came back, perhaps with the number that LLVM adds to tell namesakes apart.
bool nameSurvives(std::string_view before, std::string_view after);

} // namespace bitwring::oracle
