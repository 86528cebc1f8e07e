// Draws the decisions of a link.
#include "oracle/link_step.h"

#include "records/random.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/MD5.h"

namespace bitwring::oracle {
namespace {

using llvm::ModuleSummaryIndex;
using records::Random;

template <typename Enum> Enum upTo(Enum last, Random &random) { return static_cast<Enum>(random.between(0, last)); }

void resolve(llvm::TypeIdSummary &type, Random &random) {
  using Call = llvm::WholeProgramDevirtResolution;
  type.TTRes = {upTo(llvm::TypeTestResolution::Unknown, random),
                static_cast<unsigned>(random.next()),
                random.next(),
                random.next(),
                static_cast<std::uint8_t>(random.next()),
                random.next()};
  for (std::uint64_t calls = random.below(3); calls > 0; --calls) {
    Call &call = type.WPDRes[random.next()];
    call.TheKind = upTo(Call::BranchFunnel, random);
    call.SingleImplName = std::string(random.below(4), 'f');
    for (std::uint64_t cases = random.below(3); cases > 0; --cases) {
      std::vector<std::uint64_t> arguments(random.below(3));
      std::ranges::generate(arguments, [&] { return random.next(); });
      call.ResByArg[arguments] = {upTo(Call::ByArg::VirtualConstProp, random), random.next(),
                                  static_cast<std::uint32_t>(random.next()), static_cast<std::uint32_t>(random.next())};
    }
  }
}

} // namespace

void imitateLink(ModuleSummaryIndex &summary, const llvm::Module &module, std::uint64_t seed) {
  Random random(seed);
  for (const auto set :
       {&ModuleSummaryIndex::setWithGlobalValueDeadStripping, &ModuleSummaryIndex::setWithAttributePropagation,
        &ModuleSummaryIndex::setWithDSOLocalPropagation, &ModuleSummaryIndex::setWithWholeProgramVisibility,
        &ModuleSummaryIndex::setSkipModuleByDistributedBackend, &ModuleSummaryIndex::setPartiallySplitLTOUnits})
    if (random.oneIn(2))
      (summary.*set)();
  // The reader asserts that the flags are at most 0x2ff, which rules out these two together.
  if (random.oneIn(2) && !summary.hasUnifiedLTO())
    summary.setWithSupportsHotColdNew();
  for (const llvm::StringRef path : summary.modulePaths().keys())
    if (random.oneIn(2))
      std::ranges::generate(summary.getModule(path)->second, [&] { return static_cast<std::uint32_t>(random.next()); });

  // The writer leaves out a type id that no function tests, and a CFI function that the summary does not mention.
  constexpr llvm::StringRef TypeName = "_ZTS8bitwring";
  for (const auto &entry : summary)
    for (const auto &global : summary.getValueInfo(entry).getSummaryList()) {
      global->setLive(records::scramble(entry.first ^ seed) % 2 == 0);
      if (auto *function = llvm::dyn_cast<llvm::FunctionSummary>(global.get()))
        function->addTypeTest(llvm::MD5Hash(TypeName));
    }
  resolve(summary.getOrInsertTypeIdSummary(TypeName), random);
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      (random.oneIn(2) ? summary.cfiFunctionDefs() : summary.cfiFunctionDecls()).emplace(function.getName());
}

BackendShare drawBackendShare(const ModuleSummaryIndex &summary, std::uint64_t seed) {
  BackendShare share;
  for (const auto &entry : summary) {
    Random random(entry.first ^ seed);
    // A backend imports one copy of a global, and a variable only with its definition.
    if (const auto copies = summary.getValueInfo(entry).getSummaryList(); !copies.empty() && !random.oneIn(4)) {
      const llvm::GlobalValueSummary *copy = copies[random.below(copies.size())].get();
      share[copy] = !llvm::isa<llvm::GlobalVarSummary>(copy) && random.oneIn(4);
    }
  }
  return share;
}

} // namespace bitwring::oracle
