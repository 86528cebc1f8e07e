// Holds the fields of one record to the values that their bindings find in its object.
#include "oracle/record_vs_module/walk.h"

#include "oracle/llvm/compat.h"
#include "records/bitstream/bits.h"
#include "records/graph/describe.h"
#include "records/graph/operators.h"

#include "llvm/IR/Metadata.h"

namespace bitwring::oracle::walk {

using bindings::Held;
using records::Field;
using records::Operand;
using records::Role;

void Walk::expectFields(NodeId node, const void *object) {
  const records::Row &row = graph.row(node);
  const std::span<const bindings::Binding> bound = bindings::bindingsOf(row);
  std::span<const Operand> rest = graph.operands(node);
  if (!rest.empty() && rest.back().field() == Operand::Extra)
    doubtMetadata();
  bindings::HeldList held;
  for (std::size_t position = 0, groupEnd = 0; position < row.fields.size(); ++position) {
    const Field &field = row.fields[position];
    // The operands of a group's fields interleave.
    if (position >= groupEnd) {
      groupEnd = position + std::max<std::size_t>(field.group, 1);
      rest = {std::ranges::find_if(rest, [&](const Operand &each) { return each.field() >= position; }), rest.end()};
    }
    auto next = rest.begin();
    const auto nextOperand = [&]() -> const Operand * {
      while (next != rest.end() && next->field() != position && next->field() < groupEnd)
        ++next;
      return next != rest.end() && next->field() == position ? &*next++ : nullptr;
    };

    if (bound[position].whole) {
      held.clear();
      bound[position].whole(object, held);
      for (std::size_t i = 0;; ++i) {
        const Operand *operand = nextOperand();
        if ((!operand && i >= held.size()) ||
            !expectOperand(node, field, operand, i < held.size() ? &held[i] : nullptr))
          break;
      }
    } else if (bound[position].exists()) {
      expectFlags(node, field, bound[position], object);
    } else if (nextOperand() && (bindings::whyUnbound(row, field).empty() || !field.isIn(compat::LinkedRelease))) {
      doubtMetadata();
    }
  }
}

void Walk::expectFlags(NodeId node, const Field &field, const bindings::Binding &binding, const void *object) {
  const std::uint64_t inFile = graph.numberOf(node, field.id);
  std::uint64_t inMemory = 0, compared = 0;
  // The flags of an operator travel together, and one fault in them should have one signature.
  const bool isOneField =
      field.holdsOperatorFlags || llvm::is_contained({FieldId::Inbounds, FieldId::Nnan}, binding.parts.front().first);
  const auto expectPart = [&](const records::Part &part) {
    if (part.form)
      return;
    const std::uint64_t value = binding.part(part.id, object), written = (inFile & part.mask()) >> part.shift;
    inMemory |= value << part.shift;
    compared |= part.mask();
    if (!isOneField && value != written)
      mismatch(node, part.name, std::to_string(written), std::to_string(value));
  };
  llvm::for_each(field.parts, expectPart);
  if (field.holdsOperatorFlags &&
      (inFile != 0 || static_cast<const llvm::Value *>(object)->getRawSubclassOptionalData() != 0))
    for (const records::Part *part : records::operatorFlagsOf(graph, node, compat::LinkedRelease))
      expectPart(*part);
  if (isOneField && (inFile & compared) != inMemory)
    mismatch(node, field.name, std::to_string(inFile), std::to_string(inMemory));
}

bool Walk::expectOperand(NodeId node, const Field &field, const Operand *operand, const Held *held) {
  if (!held) {
    const bool isBlank = operand->is() == Operand::Is::Text ? graph.text(*operand).empty() : operand->number() == 0;
    if (!isBlank || field.group != 0)
      mismatch(node, field.name, operand->isLink() ? describeNode(graph, operand->node()) : "one more operand",
               "nothing");
    return false;
  }
  // A field that the record ends before counts as zero, empty or null.
  const bool isMissing = !operand && field.group != 0;
  const std::uint64_t number = operand ? operand->number() : 0;

  if (held->space != Space::None) {
    Object object{held->space, held->object};
    // The short form of a debug record names the value itself.
    if (graph.kind(node) == Kind::DebugValueSimple && field.space == Space::Value)
      if (const auto *wrapped =
              llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(static_cast<const llvm::Metadata *>(held->object)))
        object = {Space::Value, wrapped->getValue()};
    if (operand)
      follow(node, field.name, *operand, object);
    else if (object.address || isMissing)
      mismatch(node, field.name, "nothing", describe(object), RecordMismatch::Is::Field, object.address);
  } else if (held->text && field.role == Role::Enum) {
    // By name, so that the meaning is checked and not only the round trip. The schema may lack both.
    const std::string_view inFile = field.nameOf(number);
    if (isMissing ||
        (inFile != *held->text &&
         (!inFile.empty() || std::ranges::count(field.values, *held->text, &records::Enumerator::name) != 0)))
      mismatch(node, field.name,
               isMissing        ? "nothing"
               : inFile.empty() ? std::to_string(number)
                                : std::string(inFile),
               std::string(*held->text));
  } else if (held->text) {
    const std::string_view inFile = !operand                 ? ""
                                    : field.role == Role::Id ? graph.textOf(operand->node(), FieldId::Name)
                                                             : graph.text(*operand);
    if (inFile != *held->text)
      mismatch(node, field.name, inQuotes(inFile), inQuotes(*held->text));
  } else {
    const std::uint64_t expected =
        field.role == Role::Signed ? records::packSigned(static_cast<std::int64_t>(held->number)) : held->number;
    if (operand ? number != expected : isMissing || (expected != 0 && !held->isImplied))
      mismatch(node, field.name, operand ? std::to_string(number) : "nothing", std::to_string(expected));
  }
  return operand != nullptr;
}

void Walk::expectResultType(NodeId node, const llvm::Value &value) {
  if (graph.type(node) != NodeId::None)
    follow(node, "result-type", Operand::makeLink(0, graph.type(node)), {Space::Type, value.getType()});
}

} // namespace bitwring::oracle::walk
