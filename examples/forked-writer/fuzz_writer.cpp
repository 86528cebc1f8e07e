// A libFuzzer target for a writer of your own, with bitwring's seeds, mutators and oracle.
#include "corpus/corpus.h"
#include "fuzzers/mutators/mutate.h"
#include "oracle/codec.h"
#include "oracle/known.h"
#include "oracle/oracle.h"

#include "llvm/IR/Module.h"

#include <cstdio>
#include <cstdlib>

namespace {

/// Stands for your fork. Its fault: it writes every variable without its section.
class ForkedWriter : public bitwring::oracle::Codec {
  std::string write(const llvm::Module &module, const bitwring::oracle::WriteOptions &options) const override {
    llvm::LLVMContext context;
    std::string whole = Codec::write(module, options);
    ModuleOrError copy = read({whole, "copy"}, context);
    if (!copy) {
      llvm::consumeError(copy.takeError());
      return whole;
    }
    for (llvm::GlobalVariable &variable : (*copy)->globals())
      variable.setSection("");
    return Codec::write(**copy, options);
  }
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  static const ForkedWriter writer;
  static const auto &known = bitwring::oracle::KnownFindings::builtIn();
  if (!std::string_view(data, size).starts_with("BC"))
    return 0;
  const auto report =
      bitwring::oracle::examine({data, size}, {.only = {"reread", "module"}, .known = &known, .codec = &writer});
  for (const bitwring::oracle::Finding &finding : report.findings) {
    if (finding.known)
      continue;
    std::fprintf(stderr, "ASSERTION FAILED: %s\n%s\n", finding.signature.c_str(), finding.message.c_str());
    std::abort();
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char *data, std::size_t size, std::size_t maxSize, unsigned seed) {
  static bitwring::mutators::Mutagen mutagen;
  // Now and then, and whenever the input is no module, start again from a seed.
  const auto seeds = bitwring::corpus::seeds();
  const auto mutant = seed % 8 == 0 ? std::nullopt : mutagen.mutate({data, size}, {.seed = seed, .maxSize = maxSize});
  return (mutant ? mutant->bytes : seeds[seed / 8 % seeds.size()].contents).copy(data, maxSize);
}
