// Short descriptions for messages. LLVM's printer is given only what is sure to be small.
#include "oracle/module_diff/comparer.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/raw_ostream.h"

namespace bitwring::oracle {
namespace {

constexpr std::size_t MostBytes = 120;

std::string cutShort(std::string text) {
  return text.size() > MostBytes ? text.substr(0, MostBytes) + "..." : std::move(text);
}

/// A few records can nest into a type or constant whose text has no end.
bool isSmall(const llvm::Type *root) {
  llvm::SmallVector<const llvm::Type *> parts{root};
  for (std::size_t next = 0; next < parts.size() && parts.size() < MostBytes; ++next)
    llvm::append_range(parts, parts[next]->subtypes());
  return parts.size() < MostBytes;
}

bool isSmall(const llvm::Value *root) {
  llvm::SmallVector<const llvm::Value *> parts{root};
  for (std::size_t next = 0; next < parts.size() && parts.size() < MostBytes; ++next) {
    const llvm::Value *part = parts[next];
    if (!part || !isSmall(part->getType()) || part->getType()->getScalarSizeInBits() > 1024)
      return false;
    if (llvm::isa<llvm::Constant>(part) && !llvm::isa<llvm::GlobalValue>(part))
      llvm::append_range(parts, llvm::cast<llvm::Constant>(part)->operand_values());
  }
  return parts.size() < MostBytes;
}

} // namespace

const char *kindOf(const llvm::Value &value) {
  switch (value.getValueID()) {
#define HANDLE_VALUE(Name)                                                                                             \
  case llvm::Value::Name##Val:                                                                                         \
    return #Name;
#include "llvm/IR/Value.def"
#define HANDLE_INST(Number, Opcode, Class)                                                                             \
  case llvm::Value::InstructionVal + (Number):                                                                         \
    return #Class;
#include "llvm/IR/Instruction.def"
  default:
    return "Value";
  }
}

const char *kindOf(const llvm::Metadata &metadata) {
  switch (metadata.getMetadataID()) {
#define HANDLE_METADATA_LEAF(Class)                                                                                    \
  case llvm::Metadata::Class##Kind:                                                                                    \
    return #Class;
#include "llvm/IR/Metadata.def"
  default:
    return "Metadata";
  }
}

std::string describe(const llvm::Type *type) {
  if (!type)
    return "nothing";
  if (!isSmall(type))
    return "a large type";
  std::string text;
  llvm::raw_string_ostream stream(text);
  const auto *structure = llvm::dyn_cast<llvm::StructType>(type);
  if (structure && !structure->isLiteral() && !structure->hasName())
    return "an unnamed struct"; // The printer would give its address.
  type->print(stream);
  return cutShort(text);
}

std::string describe(const llvm::Value *value) {
  if (!value)
    return "nothing";
  if (const auto *wrapped = llvm::dyn_cast<llvm::MetadataAsValue>(value))
    return describe(wrapped->getMetadata());
  if (!isSmall(value))
    return std::string("a large ") + kindOf(*value);
  std::string text;
  llvm::raw_string_ostream stream(text);
  value->printAsOperand(stream, /*PrintType=*/!llvm::isa<llvm::GlobalValue>(value));
  return cutShort(text);
}

std::string describe(const llvm::Metadata *metadata) {
  if (!metadata)
    return "null";
  if (const auto *string = llvm::dyn_cast<llvm::MDString>(metadata))
    return inQuotes(string->getString());
  if (const auto *wrapped = llvm::dyn_cast<llvm::ValueAsMetadata>(metadata))
    return describe(wrapped->getValue());
  const auto *node = llvm::dyn_cast<llvm::MDNode>(metadata);
  std::string text = std::string(node && node->isDistinct() ? "distinct !" : "!") + kindOf(*metadata);
  if (node)
    for (const llvm::Metadata *operand : node->operands())
      if (llvm::isa_and_nonnull<llvm::MDString>(operand))
        return text + "(" + describe(operand) + ")";
  return text;
}

std::string placeOf(const llvm::Value &value) {
  if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value))
    return placeOf(*instruction->getParent()) + ", instruction " +
           show(std::distance(instruction->getParent()->begin(), instruction->getIterator())) + " (" +
           instruction->getOpcodeName() + ")";
  if (const auto *block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    return placeOf(*block->getParent()) + ", block " +
           show(std::distance(block->getParent()->begin(), block->getIterator()));
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value))
    return placeOf(*argument->getParent()) + ", argument " + show(argument->getArgNo());
  if (llvm::isa<llvm::GlobalValue>(value))
    return (llvm::isa<llvm::Function>(value) ? "function " : "global ") + describe(&value);
  return describe(&value);
}

} // namespace bitwring::oracle
