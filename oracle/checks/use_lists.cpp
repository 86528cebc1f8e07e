// The `use-lists` check: shuffled use-lists come back in their order when the writer is asked to preserve it.
#include "oracle/check.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"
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

/// The kind of value, and whatever about it is known to lose the order, so that this does not hide other losses.
std::string symptomFor(const llvm::Value &value, const Values &values) {
  if (const auto *block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    return block->hasAddressTaken() ? "block/address-taken" : "block";
  // Initializers and aliasees that point forward are set in one sweep, against the order that the writer expects.
  bool isAliased = llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalAlias, llvm::GlobalIFunc>);
  bool initializes =
      llvm::isa<llvm::GlobalValue>(value) && llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalVariable>);
  if ((isAliased || initializes) && llvm::count_if(value.users(), llvm::IsaPred<llvm::GlobalValue>) > 1)
    return "used-by-several-globals";
  // The writer expects a user's operands to be set in order. A function's are its personality, prefix and prologue,
  // with null for those that it lacks, and a call's bundles are set after its callee.
  for (const llvm::User *user : value.users()) {
    if (llvm::isa<llvm::Function>(user) && llvm::count(user->operand_values(), &value) > 1)
      return "used-twice-by-function";
    const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call && call->hasOperandBundles() &&
        llvm::any_of(llvm::drop_begin(call->data_ops(), call->arg_size()), [&](auto &use) { return use == &value; }) &&
        call->getCalledOperand() == &value)
      return "callee-in-own-bundle";
  }
  if (llvm::any_of(value.users(),
                   [&](const llvm::User *user) { return !values.contains(const_cast<llvm::User *>(user)); }))
    return "used-by-constant-in-metadata";
  if (llvm::any_of(value.users(), [](auto *user) { return !llvm::isa<llvm::Instruction, llvm::GlobalValue>(user); }))
    return "used-by-constant";
  if (llvm::isa<llvm::Argument, llvm::Instruction>(value))
    return llvm::isa<llvm::Argument>(value) ? "argument" : "instruction";
  std::string kind = llvm::isa<llvm::GlobalValue>(value) ? "global" : "constant";
  return llvm::any_of(value.users(), llvm::IsaPred<llvm::GlobalValue>) ? kind + "/used-by-global" : kind;
}

void compareOrders(RoundTrip &trip, const Values &values, const Comparison &pairing) {
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> originals(values.size());
  for (const llvm::Value *value : values)
    if (const llvm::Value *mate = pairing.values.lookup(value); mate && !pairing.blamed.contains(value))
      originals[mate] = value;

  for (const llvm::Value *value : values) {
    const llvm::Value *mate = hasOrder(*value) ? pairing.values.lookup(value) : nullptr;
    if (!mate || !originals.contains(mate))
      continue;
    // An operand that came back as another value is the business of `module`, and upsets the order of both.
    auto isBlamed = [&](const llvm::User *user) { return pairing.blamed.contains(user); };
    if (llvm::any_of(value->users(), isBlamed) || llvm::any_of(mate->users(), isBlamed))
      continue;
    // A constant that nothing uses stays in its operands' lists, but is no part of the module.
    llvm::SmallVector<UseSite, 16> expected, actual;
    for (const llvm::Use &use : value->uses())
      if (originals.contains(pairing.values.lookup(use.getUser())))
        expected.push_back({use.getUser(), use.getOperandNo()});
    for (const llvm::Use &use : mate->uses())
      if (const llvm::Value *user = originals.lookup(use.getUser()))
        actual.push_back({user, use.getOperandNo()});

    auto [one, other] = std::ranges::mismatch(expected, actual);
    if (one == expected.end() || other == actual.end())
      continue;
    if (std::string symptom = symptomFor(*value, values); !trip.hasReported(symptom))
      trip.report(symptom, placeOf(*value) + ": use " + llvm::Twine(one - expected.begin()) + " of " +
                               llvm::Twine(expected.size()) + " is out of order\n  expected: " + one->text() +
                               "\n  actual:   " + other->text());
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

  llvm::Expected<LoadedModule> preserved = trip.read(trip.write(**copy, {.preserveUseListOrder = true}));
  Comparison pairing = preserved ? compareModules(**copy, **preserved) : Comparison();
  if (preserved)
    compareOrders(trip, values, pairing);
  if (preserved && pairing.differences.empty())
    return;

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

} // namespace bitwring::oracle
