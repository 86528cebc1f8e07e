// Finds what became of an intrinsic, and holds the reader to what the call that it replaced had beside its operands.
#include "oracle/input_vs_output/record_comparer.h"

#include "oracle/intended/upgrades/upgrade.h"
#include "records/graph/describe.h"
#include "records/intrinsics/retired.h"

namespace bitwring::oracle {

using namespace records;

namespace {

/// A type, less what pointers point to.
std::string shapeOf(const Graph &graph, NodeId type, unsigned depth = 3) {
  if (const std::optional<std::uint64_t> space = addressSpace(graph, type))
    return "p" + std::to_string(*space);
  if (depth == 0 ||
      !isAnyOf(graph.kind(type), {Kind::TypeFunction, Kind::TypeStruct, Kind::TypeVector, Kind::TypeArray}))
    return describeType(graph, type);
  std::string shape(graph.row(type).name);
  for (const Operand &part : graph.operands(type))
    if (part.isLink() || part.number() != 0)
      shape += " " + (part.isLink() ? shapeOf(graph, part.node(), depth - 1) : std::to_string(part.number()));
  return shape + ";";
}

/// Null unless the reader is newer than the intrinsic.
const RetiredIntrinsic *retiredIn(const intended::BothFiles &files, NodeId declaration) {
  const std::optional<Release> writer = intended::writerOf(files.in);
  const RetiredIntrinsic *row =
      writer && writer < files.release ? findRetired(files.in.textOf(declaration, FieldId::Name), *writer) : nullptr;
  return row && row->last < files.release ? row : nullptr;
}

} // namespace

/// One that only spells its types otherwise is the same.
NodeId RecordComparer::findIntrinsic(NodeId declaration) {
  const std::string_view name = in.textOf(declaration, FieldId::Name);
  const bool isFunction = in.kind(declaration) == Kind::Function;
  const std::string shape = shapeOf(in, in.linkOf(declaration, FieldId::Type));
  std::vector<NodeId> alike;
  for (auto [each, end] = reserved.equal_range(withoutTypes(name)); each != end; ++each) {
    const NodeId node = each->second;
    const bool isNamesake = out.textOf(node, FieldId::Name) == name;
    if (out.kind(node) != in.kind(declaration) || (!isNamesake && !isFunction))
      continue;
    const bool isAlike = shapeOf(out, out.linkOf(node, FieldId::Type)) == shape;
    if (isNamesake && (isAlike || !(isFunction || name.starts_with("llvm.global_"))) &&
        origins[index(node)] == NodeId::None)
      return node;
    if (isAlike && isFunction)
      alike.push_back(node);
  }
  // Without the table's word for it, a file of the reader's own age may have any old name.
  // A new name takes llvm.objectsize down the path of its older forms, which makes each call anew.
  const bool mayBeRespelt = intended::writerOf(in) < files.release && !retiredIn(files, declaration) &&
                            !name.starts_with("llvm.objectsize.") && name.find(".p") != std::string_view::npos;
  return alike.size() == 1 && mayBeRespelt && withoutTypes(name) != name ? alike.front() : NodeId::None;
}

/// The first that neither the new call nor its callee has, on a value that it still takes or gives.
std::string_view RecordComparer::lostAttribute(Pair calls) {
  const AttributeSet own(out, out.linkOf(calls.out, FieldId::Attributes)),
      declared(out, out.linkOf(out.linkOf(calls.out, FieldId::Callee), FieldId::Attributes));
  const std::span<const Operand> before = in.operandsOf(calls.in, FieldId::Arguments),
                                 after = out.operandsOf(calls.out, FieldId::Arguments);
  for (const ListedAttribute &had : files.attributesOf(calls.in).all) {
    std::vector<std::uint64_t> slots;
    if (had.slot == FunctionSlot || (had.slot == 0 && mateOf(calls.in) == calls.out))
      slots.push_back(had.slot);
    for (std::size_t i = 0; had.slot - 1 < before.size() && i < after.size(); ++i)
      if (mateOf(before[had.slot - 1].node()) == after[i].node())
        slots.push_back(i + 1);
    const auto has = [&](std::uint64_t slot) {
      return own.find(slot, had.isString, had.name) || declared.find(slot, had.isString, had.name);
    };
    if (!slots.empty() && std::ranges::none_of(slots, has) &&
        !isIntended({.of = Of::Attribute, .record = calls, .given = &files.attributesOf(calls.in), .had = &had}))
      return had.name;
  }
  return {};
}

void RecordComparer::compareReplacement(const Replacement &replacement) {
  const Step &call = replacement.call;
  const NodeId callee = in.linkOf(call.instruction, FieldId::Callee);
  const Pair pair{call.instruction, replacement.successor ? replacement.successor->instruction : NodeId::None};
  const RetiredIntrinsic *retired = retiredIn(files, callee);
  const unsigned onceKept = retired ? retired->kept : isReserved(in, callee) ? 0U : trimming::Tail;
  // Stock releases lose these of most calls, and that must not hide a loss where they keep them.
  const auto loseOf = [&](std::string_view what, unsigned trimmings, const std::string &words, bool isDropped = true) {
    addLoss({pair.in, pair.out,
             "replaced-call/" + std::string(what) + ((onceKept & trimmings) != 0 ? "/once-kept" : ""),
             "the call of " + inQuotes(in.textOf(callee, FieldId::Name)) + ":\n  the input has " + words +
                 "\n  the call that replaces it does not",
             isDropped, trimmings});
  };
  if (replacement.isUnplaced && call.location != NodeId::None &&
      !isIntended({.of = Of::Trailers, .record = pair, .before = 1, .name = "location"}))
    loseOf("location", 0, "a location");
  if (!replacement.successor)
    return;
  withoutSuccessor.erase(callee);

  const auto loses = [&](FieldId part) {
    return partOf(in, pair.in, FieldId::Flags, part) > partOf(out, pair.out, FieldId::Flags, part);
  };
  const bool isNotail = partOf(out, pair.out, FieldId::Flags, FieldId::Notail) != 0;
  if ((loses(FieldId::Musttail) && !isNotail) || loses(FieldId::Notail))
    loseOf("tail-kind", trimming::Tail, "musttail or notail", false);
  else if (loses(FieldId::Tail) && !isNotail)
    loseOf("tail", trimming::Tail, "the mark tail");
  if (in.numberOf(pair.in, FieldId::FastMath) != 0 && out.numberOf(pair.out, FieldId::FastMath) == 0 &&
      isFloat(out, out.type(pair.out)))
    loseOf("fast-math", trimming::FastMath, "fast-math flags");
  if (const std::string_view name = lostAttribute(pair); !name.empty())
    loseOf("attributes", trimming::Attributes, "the attribute " + inQuotes(name));
  if (std::ranges::count_if(call.bundles, [&](NodeId bundle) { return !isReplaced({bundle}); }) >
      std::ssize(replacement.successor->bundles))
    loseOf("bundles", trimming::Bundles, "an operand bundle", false);
  for (const auto &[kind, node] : attachedIn[pair.in])
    if (std::ranges::count(attachedOut[pair.out], kind, &std::pair<std::string_view, NodeId>::first) == 0 &&
        !isIntended({.of = Of::Attachment, .record = pair, .before = 1, .target = {node}, .name = kind}))
      return loseOf("attachments", trimming::Attachments, "an attachment of kind " + inQuotes(kind));
}

void RecordComparer::compareDeclarations() {
  std::set<NodeId> unasked;
  for (const auto &[stem, node] : reserved) {
    const NodeId origin = origins[index(node)];
    if (out.kind(node) == Kind::Function && origin == NodeId::None && !stem.starts_with("llvm.dbg.") &&
        !isIntended({.of = Of::Declaration, .record = {NodeId::None, node}, .name = stem}))
      unasked.insert(node);
    const RetiredIntrinsic *retired = out.kind(node) == Kind::Function ? retiredIn(files, origin) : nullptr;
    if (!retired || !retired->isMissingFrom(files.release) || !exemptions.areOwed ||
        out.textOf(node, FieldId::Name) != in.textOf(origin, FieldId::Name))
      continue;
    const bool isNeverUpgraded = retired->readingBy(files.release).is == StockReading::Is::LeftAsCall;
    addLoss({origin, node, "no-such-intrinsic/" + std::string(isNeverUpgraded ? "never-upgraded" : retired->family()),
             "an intrinsic that LLVM " + retired->last.text() +
                 " was the last to have:\n  it is left as a function that nothing defines"});
  }
  if (unasked.empty() || withoutSuccessor.size() >= unasked.size())
    return;
  out.forEach([&](NodeId node) {
    if (!out.row(node).is(trait::Annotation))
      for (const Operand &operand : out.operands(node))
        unasked.erase(operand.node());
  });
  // An old declaration with no calls leaves a new one with none.
  std::erase_if(withoutSuccessor, [&](NodeId old) { return in.textOf(old, FieldId::Name).starts_with("llvm.dbg."); });
  for (const NodeId node : unasked)
    if (const std::string_view name = out.textOf(node, FieldId::Name);
        unasked.size() > withoutSuccessor.size() &&
        (withoutSuccessor.empty() || reserved.count(withoutTypes(name)) > 1))
      addLoss({in.module(), node, "stray-declaration/" + std::string(withoutTypes(name)),
               "its functions:\n  the input asks for no " + inQuotes(name) + "\n  it is written back with one"});
}

} // namespace bitwring::oracle
