// What an abbreviation can express, and where it is in force.
#include "records/bitstream/abbrevs.h"

#include <algorithm>

namespace bitwring::records {
namespace {

bool isScalar(const AbbrevOp &op) { return op.encoding != Encoding::Array && op.encoding != Encoding::Blob; }
bool hasWidth(const AbbrevOp &op) { return op.encoding == Encoding::Fixed || op.encoding == Encoding::Vbr; }

bool scalarFits(const AbbrevOp &op, std::uint64_t value) {
  switch (op.encoding) {
  case Encoding::Literal:
    return value == op.value;
  case Encoding::Fixed:
    return value >> op.value == 0;
  case Encoding::Vbr:
    return op.value > 1 || value == 0;
  default:
    return value < 128 && Char6Alphabet.find(static_cast<char>(value)) != std::string_view::npos;
  }
}

} // namespace

Abbrev abbrevFromOperands(std::span<const std::uint64_t> operands) {
  Abbrev abbrev;
  abbrev.reserve(operands.size() / 2);
  for (std::size_t i = 0; i + 1 < operands.size(); i += 2)
    abbrev.push_back({static_cast<Encoding>(operands[i]), operands[i + 1]});
  return abbrev;
}

std::string_view whyUnusable(std::span<const AbbrevOp> abbrev) {
  if (abbrev.empty() || !isScalar(abbrev[0]))
    return "it does not begin with the record's code";
  for (std::size_t i = 0; i < abbrev.size(); ++i) {
    const AbbrevOp &op = abbrev[i];
    if (hasWidth(op) && op.value > MaxWidth)
      return "an operand's width is out of range";
    if (op.encoding == Encoding::Blob && i + 1 != abbrev.size())
      return "its blob is not last";
    if (op.encoding != Encoding::Array)
      continue;
    if (i + 2 != abbrev.size())
      return "its array is not second to last";
    const AbbrevOp &element = abbrev[i + 1];
    if (element.encoding != Encoding::Char6 && (!hasWidth(element) || element.value == 0))
      return "its array's elements take no bits or are not numbers";
  }
  return {};
}

bool fits(std::span<const AbbrevOp> abbrev, std::uint64_t code, std::span<const std::uint64_t> operands, bool hasBlob) {
  if (!whyUnusable(abbrev).empty() || !scalarFits(abbrev[0], code) ||
      hasBlob != (abbrev.back().encoding == Encoding::Blob))
    return false;
  std::size_t used = 0;
  for (const AbbrevOp &op : abbrev.subspan(1)) {
    if (op.encoding == Encoding::Array)
      return std::ranges::all_of(operands.subspan(used),
                                 [&](std::uint64_t value) { return scalarFits(abbrev.back(), value); });
    if (op.encoding != Encoding::Blob && (used == operands.size() || !scalarFits(op, operands[used++])))
      return false;
  }
  return used == operands.size();
}

void AbbrevScopes::enter(std::uint32_t block, unsigned width) {
  Scope &scope = scopes.emplace_back(Scope{block, width});
  if (block == BlockInfoId) {
    infos.emplace_back();
    described.reset();
  } else if (!infos.empty()) {
    if (const auto found = infos.back().find(block); found != infos.back().end()) {
      scope.inherited = &found->second;
      scope.inheritedCount = found->second.size();
    }
  }
}

bool AbbrevScopes::define(Abbrev abbrev) {
  if (block() == BlockInfoId && !described)
    return false;
  const std::string_view reason = whyUnusable(abbrev);
  (block() == BlockInfoId ? infos.back()[*described] : scopes.back().own).push_back({std::move(abbrev), reason});
  return true;
}

} // namespace bitwring::records
