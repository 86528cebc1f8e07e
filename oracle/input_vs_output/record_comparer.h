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
  /// Kinds by name and their nodes, for each instruction or global that has any.
  using AttachmentMap = std::unordered_map<NodeId, std::vector<std::pair<std::string_view, NodeId>>>;

  // fields.cpp: any record.
  void compareFields(Pair pair);
  void compareField(Pair pair, std::uint8_t position, bool repeats);
  void compareWithLaterForm(Pair pair, const records::Field &field, std::uint64_t value);
  void compareOperands(Pair pair, const records::Field &field, const records::Operand *a, const records::Operand *b);
  void compareNumbers(Pair pair, const records::Field &field, std::uint64_t a, std::uint64_t b);
  void compareTexts(Pair pair, records::FieldId field, std::string_view what, std::string_view a, std::string_view b);
  void compareMetadata(Pair pair);
  void lose(Pair pair, std::string_view what, const std::string &inInput, const std::string &cameBack);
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
  bool pairBody(Pair pair, const Body &a, const Body &b);
  void compareBody(Pair pair, const Body &a, const Body &b);
  void compareStep(const Step &a, const Step &b);
  void compareTrailers(const Step &a, const Step &b);
  void compareLists(Pair owner, std::string_view what, std::span<const NodeId> before, std::span<const NodeId> after);
  void compareNames(Pair body);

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
  std::vector<Loss> losses;
  std::size_t lossCount = 0;
};

} // namespace bitwring::oracle
