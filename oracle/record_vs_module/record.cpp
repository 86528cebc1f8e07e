// Holds the fields of one record to the values that its object gives.
#include "oracle/record_vs_module/walk.h"

#include "records/graph/describe.h"

#include "llvm/IR/Attributes.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Metadata.h"

#include <algorithm>
#include <bit>

namespace bitwring::oracle::walk {
namespace {

using records::Field;
using records::Operand;

/// The newest release whose fields the expect_*.cpp files name.
constexpr records::Release NewestExpected{22};

} // namespace

Record::Record(Walk &running, NodeId subject)
    : walk(running), node(subject), row(running.graph.row(subject)), operands(running.graph.operands(subject)) {}

Record::~Record() { passOver(operands.size()); }

std::size_t Record::find(std::string_view field) const {
  std::size_t at = next;
  while (at < operands.size() &&
         (operands[at].field() == Operand::Extra || row.fields[operands[at].field()].name != field))
    ++at;
  return at;
}

const Operand *Record::take(std::string_view field) {
  const std::size_t at = find(field);
  if (at == operands.size())
    return nullptr;
  passOver(at);
  return &operands[next++];
}

void Record::passOver(std::size_t end) {
  for (; next < end; ++next) {
    const Operand &operand = operands[next];
    const Field &field = walk.graph.field(node, operand);
    if (operand.field() == Operand::Extra || field.since > NewestExpected) {
      walk.doubtMetadata();
      continue;
    }
    if (field.unused || field.role == records::Role::Count || field.role == records::Role::OwnId)
      continue;
    const bool isBlank = operand.is() == Operand::Is::Text ? walk.graph.text(operand).empty() : operand.number() == 0;
    if (isBlank && field.group == 0)
      continue;
    walk.mismatch(node, field.name, operand.isLink() ? describeNode(walk.graph, operand.node()) : "one more operand",
                  "nothing");
    next = end;
    return;
  }
}

void Record::number(std::string_view field, std::uint64_t value) {
  const Operand *operand = take(field);
  if (operand ? operand->number() == value : value == 0 && !row.fields[row.fieldIndex(field).value_or(0)].group)
    return;
  walk.mismatch(node, field, operand ? std::to_string(operand->number()) : "nothing", std::to_string(value));
}

void Record::signedNumber(std::string_view field, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  number(field, value >= 0 ? bits << 1 : -bits << 1 | 1);
}

void Record::words(std::string_view field, const llvm::APInt &value) {
  for (const std::uint64_t word : std::span(value.getRawData(), value.getActiveWords()))
    signedNumber(field, static_cast<std::int64_t>(word));
}

void Record::bounds(std::string_view field, const llvm::ConstantRange &range) {
  const llvm::APInt &lower = range.getLower(), &upper = range.getUpper();
  if (range.getBitWidth() <= 64) {
    signedNumber(field, lower.getSExtValue());
    signedNumber(field, upper.getSExtValue());
    return;
  }
  number(field, std::uint64_t{upper.getActiveWords()} << 32 | lower.getActiveWords());
  words(field, lower);
  words(field, upper);
}

void Record::flags(std::string_view field, std::initializer_list<std::pair<std::string_view, std::uint64_t>> parts) {
  const Operand *operand = take(field);
  const std::uint64_t bits = operand ? operand->number() : 0;
  for (const records::Part &part : row.fields[operand ? operand->field() : row.fieldIndex(field).value_or(0)].parts) {
    const auto *given = std::ranges::find(parts, part.name, [](const auto &pair) { return pair.first; });
    const std::uint64_t inFile = (bits & part.mask()) >> part.shift,
                        inMemory = given == parts.end() ? 0 : given->second;
    if (!part.form && inFile != inMemory)
      walk.mismatch(node, part.name, std::to_string(inFile), std::to_string(inMemory));
  }
}

void Record::choice(std::string_view field, std::string_view name) {
  const Operand *operand = take(field);
  const std::uint64_t value = operand ? operand->number() : 0;
  const auto values = row.fields[operand ? operand->field() : row.fieldIndex(field).value_or(0)].values;
  const auto found = std::ranges::lower_bound(values, value, {}, &records::Enumerator::value);
  const bool isListed = found != values.end() && found->value == value;
  if (isListed && found->name == name)
    return;
  // A release newer than the schema may have a value that is not listed either way.
  if (isListed || std::ranges::find(values, name, &records::Enumerator::name) != values.end())
    walk.mismatch(node, field, isListed ? std::string(found->name) : std::to_string(value), std::string(name));
}

void Record::text(std::string_view field, llvm::StringRef value) {
  const Operand *operand = take(field);
  const std::string_view inFile = operand ? walk.graph.text(*operand) : "";
  if (inFile != std::string_view(value))
    walk.mismatch(node, field, inQuotes(inFile), inQuotes(value));
}

void Record::name(std::string_view field, llvm::StringRef value) {
  const Operand *operand = take(field);
  const std::string_view inFile = operand ? walk.graph.textOf(operand->node(), "name") : "";
  if (inFile != std::string_view(value))
    walk.mismatch(node, field, inQuotes(inFile), inQuotes(value));
}

void Record::link(std::string_view field, Object object) {
  if (const Operand *operand = take(field))
    walk.follow(node, field, *operand, object);
  else if (object.address || row.fields[row.fieldIndex(field).value_or(0)].group)
    walk.mismatch(node, field, "nothing", walk.describe(object), RecordMismatch::Is::Field, object.address);
}

void Record::value(std::string_view field, const llvm::Value *value) {
  if (const auto *wrapped = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(value))
    metadata(field, wrapped->getMetadata());
  else
    link(field, {llvm::isa_and_nonnull<llvm::BasicBlock>(value) ? Space::Block : Space::Value, value});
}

void Record::attributes(llvm::AttributeList list) {
  link("attributes", {Space::AttributeList, std::bit_cast<const void *>(list)});
}

void Record::attachments(const Attachments &attached) {
  for (const auto &[kind, attachment] : attached) {
    name("kinds", walk.kindName(kind));
    metadata("nodes", attachment);
  }
}

void Record::resultType(const llvm::Type *type) {
  if (walk.graph.type(node) != NodeId::None)
    walk.follow(node, "result-type", Operand::makeLink(0, walk.graph.type(node)), {Space::Type, type});
}

} // namespace bitwring::oracle::walk
