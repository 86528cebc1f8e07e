// Usage: mutant_limit CORPUS. The most that `roundtrip` could check: LLVM alone reads, verifies and writes mutants that
// are drawn from a campaign's corpus as the campaign draws them. Prints one JSON object, for campaigns.py.
#include "fuzzers/engines/custom_mutator.h"
#include "oracle/check.h"
#include "oracle/known.h"
#include "support/files.h"
#include "support/reading.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/JSON.h"

#include <ctime>

namespace bitwring::fuzzers {
namespace {

constexpr std::size_t Mutants = 20000;

/// Only those that LLVM survives and verifies, as the screen and the checks tell.
std::vector<std::string> drawMutants(const std::vector<std::string> &corpus) {
  const TargetOptions quick = {
      .oracle = {.only = {"accepts"}, .known = &oracle::KnownFindings::builtIn(), .recordsSuffice = true},
      .screenIllFormed = true,
      .screenKnownCrashes = true};
  CustomMutator mutator(InputKind::ValidModule, std::nullopt);
  records::Random random(1);
  std::vector<std::string> mutants;
  for (std::string input; mutants.size() < Mutants;) {
    input = mutator.next(random.oneIn(5) ? random.pick(corpus) : input, random.oneIn(2) ? random.pick(corpus) : "",
                         DefaultMaxSize, random.next());
    Handover &answer = mutator.handover();
    answer.accepted = answer.origin == Handover::Origin::Mutant && runRoundTrip(input, quick).writtenHash != 0;
    if (answer.accepted)
      mutants.push_back(input);
  }
  return mutants;
}

} // namespace
} // namespace bitwring::fuzzers

int main(int argc, char **argv) {
  using namespace bitwring;
  std::vector<std::string> corpus;
  for (const std::string &path : argc == 2 ? support::listFolder(argv[1]) : std::vector<std::string>())
    corpus.push_back(llvm::cantFail(support::readFile(path)));
  if (corpus.empty()) {
    llvm::errs() << "usage: mutant_limit CAMPAIGN/corpus/roundtrip\n";
    return 2;
  }
  const std::vector<std::string> mutants = fuzzers::drawMutants(corpus);
  std::size_t bytes = 0;
  const std::clock_t start = std::clock();
  for (const std::string &mutant : mutants) {
    const oracle::LoadedModule module = llvm::cantFail(oracle::loadModule(mutant));
    llvm::verifyModule(*module);
    oracle::Codec().write(*module, {});
    bytes += mutant.size();
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  llvm::outs() << llvm::json::Value(llvm::json::Object{{"per_second", static_cast<double>(mutants.size()) / seconds},
                                                       {"mean_bytes", bytes / mutants.size()}})
               << "\n";
}
