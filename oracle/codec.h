// The bitcode reader and writer under test.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class GlobalValueSummary;
class LLVMContext;
class Module;
class ModuleSummaryIndex;
} // namespace llvm

namespace bitwring::oracle {

struct WriteOptions {
  bool preserveUseListOrder = false;
  /// Writes the index that lets metadata be loaded on demand, from two nodes up.
  bool alwaysIndexMetadata = false;
  /// A ThinLTO summary to write with the module.
  const llvm::ModuleSummaryIndex *summary = nullptr;
};

/// The entries of a combined summary that one backend of a distributed build gets, each with whether it may only be
/// declared there.
using BackendShare = llvm::DenseMap<const llvm::GlobalValueSummary *, bool>;

/// The linked LLVM's reader and writer. To test a fork of either, override what differs and set `Options::codec`.
class Codec {
public:
  using ModuleOrError = llvm::Expected<std::unique_ptr<llvm::Module>>;

  virtual ~Codec() = default;

  virtual std::string write(const llvm::Module &module, const WriteOptions &options) const;
  /// Without a `share`, all of it.
  virtual std::string writeCombinedSummary(const llvm::ModuleSummaryIndex &summary, const BackendShare *share) const;
  /// As `-fembed-bitcode=all` does. If `bitcode` is empty, the module is written for it.
  virtual void embed(llvm::Module &module, std::string_view bitcode) const;
  virtual ModuleOrError read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const;
  /// Leaves function bodies and metadata unread. `bitcode` outlives the module.
  virtual ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const;
  virtual llvm::Expected<std::unique_ptr<llvm::ModuleSummaryIndex>> readSummary(llvm::MemoryBufferRef bitcode) const;
};

/// LLVM can parse the module's assembly, as it does for symbol tables and summaries, and doing so is harmless.
bool canParseAssembly(const llvm::Module &module);
/// Why LLVM, which has a parser for the module's assembly, must not be let near it. Empty if it may.
std::string assemblyHazard(const llvm::Module &module);

} // namespace bitwring::oracle
