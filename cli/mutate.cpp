// bitwring mutate: writes mutants of modules, to feed to any reader.
#include "fuzzers/mutators/mutate.h"
#include "cli/examining.h"
#include "cli/record_flag.h"
#include "inputs/inputs.h"
#include "records/graph/link.h"
#include "records/random.h"
#include "records/rewrites/rewrite.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "triage/convert.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <set>
#include <unordered_set>
#include <utility>

namespace bitwring::cli {
namespace {

using mutators::Family;

struct Flags {
  std::vector<std::string> paths;
  std::string folder;
  std::optional<std::uint64_t> count, seed;
  std::vector<std::string> names;
  bool rewrite = false;
  RecordFlag records;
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

/// Encodes the mutant afresh, and says how. One whose records do not link, as a breaking mutator's may not, stays as it
/// is.
std::string reencode(std::string &bytes) {
  const std::uint64_t seed = llvm::xxh3_64bits(bytes);
  records::Linked linked = records::link(bytes);
  const records::Rewrites chosen = records::chooseRewrites(seed);
  // What has records that we do not know cannot be renumbered safely.
  std::optional<std::string> rewritten =
      linked.problems.empty() ? records::rewrite(std::move(linked.graph), chosen, seed) : std::nullopt;
  if (!rewritten)
    return "; not rewritten";
  bytes = std::move(*rewritten);
  return "; rewritten by " + records::names(chosen);
}

class MutantWriter {
public:
  MutantWriter(const Flags &given, std::vector<unsigned> chosen)
      : flags(given), weights(std::move(chosen)), aim(flags.records.aim(/*ownSeeds=*/true)) {}

  Exit run() {
    // The mutants may go into a folder that is searched, and are no parents there.
    inputs::Walk walk(flags.paths, inputs::Accept::BitcodeAndAssembly, [&](const std::string &path) {
      llvm::sys::fs::UniqueID id{};
      return (!llvm::is_contained(flags.paths, path) && llvm::sys::fs::equivalent(path, flags.folder)) ||
             (!llvm::sys::fs::getUniqueID(path, id) && saved.contains(id));
    });
    std::size_t taken = 0, barren = 0;
    for (std::optional<inputs::Input> next = walk.next(); next;) {
      const inputs::Input input = *std::exchange(next, walk.next());
      ++taken;
      if (!input.isModule())
        status.refuse(input);
      const std::optional<std::string> parent = input.isModule() ? parentOf(input, weights, status) : std::nullopt;
      if (!parent)
        continue;
      const std::uint64_t written = writeMutants(*parent, stemOf(input));
      status.addChecked(written != 0);
      if (written == 0 && ++barren == taken && !next)
        return failAt(input.name, taken == 1 ? "it has nothing that these mutators edit"
                                             : "neither it nor any other has anything that these mutators edit");
      if (written != count())
        llvm::errs() << support::printableLine(input.name) << ": warning: these mutators found only "
                     << support::counted(written, "different mutant") << "\n";
    }
    return status.exit();
  }

private:
  std::uint64_t count() const { return flags.count.value_or(100); }

  /// Modules with one stem, such as an archive's members, are told apart by a number.
  std::string stemOf(const inputs::Input &input) {
    llvm::StringRef name = input.name;
    while (name.ends_with(")") && name.contains('(') && !llvm::sys::fs::exists(name))
      name = name.rsplit('(').first;
    const std::string stem = name.starts_with("<stdin>") ? "stdin" : llvm::sys::path::stem(name).str();
    const unsigned number = ++stems[stem];
    return number == 1 ? stem : stem + "~" + std::to_string(number);
  }

  std::uint64_t writeMutants(const std::string &parent, const std::string &stem) {
    const std::uint64_t seed = flags.seed.value_or(0);
    mutators::Mutagen mutagen;
    records::Random seeds(seed);
    std::unordered_set<std::uint64_t> seen;
    for (unsigned misses = 0; seen.size() < count() && misses < Patience;) {
      std::optional<mutators::Mutant> mutant =
          mutagen.mutate(parent, {.seed = seeds.next(), .weights = weights, .aim = aim ? &*aim : nullptr});
      if (!mutant || !seen.insert(llvm::xxh3_64bits(mutant->bytes)).second) {
        ++misses;
        continue;
      }
      misses = 0;
      const std::string encoding = flags.rewrite ? reencode(mutant->bytes) : "";
      llvm::SmallString<128> path(flags.folder);
      llvm::sys::path::append(path, llvm::formatv("{0}-{1}-{2,0+6}.{3}", stem, seed, seen.size() - 1,
                                                  draws(weights, Family::Assembly) ? "ll" : "bc"));
      support::require(save(path.str().str(), mutant->bytes));
      if (llvm::sys::fs::UniqueID id{}; !llvm::sys::fs::getUniqueID(path, id))
        saved.insert(id);
      std::vector<llvm::StringRef> applied;
      for (const std::uint8_t mutator : mutant->applied)
        applied.emplace_back(mutators::mutators()[mutator].name);
      print(support::printable(path.str()) + ": " + llvm::join(applied, ", ") + encoding + "\n");
    }
    return seen.size();
  }

  const Flags &flags;
  const std::vector<unsigned> weights;
  const std::optional<mutators::Aim> aim;
  std::map<std::string, unsigned> stems;
  std::set<llvm::sys::fs::UniqueID> saved;
  Status status;
};

Exit run(const Flags &flags) {
  std::vector<unsigned> weights =
      flags.names.empty() ? mutators::defaultWeights(Family::Valid) : weightsOf(flags.names);
  const bool isText = draws(weights, Family::Assembly);
  if (isText && (draws(weights, Family::Valid) || draws(weights, Family::Breaking)))
    return fail("--mutator: those that edit assembly cannot be mixed with those that edit records");
  if (isText && flags.rewrite)
    return fail("--rewrite: assembly has no records to encode again");
  if (isText && !flags.records.names.empty())
    return fail("--record: assembly has no records to aim at");
  return MutantWriter(flags, std::move(weights)).run();
}

} // namespace

Command mutateCommand() {
  const auto flags = std::make_shared<Flags>();
  std::vector<std::string> choices;
  for (const auto &[name, family] : Families)
    choices.emplace_back(name);
  for (const mutators::Mutator &mutator : mutators::mutators())
    choices.emplace_back(mutator.name);
  Command command = {
      .name = "mutate",
      .summary = "Write mutants of modules, most of them valid",
      .options = {{"PATH", &flags->paths, "Bitcode, .ll, objects, archives, folders, or - for standard input", "",
                   true},
                  {"--out", &flags->folder, "The folder to write them to", "DIR", true},
                  {"--count", &flags->count, "How many of each module (default 100)", "N"},
                  {"--rewrite", &flags->rewrite, "Also encode each mutant in a way that LLVM's writer never does"},
                  {"--seed", &flags->seed, "The same seed gives the same mutants (default 0)", "N"},
                  {"--mutator", &flags->names, "Only these mutators or families (default: valid)", "NAME", false,
                   choices}},
      .run = [flags] { return run(*flags); }};
  flags->records.addTo(command);
  return command;
}

} // namespace bitwring::cli
