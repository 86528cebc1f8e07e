// Gives a graph's nodes their ids, and turns one node's fields into a record's operands.
#include "records/graph/record_writer.h"

#include "records/bitstream/bits.h"
#include "records/graph/types.h"

#include <algorithm>

namespace bitwring::records {

RecordWriter::RecordWriter(const Graph &subject)
    : graph(subject), moduleVersion(subject.version()), ids(subject.size(), Graph::NoNumber), instructionIds(ids) {
  counter(Space::AttributeGroup) = 1;
}

void RecordWriter::number(NodeId node) {
  const Row &row = graph.row(node);
  if (row.is(trait::Instruction))
    instructionIds[index(node)] = counter(Space::Instruction)++;
  if (row.defines != Space::None && (row.defines != Space::Value || graph.isValue(node)))
    ids[index(node)] = counter(row.defines)++;
  else if (row.kind == Kind::MdNamed && spaceTaken(graph.dialect, row) == Space::Metadata)
    ++counter(Space::Metadata);
}

void RecordWriter::numberBasicBlocks(NodeId block) {
  if (graph.parent(graph.linkAt(block, 0)) == NodeId::None)
    return;
  for (const NodeId node : graph.children(block))
    if (graph.kind(node) == Kind::BasicBlock)
      number(node);
  counter(Space::Block) = 0;
}

std::uint32_t RecordWriter::enterBody(NodeId block) {
  body = block;
  moduleCounters = counters;
  nextValue = counter(Space::Value);
  graph.forEach([&](NodeId node) { number(node); }, block);
  return counter(Space::Block);
}

void RecordWriter::leaveBody(NodeId block) {
  graph.forEach(
      [&](NodeId node) {
        instructionIds[index(node)] = Graph::NoNumber;
        if (const Space space = graph.row(node).defines; space == Space::Value || space == Space::Metadata)
          ids[index(node)] = Graph::NoNumber;
      },
      block);
  for (const Space space : {Space::Value, Space::Metadata, Space::Block, Space::Instruction})
    if (isGivenBack(graph.dialect, space))
      counter(space) = moduleCounters[static_cast<std::size_t>(space)];
  body = NodeId::None;
}

std::uint32_t RecordWriter::typeId(NodeId type) {
  if (idOf(type) != Graph::NoNumber) [[likely]]
    return idOf(type);
  // Marks a type whose parts are still being numbered, so that a cycle ends.
  constexpr std::uint32_t Visiting = Graph::NoNumber - 1;
  std::vector<std::pair<NodeId, std::size_t>> path = {{type, 0}};
  ids[index(type)] = Visiting;
  while (!path.empty()) {
    const auto [node, position] = path.back();
    if (position == graph.operands(node).size()) {
      ids[index(node)] = counter(Space::Type)++;
      late.push_back(node);
      path.pop_back();
      continue;
    }
    ++path.back().second;
    if (const NodeId part = graph.linkAt(node, position);
        graph.row(part).defines == Space::Type && idOf(part) == Graph::NoNumber) {
      ids[index(part)] = Visiting;
      path.emplace_back(part, 0);
    }
  }
  return idOf(type);
}

bool RecordWriter::write(NodeId node) {
  out.clear();
  outBlob = outName = std::nullopt;
  fixedArgumentsLeft.reset();
  for (const Operand &operand : graph.operands(node)) {
    const Field &field = graph.field(node, operand);
    switch (operand.is()) {
    case Operand::Is::Number:
      out.push_back(numberFor(node, field, operand));
      break;
    case Operand::Is::Text:
      writeText(field, graph.text(operand));
      break;
    case Operand::Is::Null:
      if (field.coding != Coding::PlusOne && field.coding != Coding::ByType)
        return false;
      out.push_back(0);
      break;
    case Operand::Is::Link:
      if (!writeLink(node, field, operand.node()))
        return false;
      break;
    }
  }
  return true;
}

std::uint64_t RecordWriter::numberFor(NodeId node, const Field &field, const Operand &operand) const {
  if (field.role == Role::OwnId)
    return idOf(node);
  if (field.role != Role::Count)
    return operand.number();
  // A group's last field has one operand each time round.
  const auto &fields = graph.row(node).fields;
  const auto head = std::ranges::find(fields, std::optional(operand.field()), &Field::countedBy);
  return std::ranges::count(graph.operands(node), head - fields.begin() + head->group - 1, &Operand::field);
}

void RecordWriter::writeText(const Field &field, std::string_view text) {
  if (field.coding == Coding::Blob) {
    outBlob = text;
  } else if (field.coding == Coding::NameRecord) {
    outName = text;
  } else if (field.coding == Coding::StringTable) {
    out.insert(out.end(), {stringTable.size(), text.size()});
    stringTable += text;
  } else {
    if (field.coding == Coding::Sized)
      out.push_back(text.size());
    for (const char character : text)
      out.push_back(static_cast<unsigned char>(character));
    if (field.coding == Coding::ZeroEnded)
      out.push_back(0);
  }
}

bool RecordWriter::writeLink(NodeId node, const Field &field, NodeId target) {
  const Space space = graph.row(target).defines;
  if (field.space == Space::Instruction) {
    out.push_back(instructionIds[index(target)]);
    return out.back() != Graph::NoNumber;
  }
  if ((space == Space::Type ? typeId(target) : idOf(target)) == Graph::NoNumber)
    return false;
  switch (field.coding) {
  case Coding::Argument:
    return writeArgument(node, target);
  case Coding::BundleInput:
    if (space != Space::Metadata)
      return writeTyped(target);
    out.insert(out.end(), {BundleMetadataMarker, relative(target)});
    return true;
  case Coding::RelativeTyped:
    return writeTyped(target);
  case Coding::ByType:
    out.push_back(idOf(target));
    return space == Space::Value || space == Space::Metadata;
  case Coding::Relative:
    out.push_back(relative(target));
    break;
  case Coding::RelativeSigned:
    out.push_back(moduleVersion == 0 ? idOf(target) : packSigned(static_cast<std::int32_t>(relative(target))));
    break;
  default:
    if (field.space == Space::Block && field.coding != Coding::ForeignBlock)
      return writeBlock(target);
    out.push_back(idOf(target) + (field.coding == Coding::PlusOne ? 1 : 0));
  }
  return space == field.space;
}

bool RecordWriter::writeBlock(NodeId target) {
  out.push_back(idOf(target));
  return graph.kind(target) == Kind::BasicBlock && graph.parent(target) == body;
}

bool RecordWriter::writeArgument(NodeId call, NodeId target) {
  if (!fixedArgumentsLeft) {
    const auto signature = calleeSignature(graph, call);
    fixedArgumentsLeft = signature ? signature->parameters.size() : 0;
  }
  if (*fixedArgumentsLeft == 0)
    return writeTyped(target);
  --*fixedArgumentsLeft;
  if (graph.kind(target) == Kind::BasicBlock)
    return writeBlock(target) && graph.kind(call) != Kind::Invoke;
  out.push_back(relative(target));
  return true;
}

bool RecordWriter::writeTyped(NodeId target) {
  out.push_back(relative(target));
  if (graph.row(target).defines != Space::Value)
    return false;
  if (idOf(target) < nextValue)
    return true;
  if (graph.type(target) == NodeId::None)
    return false;
  out.push_back(typeId(graph.type(target)));
  return true;
}

} // namespace bitwring::records
