// Reads a record's operands as its row describes them, turning ids into links and characters into text.
#include "records/graph/linker.h"

namespace bitwring::records {

std::uint64_t Linker::take(std::uint8_t field, Space space, Coding coding) {
  if (options.onRecord) [[unlikely]]
    slots.push_back({&fieldAt(field), space, coding});
  return raw[next++];
}

void Linker::push(Operand operand) {
  graph.pool.push_back(operand);
  ++graph.nodes[index(current)].count;
}

void Linker::readOperands(std::string_view blob) {
  next = argumentsRead = 0;
  currentBlob = blob;
  calleeType = NodeId::None;
  firstPending = pending.size();
  slots.clear();
  const auto &fields = row->fields;
  for (std::size_t i = 0; i < fields.size(); i += std::max<std::size_t>(fields[i].group, 1)) {
    const Field &field = fields[i];
    if (field.group != 0) {
      if (!readGroup(i))
        return;
    } else if (isPresent(field) && !readField(i)) {
      return reportHere("missing-operand", &field,
                        "the record ends here, after " + std::to_string(raw.size()) + " operands");
    }
  }
  if (row->kind == Kind::Call || row->kind == Kind::Invoke || row->kind == Kind::CallBr)
    checkArguments();
  if (remaining() != 0) [[unlikely]] {
    reportHere("extra-operands", nullptr, std::to_string(remaining()) + " more than the schema knows", false);
    readNumbers(Operand::Extra, remaining());
  }
}

bool Linker::readGroup(std::uint8_t first) {
  const Field &head = row->fields[first];
  for (std::uint64_t done = 0; head.countedBy ? done < numbers[*head.countedBy] : remaining() > head.leaving; ++done) {
    for (std::uint8_t i = first; i < first + head.group; ++i) {
      if (isPresent(row->fields[i]) && !readField(i)) {
        reportHere("missing-operand", &row->fields[i],
                   "the record ends here, after " + std::to_string(raw.size()) + " operands");
        return false;
      }
    }
  }
  return true;
}

bool Linker::isPresent(const Field &field) const {
  if (field.optional && (field.coding == Coding::Blob ? currentBlob.data() == nullptr : remaining() == 0))
    return false;
  const Condition &condition = field.condition;
  switch (condition.test) {
  case Condition::Test::Always:
    return true;
  case Condition::Test::BitsSet:
    return (numbers[condition.field] & condition.value) != 0;
  case Condition::Test::BitsClear:
    return (numbers[condition.field] & condition.value) == 0;
  case Condition::Test::OneOf:
    return numbers[condition.field] < 64 && (condition.value >> numbers[condition.field] & 1) != 0;
  case Condition::Test::Remaining:
    return remaining() >= condition.value;
  case Condition::Test::StringTable:
    return version >= 2;
  case Condition::Test::NoStringTable:
    return version < 2;
  case Condition::Test::FirstSummary:
    return summaryVersion == 1;
  case Condition::Test::SummaryVersion:
    return summaryVersion >= condition.value;
  }
  return true;
}

bool Linker::readField(std::uint8_t field) {
  const Field &spec = row->fields[field];
  if (spec.role == Role::Text)
    return readText(field);
  if (remaining() == 0)
    return false;
  if (spec.role == Role::Id)
    return readId(field);
  if (spec.coding != Coding::Plain)
    return readRun(field);
  numbers[field] = take(field, Space::None, Coding::Plain);
  push(Operand::makeNumber(field, numbers[field]));
  return true;
}

void Linker::linkTo(std::uint8_t field, Space space, std::uint64_t id, NodeId statedType) {
  const NodeId target = lookUp(space, id);
  if (target == NodeId::None) {
    pending.push_back({current, static_cast<std::uint32_t>(graph.pool.size()), id, space, statedType});
    return push(Operand::makeNumber(field, raw[next - 1]));
  }
  push(Operand::makeLink(field, target));
  if (space == Space::Block && id >= body->placedBlocks)
    graph.pool.back().markForward();
}

void Linker::readPlainId(std::uint8_t field, Space space, Coding coding) {
  const std::uint64_t written = take(field, space, version == 0 && coding != Coding::PlusOne ? Coding::Plain : coding);
  if (coding == Coding::Plain)
    linkTo(field, space, written);
  else if (coding == Coding::Relative)
    linkTo(field, space, absoluteId(written));
  else if (coding == Coding::RelativeSigned)
    linkTo(field, space, absoluteId(version == 0 ? written : unpackSigned(written)));
  else if (written == 0)
    push(Operand::makeLink(field, NodeId::None));
  else
    linkTo(field, space, written - 1);
}

bool Linker::readId(std::uint8_t field) {
  const Field &spec = row->fields[field];
  switch (spec.coding) {
  case Coding::RelativeTyped:
    return readTyped(field);
  case Coding::Argument:
    return readArgument(field);
  case Coding::BundleInput:
    if (raw[next] != BundleMetadataMarker || remaining() < 2)
      return readTyped(field);
    take(field);
    readPlainId(field, Space::Metadata, Coding::Relative);
    return true;
  case Coding::ByType:
    if (const Kind type = graph.kind(graph.pool.back().node()); type != Kind::TypeVoid) {
      readPlainId(field, type == Kind::TypeMetadata ? Space::Metadata : Space::Value, Coding::Plain);
    } else {
      take(field);
      push(Operand::makeLink(field, NodeId::None));
    }
    return true;
  case Coding::ForeignBlock:
    foreignBlocks.push_back(
        {current, static_cast<std::uint32_t>(graph.pool.size()), raw[next], Space::Block, NodeId::None});
    push(Operand::makeNumber(field, take(field, Space::Block, Coding::Plain)));
    return true;
  case Coding::GlobalOrNumber:
    if (!graph.row(lookUp(Space::Value, raw[next])).is(trait::Global))
      return readNumbers(field, 1);
    readPlainId(field, Space::Value, Coding::Plain);
    return true;
  default:
    // Before sync scopes had a table there were two: 0 for one thread and 1 for the system.
    if (spec.space == Space::SyncScope && defined(Space::SyncScope).empty())
      return readNumbers(field, 1);
    // One Android compiler wrote lists of attribute groups in a dialect that has no groups.
    if (spec.space == Space::AttributeGroup && graph.dialect != Dialect::Modern)
      return readNumbers(field, 1);
    readPlainId(field, spec.space, spec.coding);
    return true;
  }
}

bool Linker::readTyped(std::uint8_t field) {
  const std::uint32_t id = absoluteId(raw[next]);
  if (id < nextValue()) [[likely]] {
    readPlainId(field, Space::Value, Coding::Relative);
    return true;
  }
  if (remaining() < 2) {
    // Were an argument named in the text form, nothing there would say that its type is missing.
    const Space space = fieldAt(field).coding == Coding::Argument ? Space::None : Space::Value;
    push(Operand::makeNumber(field, take(field, space, version == 0 ? Coding::Plain : Coding::Relative)));
    reportHere("dangling-id", &row->fields[field],
               "value " + std::to_string(id) + " is not defined yet, and no type follows it");
    return true;
  }
  const NodeId type = lookUp(Space::Type, raw[next + 1]);
  const Space space = graph.kind(type) == Kind::TypeMetadata ? Space::Metadata : Space::Value;
  take(field, space, version == 0 ? Coding::Plain : Coding::Relative);
  linkTo(field, space, id, space == Space::Value ? type : NodeId::None);
  const std::uint64_t typeId = take(field, Space::Type, Coding::Plain);
  if (type == NodeId::None)
    reportHere("dangling-id", &row->fields[field],
               "value " + std::to_string(id) + " is not defined yet, and is given type " + std::to_string(typeId) +
                   ", which does not exist");
  return true;
}

bool Linker::readArgument(std::uint8_t field) {
  if (argumentsRead == 0)
    calleeType = typeOfCallee();
  const auto signature = signatureOf(graph, calleeType);
  const std::size_t position = argumentsRead++;
  if (!signature)
    return readNumbers(field, remaining());
  if (position >= signature->parameters.size())
    return signature->variadic ? readTyped(field) : readNumbers(field, 1);
  const Kind type = graph.kind(signature->parameters[position].node());
  if (type == Kind::TypeLabel && row->kind != Kind::Invoke)
    readPlainId(field, Space::Block, Coding::Plain);
  else
    readPlainId(field, type == Kind::TypeMetadata ? Space::Metadata : Space::Value, Coding::Relative);
  return true;
}

/// Before the first argument is read, the callee is the last operand, and a type that the call states is before it.
NodeId Linker::typeOfCallee() {
  const auto operands = graph.operands(current);
  const Operand &before = operands[operands.size() - 2];
  if (graph.field(current, before).space == Space::Type)
    return before.node();
  return typeOfOperand(operands.size() - 1);
}

NodeId Linker::typeOfOperand(std::size_t position) {
  if (const NodeId target = graph.linkAt(current, position); target != NodeId::None)
    return graph.type(target);
  const std::span own = std::span(pending).subspan(firstPending);
  const std::size_t wanted = graph.nodes[index(current)].first + position;
  const auto found = std::ranges::lower_bound(own, wanted, {}, &Pending::operand);
  return found != own.end() && found->operand == wanted ? found->statedType : NodeId::None;
}

void Linker::checkArguments() {
  if (argumentsRead == 0)
    calleeType = typeOfCallee();
  const auto signature = signatureOf(graph, calleeType);
  if (!signature)
    return reportHere("callee-type", nullptr, "the type that it calls is not a function type");
  const std::size_t wanted = signature->parameters.size();
  if (argumentsRead < wanted || (argumentsRead > wanted && !signature->variadic))
    reportHere("argument-count", &row->fields.back(),
               std::to_string(argumentsRead) + " arguments for a function type with " + std::to_string(wanted) +
                   " parameters");
}

bool Linker::readText(std::uint8_t field) {
  switch (row->fields[field].coding) {
  case Coding::ZeroEnded: {
    const std::size_t length = std::find(raw.begin() + next, raw.end(), 0) - raw.begin() - next;
    if (!readCharacters(field, length) || remaining() == 0)
      return false;
    take(field);
    return true;
  }
  case Coding::Sized:
    return remaining() != 0 && readCharacters(field, take(field));
  case Coding::StringTable: {
    if (remaining() < 2)
      return false;
    const std::uint64_t offset = take(field), size = take(field);
    const bool inside = offset <= stringTableSize && size <= stringTableSize - offset;
    if (!inside)
      reportHere("bad-text", &row->fields[field],
                 std::to_string(size) + " bytes at offset " + std::to_string(offset) +
                     " are not within the string table's " + std::to_string(stringTableSize));
    else if (size > nameBytesLeft)
      reportHere("stream", &row->fields[field], "the names add up to more than the limit for a file of this size");
    const std::size_t kept = inside && size <= nameBytesLeft ? size : 0;
    nameBytesLeft -= kept;
    push(Graph::textAt(field, kept == 0 ? 0 : offset, kept));
    return true;
  }
  case Coding::Blob:
    push(graph.addText(field, currentBlob));
    return currentBlob.data() != nullptr;
  case Coding::NameRecord:
    push(heldName.value_or(Graph::textAt(field, 0, 0)));
    heldName.reset();
    return true;
  default:
    return readCharacters(field, remaining());
  }
}

bool Linker::readCharacters(std::uint8_t field, std::uint64_t count) {
  if (count > remaining())
    return false;
  const std::size_t offset = graph.characters.size();
  graph.characters.resize(offset + count);
  std::uint64_t allBits = 0;
  char *out = graph.characters.data() + offset;
  for (const std::uint64_t character : std::span(raw).subspan(next, count)) {
    // LLVM's writer extends the sign of some strings' bytes.
    allBits |= character >= ~std::uint64_t{0x7F} ? 0 : character;
    *out++ = static_cast<char>(character);
  }
  next += count;
  if (options.onRecord)
    slots.resize(next, {&row->fields[field], Space::None, row->fields[field].coding});
  if (allBits > 0xFF)
    reportHere("wide-character", &row->fields[field], "a character is over 255, and readers keep only its low byte",
               false);
  push(Graph::textAt(field, offset, count));
  return true;
}

bool Linker::readNumbers(std::uint8_t field, std::uint64_t count) {
  for (; count != 0 && remaining() != 0; --count)
    push(Operand::makeNumber(field, take(field)));
  return count == 0;
}

bool Linker::readBounds(std::uint8_t field, std::uint64_t bitWidth) {
  if (bitWidth <= 64)
    return readNumbers(field, 2);
  return readNumbers(field, 1) && readNumbers(field, (raw[next - 1] & UINT32_MAX) + (raw[next - 1] >> 32));
}

bool Linker::readRun(std::uint8_t field) {
  const std::uint64_t head = raw[next];
  readNumbers(field, 1);
  switch (row->fields[field].coding) {
  case Coding::Range:
    return readBounds(field, head);
  case Coding::RangeList: {
    if (!readNumbers(field, 1))
      return false;
    const std::uint64_t bitWidth = raw[next - 1];
    for (std::uint64_t i = 0; i < head; ++i)
      if (!readBounds(field, bitWidth))
        return false;
    return true;
  }
  case Coding::CaseRanges: {
    const bool wide = graph.numberAt(graph.linkOf(current, FieldId::Type), 0) > 64;
    const auto readBound = [&] { return readNumbers(field, 1) && (!wide || readNumbers(field, raw[next - 1])); };
    for (std::uint64_t i = 0; i < head; ++i) {
      if (!readNumbers(field, 1))
        return false;
      const bool single = raw[next - 1] != 0;
      if (!readBound() || (!single && !readBound()))
        return false;
    }
    return true;
  }
  default:
    return readNumbers(field, head >> 32);
  }
}

} // namespace bitwring::records
