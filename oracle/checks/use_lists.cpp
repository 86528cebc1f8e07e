// The `use-lists` check: shuffled use-lists come back in their order when the writer is asked to preserve it.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/pairing.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "records/random.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <algorithm>
#include <numeric>

namespace bitwring::oracle {
namespace {

using Values = llvm::SetVector<llvm::Value *>;

/// Everything that globals and instructions are or use, in an order that addresses have no say in.
Values valuesOf(llvm::Module &module) {
  Values values;
  for (llvm::GlobalValue &global : module.global_values())
    values.insert(&global);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (llvm::Argument &argument : function.args())
      values.insert(&argument);
    for (llvm::BasicBlock &block : function) {
      values.insert(&block);
      for (llvm::Instruction &instruction : block)
        values.insert(&instruction);
    }
  }
  for (std::size_t next = 0; next < values.size(); ++next)
    if (auto *user = llvm::dyn_cast<llvm::User>(values[next]))
      for (llvm::Value *operand : user->operand_values())
        if (llvm::isa_and_nonnull<llvm::Constant, llvm::InlineAsm>(operand))
          values.insert(operand);
  return values;
}

bool hasOrder(const llvm::Value &value) { return compat::hasUseList(value) && value.hasNUsesOrMore(2); }

/// Never leaves the order as it was, which is the one that the reader gives by itself.
void shuffleUses(llvm::Value &value, records::Random &random) {
  llvm::SmallVector<unsigned, 16> order(value.getNumUses());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  if (llvm::is_sorted(order))
    std::ranges::reverse(order);
  llvm::SmallDenseMap<const llvm::Use *, unsigned, 16> ranks;
  for (const auto &[use, rank] : llvm::zip(value.uses(), order))
    ranks[&use] = rank;
  value.sortUseList([&](const llvm::Use &a, const llvm::Use &b) { return ranks.lookup(&a) < ranks.lookup(&b); });
}

struct UseSite {
  const llvm::Value *user;
  unsigned operand;

  bool operator==(const UseSite &) const = default;
  std::string text() const { return "operand " + std::to_string(operand) + " of " + placeOf(*user); }
};

using Sites = llvm::SmallVector<UseSite, 16>;

/// The uses of the values of a module that was read back, in the terms of the module that was written.
class UseOrders {
public:
  UseOrders(const Values &values, Comparison paired) : pairing(std::move(paired)), originals(values.size()) {
    for (const llvm::Value *value : values)
      if (const llvm::Value *mate = pairing.values.lookup(value); mate && !pairing.blamed.contains(value))
        originals[mate] = value;
  }

  /// An operand that came back as another value is the business of `module`, and upsets the order of both.
  bool canTell(const llvm::Value &value) const {
    const llvm::Value *mate = pairing.values.lookup(&value);
    const auto isBlamed = [&](const llvm::User *user) { return pairing.blamed.contains(user); };
    return originals.contains(mate) && llvm::none_of(value.users(), isBlamed) && llvm::none_of(mate->users(), isBlamed);
  }

  // A constant that nothing uses stays in its operands' lists, but is no part of the module.
  Sites written(const llvm::Value &value) const {
    Sites sites;
    for (const llvm::Use &use : value.uses())
      if (originals.contains(pairing.values.lookup(use.getUser())))
        sites.push_back({use.getUser(), use.getOperandNo()});
    return sites;
  }
  Sites read(const llvm::Value &value) const {
    Sites sites;
    if (const llvm::Value *mate = pairing.values.lookup(&value))
      for (const llvm::Use &use : mate->uses())
        if (const llvm::Value *user = originals.lookup(use.getUser()))
          sites.push_back({user, use.getOperandNo()});
    return sites;
  }

  const Comparison pairing;

private:
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> originals;
};

std::string kindOf(const llvm::Value &value) {
  if (llvm::isa<llvm::BasicBlock, llvm::Argument, llvm::Instruction>(value))
    return llvm::isa<llvm::BasicBlock>(value) ? "block" : llvm::isa<llvm::Argument>(value) ? "argument" : "instruction";
  const std::string kind = llvm::isa<llvm::GlobalValue>(value) ? "global" : "constant";
  return llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalValue>) ? kind + "/used-by-global" : kind;
}

/// The reasons for which the writer is known to be wrong about when the reader makes a use, the weightiest first.
enum class Suspect { AddressTaken, SeveralGlobals, TwiceByFunction, CalleeInBundle, Constant, None };
constexpr const char *SuspectNames[] = {"block/address-taken", "used-by-several-globals", "used-twice-by-function",
                                        "callee-in-own-bundle", "used-by-constant"};

Suspect suspectOf(const llvm::Value &value, const UseSite &site, bool hasSeveralGlobals) {
  if (llvm::isa<llvm::BlockAddress>(site.user) && llvm::isa<llvm::BasicBlock>(value))
    return Suspect::AddressTaken;
  if (llvm::isa<llvm::GlobalValue>(site.user) && hasSeveralGlobals)
    return Suspect::SeveralGlobals;
  // The writer expects a user's operands to be set in order. A function's are its personality, prefix and prologue,
  // with null for those that it lacks, and a call's bundles are set after its callee.
  if (const auto *function = llvm::dyn_cast<llvm::Function>(site.user);
      function && llvm::count(function->operand_values(), &value) > 1)
    return Suspect::TwiceByFunction;
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(site.user);
      call && call->getCalledOperand() == &value && call->isBundleOperand(site.operand))
    return Suspect::CalleeInBundle;
  return llvm::isa<llvm::Instruction, llvm::GlobalValue>(site.user) ? Suspect::None : Suspect::Constant;
}

/// Tells why an order was lost. The writer predicts the order in which the reader will make a value's uses, and records
/// how to get from there to the right one. Reading the file without those records shows which uses it was wrong about,
/// so a use that is known to be mispredicted excuses no other.
class Diagnosis {
public:
  Diagnosis(const RoundTrip &trip, const llvm::Module &module, const Values &all, std::string_view preserved)
      : values(all) {
    records::Graph graph = records::link(preserved).graph;
    const Pairing paired = pair(graph, module);
    graph.forEach([&](records::NodeId node) {
      if (blockOf(graph.kind(node)) == records::BlockId::UseLists && !graph.operands(node).empty())
        for (const records::Operand &place : graph.operandsOf(node, records::FieldId::Order))
          orders[paired.object<llvm::Value>(graph.operands(node).back().node())].push_back(place.number());
    });
    graph.removeIf([&](records::NodeId node) { return graph.kind(node) == records::Kind::UseListsBlock; });
    unsorted = llvm::expectedToOptional(trip.read(records::encode(graph).value_or("")));
    if (unsorted)
      natural.emplace(values, compareModules(module, **unsorted));
  }

  std::string symptomFor(const llvm::Value &value, const Sites &wanted) const {
    if (llvm::any_of(value.users(),
                     [&](const llvm::User *user) { return !values.contains(const_cast<llvm::User *>(user)); }))
      return "used-by-constant-in-metadata";
    // Initializers and aliasees that point forward are set in one sweep, against the order that the writer expects.
    const bool hasSeveralGlobals =
        llvm::count_if(value.users(), llvm::IsaPred<llvm::GlobalValue>) > 1 &&
        (llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalAlias, llvm::GlobalIFunc>) ||
         (llvm::isa<llvm::GlobalValue>(value) && llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalVariable>)));
    const auto suspect = [&](const UseSite &site) { return suspectOf(value, site, hasSeveralGlobals); };
    const Suspect first = suspect(std::ranges::min(wanted, {}, suspect));
    if (first == Suspect::None)
      return kindOf(value);
    std::string name = SuspectNames[static_cast<std::size_t>(first)];
    if (!natural || !natural->canTell(value))
      return name;

    Sites predicted = wanted, made = natural->read(value);
    if (const auto order = orders.find(&value); order != orders.end()) {
      if (order->second.size() != wanted.size() || std::ranges::max(order->second) >= wanted.size())
        return name + "/miscounted";
      std::ranges::transform(order->second, predicted.begin(), [&](std::uint64_t place) { return wanted[place]; });
    }
    if (predicted == made)
      return name + "/not-applied";
    for (Sites *sites : {&predicted, &made})
      llvm::erase_if(*sites, [&](const UseSite &site) { return suspect(site) != Suspect::None; });
    return predicted == made ? name : kindOf(value);
  }

private:
  const Values &values;
  llvm::DenseMap<const llvm::Value *, std::vector<std::uint64_t>> orders;
  std::optional<LoadedModule> unsorted;
  std::optional<UseOrders> natural;
};

void compareOrders(RoundTrip &trip, const llvm::Module &module, const Values &values, const UseOrders &orders,
                   std::string_view preserved) {
  std::optional<Diagnosis> diagnosis;
  for (const llvm::Value *value : values) {
    if (!hasOrder(*value) || !orders.canTell(*value))
      continue;
    const Sites expected = orders.written(*value), actual = orders.read(*value);
    const auto [one, other] = std::ranges::mismatch(expected, actual);
    if (one == expected.end() || other == actual.end())
      continue;
    if (!diagnosis)
      diagnosis.emplace(trip, module, values, preserved);
    trip.reportLazily(diagnosis->symptomFor(*value, expected), [&] {
      return (placeOf(*value) + ": use " + llvm::Twine(one - expected.begin()) + " of " + llvm::Twine(expected.size()) +
              " is out of order\n  expected: " + one->text() + "\n  actual:   " + other->text())
          .str();
    });
  }
}

} // namespace

void checkUseLists(RoundTrip &trip) {
  llvm::Expected<LoadedModule> copy = trip.read(trip.bitcode());
  if (!copy) {
    llvm::consumeError(copy.takeError());
    return trip.skip("the reader refuses the written module");
  }
  const Values values = valuesOf(**copy);
  records::Random random(trip.result().writtenHash);
  for (llvm::Value *value : values)
    if (hasOrder(*value))
      shuffleUses(*value, random);

  const std::string bitcode = trip.write(**copy, {.preserveUseListOrder = true});
  llvm::Expected<LoadedModule> preserved = trip.read(bitcode);
  if (preserved) {
    const UseOrders orders(values, compareModules(**copy, **preserved));
    compareOrders(trip, **copy, values, orders, bitcode);
    if (orders.pairing.differences.empty())
      return;
  }

  // What goes wrong without preservation too is the business of `reread` and `module`.
  std::string problem = preserved ? "" : toString(preserved.takeError());
  llvm::Expected<LoadedModule> plain = trip.read(trip.write(**copy));
  if (!plain) {
    llvm::consumeError(plain.takeError());
    trip.skip("the reader refuses the module when it is written a second time");
  } else if (problem.empty()) {
    // Preservation changes the order of constants, and with it what a misread operand is taken for.
    if (!compareModules(**copy, **plain).codeDiffers)
      trip.expectSame(**plain, **preserved);
  } else {
    trip.report("rejected/" + symptomOf(problem), "the reader refuses the module once it has use-lists: " + problem);
  }
}

void checkUseLists(Exchange &trip) {
  const std::string text = trip.printedInput().value_or("@");
  if (text.find('@') == std::string::npos)
    return;
  // The tool also compares the two modules' values, so after another fault it would only repeat that.
  if (!trip.losses().all.empty() ||
      !compareTexts(text, trip.ask(trip.bitcode(), {.print = true}).text, *trip.subject().release).same())
    return trip.skip("the module itself has changed");
  const Answer answer = trip.ask(trip.input(), {.step = Request::Step::ShuffleUses});
  if (!answer.offered())
    trip.skip(answer.message);
  else if (answer.refused() && answer.stage == "write")
    trip.report("order", answer.message);
  else if (!answer.succeeded())
    trip.reportFailure(answer, "verify-uselistorder fails");
}

} // namespace bitwring::oracle
