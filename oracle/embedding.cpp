// Calls LLVM's embedder, and looks at the host and at the section.
#include "oracle/embedding.h"

#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"
#include "oracle/thinlto/globals.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"

namespace bitwring::oracle {
namespace {

constexpr llvm::StringRef KeptList = "llvm.compiler.used", Section = "llvm.embedded.module", Arguments = "llvm.cmdline";

/// LLVM says of the other formats that they are not implemented.
bool hasSectionForIt(const llvm::Module &module) {
  using llvm::Triple;
  return llvm::is_contained({Triple::COFF, Triple::ELF, Triple::MachO, Triple::Wasm, Triple::UnknownObjectFormat},
                            Triple(compat::tripleOf(module)).getObjectFormat());
}

llvm::SmallPtrSet<const llvm::GlobalValue *, 8> keptBy(const llvm::Module &module) {
  llvm::SmallVector<llvm::GlobalValue *> kept;
  llvm::collectUsedGlobalVariables(module, kept, /*CompilerUsed=*/true);
  return {kept.begin(), kept.end()};
}

std::string_view sectionOf(const llvm::Module &host) {
  const llvm::GlobalVariable *section = host.getNamedGlobal(Section);
  const auto *bytes = section ? llvm::dyn_cast<llvm::ConstantDataArray>(section->getInitializer()) : nullptr;
  return bytes ? std::string_view(bytes->getRawDataValues()) : "";
}

void expectGlobals(RoundTrip &trip, const records::Graph &embedded) {
  llvm::StringSet<> names;
  for (const Global &global : globalsOf(embedded))
    names.insert(global.name());
  for (const llvm::GlobalValue &global : trip.original().global_values())
    if (!names.contains(global.getName()))
      trip.report(global.getName() == KeptList ? "embedded/compiler-used" : "embedded/global",
                  "the module that -fembed-bitcode embeds lacks " + describe(&global), {Cause::Kind::ModulesDiffer});
}

} // namespace

void checkEmbedding(RoundTrip &trip) {
  const llvm::Module &module = trip.original();
  // The two names are the embedder's own, and a module may have put them to any use.
  if (!module.getNamedGlobal(KeptList) || module.getNamedValue(Section) || module.getNamedValue(Arguments) ||
      !hasSectionForIt(module))
    return;
  if (const std::string why = assemblyHazard(module); !why.empty())
    return trip.skip("the module was not embedded: " + why);
  const LoadedModule host = trip.readInputAgain();
  const auto kept = keptBy(*host);
  for (const std::string_view given : {std::string_view(), trip.bitcode()}) {
    trip.codec().embed(*host, given);
    if (const std::optional<std::string> complaint = verifierComplaint(*host))
      return trip.reportFailure({.invalid = true, .message = *complaint}, "with its bitcode embedded, the module fails",
                                "embedded");
    const auto keptNow = keptBy(*host);
    if (!llvm::set_is_subset(kept, keptNow) || !keptNow.contains(host->getNamedGlobal(Section)))
      return trip.report("embedded/host", "with its bitcode embedded, the module's @" + KeptList + " lacks a global");
    if (given.empty())
      expectGlobals(trip, records::link(sectionOf(*host)).graph);
    else if (sectionOf(*host) != given)
      trip.report("embedded/bytes", "-fembed-bitcode was given bitcode, and embeds other bytes");
  }
}

} // namespace bitwring::oracle
