// What a mutator of the valid family works with: the graph, ways to pick from it and to add to it, and the verifier's
// rules as far as the mutators need them.
//
//   bool makeVolatile(Mutation &m) {
//     const NodeId load = m.pick([&](NodeId node) { return m.graph.kind(node) == Kind::Load; });
//     return load != NodeId::None && m.tryEdit(load, [&] { m.set(load, {FieldId::Volatile, 1}); });
//   }
#pragma once

#include "fuzzers/mutators/aim.h"
#include "fuzzers/mutators/support/choices.h"
#include "fuzzers/mutators/support/list.h"
#include "records/edits/builder.h"
#include "records/edits/facts.h"
#include "records/graph/operators.h"

namespace bitwring::mutators {

using namespace records;

inline constexpr NodeId None = NodeId::None;

/// How far the verifier's view of a node's users restricts edits to the node.
enum class Guard : std::uint8_t {
  Free,
  /// A string or tuple in debug information: it may not become empty text, or hold another kind of node.
  Listed,
  /// Its very value is checked, as for a struct index, a module flag or an aliasee. For an instruction, its operands
  /// are: it calls an intrinsic, say.
  Pinned,
};

class Mutation : public Builder {
public:
  Mutation(Graph &subject, Random &generator) : Builder(subject), random(generator) {}

  Random &random;
  /// What `graft` copies from.
  const Graph *donor = nullptr;
  /// Where the edit should land. May be null.
  const Aim *aim = nullptr;

  /// A node under `block` that suits, or None. Each row is as likely as any other, however few nodes it has,
  /// but one that is aimed at mostly comes first.
  template <typename Predicate> NodeId pick(Predicate &&suits, NodeId block = NodeId{1}) {
    const std::uint64_t salt = random.next() | 1;
    const bool isAiming = aim && !random.oneIn(4);
    NodeId chosen = None;
    std::uint64_t best = 0, seen = 0;
    graph.forEach(
        [&](NodeId node) {
          const Row &row = graph.row(node);
          const std::uint64_t rank = scramble(salt * (row.index + 1)) >> 1 | std::uint64_t{isAiming && aim->isAt(row)}
                                                                                 << 63;
          if (rank < best || !suits(node))
            return;
          seen = rank > std::exchange(best, rank) ? 1 : seen + 1;
          if (random.oneIn(seen))
            chosen = node;
        },
        block);
    return chosen;
  }
  NodeId pickKind(Kind kind, NodeId block = NodeId{1}) {
    return pick([&](NodeId node) { return graph.kind(node) == kind; }, block);
  }
  /// Likewise a node and the position of an operand that suits.
  template <typename Predicate> std::pair<NodeId, std::size_t> pickOperand(Predicate &&suits) {
    const auto positionIn = [&](NodeId node, bool any) {
      std::size_t chosen = Nowhere, seen = 0;
      for (std::size_t i = 0; i < graph.operands(node).size() && !(any && seen > 0); ++i)
        if (suits(node, i) && (++seen == 1 || random.oneIn(seen)))
          chosen = i;
      return chosen;
    };
    const NodeId node = pick([&](NodeId candidate) { return positionIn(candidate, true) != Nowhere; });
    return {node, positionIn(node, false)};
  }
  /// An instruction before which any other may go, or None.
  NodeId pickPlace(NodeId block = NodeId{1});
  bool isPlace(NodeId instruction);
  /// Whether a node may link to a constant or metadata node: the module's, or one of the same function.
  bool canSee(NodeId body, NodeId target) const {
    const NodeId owner = graph.parent(graph.parent(target));
    return owner == body || graph.kind(owner) != Kind::FunctionBlock;
  }

  // guards.cpp
  Guard guardOf(NodeId node);
  bool isFree(NodeId node) { return guardOf(node) == Guard::Free; }
  /// Call after an edit, so that guards are found afresh.
  void forget() { guards.clear(); }
  /// Whether any other value of the same type would do for the operand.
  bool isOrdinaryUse(NodeId user, std::size_t position);
  /// Whether any instruction may use the value.
  bool isOrdinaryValue(NodeId value);

  // rules.cpp
  /// Whether the verifier accepts the node's own fields, and the module's writer could have written them.
  bool obeysRules(NodeId node);
  /// Makes the fields that follow from others agree with them.
  void settle(NodeId node);
  /// Runs `edit`, which changes one node's row or operands, and undoes it if it broke a rule or changed nothing.
  bool tryEdit(NodeId node, const std::function<void()> &edit);

  // fields.cpp and links.cpp
  /// Changes one of the node's numbers, enumerators or flags, within the rules.
  bool varyField(NodeId node);
  /// Changes one of a metadata node's or a trailer's links, within the rules.
  bool varyLink(NodeId node, std::size_t position);

  // choose_value.cpp
  /// A plain type, old or new.
  NodeId chooseType(unsigned depth = 0);
  /// One that an argument may have: also a scalable vector or a target's type.
  NodeId chooseArgumentType();
  NodeId chooseIntegerType();
  NodeId chooseFloatType();
  /// The type itself, or now and then a vector of it.
  NodeId maybeVector(NodeId scalar);
  NodeId chooseFunctionType();
  /// In the module, or perhaps in `body`.
  NodeId chooseConstant(NodeId type, NodeId body = None, unsigned depth = 0);
  /// A constant, or a value that dominates the instruction.
  NodeId chooseValue(NodeId type, NodeId instruction);
  /// Likewise, of any type that an argument may have.
  NodeId chooseAnyValue(NodeId instruction);
  /// The operands of an integer of this width, as a writer gives them.
  std::vector<std::uint64_t> chooseWords(std::uint64_t width);
  /// A name that nothing of this kind has, and that means nothing to LLVM.
  Operand freshName(Kind kind, NodeId body = None);

  // choose_metadata.cpp
  /// Metadata with one of the traits (any if 0) that a node in `body` can see: old, hoisted or new. May be None.
  NodeId chooseMetadata(std::uint32_t wants, NodeId body);
  /// A valid node of the row with nothing in it that it need not have, or None.
  NodeId createMetadata(const Row &row, NodeId body);
  Givens chooseExpression();

  static constexpr std::size_t Nowhere = ~std::size_t{0};

private:
  void findGuards();
  NodeId chooseAddress(NodeId type, NodeId body, unsigned depth);
  NodeId chooseScalar(NodeId type, NodeId body, unsigned depth);
  NodeId chooseAggregate(NodeId type, NodeId body, unsigned depth);

  std::vector<Guard> guards;
};

/// The subprogram of a local scope, or of a node that has one, or None.
NodeId subprogramOf(const Graph &graph, NodeId node);
/// The subprogram that is attached to a function's block, or None.
NodeId attachedSubprogram(const Graph &graph, NodeId body);
/// The DWARF tags that a kind of node may have. Empty if it may have any.
std::span<const std::uint16_t> tagsOf(Kind kind);
/// Whether a list has an attribute with one of the names.
bool hasAttribute(const Graph &graph, NodeId list, std::initializer_list<std::string_view> names);

} // namespace bitwring::mutators
