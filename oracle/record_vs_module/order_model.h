// Predicts where LLVM's writer puts each piece of a module's metadata, without asking its enumerator.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Metadata;
class Module;
} // namespace llvm

namespace bitwring::oracle {

/// In the order in which they come within a block.
enum class MetadataClass : std::uint8_t { String, Constant, Distinct, Uniqued, Local, ArgList };
std::string_view name(MetadataClass sort);

struct MetadataPlace {
  /// The function whose block holds it, or null for the module's. Unset for an argument list, which each function that
  /// uses it has again.
  const llvm::Function *owner = nullptr;
  /// Within a block and a class, lower ranks come first.
  std::uint32_t rank = 0;
};

struct MetadataOrder {
  /// All that the module reaches, but for argument lists.
  llvm::DenseMap<const llvm::Metadata *, MetadataPlace> places;
  llvm::DenseMap<std::pair<const llvm::Function *, const llvm::Metadata *>, std::uint32_t> argListRanks;
};

MetadataOrder predictMetadataOrder(const llvm::Module &module);

} // namespace bitwring::oracle
