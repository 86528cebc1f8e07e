// The linked LLVM's own clients of its writer and its lazy reader.
#pragma once

#include "oracle/check.h"

namespace bitwring::oracle {

/// What `opt -thinlto-bc -thinlto-split-lto-unit` writes. It takes the module apart, which must be fit for a summary.
std::string writeSplit(llvm::Module &module);

/// Links them, in their order, into an empty module of their context.
Codec::ModuleOrError linkAll(std::vector<std::unique_ptr<llvm::Module>> modules);

/// Has ThinLTO's importer bring all that the file's summary allows into an empty module. It reads the file as a link
/// does, with LLVM's default options; or, if there is `whole`, reads that in its place and at once.
llvm::Expected<LoadedModule> importAll(const Codec &codec, std::string_view summarised, std::string_view whole = {});

} // namespace bitwring::oracle
