// What lint's rules share: a way to report, and the questions that several of them ask. A rule passes over whatever
// the linker could not resolve, so that one fault gives one error.
#pragma once

#include "records/graph/types.h"
#include "records/lint/collector.h"
#include "records/schema/float_bits.h"

#include <variant>

namespace bitwring::records::rules {

/// A record, or one of its operands.
struct At {
  NodeId node;
  const Operand *operand = nullptr;

  NodeId target() const { return operand ? operand->node() : NodeId::None; }
  std::uint64_t number() const { return operand ? operand->number() : 0; }
};

/// Fills a "{}" in a message. A node is described, and a type spelled out.
using Word = std::variant<std::string_view, std::uint64_t, NodeId>;
using Words = std::initializer_list<Word>;

/// Stands for whichever release follows those that the schema describes.
inline constexpr Release FutureRelease{NewestRelease.major + 1, 0};

/// From `OldestRelease` to `NewestRelease`.
inline constexpr auto Releases = [] {
  constexpr std::uint8_t Minors = 10;
  std::array<Release, Minors + NewestRelease.major - OldestRelease.major> all;
  for (std::uint8_t i = 0; Release & each : all) {
    each = i < Minors ? Release{OldestRelease.major, i} : Release{static_cast<std::uint8_t>(i - Minors + 4)};
    ++i;
  }
  return all;
}();

/// LLVM 15 reads a file of typed pointers as it stands. Later releases read every pointer as opaque.
inline constexpr Release OpaqueRelease{16};

class Checker {
public:
  /// Without a collector, it only notes whether there was an error.
  explicit Checker(const Graph &subject, Collector *destination = nullptr, std::optional<Release> askedFor = {});

  const Graph &graph;
  /// What the file names as its writer, if that is LLVM.
  const std::optional<Release> producer;
  /// The release that the file is held to, if any.
  const std::optional<Release> reader;
  /// The module has debug info of the current version, so LLVM's reader verifies it and aborts if it is broken.
  bool readerVerifies = false;

  void error(std::string_view rule, At at, std::string_view format, Words words = {});
  void warning(std::string_view rule, At at, std::string_view format, Words words = {});
  /// For what only LLVM's verifier refuses.
  void invalid(std::string_view rule, At at, std::string_view format, Words words = {});
  /// For what no release so far reads: an error, unless a later one wrote the file.
  void unknown(std::string_view rule, At at, std::string_view format, Words words = {});
  /// Only `release` and later ones read this.
  void since(Release release, At at, std::string_view what, Words words = {}) {
    if (release > oldest || (report && release != OldestRelease))
      noteSince(release, at, what, words);
  }
  /// Only `release` and earlier ones read this.
  void until(Release release, At at, std::string_view what, Words words = {});
  /// The same for what the LangRef has forbidden since.
  void withdrawnAfter(Release release, At at, std::string_view what, Words words = {});
  /// `since`, for a part of the format: a file whose producer is older than that part is damaged.
  void introduced(Release release, At at, std::string_view what, Words words = {}) {
    if (producer && release > *producer)
      noteAnachronism(at, what, words);
    since(release, at, what, words);
  }
  /// Releases before this one pass over it.
  void ignoredBefore(Release release, At at, std::string_view what, Words words = {});
  /// Reports a module that no release reads, and completes the report's releases.
  void finish();
  /// Whether some of these releases are left that read the module.
  bool leaves(Release first, Release last) const { return std::max(first, oldest) <= std::min(last, newest); }

  bool failed() const { return hasError; }
  /// Nothing more that a rule finds would be kept.
  bool done() const { return report ? collector->isFull() : hasError; }
  /// Whether `invalid` has any effect.
  bool verifying() const { return report || readerVerifies; }
  bool fromFuture() const { return producer > NewestRelease; }

  At field(NodeId node, FieldId id) const { return {node, graph.find(node, id)}; }
  /// The operands from the field's first to the end of the row's.
  std::span<const Operand> from(NodeId node, FieldId id) const;
  NodeId typeOf(At value) const { return graph.type(value.target()); }
  /// The kind of a type, or of a vector's element.
  Kind scalarKind(NodeId type) const { return graph.kind(scalarType(graph, type)); }
  bool isInteger(NodeId type, std::uint64_t bits) const {
    return graph.kind(type) == Kind::TypeInteger && graph.numberAt(type, 0) == bits;
  }
  /// An integer constant, which a null of an integer type is too.
  bool isConstantInteger(NodeId value) const;
  /// Whether two types are both scalars, or vectors of one length.
  bool sameShape(NodeId a, NodeId b) const;

  /// For a field that the format lets be null, and the reader does not.
  void requirePresent(At at) {
    if (at.operand && at.operand->is() == Operand::Is::Null)
      error("wrong-kind", at, "is null, which it may not be");
  }
  /// Requires a value to have a type.
  void expectType(At value, NodeId type) { expectSame(value, typeOf(value), type); }
  /// For the type that a constant expression states for an operand, which readers from LLVM 15 on do not look at.
  void expectStated(At value, NodeId type);
  /// Requires the type that an operand or record has to be the one that it must have.
  void expectSame(At at, NodeId actual, NodeId wanted) {
    if (actual != wanted)
      compareTypes(at, actual, wanted);
  }
  /// Requires `holds` of a type, unless the type could not be told. Returns whether all is known and well.
  bool expect(bool holds, At at, NodeId type, std::string_view wanted);

  /// Calls `finish` for `root` and all that it reaches through the links that `follows` accepts, each after what it
  /// links to and once in the checker's life. A link that closes a cycle goes to `cycle`.
  template <typename Follows, typename Finish, typename Cycle>
  void walk(NodeId root, Follows follows, Finish finishNode, Cycle cycle);

  /// What the walks learn of each type and constant, and the rules of each attribute group.
  struct Facts {
    enum : std::uint8_t { Unseen, Open, Finished } state : 2 = Unseen;
    bool sized : 1 = false;
    /// An attribute group leaves a type to be taken from a typed pointer, or has "elementtype".
    bool wantsPointee : 1 = false, givesElementType : 1 = false;
    /// The last release in which a constant is one, and not a recipe for instructions; 0 if it still is.
    std::uint8_t constantUntil = 0;
  };
  Facts &facts(NodeId node) { return known[index(node)]; }

private:
  void add(Severity severity, std::string_view rule, At at, std::string_view format, Words words);
  Place placeOf(At at) const;
  void noteAnachronism(At at, std::string_view what, Words words);
  void noteSince(Release release, At at, std::string_view what, Words words);
  void addObstacle(Release first, Release last, At at, std::string_view what, Words words);
  void compareTypes(At at, NodeId actual, NodeId wanted);

  Collector *collector;
  LintReport *report;
  bool hasError;
  Release oldest = OldestRelease, newest = NoEnd;
  std::vector<Facts> known;
  std::vector<std::pair<NodeId, std::uint32_t>> path;
};

template <typename Follows, typename Finish, typename Cycle>
void Checker::walk(NodeId root, Follows follows, Finish finishNode, Cycle cycle) {
  const auto enter = [&](NodeId node) {
    facts(node).state = Facts::Open;
    path.emplace_back(node, 0);
  };
  if (facts(root).state == Facts::Unseen)
    enter(root);
  while (!path.empty()) {
    const NodeId node = path.back().first;
    if (path.back().second == graph.operands(node).size()) {
      finishNode(node);
      facts(node).state = Facts::Finished;
      path.pop_back();
      continue;
    }
    const At link{node, &graph.operands(node)[path.back().second++]};
    if (!link.operand->isLink() || !follows(link))
      continue;
    if (facts(link.target()).state == Facts::Unseen)
      enter(link.target());
    else if (facts(link.target()).state == Facts::Open)
      cycle(link);
  }
}

constexpr bool isPointer(Kind type) { return type == Kind::TypePointer || type == Kind::TypeTypedPointer; }
constexpr bool isStruct(Kind type) { return type == Kind::TypeStruct || type == Kind::TypeNamedStruct; }
constexpr bool isFunction(Kind type) { return type == Kind::TypeFunction || type == Kind::TypeFunctionOld; }
/// Whether a load, a store, an array or a global can hold the type.
bool isStorable(Kind type);
/// A struct's members, or nothing for another type.
std::span<const Operand> membersOf(const Graph &graph, NodeId type);

// The rules, by what they look at. Each file of *_rules.cpp has one or two.
void checkOperands(Checker &check, NodeId node);
void checkType(Checker &check, NodeId type);
/// An operator that constants and instructions have in common. False for any other record.
bool checkExpression(Checker &check, NodeId node);
void checkConstant(Checker &check, NodeId constant);
/// A place where the reader cannot turn a constant expression into instructions.
void requireTrueConstant(Checker &check, At use);
void checkBody(Checker &check, NodeId body);
void checkFlow(Checker &check, NodeId body);
void checkGlobal(Checker &check, NodeId global);
void checkAttributes(Checker &check, NodeId groupOrList);
/// The attributes of a call with these arguments, or of a function with these parameters.
void checkAttributeUse(Checker &check, NodeId user, std::span<const Operand> arguments);
void checkMetadata(Checker &check, NodeId node);
/// Also sets `readerVerifies`, so it comes before the other rules.
void checkModuleFlags(Checker &check);
void checkModule(Checker &check, NodeId module);
void checkName(Checker &check, NodeId named);
/// What the checker's reader would pass over in a record.
void checkIgnored(Checker &check, NodeId node);
/// Comes after the other rules, since it sets no bound that would leave no release.
void checkIntrinsics(Checker &check);

} // namespace bitwring::records::rules
