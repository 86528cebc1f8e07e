// The rules for named metadata, module flags and attachments other than debug info.
#include "oracle/intended/records/rules.h"

namespace bitwring::oracle::intended {
namespace {

constexpr std::string_view Annotations = "nvvm.annotations";

bool isIn(const BothFiles &files, const Change &change, std::string_view list) {
  return files.in.kind(change.record.in) == Kind::MdNamed &&
         files.in.textOf(change.record.in, records::FieldId::Name) == list;
}

} // namespace

bool movesArcMarker(const BothFiles & /*files*/, const Change &change) {
  return change.name == ArcMarker && change.record.out == NodeId::None;
}

bool isKernelAnnotations(const BothFiles & /*files*/, const Change &change) {
  return change.name == Annotations && change.after < change.before;
}

bool isKernelAnnotation(const BothFiles &files, const Change &change) {
  // What is left of an entry is fewer of its pairs.
  return isIn(files, change, Annotations) &&
         elementsOf(files.out, change.target.out).size() < elementsOf(files.in, change.target.in).size();
}

bool isCollapsedArgument(const BothFiles &files, const Change &change) {
  const Graph &in = files.in;
  const NodeId node = change.target.in;
  if (!isAnyOf(change.field, {records::FieldId::Arguments, records::FieldId::Inputs}) ||
      in.row(change.record.in).defines == Space::Metadata)
    return false;
  if (in.kind(node) == Kind::DIEnumerator)
    return in.linkOf(node, records::FieldId::Name) == NodeId::None;
  if (in.kind(node) == Kind::GenericDINode)
    return !in.find(node, records::FieldId::Operands) && in.linkOf(node, records::FieldId::Text) == NodeId::None;
  const std::vector<NodeId> elements = elementsOf(in, node);
  return elements.size() == 1 && !in.row(elements[0]).is(trait::Node | trait::String);
}

bool isLocalAttachment(const BothFiles &files, const Change &change) {
  return change.after == 0 && isLocal(files.in, unwrapped(files.in, change.target.in));
}

bool hasMiscountedWeights(const BothFiles &files, const Change &change) {
  const Graph &in = files.in;
  const NodeId instruction = change.record.in;
  if (change.name != "prof" || change.after != 0 ||
      !isAnyOf(in.kind(instruction),
               {Kind::Br, Kind::Switch, Kind::IndirectBr, Kind::Call, Kind::Select, Kind::SelectOld}))
    return false;
  const std::vector<NodeId> profile = elementsOf(in, change.target.in);
  if (profile.empty() || stringOf(in, profile[0]) != "branch_weights")
    return false;
  const std::size_t labels = profile.size() > 2 && in.row(profile[1]).is(trait::String) ? 2 : 1;
  const std::size_t blocks = std::ranges::count_if(
      in.operands(instruction), [&](const Operand &operand) { return in.kind(operand.node()) == Kind::BasicBlock; });
  return profile.size() != labels + (in.kind(instruction) == Kind::Call          ? 1
                                     : in.row(instruction).is(trait::Terminator) ? blocks
                                                                                 : 2);
}

} // namespace bitwring::oracle::intended
