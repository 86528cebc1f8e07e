// What a verified module can hold that is known to make the reader die of its bitcode.
#pragma once

#include <string_view>

namespace llvm {
class Attribute;
class Module;
} // namespace llvm

namespace bitwring::oracle {

bool hasZeroByte(llvm::Attribute attribute);
bool hasZeroByteAttribute(const llvm::Module &module);

/// "reread", or a part of it that names the hazard. A known death then has a signature of its own, and hides no fault
/// of the writer that kills the reader in the same place.
std::string_view rereadStageFor(const llvm::Module &module);

} // namespace bitwring::oracle
