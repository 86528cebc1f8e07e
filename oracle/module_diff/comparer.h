// The state of one comparison, shared by the files of this folder.
#pragma once

#include "oracle/module_diff/compare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

#include <deque>
#include <optional>
#include <type_traits>

namespace bitwring::oracle {

std::string describe(const llvm::Type *type);
std::string describe(const llvm::Metadata *metadata);
/// LLVM's class names, such as "LoadInst" and "DISubrange".
const char *kindOf(const llvm::Value &value);
const char *kindOf(const llvm::Metadata &metadata);

/// A field's value, for a message.
template <typename T> std::string show(const T &value) {
  if constexpr (std::is_same_v<T, bool>)
    return value ? "true" : "false";
  else if constexpr (std::is_same_v<T, llvm::AtomicOrdering>)
    return llvm::toIRString(value);
  else if constexpr (std::is_enum_v<T>)
    return std::to_string(static_cast<std::int64_t>(value));
  else if constexpr (std::is_integral_v<T>)
    return std::to_string(value);
  else if constexpr (std::is_convertible_v<T, llvm::StringRef>)
    return inQuotes(llvm::StringRef(value));
  else if constexpr (std::is_same_v<T, llvm::Align>)
    return std::to_string(value.value());
  else if constexpr (std::is_same_v<T, llvm::APInt>)
    return "i" + show(value.getBitWidth()) + " " +
           (value.getActiveBits() <= 512 ? llvm::toString(value, 16, false, true) : "(a long number)");
  else if constexpr (std::is_same_v<T, llvm::ConstantRange>)
    return "[" + show(value.getLower()) + ", " + show(value.getUpper()) + ")";
  else if constexpr (requires { value.has_value(); })
    return value ? show(*value) : "none";
  else {
    constexpr std::size_t Most = 16;
    std::string list;
    for (const auto &item : value.take_front(Most))
      list += (list.empty() ? "" : ", ") + show(item);
    return "[" + list + (value.size() > Most ? ", ...]" : "]");
  }
}

/// `==`, but integers of different widths differ instead of failing an assertion.
template <typename T> bool same(const T &expected, const T &actual) {
  if constexpr (requires { expected.getBitWidth(); })
    return expected.getBitWidth() == actual.getBitWidth() && expected == actual;
  else if constexpr (requires { expected.has_value(); })
    return expected && actual ? same(*expected, *actual) : expected.has_value() == actual.has_value();
  else
    return expected == actual;
}

/// One thing in both modules.
template <typename T> struct Pair {
  const T *expected = nullptr;
  const T *actual = nullptr;

  template <typename U> Pair<U> as() const { return {llvm::cast<U>(expected), llvm::cast<U>(actual)}; }
  template <typename U> bool is() const { return llvm::isa<U>(expected); }
  template <typename U>
    requires std::is_base_of_v<U, T> || std::is_void_v<U>
  operator Pair<U>() const {
    return {expected, actual};
  }
};

/// Whose field is being compared.
struct Owner {
  /// The first half of a symptom.
  const char *kind = "";
  Pair<void> subject;
  /// Where to look in the expected module: at a value or at named metadata, or else at the module itself.
  const llvm::Value *holder = nullptr;
  const llvm::NamedMDNode *list = nullptr;
  /// The subject, when it is a metadata node.
  const llvm::MDNode *node = nullptr;

  /// Something else in the same place.
  Owner inner(const char *innerKind, Pair<void> innerSubject) const { return {innerKind, innerSubject, holder, list}; }
};

/// A field of a type or node that differs, kept until it is clear who is to blame.
struct Mismatch {
  std::string field;
  std::string expected;
  std::string actual;
};

/// Compares the results of one getter. `pair` is a `Pair`, and `owner` says whose it is.
#define BITWRING_FIELD(owner, name, pair, getter) field(owner, name, (pair).expected->getter, (pair).actual->getter)

struct NodeFields;

class Comparer {
public:
  explicit Comparer(Pair<llvm::Module> both) : modules(both) {}
  Comparison run();

private:
  using Text = llvm::function_ref<std::string()>;

  // compare.cpp
  void report(const Owner &owner, const llvm::Twine &name, Text expected, Text actual);
  void report(const Owner &owner, const Mismatch &mismatch);
  void blame(Pair<void> subject);
  template <typename T> bool field(const Owner &owner, const char *name, const T &expected, const T &actual) {
    if (same(expected, actual))
      return true;
    report(owner, name, [&] { return show(expected); }, [&] { return show(actual); });
    return false;
  }
  void pairValues(Pair<llvm::Value> pair);
  template <typename List>
  std::vector<Pair<llvm::GlobalValue>> pairGlobals(const char *kind, List expected, List actual);
  void compareGlobal(Pair<llvm::GlobalValue> global);
  void compareFunction(const Owner &owner, Pair<llvm::Function> function);
  void compareNamedMetadata();

  // code.cpp
  void pairBody(Pair<llvm::Function> function);
  void compareBody(const llvm::Function &function);
  void compareInstruction(Pair<llvm::Instruction> instruction);
  bool lostStrayOperand(const Owner &owner, Pair<llvm::Instruction> instruction);
  void compareOperands(const Owner &owner, Pair<llvm::Instruction> instruction);
  void compareCall(const Owner &owner, Pair<llvm::CallBase> call);
  void compareSpecialFields(const Owner &owner, Pair<llvm::Instruction> instruction);
  void compareFlags(const Owner &owner, Pair<llvm::Value> operation);
  void compareSyncScope(const Owner &owner, llvm::SyncScope::ID expected, llvm::SyncScope::ID actual);
  void compareDebugRecords(const Owner &owner, Pair<llvm::Instruction> instruction);

  // operands.cpp. Each returns whether all is the same, as far as it can tell at once.
  bool compareType(const Owner &owner, const char *name, Pair<llvm::Type> root);
  void reportTypes();
  bool compareValue(const Owner &owner, const char *name, Pair<llvm::Value> root);
  void compareConstant(const Owner &owner, Pair<llvm::Value> constant);
  void compareAttributes(const Owner &owner, llvm::AttributeList expected, llvm::AttributeList actual);
  void compareAttributes(const Owner &owner, llvm::AttributeSet expected, llvm::AttributeSet actual);

  // metadata.cpp
  struct Edge {
    Owner owner;
    const char *name;
    Pair<llvm::MDNode> nodes;
  };
  using Attachments = llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>>;
  void compareMetadata(const Owner &owner, const char *name, Pair<llvm::Metadata> metadata);
  void compareAttachments(const Owner &owner, const Attachments &expected, const Attachments &actual);
  void compareLocation(const Owner &owner, Pair<llvm::MDNode> location);
  void matchNodes();
  void matchNode(const Edge &edge, bool lastChance);
  void descend(const Edge &edge, const NodeFields &fields, llvm::ArrayRef<Mismatch> mismatches);
  void reportWrongNode(const Edge &edge);
  void reportMergedNodes();

  Pair<llvm::Module> modules;
  Comparison result;
  llvm::StringSet<> symptoms;
  /// Counts every difference, the repeated and the consequent included.
  std::size_t troubles = 0;

  struct TypeFault {
    Owner owner;
    const char *name;
    Pair<llvm::Type> types;
    std::vector<Mismatch> mismatches;
  };
  llvm::DenseMap<const llvm::Type *, const llvm::Type *> expectedStructs;
  llvm::DenseSet<std::pair<const llvm::Type *, const llvm::Type *>> differingTypes;
  std::vector<TypeFault> typeFaults;

  struct Operand {
    Owner owner;
    const char *name;
    Pair<llvm::Value> values;
  };
  llvm::SmallVector<Operand, 8> operands;
  llvm::DenseSet<std::pair<const void *, const void *>> sameAttributes;

  std::vector<Edge> edges;
  std::deque<Edge> doubtfulEdges;
  std::vector<Edge> mergedNodes;
  llvm::DenseMap<const llvm::MDNode *, const llvm::MDNode *> expectedNodes;
  llvm::SmallVector<llvm::StringRef, 0> expectedKindNames, actualKindNames;
};

} // namespace bitwring::oracle
