// Gathers the bindings, and turns what a getter gives into operands.
#include "oracle/bindings/table.h"

#include "oracle/llvm/compat.h"
#include "records/bitstream/bits.h"

#include "llvm/IR/Instruction.h"

#include <bit>

namespace bitwring::oracle::bindings {

using records::Field;
using records::Row;

Table::Table() {
  for (const Row &row : records::rows())
    byRow.emplace_back(row.fields.size());
  for (const auto bindRows : {bindTypes, bindGlobals, bindConstants, bindInstructions, bindMetadata, bindOthers})
    bindRows(*this);
  for (const Row &row : records::rows())
    if (row.defines == Space::Value && !row.is(records::trait::Global))
      for (const OperatorFlag &flag : operatorFlags())
        add(row.kind, flag.id, flag.get);
}

void Table::add(Kind kind, FieldId id, Getter getter) {
  for (const Row &row : records::rowsOf(kind))
    for (const auto &[field, binding] : llvm::zip(row.fields, byRow[row.index])) {
      if (!whyUnbound(row, field).empty() || binding.whole ||
          llvm::is_contained(llvm::make_first_range(binding.parts), id))
        continue;
      const bool isPart = field.holdsOperatorFlags
                              ? std::ranges::count(operatorFlags(), getter, &OperatorFlag::get) != 0
                              : std::ranges::count(field.parts, id, &records::Part::id) != 0;
      if (field.id == id)
        binding.whole = getter;
      else if (isPart && !row.fieldIndex(id))
        binding.parts.emplace_back(id, getter);
    }
}

std::uint64_t Binding::part(FieldId id, const void *object) const {
  HeldList held;
  for (const auto &[bound, getter] : parts)
    if (bound == id)
      getter(object, held);
  return held.empty() ? 0 : held.front().number;
}

std::span<const Binding> bindingsOf(const Row &row) {
  static const Table table;
  return table.byRow[row.index];
}

std::string_view whyUnbound(const Row &row, const Field &field) {
  using records::BlockId;
  using records::Role;
  if (!row.isIn(compat::LinkedRelease) || !field.isIn(compat::LinkedRelease))
    return "this release does not write it";
  if (field.unused)
    return "the reader ignores it";
  if (row.is(records::trait::Derived) || field.role == Role::Count || field.role == Role::OwnId)
    return "it follows from the rest of the file";
  if (codeOf(row.kind) == codeOf(Kind::UnknownRecord) || row.kind == Kind::UnknownBlock)
    return "it stands for what the schema lacks";
  if (llvm::is_contained({BlockId::Summary, BlockId::ModulePaths, BlockId::UseLists}, blockOf(row.kind)))
    return "a check of its own compares the block";
  if (llvm::is_contained({Kind::Producer, Kind::Epoch, Kind::Version, Kind::BlockAddressUsers}, row.kind))
    return "it is about the file, and no part of the module";
  if (llvm::is_contained({Space::Section, Space::Gc, Space::MetadataKind, Space::BundleTag, Space::SyncScope},
                         row.defines) ||
      row.is(records::trait::String))
    return "it is compared wherever it is used";
  const bool namesOwner = row.kind == Kind::FunctionBlock ||
                          (row.is(records::trait::Annotation) && &field == row.fields.data() && field.group == 0);
  if (namesOwner || (row.kind == Kind::AttributeGroup && field.id == FieldId::Slot))
    return "it tells which object the record is about";
  return {};
}

void hold(HeldList &into, const Held &held) { into.push_back(held); }
void hold(HeldList &into, const llvm::Type *type) { into.push_back({.space = Space::Type, .object = type}); }

void hold(HeldList &into, const llvm::Value *value) {
  if (const auto *wrapped = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(value))
    return hold(into, wrapped->getMetadata());
  into.push_back(
      {.space = llvm::isa_and_nonnull<llvm::BasicBlock>(value) ? Space::Block : Space::Value, .object = value});
}

void hold(HeldList &into, const llvm::Metadata *metadata) {
  into.push_back({.space = Space::Metadata, .object = metadata});
}
void hold(HeldList &into, const llvm::Comdat *comdat) { into.push_back({.space = Space::Comdat, .object = comdat}); }

void hold(HeldList &into, llvm::AttributeList list) {
  into.push_back({.space = Space::AttributeList, .object = std::bit_cast<const void *>(list)});
}

void hold(HeldList &into, llvm::AttributeSet group) {
  into.push_back({.space = Space::AttributeGroup, .object = std::bit_cast<const void *>(group)});
}

void hold(HeldList &into, llvm::Align alignment) { into.push_back({.number = encode(alignment)}); }

void hold(HeldList &into, llvm::AtomicOrdering ordering) {
  into.push_back({.text = ordering == llvm::AtomicOrdering::NotAtomic ? "notatomic" : toIRString(ordering)});
}

void hold(HeldList &into, const llvm::APInt &value) {
  holdAny(into, std::span(value.getRawData(), value.getActiveWords()));
}

static void holdSignedWords(HeldList &into, const llvm::APInt &value) {
  for (const std::uint64_t word : std::span(value.getRawData(), value.getActiveWords()))
    holdAny(into, records::packSigned(static_cast<std::int64_t>(word)));
}

void hold(HeldList &into, const llvm::ConstantRange &range) {
  holdAny(into, range.getBitWidth());
  holdBounds(into, range);
}

void holdBounds(HeldList &into, const llvm::ConstantRange &range) {
  const llvm::APInt &lower = range.getLower(), &upper = range.getUpper();
  if (range.getBitWidth() <= 64)
    return holdAny(into,
                   std::array{records::packSigned(lower.getSExtValue()), records::packSigned(upper.getSExtValue())});
  holdAny(into, std::uint64_t{upper.getActiveWords()} << 32 | lower.getActiveWords());
  holdSignedWords(into, lower);
  holdSignedWords(into, upper);
}

HeldList withLength(const llvm::APInt &value) {
  HeldList held{{.number = std::uint64_t{value.getActiveWords()} << 32 | value.getBitWidth()}};
  holdSignedWords(held, value);
  return held;
}

std::string_view opcodeName(unsigned opcode) {
  const std::string_view name = llvm::Instruction::getOpcodeName(opcode);
  if (!llvm::Instruction::isBinaryOp(opcode))
    return name;
  return name == "fdiv" ? "sdiv" : name == "frem" ? "srem" : name.substr(name.starts_with('f'));
}

} // namespace bitwring::oracle::bindings
