// The bitcode reader and writer under test.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
class ModuleSummaryIndex;
} // namespace llvm

namespace bitwring::oracle {

struct WriteOptions {
  bool preserveUseListOrder = false;
  /// A ThinLTO summary to write with the module.
  const llvm::ModuleSummaryIndex *summary = nullptr;
};

/// The linked LLVM's reader and writer. To test a fork of either, override what differs and set `Options::codec`.
class Codec {
public:
  using ModuleOrError = llvm::Expected<std::unique_ptr<llvm::Module>>;

  virtual ~Codec() = default;

  virtual std::string write(const llvm::Module &module, const WriteOptions &options) const;
  virtual ModuleOrError read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const;
  /// Leaves function bodies and metadata unread. `bitcode` outlives the module.
  virtual ModuleOrError readLazily(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context, bool importing) const;
  virtual llvm::Expected<std::unique_ptr<llvm::ModuleSummaryIndex>> readSummary(llvm::MemoryBufferRef bitcode) const;
};

} // namespace bitwring::oracle
