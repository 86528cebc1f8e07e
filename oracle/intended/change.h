// The question that the comparer of records puts to the table of exemptions.
#pragma once

#include "oracle/intended/exemptions.h"
#include "records/graph/attributes.h"

#include <map>
#include <set>

namespace bitwring::oracle::intended {

/// A node of the input, and what it came back as.
struct NodePair {
  records::NodeId in = records::NodeId::None, out = records::NodeId::None;
};

struct Change {
  enum class Of : std::uint8_t {
    // Asked before comparing, so a rule that holds leaves all of it uncompared.
    Global,     ///< `record`, called `name`, may be gone or replaced.
    Record,     ///< Any field of `record`.
    Step,       ///< Instructions may stand before the instruction `record`, to work out its operands.
    Link,       ///< `field` of `record`, which leads to `target`.
    Attachment, ///< The `before` and `after` attachments of kind `name` on `record`. `target` is the first.
    Trailers,   ///< The "location" or the "debug-records" of the instruction `record`, likewise counted.
    // Asked about a difference.
    Declaration, ///< The output declares the intrinsic `name`, and the input does not.
    Kind,        ///< `record` came back as another kind of record.
    Number,      ///< `field`, or the part of `holder` with that id, went from `before` to `after`.
    Text,        ///< `field` went from `oldText` to `newText`. For the module's own texts, `name` is the record's.
    Constant,    ///< `target`, which `record` uses, has another value.
    List,        ///< The named metadata `name` has `after` operands for `before`, or is gone.
    Attribute,   ///< `record` `had` and `has` it, either of which may be null. `given` is all that it had.
  };

  Of of;
  NodePair record;
  records::FieldId field = records::FieldId::None;
  std::uint64_t before = 0, after = 0;
  /// The field that holds a number, if one does, and all that the input has there.
  const records::Field *holder = nullptr;
  std::uint64_t whole = 0;
  NodePair target;
  std::string_view name, oldText, newText;
  const records::AttributeSet *given = nullptr;
  const records::ListedAttribute *had = nullptr, *has = nullptr;

  const records::ListedAttribute &attribute() const { return had ? *had : *has; }
};

/// Both graphs, and what rules need to know of the input as a whole, gathered in one pass.
struct BothFiles {
  using NodeId = records::NodeId;

  BothFiles(const records::Graph &input, const records::Graph &output, records::Release reader);

  const records::Graph &in, &out;
  const records::Release release;
  /// What each node of the input came back as, so far as the comparer has got.
  std::vector<NodeId> mates;

  /// The input's triple, and the output's data layout.
  std::string_view triple, layout;
  bool hasDebugVersion = false, hasLocations = false, hasArcMarker = false;
  /// Some TBAA tag is not of the plain shapes that every verifier accepts.
  bool mayHaveMalformedTag = false;
  /// Members of identified types that share a name, and comdats that do.
  std::set<NodeId> namesakes;
  /// What nvvm.annotations name.
  std::set<NodeId> annotatedKernels;
  /// Instructions with an attachment of kind "dbg".
  std::set<NodeId> locatedByAttachment;
  /// For a subprogram, how many of its own a compile unit lists that the reader moves to it.
  std::map<NodeId, std::size_t> listedLocals;
  /// Whether a constant may become instructions, for those that have been asked about.
  mutable std::map<NodeId, bool> expansions;

  /// Whether any record of the output has this name.
  bool outputNames(std::string_view name) const;
  /// The attributes of a function, a call or a variable of the input.
  const records::AttributeSet &attributesOf(NodeId holder) const;

private:
  void survey(NodeId node);
  void surveyNamedMetadata(NodeId list);
  void surveyUnit(NodeId unit);
  void surveyAttachments(NodeId record);

  std::map<std::tuple<records::Kind, std::string_view, std::string_view>, NodeId> byName;
  std::set<NodeId> plainTags;
  mutable std::optional<std::set<std::string_view>> namesInOutput;
  mutable std::map<NodeId, records::AttributeSet> attributeSets;
};

/// The scope of an import, a type or a variable that a compile unit lists.
records::NodeId scopeOfListed(const records::Graph &graph, records::NodeId entity);

/// Whether a rule of an exemption that holds in the release says that LLVM means this change.
bool excuses(Exemptions &table, const BothFiles &files, const Change &change);

/// Makes the records say what importing with default options should read. False if that is what they said.
bool applyImportRules(Exemptions &table, records::Graph &graph);

} // namespace bitwring::oracle::intended
