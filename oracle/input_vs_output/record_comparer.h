// The state of one comparison of records, shared by the files of this folder.
#pragma once

#include "oracle/input_vs_output/compare_records.h"
#include "oracle/intended/change.h"
#include "oracle/wording.h"

#include <set>
#include <unordered_map>

namespace bitwring::oracle {

class RecordComparer {
public:
  RecordComparer(const records::Graph &input, const records::Graph &output, intended::Exemptions &table);
  std::vector<Loss> run() &&;

private:
  using NodeId = records::NodeId;
  using Pair = intended::NodePair;
  using Change = intended::Change;
  using Of = intended::Change::Of;

  /// An instruction and the records around it.
  struct Step {
    NodeId instruction = NodeId::None, location = NodeId::None;
    std::vector<NodeId> bundles, debugRecords;
  };
  struct Body {
    std::vector<NodeId> arguments, blocks;
    std::vector<Step> steps;
  };
  /// A call that the reader replaced, and the one that stands for it, if one does.
  struct Replacement {
    Step call;
    std::optional<Step> successor;
    /// It became instructions of which none has a location.
    bool isUnplaced = false;
  };
  struct PairedBody {
    Pair blocks;
    std::vector<std::pair<Step, Step>> steps;
    std::vector<Replacement> replaced;
  };
  class Aligner;
  /// Kinds by name and their nodes, for each instruction or global that has any.
  using AttachmentMap = std::unordered_map<NodeId, std::vector<std::pair<std::string_view, NodeId>>>;

  // fields.cpp: any record.
  void compareFields(Pair pair);
  void compareField(Pair pair, std::uint8_t position, bool repeats);
  void compareOperands(Pair pair, const records::Field &field, const records::Operand *a, const records::Operand *b);
  void compareNumbers(Pair pair, const records::Field &field, std::uint64_t a, std::uint64_t b);
  void compareTexts(Pair pair, records::FieldId field, std::string_view what, std::string_view a, std::string_view b);
  void compareMetadata(Pair pair);
  /// `isGone` tells a mere loss from a change.
  void lose(Pair pair, std::string_view what, const std::string &inInput, const std::string &cameBack,
            bool isGone = false);
  /// Puts the place before the message.
  void addLoss(Loss loss);

  // links.cpp
  void follow(Pair user, records::FieldId field, Pair target, std::string_view what = {});
  void followType(Pair user, std::string_view what, Pair target);
  void followMetadata(Pair user, std::string_view what, Pair target);
  void loseLink(Pair user, std::string_view what, Pair target);
  void drain();

  // constants.cpp
  void compareConstants(Pair user, std::string_view what, Pair target);
  void compareElements(Pair pair);
  void compareExpanded(Pair pair);
  void compareExpansion(Pair user, std::string_view what, Pair target);

  // attributes.cpp
  void compareAttributes(Pair user, Pair lists);

  // globals.cpp
  void pairGlobals(records::Kind kind, std::string_view what);
  void markMerged(records::Kind kind, records::FieldId field);
  void compareModuleTexts();
  void compareNamedMetadata();
  static AttachmentMap readAttachments(const records::Graph &graph);
  void compareAttachments(Pair owner);

  // bodies.cpp
  static Body readBody(const records::Graph &graph, NodeId block);
  void takeOutEdgeBlocks(NodeId block, Body &body, std::size_t surplus);
  PairedBody pairBody(Pair pair);
  void compareBody(const PairedBody &body);
  void compareStep(const Step &a, const Step &b);
  void compareTrailers(const Step &a, const Step &b);
  void compareLists(Pair owner, std::string_view what, std::span<const NodeId> before, std::span<const NodeId> after);
  void compareNames(Pair body);

  // alignment.cpp
  bool alignSteps(const Body &a, const Body &b, PairedBody &paired);
  bool isReplacedCall(NodeId instruction);

  // intrinsics.cpp
  NodeId findIntrinsic(NodeId declaration);
  void compareReplacement(const Replacement &replacement);
  std::string_view lostAttribute(Pair calls);
  void compareDeclarations();

  bool isIntended(const Change &change) { return excuses(exemptions, files, change); }
  /// The reader may give the record other contents altogether.
  bool isReplaced(Pair pair) { return isIntended({.of = Of::Record, .record = pair}); }
  NodeId &mateOf(NodeId node) { return files.mates[records::index(node)]; }

  const records::Graph &in, &out;
  intended::Exemptions &exemptions;
  intended::BothFiles files;
  /// For a node of the output, the first of the input that it came from.
  std::vector<NodeId> origins;
  /// A constant or a tuple may come back several times.
  std::set<std::pair<NodeId, NodeId>> seen;
  std::vector<Pair> pending, globals;
  AttachmentMap attachedIn, attachedOut;
  /// For a block that the reader put on an edge to work out a phi's operand, the blocks at its two ends.
  std::unordered_map<NodeId, std::pair<NodeId, NodeId>> edgeBlocks;
  /// LLVM's own globals of the output, by their names less any types.
  std::multimap<std::string_view, NodeId> reserved;
  /// Functions that were upgraded, and of whose calls none is known to live on.
  std::set<NodeId> withoutSuccessor;
  std::vector<Loss> losses;
  std::size_t lossCount = 0;
};

} // namespace bitwring::oracle
