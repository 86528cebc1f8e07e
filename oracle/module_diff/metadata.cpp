// Matches two metadata graphs one to one, from their roots.
//
// A pair of nodes that differ can mean a wrong field or a wrong reference. So pairs that agree are matched first, and a
// pair in doubt waits: if by then either node has found another partner, it was the reference.
#include "oracle/module_diff/node_fields.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace bitwring::oracle {
namespace {

constexpr const char *FixedAttachments[] = {
#define LLVM_FIXED_MD_KIND(Id, Name, Value) "attachment-" Name,
#include "llvm/IR/FixedMetadataKinds.def"
#undef LLVM_FIXED_MD_KIND
};

struct Attachment {
  llvm::StringRef name;
  std::size_t position;
  const char *field;
  const llvm::MDNode *node;
};

/// The ids of all but the fixed kinds depend on the context, and their names must stay out of signatures.
std::vector<Attachment> byName(llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments,
                               const llvm::Module &module, llvm::SmallVectorImpl<llvm::StringRef> &names) {
  if (!attachments.empty() && names.empty())
    module.getMDKindNames(names);
  std::vector<Attachment> sorted;
  sorted.reserve(attachments.size());
  for (const auto &[kind, node] : attachments)
    sorted.push_back({kind < names.size() ? names[kind] : "", sorted.size(),
                      kind < std::size(FixedAttachments) ? FixedAttachments[kind] : "attachment", node});
  llvm::sort(sorted, [](const Attachment &a, const Attachment &b) {
    return std::tie(a.name, a.position) < std::tie(b.name, b.position);
  });
  return sorted;
}

/// Both null, the same string, or else of one kind.
bool alike(const llvm::Metadata *expected, const llvm::Metadata *actual) {
  if (!expected || !actual)
    return expected == actual;
  if (expected->getMetadataID() != actual->getMetadataID())
    return false;
  const auto *string = llvm::dyn_cast<llvm::MDString>(expected);
  return !string || string->getString() == llvm::cast<llvm::MDString>(actual)->getString();
}

/// What differs without looking into other nodes or into values.
std::vector<Mismatch> mismatchesOf(Pair<llvm::MDNode> node, const NodeFields &fields, bool exceptDistinctness = false) {
  std::vector<Mismatch> found;
  auto storage = [](const llvm::MDNode *of) {
    return of->isDistinct() ? "distinct" : of->isUniqued() ? "uniqued" : "temporary";
  };
  // Named after the property that was lost, so that a known loss does not hide its opposite.
  if (node.actual->isTemporary())
    found.push_back({"temporary", storage(node.expected), "temporary"});
  else if (!exceptDistinctness && node.expected->isDistinct() != node.actual->isDistinct())
    found.push_back({storage(node.expected), storage(node.expected), storage(node.actual)});
  llvm::append_range(found, fields.numbers);

  llvm::SmallVector<NodeFields::Operand, 4> wrong;
  for (const NodeFields::Operand &operand : fields.operands)
    if (!alike(operand.metadata.expected, operand.metadata.actual))
      wrong.push_back(operand);
  if (wrong.size() == 2 && llvm::isa<llvm::DINode>(node.expected) &&
      alike(wrong[0].metadata.expected, wrong[1].metadata.actual) &&
      alike(wrong[1].metadata.expected, wrong[0].metadata.actual)) {
    const auto [one, other] =
        std::ranges::minmax({wrong[0], wrong[1]}, {}, [](const auto &each) { return llvm::StringRef(each.name); });
    found.push_back({std::string(one.name) + "-swapped-with-" + other.name,
                     describe(one.metadata.expected) + ", " + describe(other.metadata.expected),
                     describe(one.metadata.actual) + ", " + describe(other.metadata.actual)});
    return found;
  }
  for (const auto &[name, metadata] : wrong)
    if (found.empty() || found.back().field != name)
      found.push_back({name, describe(metadata.expected), describe(metadata.actual)});
  return found;
}

} // namespace

void Comparer::compareMetadata(const Owner &owner, const char *name, Pair<llvm::Metadata> metadata) {
  if (!alike(metadata.expected, metadata.actual))
    return report(owner, name, [&] { return describe(metadata.expected); }, [&] { return describe(metadata.actual); });
  if (!metadata.expected)
    return;

  if (metadata.is<llvm::MDNode>()) {
    Pair<llvm::MDNode> node = metadata.as<llvm::MDNode>();
    if (result.nodes.lookup(node.expected) != node.actual)
      edges.push_back({owner, name, node});
  } else if (metadata.is<llvm::ValueAsMetadata>()) {
    auto wrapped = metadata.as<llvm::ValueAsMetadata>();
    if (!compareValue(owner, name, {wrapped.expected->getValue(), wrapped.actual->getValue()}) && owner.node &&
        !llvm::isa<llvm::GlobalValue>(wrapped.expected->getValue()))
      blame(owner.subject);
  } else if (metadata.is<llvm::DIArgList>()) {
    auto list = metadata.as<llvm::DIArgList>();
    Owner inner = owner.inner("DIArgList", list);
    if (BITWRING_FIELD(inner, "operand-count", list, getArgs().size()))
      for (const auto &[expected, actual] : llvm::zip(list.expected->getArgs(), list.actual->getArgs()))
        compareValue(inner, "operand", {expected->getValue(), actual->getValue()});
  }
}

void Comparer::compareAttachments(const Owner &owner, const Attachments &expected, const Attachments &actual) {
  std::vector<Attachment> ones = byName(expected, *modules.expected, expectedKindNames);
  std::vector<Attachment> others = byName(actual, *modules.actual, actualKindNames);
  auto spell = [](const Attachment &attachment) { return inQuotes(attachment.name) + " " + describe(attachment.node); };
  for (auto one = ones.begin(), other = others.begin(); one != ones.end() || other != others.end();) {
    int order = one == ones.end() ? 1 : other == others.end() ? -1 : one->name.compare(other->name);
    if (order == 0)
      compareMetadata(owner, one->field, {one->node, other->node});
    else if (order < 0)
      report(owner, {one->field, spell(*one), "nothing"});
    else
      report(owner, {other->field, "nothing", spell(*other)});
    one += order <= 0;
    other += order >= 0;
  }
}

/// An instruction's record spells its location out and cannot say `distinct`. That loss has a symptom of its own, and
/// the copy is not matched with the node, which other nodes may still refer to.
void Comparer::compareLocation(const Owner &owner, Pair<llvm::MDNode> location) {
  if (!location.expected || !alike(location.expected, location.actual) || !location.expected->isDistinct() ||
      location.actual->isDistinct())
    return compareMetadata(owner, "location", location);
  Owner inner = owner.inner("Instruction", location);
  inner.node = location.expected;
  report(inner, {"distinct-location", "distinct", "uniqued"});
  const NodeFields fields(location);
  descend({owner, "location", location}, fields, mismatchesOf(location, fields, /*exceptDistinctness=*/true));
}

void Comparer::matchNodes() {
  while (!edges.empty() || !doubtfulEdges.empty()) {
    bool lastChance = edges.empty();
    Edge edge = lastChance ? doubtfulEdges.front() : edges.back();
    lastChance ? doubtfulEdges.pop_front() : edges.pop_back();
    matchNode(edge, lastChance);
  }
  reportMergedNodes();
}

void Comparer::matchNode(const Edge &edge, bool lastChance) {
  const auto [expected, actual] = edge.nodes;
  const llvm::MDNode *mateOfExpected = result.nodes.lookup(expected);
  if (mateOfExpected == actual)
    return;
  const llvm::MDNode *mateOfActual = expectedNodes.lookup(actual);
  if (mateOfActual == expected)
    return;

  bool taken = mateOfExpected || mateOfActual;
  if (taken && !lastChance)
    return doubtfulEdges.push_back(edge);
  if (mateOfExpected && mateOfActual)
    return reportWrongNode(edge);
  const NodeFields fields(edge.nodes);
  std::vector<Mismatch> mismatches = mismatchesOf(edge.nodes, fields);
  if (!mismatches.empty() && !lastChance)
    return doubtfulEdges.push_back(edge);

  if (taken) {
    // A uniqued node merges with its twin when it loses the one field, or the one descendant, that told them apart.
    if (mismatches.empty() && expected->isUniqued())
      mergedNodes.push_back(edge);
    else if (mismatches.size() != 1 || mateOfExpected)
      return reportWrongNode(edge);
  }
  result.nodes.try_emplace(expected, actual);
  expectedNodes.try_emplace(actual, expected);
  descend(edge, fields, mismatches);
}

void Comparer::descend(const Edge &edge, const NodeFields &fields, llvm::ArrayRef<Mismatch> mismatches) {
  const llvm::MDNode *expected = edge.nodes.expected;
  Owner owner = edge.owner.inner(kindOf(*expected), edge.nodes);
  owner.node = expected;
  for (const Mismatch &mismatch : mismatches)
    report(owner, mismatch);
  for (const auto &[name, operand] : fields.operands)
    if (operand.expected && !operand.is<llvm::MDString>() && alike(operand.expected, operand.actual))
      compareMetadata(owner, name, operand);
}

void Comparer::reportWrongNode(const Edge &edge) {
  report(
      edge.owner, edge.name, [&] { return describe(edge.nodes.expected); },
      [&] { return "another node, " + describe(edge.nodes.actual); });
}

/// Nodes that merged or split are a difference of their own only when nothing below them explains it.
void Comparer::reportMergedNodes() {
  if (mergedNodes.empty())
    return;
  llvm::DenseMap<const llvm::Metadata *, llvm::SmallVector<const llvm::MDNode *, 1>> uniquedUsers;
  llvm::SmallVector<const llvm::MDNode *> pending;
  for (const llvm::MDNode *node : llvm::make_first_range(result.nodes)) {
    if (result.blamed.contains(node))
      pending.push_back(node);
    if (node->isUniqued())
      for (const llvm::Metadata *operand : node->operands())
        if (llvm::isa_and_nonnull<llvm::MDNode>(operand))
          uniquedUsers[operand].push_back(node);
  }
  llvm::DenseSet<const llvm::MDNode *> explained(pending.begin(), pending.end());
  while (!pending.empty())
    for (const llvm::MDNode *user : uniquedUsers.lookup(pending.pop_back_val()))
      if (explained.insert(user).second)
        pending.push_back(user);

  for (const Edge &edge : mergedNodes) {
    if (!explained.contains(edge.nodes.expected) && !explained.contains(expectedNodes.lookup(edge.nodes.actual)))
      reportWrongNode(edge);
    blame(edge.nodes);
  }
}

} // namespace bitwring::oracle
