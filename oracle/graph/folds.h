// What LLVM's reader changes on purpose in a file of its own release. `records` expects every other field to survive.
// docs/graph-checks.md lists the folds.
#pragma once

#include "records/graph/graph.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseSet.h"

#include <optional>

namespace bitwring::oracle {

/// The major version of the LLVM under test, as the schema counts.
records::Release linkedRelease();

/// Whether the schema says that the linked release writes this value in this field.
bool isDeclared(const records::Field &field, std::uint64_t value);

/// Undoes the coding of a signed operand.
std::uint64_t unfoldSign(std::uint64_t operand);
/// The integer that a run of signed words makes, cut or extended to `width` bits.
llvm::APInt wideInteger(std::span<const records::Operand> words, unsigned width);
/// Whether two runs of operands in Coding::Range give the same range.
bool sameRange(std::span<const records::Operand> a, std::span<const records::Operand> b);
/// The operands of a field that does not interleave with others.
std::span<const records::Operand> operandsOf(const records::Graph &graph, records::NodeId node, std::string_view field);

class Folds {
public:
  /// `stripped`: the input's debug info had no current version.
  Folds(const records::Graph &input, bool stripped);

  /// The reader may give the node other contents altogether.
  bool replaces(records::NodeId node) const;
  /// The reader drops, moves or fills in this field of this node.
  bool rewrites(records::NodeId node, const records::Field &field) const;
  /// What a number that the schema declares should come back as, if that can be told.
  std::optional<std::uint64_t> number(records::NodeId node, const records::Field &field, std::uint64_t value) const;
  /// Whether the node should come back distinct, short of becoming its own operand.
  bool isDistinct(records::NodeId node) const;
  /// The `spFlags` that a subprogram of any layout should come back with.
  std::optional<std::uint64_t> subprogramFlags(records::NodeId node) const;

  /// It is a constant expression that LLVM may simplify, or turn into instructions.
  bool mayFold(records::NodeId constant) const;
  /// The reader may make several instructions of this one, or of its operands.
  bool mayExpand(records::NodeId instruction) const;
  /// The reader may drop, rewrite or add an attachment of this kind. `attached` is None for one that it added.
  bool rewritesAttachment(records::NodeId owner, std::string_view kind, records::NodeId attached) const;
  bool rewritesNamedMetadata(std::string_view name) const;
  bool rewritesModuleFlag(records::NodeId flag) const;

  /// Debug info was stripped, or is of an age at which the reader rebuilds it.
  bool losesDebugInfo = false;
  bool hasTypedPointers = false;
  /// Annotations that the reader turns into attributes and calling conventions.
  bool hasKernelAnnotations = false;
  bool hasFastAtomicsAttribute = false;

private:
  void survey(records::NodeId node);
  bool isStable(records::NodeId constant, unsigned depth) const;
  std::optional<std::uint64_t> operatorFlags(records::NodeId node, std::uint64_t value) const;

  const records::Graph &graph;
  bool hasExpressions = false, hasOldStrings = false, hasLocalImports = false;
  /// Members of identified types that share a name, and that LLVM therefore takes for one another.
  llvm::DenseSet<records::NodeId> namesakes;
};

/// An intrinsic or another name that LLVM keeps for itself, and may upgrade.
bool isReservedName(std::string_view name);

} // namespace bitwring::oracle
