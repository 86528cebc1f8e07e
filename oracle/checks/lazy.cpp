// The `lazy` check: reading B piece by piece, as linkers and ThinLTO's importer do, gives M'.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/intended/change.h"
#include "oracle/known/screens.h"
#include "oracle/llvm/leaks.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/written.h"
#include "records/graph/encode.h"
#include "records/random.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

#include <algorithm>
#include <numeric>

namespace bitwring::oracle {
namespace {

enum class Order { Forward, Backward, Shuffled };

struct Way {
  std::string_view bitcode;
  bool importing;
  Order order;
  const char *description;
  ReaderOptions::Which options = ReaderOptions::AsWritten;
  /// What it should give, if not M'.
  const llvm::Module *expected = nullptr;
};

template <typename Module> auto definitionsOf(Module &module) {
  return llvm::to_vector(llvm::make_pointer_range(
      llvm::make_filter_range(module, [](const llvm::Function &function) { return !function.isDeclaration(); })));
}

/// For each definition, the definitions whose code takes the address of one of its blocks.
std::vector<llvm::SmallVector<std::size_t, 0>> blockAddressUsers(const llvm::Module &module) {
  auto definitions = definitionsOf(module);
  llvm::DenseMap<const llvm::Function *, std::size_t> positions;
  for (const auto &[position, function] : llvm::enumerate(definitions))
    positions[function] = position;

  std::vector<llvm::SmallVector<std::size_t, 0>> users(definitions.size());
  for (const auto &[position, function] : llvm::enumerate(definitions)) {
    llvm::SmallSetVector<const llvm::Value *, 8> holders;
    for (const llvm::BasicBlock &block : *function)
      if (const llvm::BlockAddress *address = llvm::BlockAddress::lookup(&block))
        holders.insert(address);
    for (std::size_t next = 0; next < holders.size(); ++next)
      for (const llvm::User *user : holders[next]->users()) {
        if (const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user))
          users[position].push_back(positions.lookup(instruction->getFunction()));
        else if (!llvm::isa<llvm::GlobalValue>(user))
          holders.insert(user);
      }
  }
  return users;
}

class LazyCheck {
public:
  explicit LazyCheck(RoundTrip &roundTrip) : trip(roundTrip), addressUsers(blockAddressUsers(trip.reread())) {}

  void tryWay(const Way &way) {
    LoadedModule loaded;
    if (llvm::Error error = mayBeRefused([&] { return load(way, loaded); })) {
      std::string problem = toString(std::move(error));
      return report(way, "rejected/" + symptomOf(problem), "the reader refuses what it accepts at once: " + problem);
    }
    for (const Difference &difference :
         compareModules(way.expected ? *way.expected : trip.reread(), *loaded).differences)
      report(way, difference.symptom, difference.message);
  }

private:
  llvm::Error load(const Way &way, LoadedModule &loaded) {
    const ReaderOptions options(way.options);
    Codec::ModuleOrError module = trip.codec().readLazily({way.bitcode, "written"}, loaded.context(), way.importing);
    if (!module)
      return module.takeError();
    loaded.adopt(std::move(*module));

    auto definitions = definitionsOf(*loaded);
    std::vector<std::size_t> order(definitions.size());
    std::iota(order.begin(), order.end(), 0);
    if (way.order == Order::Backward)
      std::ranges::reverse(order);
    else if (way.order == Order::Shuffled)
      records::Random(trip.result().writtenHash).shuffle(order);

    auto hasUsers = [&](std::size_t position) { return !addressUsers[position].empty(); };
    for (std::size_t position : order) {
      const bool cameAlong = !definitions[position]->isMaterializable();
      if (llvm::Error error = definitions[position]->materialize())
        return error;
      // A linker moves a body away once it is read, so whatever points into it must have come with it.
      if (definitions.size() == addressUsers.size())
        for (std::size_t user : addressUsers[position])
          if (definitions[user]->isMaterializable())
            reportUnread(way, cameAlong || llvm::any_of(addressUsers[position], hasUsers),
                         placeOf(*definitions[user]) + " takes the address of a block of " +
                             describe(definitions[position]) + ", but was not read along with it");
    }
    return loaded->materializeAll();
  }

  /// The reader is known to lose its way where a function that comes along has users of its own. Whether an order of
  /// reading meets such a chain is chance, so the way is no part of that symptom.
  void reportUnread(const Way &way, bool inChain, const std::string &message) {
    if (inChain)
      trip.report("block-address-chain-unread", way.description + (": " + message));
    else
      report(way, "block-address-user-unread", message);
  }

  /// What plain lazy loading gets wrong, importing does too, and that is one finding.
  void report(const Way &way, const std::string &symptom, const std::string &message) {
    if (!symptoms.insert(symptom).second)
      return;
    const bool isUnlisted = way.importing && hasOnlyUnlistedNodes(trip.shared<WrittenGraph>().graph);
    trip.report((way.importing ? "importing/" : "") + (isUnlisted ? "unlisted-nodes" : symptom),
                way.description + (": " + message));
  }

  RoundTrip &trip;
  std::vector<llvm::SmallVector<std::size_t, 0>> addressUsers;
  llvm::StringSet<> symptoms;
};

/// Imports as ThinLTO does by default, which differs only for the types that it reads as declarations.
void importDeclarations(RoundTrip &trip, LazyCheck &check, std::string_view indexed) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (!written.whyUnusable().empty() || written.unknown.mayHoldIds)
    return;
  records::Graph declared = written.graph;
  if (!applyImportRules(trip.exemptions(), declared))
    return;
  const std::optional<std::string> bitcode = records::encode(declared);
  const std::optional<LoadedModule> expected = bitcode ? llvm::expectedToOptional(trip.read(*bitcode)) : std::nullopt;
  // With its defaults, the reader ends the process over a module that does not verify.
  if (!expected || verifierComplaint(**expected))
    return trip.skip(
        "the module does not verify once its types are declarations, so it was not imported with LLVM's defaults");
  check.tryWay({indexed, true, Order::Forward, "read for importing, with LLVM's default options",
                ReaderOptions::Defaults, &**expected});
}

/// Some upgrades need every body, such as that of ARC's calls. A lazy link leaves them to whoever next reads the
/// result. That will not do for NVPTX's annotations: until they are upgraded, a kernel is none to the back end.
bool agreeOnceReadWhole(Exchange &trip, std::string_view bitcode, llvm::StringRef lazyText) {
  const auto linkAndRead = [&](Request::Step step) {
    return trip.ask(trip.ask(bitcode, {.step = step, .write = true}).bitcode, {.print = true}).text;
  };
  if (!trip.hazard().empty() || lazyText.contains("\n!nvvm.annotations = "))
    return false;
  const std::string eager = linkAndRead(Request::Step::Link), lazy = linkAndRead(Request::Step::LinkLazily);
  return !eager.empty() && compareTexts(eager, lazy, *trip.subject().release).same();
}

/// From LLVM 15 a writer lists who takes the address of a function's blocks, for a lazy reader. An edit may not.
bool mayLackListOfUsers(const records::Graph &graph) {
  bool takesAddress = false;
  graph.forEach([&](records::NodeId node) { takesAddress |= graph.kind(node) == records::Kind::ConstBlockAddress; });
  return takesAddress && records::releaseOfProducer(graph.producer()) >= records::Release{15};
}

} // namespace

void checkLazy(RoundTrip &trip) {
  LazyCheck check(trip);
  // A few functions are too often shuffled into the order of the next way.
  if (definitionsOf(trip.reread()).size() < 4)
    check.tryWay({trip.bitcode(), false, Order::Backward, "read lazily, last function first", ReaderOptions::Defaults});
  else
    check.tryWay(
        {trip.bitcode(), false, Order::Shuffled, "read lazily, functions in shuffled order", ReaderOptions::Defaults});
  check.tryWay({trip.bitcode(), true, Order::Forward, "read for importing"});
  // Metadata comes on demand only through an index, which the writer spares small modules.
  std::string indexed = trip.write(trip.original(), {.alwaysIndexMetadata = true});
  if (indexed != trip.bitcode())
    check.tryWay({indexed, true, Order::Shuffled, "written with -bitcode-mdindex-threshold=1, read for importing"});
  importDeclarations(trip, check, indexed);
  // No B has the old or broken debug info that the reader strips by default.
  if (trip.inputIsText() || !llvm::is_contained(trip.exemptions().used(), "unversioned-debug-info"))
    return;
  const LoadedModule stripped = trip.readInputAgain(ReaderOptions::Defaults);
  // Whether two readings declare upgraded intrinsics in one order is the business of `determinism`.
  for (const Difference &difference : compareModules(trip.original(), *stripped).differences)
    if (difference.symptom != "Function/order")
      trip.report("stripped/" + difference.symptom, difference.message);
}

void checkLazy(Exchange &trip) {
  // An older file meets the upgrades of the lazy path, which B does not.
  const records::Graph &input = trip.inputRecords().graph;
  const bool isOlder = !trip.inputIsText() && records::releaseOfProducer(input.producer()) < trip.subject().release &&
                       !mayLackListOfUsers(input);
  const std::string_view bitcode = isOlder || trip.bitcode().empty() ? trip.input() : trip.bitcode();
  const Answer lazy = trip.ask(bitcode, {.step = Request::Step::LinkLazily, .print = true});
  const Answer eager = trip.ask(bitcode, {.step = Request::Step::Link, .print = true});
  if (!lazy.offered())
    trip.skip(lazy.message);
  else if (eager.died() && trip.subject().kind == Implementation::Kind::Tools)
    trip.reportFailure(eager, "");
  else if (!eager.isValid() && (eager.died() || !lazy.died()))
    trip.skip("the linker fails without lazy loading too: " + eager.message.substr(0, eager.message.find('\n')));
  else if (!lazy.isValid())
    trip.reportFailure(lazy, "loaded lazily, the linker refuses what it accepts at once");
  else if (eager.text.empty() || lazy.text.empty())
    trip.skip("LLVM's printer dies of the module");
  else if (isOlder && eager.text != lazy.text && trip.wants("upgrade") &&
           !std::ranges::all_of(trip.losses().all, &Loss::isDropped))
    trip.skip("reading at once changes the module, as `upgrade` says");
  else if (!(isOlder || trip.inputIsText()) || eager.text == lazy.text || !agreeOnceReadWhole(trip, bitcode, lazy.text))
    trip.report(compareTexts(eager.text, lazy.text, *trip.subject().release));
}

} // namespace bitwring::oracle
