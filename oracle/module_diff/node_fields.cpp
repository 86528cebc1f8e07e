// Reads each field of two nodes through its binding.
#include "oracle/module_diff/node_fields.h"

#include "oracle/bindings/bindings.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace bitwring::oracle {
namespace {

using bindings::Held;
using bindings::HeldList;
using records::FieldId;

std::string spell(const HeldList &held) {
  const auto numbers = llvm::map_to_vector(held, [](const Held &each) { return each.number; });
  return numbers.size() == 1 ? show(numbers.front()) : show(llvm::ArrayRef(numbers));
}

Mismatch mismatchOf(const records::Field &field, const HeldList &expected, const HeldList &actual) {
  // An instruction's record is known to cut it to 32 bits, which must not hide its loss.
  const bool isCut =
      field.id == FieldId::AtomGroup && actual.front().number == static_cast<std::uint32_t>(expected.front().number);
  return {std::string(field.name) + (isCut ? "/past-32-bits" : ""), spell(expected), spell(actual)};
}

} // namespace

NodeFields::NodeFields(Pair<llvm::MDNode> node) {
  const auto addOperand = [&](const char *name, const llvm::Metadata *expected, const llvm::Metadata *actual) {
    if (expected || actual)
      operands.push_back({name, {expected, actual}});
  };
  const auto sameLength = [&](std::size_t expected, std::size_t actual) {
    if (expected != actual)
      numbers.push_back({"operand-count", show(expected), show(actual)});
    return expected == actual;
  };
  const records::Kind kind = bindings::kindOf(*node.expected);
  if (kind == records::Kind::MdTuple || kind == records::Kind::UnknownRecord) {
    if (sameLength(node.expected->getNumOperands(), node.actual->getNumOperands()))
      for (const auto &[expected, actual] : llvm::zip(node.expected->operands(), node.actual->operands()))
        addOperand("operand", expected, actual);
    return;
  }

  // LLVM's getters trust a node to have all the operands of its class, and a reader's fault can leave it fewer.
  if (kind != records::Kind::DISubprogram &&
      !sameLength(node.expected->getNumOperands(), node.actual->getNumOperands()))
    return;

  const records::Row &row = records::rowOf(kind);
  const llvm::Metadata *first = node.expected, *second = node.actual;
  HeldList expected, actual;
  for (const auto &[field, binding] : llvm::zip(row.fields, bindings::bindingsOf(row))) {
    for (const FieldId part : llvm::make_first_range(binding.parts))
      if (part != FieldId::Distinct && binding.part(part, first) != binding.part(part, second))
        numbers.push_back({std::string(name(part)), show(binding.part(part, first)), show(binding.part(part, second))});
    if (!binding.whole)
      continue;
    expected.clear();
    actual.clear();
    binding.whole(first, expected);
    binding.whole(second, actual);
    if (field.space != records::Space::Metadata) {
      if (!std::ranges::equal(expected, actual, {}, &Held::number, &Held::number))
        numbers.push_back(mismatchOf(field, expected, actual));
    } else if (sameLength(expected.size(), actual.size())) {
      // The schema's names are string literals, so they end in a zero.
      for (const auto &[one, other] : llvm::zip(expected, actual))
        addOperand(field.group != 0 ? "operand" : field.name.data(), static_cast<const llvm::Metadata *>(one.object),
                   static_cast<const llvm::Metadata *>(other.object));
    }
  }
}

} // namespace bitwring::oracle
