// Compares two modules in memory, field by field. They may live in different contexts.
#pragma once

#include "oracle/wording.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <string>
#include <vector>

namespace llvm {
class MDNode;
class Module;
class Type;
class Use;
class Value;
} // namespace llvm

namespace bitwring::oracle {

struct Difference {
  /// "KIND/FIELD", such as "DISubrange/distinct".
  std::string symptom;
  std::string message;
};

struct Comparison {
  /// The first of each symptom. What merely follows from another difference is left out.
  std::vector<Difference> differences;
  /// The values, metadata, types and debug records, of either module, that differ.
  llvm::DenseSet<const void *> blamed;
  /// Something other than a field of a metadata node differs.
  bool codeDiffers = false;

  /// What stands in the actual module for each part of the expected one.
  llvm::DenseMap<const llvm::Value *, const llvm::Value *> values;
  llvm::DenseMap<const llvm::MDNode *, const llvm::MDNode *> nodes;
  llvm::DenseMap<const llvm::Type *, const llvm::Type *> types;
};

/// Takes linear time and constant stack. `expected` verifies; `actual` need not.
Comparison compareModules(const llvm::Module &expected, const llvm::Module &actual);

/// The safety net for fields that `compareModules` does not know: what LLVM's printer shows to differ beyond `walked`.
/// Both modules verify.
std::vector<Difference> comparePrinted(const llvm::Module &expected, const llvm::Module &actual,
                                       const Comparison &walked);

/// Blocks and metadata are numbered apart from values, and most records have no way to say that an operand is one.
/// Returns "label-operand" or "metadata-operand" for one that is neither a successor nor a call's declared parameter,
/// and otherwise null. Such operands have symptoms of their own, so that their known loss hides no other.
const char *strayOperand(const llvm::Use &use);

/// A value as an operand, in a line at most: "@f", "%x" or "i32 7".
std::string describe(const llvm::Value *value);
/// Where a value is, such as "function @f, block 0, instruction 2 (load)".
std::string placeOf(const llvm::Value &value);

} // namespace bitwring::oracle
