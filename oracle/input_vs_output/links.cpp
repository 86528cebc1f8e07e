// Follows a link in both files, and pairs the nodes that it leads to.
#include "oracle/input_vs_output/record_comparer.h"

#include "records/graph/describe.h"

#include <algorithm>
#include <utility>

namespace bitwring::oracle {

using namespace records;

namespace {

/// An ending for the symptom of a loss that is known, so that it hides no other loss of the same field. Else empty.
std::string_view knownLoss(const Graph &in, const Graph &out, intended::NodePair user, std::string_view what) {
  if (in.kind(user.in) == Kind::DIDerivedType && what == name(FieldId::Annotations))
    return in.find(user.in, FieldId::PtrAuth) ? "" : "/last-operand";
  const auto becomes = [&](FieldId before, FieldId after) {
    return in.textOf(in.linkOf(user.in, before), FieldId::Text) ==
           out.textOf(out.linkOf(user.out, after), FieldId::Text);
  };
  const bool isAccessor = what == name(FieldId::Getter) || what == name(FieldId::Setter);
  return isAccessor && becomes(FieldId::Getter, FieldId::Setter) && becomes(FieldId::Setter, FieldId::Getter)
             ? "/swapped"
             : "";
}

} // namespace

void RecordComparer::loseLink(Pair user, std::string_view what, Pair target) {
  const auto words = [](const Graph &graph, NodeId node) {
    const Operand *text = graph.find(node, graph.row(node).is(trait::String) ? FieldId::Text : FieldId::Name);
    return text && text->is() == Operand::Is::Text ? inQuotes(graph.text(*text)) : describeNode(graph, node);
  };
  lose(user, std::string(what).append(knownLoss(in, out, user, what)), words(in, target.in), words(out, target.out),
       target.out == NodeId::None);
}

void RecordComparer::drain() {
  while (!pending.empty()) {
    const Pair pair = pending.back();
    pending.pop_back();
    const Row &row = in.row(pair.in);
    if (row.defines == Space::Metadata)
      compareMetadata(pair);
    else if (out.row(pair.out).is(trait::Instruction))
      compareExpanded(pair);
    else if (row.kind == Kind::ConstAggregate || out.kind(pair.out) == Kind::ConstAggregate)
      compareElements(pair);
    else
      compareFields(pair);
  }
}

void RecordComparer::follow(Pair user, FieldId field, Pair target, std::string_view what) {
  // Older layouts and debug records name a value where others name the metadata that wraps it.
  if (in.kind(target.in) == Kind::MdValue) {
    target.in = in.linkOf(target.in, FieldId::Value);
    if (out.kind(target.out) == Kind::MdValue)
      target.out = out.linkOf(target.out, FieldId::Value);
  } else if (out.kind(target.out) == Kind::MdValue && in.row(target.in).defines == Space::Value) {
    target.out = out.linkOf(target.out, FieldId::Value);
  }
  if (const auto edge = edgeBlocks.find(target.out); edge != edgeBlocks.end())
    target.out = in.kind(user.in) == Kind::Phi ? edge->second.first : edge->second.second;
  if (mateOf(target.in) == target.out && (target.in == NodeId::None || target.out != NodeId::None))
    return;
  if (isIntended({.of = Of::Link, .record = user, .field = field, .target = target}))
    return;
  what = what.empty() ? name(field) : what;

  const Row &row = in.row(target.in);
  if (row.is(trait::Global) || blockOf(row.kind) == BlockId::Function) {
    // One with no mate was upgraded, or could not be paired. What a replaced call became may be a constant.
    if (mateOf(target.in) != NodeId::None && !isReplacedCall(target.in))
      loseLink(user, what, target);
    return;
  }
  if (row.defines == Space::Value)
    return compareConstants(user, what, target);
  if (row.defines == Space::Metadata)
    return followMetadata(user, what, target);
  if (row.defines == Space::Type)
    return followType(user, what, target);

  // What is left is nothing, or an entry in a table of names.
  if (in.textOf(target.in, FieldId::Name) != out.textOf(target.out, FieldId::Name) ||
      (target.in == NodeId::None && out.row(target.out).defines != Space::Section))
    return loseLink(user, what, target);
  if (row.kind == Kind::Comdat) {
    mateOf(target.in) = target.out;
    compareFields(target);
  }
}

void RecordComparer::followType(Pair user, std::string_view what, Pair target) {
  if (mateOf(target.in) != NodeId::None ||
      (in.kind(target.in) != out.kind(target.out) && !isIntended({.of = Of::Kind, .record = target})))
    return loseLink(user, what, target);
  mateOf(target.in) = target.out;
  if (!isReplaced(target))
    pending.push_back(target);
}

void RecordComparer::followMetadata(Pair user, std::string_view what, Pair target) {
  const Row &row = in.row(target.in), &newRow = out.row(target.out);
  if (row.is(trait::String)) {
    // An older reference to a type is its identifier, and an empty name is none.
    const NodeId string =
        newRow.kind == Kind::DICompositeType ? out.linkOf(target.out, FieldId::Identifier) : target.out;
    if ((string != NodeId::None && !out.row(string).is(trait::String)) ||
        in.textOf(target.in, FieldId::Text) != out.textOf(string, FieldId::Text))
      loseLink(user, what, target);
    return;
  }
  if (isReplaced(target))
    return;
  if (row.kind != newRow.kind && !(row.is(trait::Tuple) && newRow.is(trait::Tuple)))
    return loseLink(user, what, target);

  // Each function has its own argument lists, and a list of types is made again to resolve the identifiers in it.
  if (row.is(trait::ArgList) || (row.is(trait::Tuple) && !in.isDistinct(target.in))) {
    mateOf(target.in) = target.out;
    if (seen.size() < 2 * (in.size() + out.size()) && seen.insert({target.in, target.out}).second)
      pending.push_back(target);
    return;
  }
  const NodeId other = std::exchange(origins[index(target.out)], target.in);
  const bool isShared = in.isDistinct(target.in) && out.isDistinct(target.out) && in.isDistinct(other);
  if (mateOf(target.in) != NodeId::None || isShared)
    return loseLink(user, what, target);
  mateOf(target.in) = target.out;
  pending.push_back(target);
}

} // namespace bitwring::oracle
