// bitwring mutate: writes mutants of one module, to feed to any reader.
#include "fuzzers/mutators/mutate.h"
#include "cli/examining.h"
#include "inputs/inputs.h"
#include "records/graph/link.h"
#include "records/random.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "triage/convert.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <unordered_set>

namespace bitwring::cli {
namespace {

using mutators::Family;

struct Flags {
  std::string file, folder;
  std::optional<std::uint64_t> count, seed;
  std::vector<std::string> names;
};

constexpr std::pair<std::string_view, Family> Families[] = {
    {"valid", Family::Valid}, {"breaking", Family::Breaking}, {"assembly", Family::Assembly}};

/// After this many draws in a row that give nothing new, the module is taken to have no more such mutants.
constexpr unsigned Patience = 200;

/// The default weight of each mutator that is named, itself or by its family.
std::vector<unsigned> weightsOf(const std::vector<std::string> &names) {
  std::vector<unsigned> weights;
  for (const mutators::Mutator &mutator : mutators::mutators()) {
    const std::string_view family = Families[static_cast<std::size_t>(mutator.family)].first;
    weights.push_back(llvm::is_contained(names, mutator.name) || llvm::is_contained(names, family) ? mutator.weight
                                                                                                   : 0);
  }
  return weights;
}

bool draws(std::span<const unsigned> weights, Family family) {
  for (std::size_t i = 0; i < weights.size(); ++i)
    if (weights[i] != 0 && mutators::mutators()[i].family == family)
      return true;
  return false;
}

/// The module in the form that the mutators take, or nothing after a message.
std::optional<std::string> parentOf(const inputs::Input &input, std::span<const unsigned> weights, Status &status) {
  const bool wantsText = draws(weights, Family::Assembly), isText = input.kind == inputs::Kind::Assembly;
  std::optional<std::string> parent = wantsText ? triage::toAssembly(input.bytes)
                                      : isText  ? triage::toBitcode(input.bytes)
                                                : input.bytes;
  if (!parent) {
    status.refuse(input.name, "LLVM cannot read it; 'bitwring check' says why");
  } else if (!wantsText && !draws(weights, Family::Breaking) && !records::link(*parent).ok()) {
    status.refuse(input.name, "its records do not link; 'bitwring lint' says why");
    parent.reset();
  }
  return parent;
}

/// A file that is already there must be the same mutant, from an earlier run.
llvm::Error save(const std::string &path, std::string_view bytes) {
  if (!llvm::sys::fs::exists(path))
    return support::writeFile(path, bytes);
  llvm::Expected<std::string> present = support::readFile(path);
  if (!present)
    return present.takeError();
  return *present == bytes ? llvm::Error::success()
                           : llvm::createStringError(llvm::inconvertibleErrorCode(),
                                                     path + ": holds something else; choose another --out or --seed");
}

Exit run(const Flags &flags) {
  const std::vector<unsigned> weights =
      flags.names.empty() ? mutators::defaultWeights(Family::Valid) : weightsOf(flags.names);
  const bool isText = draws(weights, Family::Assembly);
  if (isText && (draws(weights, Family::Valid) || draws(weights, Family::Breaking)))
    return fail("--mutator: those that edit assembly cannot be mixed with those that edit records");
  const inputs::Input input = inputs::loadOne(flags.file, inputs::Accept::BitcodeAndAssembly);
  if (!input.isModule())
    return refuse(input);
  Status status;
  const std::optional<std::string> parent = parentOf(input, weights, status);
  if (!parent)
    return status.exit();

  const std::uint64_t count = flags.count.value_or(100), seed = flags.seed.value_or(0);
  const llvm::StringRef stem = flags.file == "-" ? "stdin" : llvm::sys::path::stem(flags.file);
  mutators::Mutagen mutagen;
  records::Random seeds(seed);
  std::unordered_set<std::uint64_t> seen;
  for (unsigned misses = 0; seen.size() < count && misses < Patience;) {
    const std::optional<mutators::Mutant> mutant = mutagen.mutate(*parent, {.seed = seeds.next(), .weights = weights});
    if (!mutant || !seen.insert(llvm::xxh3_64bits(mutant->bytes)).second) {
      ++misses;
      continue;
    }
    misses = 0;
    llvm::SmallString<128> path(flags.folder);
    llvm::sys::path::append(path,
                            llvm::formatv("{0}-{1}-{2,0+6}.{3}", stem, seed, seen.size() - 1, isText ? "ll" : "bc"));
    if (llvm::Error error = save(path.str().str(), mutant->bytes))
      return failWith(std::move(error));
    std::vector<llvm::StringRef> applied;
    for (const std::uint8_t mutator : mutant->applied)
      applied.emplace_back(mutators::mutators()[mutator].name);
    print(support::printable(path.str()) + ": " + llvm::join(applied, ", ") + "\n");
  }
  if (seen.size() == count)
    return Exit::Clean;
  if (seen.empty())
    return failAt(input.name, "it has nothing that these mutators edit");
  llvm::errs() << "bitwring: warning: these mutators found only " << support::counted(seen.size(), "different mutant")
               << "\n";
  return Exit::Clean;
}

} // namespace

Command mutateCommand() {
  const auto flags = std::make_shared<Flags>();
  std::vector<std::string> choices;
  for (const auto &[name, family] : Families)
    choices.emplace_back(name);
  for (const mutators::Mutator &mutator : mutators::mutators())
    choices.emplace_back(mutator.name);
  return {.name = "mutate",
          .summary = "Write mutants of a module, most of them valid",
          .options = {{"FILE", &flags->file, "The module, in any container", "", true},
                      {"--out", &flags->folder, "The folder to write them to", "DIR", true},
                      {"--count", &flags->count, "How many (default 100)", "N"},
                      {"--seed", &flags->seed, "The same seed gives the same mutants (default 0)", "N"},
                      {"--mutator", &flags->names, "Only these mutators or families (default: valid)", "NAME", false,
                       choices}},
          .run = [flags] { return run(*flags); }};
}

} // namespace bitwring::cli
